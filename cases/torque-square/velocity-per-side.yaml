format: 1
id: TORQUE-001
title: The quintic's velocity is not divided by the duration
family: Computed torque
symptom: The arm runs ahead of the path on slow sides and behind it on fast ones.
root_cause: The derivative is taken with respect to the fraction of the side, not to time.
why_it_matters: Position and velocity references disagree, and the feedback fights itself.
scope: Invisible when a side takes one second.
contract: cases/torque-square/_contract.yaml
checks:
  at the start:
    args: [0, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  middle of the first side:
    args: [1, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.3, 0.25], velocity: [0.09375, 0.0]}
  fourth side of one second:
    args: [3.3, [0.3, 0.3], 0.1, 1]
    expect: {position: [0.25, 0.333692], velocity: [0.0, -0.1323]}
  early on the second side:
    args: [0.6, [0.2, -0.1], 0.2, 0.5]
    expect: {position: [0.3, -0.188416], velocity: [0.0, 0.3072]}
  before the start:
    args: [-0.5, [0.3, 0.3], 0.1, 2]
    expect: {position: [0.25, 0.25], velocity: [0.0, 0.0]}
  late on the third side:
    args: [8.4, [0, 0.4], 0.05, 3]
    expect: {position: [-0.022104, 0.425], velocity: [-0.0128, 0.0]}
variants:
  - [at the start, middle of the first side]
  - [fourth side of one second, early on the second side]
  - [before the start, late on the third side]
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: 30 * (u - u**2) ** 2 / seconds
      new: 30 * (u - u**2) ** 2
attempts:
  divide-by-the-square:
    why: The square of the duration belongs to the acceleration.
    edits:
      - old: 30 * (u - u**2) ** 2 / seconds
        new: 30 * (u - u**2) ** 2 / seconds**2
digests:
  case: "ff49fd4eb04cfad2adb422de9e155bdf7101bc9cd011e133181b765da80388cd"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "4a6c89995f945c870b315eef9541b2d574372d4802ef7e537f5377be97d78d93"
  attempts:
    divide-by-the-square: "1dab8e384776993dfa3f53218bf2c26764856a5e792e864a2b03a3f5d193dba2"
