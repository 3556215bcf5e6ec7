format: 1
id: TORQUE-002
title: The last instant of the lap falls on a fifth side
family: Computed torque
symptom: The run ends with an IndexError on its final sample.
root_cause: At exactly four side-times, the whole part of the phase is 4.
why_it_matters: The whole run is lost at the moment that it would have finished.
scope: Times at or after the end of the lap.
contract: cases/torque-square/_contract.yaml
checks:
  middle of the first side:
    args: [1, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.3, 0.25], velocity: [0.09375, 0.0]}
  at the end:
    args: [8, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  before the start:
    args: [-0.5, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  after the end:
    args: [2.7, [0.2, -0.1], 0.2, 0.5]
    expect: {position: [0.1, -0.2], velocity: [0.0, 0.0]}
  fourth side of one second:
    args: [3.3, [0.3, 0.3], 0.1, 1]
    expect: {position: [0.25, 0.333692], velocity: [0.0, -0.1323]}
  long after the end:
    args: [12.5, [0, 0.4], 0.05, 1]
    expect: {position: [-0.025, 0.375], velocity: [0.0, 0.0]}
variants:
  - [middle of the first side, at the end]
  - [before the start, after the end]
  - [fourth side of one second, long after the end]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: np.minimum(phase.astype(int), 3)
      new: phase.astype(int)
attempts:
  wrap-the-side:
    why: The side wraps to the first but the phase does not, so the quintic is taken at u = 4.
    edits:
      - old: np.minimum(phase.astype(int), 3)
        new: phase.astype(int) % 4
digests:
  case: "fab899a296005830ccf5c6643e0eb55a610a8e2cbec8cf5757ca2ccf98b356d2"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "69cfba0a7ddceea375001fdcd1d95b944104dd39ec6afba970161503cb436cce"
  attempts:
    wrap-the-side: "aa9c514f261cd01c00c4b581606461fb4fa808a331a67b911f67c67481e9e681"
