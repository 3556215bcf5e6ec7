format: 1
id: TORQUE-017
title: A model of another build is driven as if it were the planar arm
family: Computed torque
symptom: The run ends normally, with the tip nowhere near the square.
root_cause: Link lengths are read from the model, but its axes and sideways offsets are assumed.
why_it_matters: The error is blamed on the gains.
scope: The other checks pin the rest of the refusals, so that a fix here loosens none.
contract: cases/torque-refusals/_contract.yaml
checks:
  elbow hinge tilted:
    args: [{}, {'name="elbow"/>': 'name="elbow" axis="0 1 0"/>'}]
    expect: model must have links along x and hinges about z
  site raised:
    args: [{}, {'"tip" pos="0.315 0 0': '"tip" pos="0.315 0 0.1'}]
    expect: null
  no feedback:
    args: [{kp: 0, kd: 0}, {}]
    expect: null
  negative position gain:
    args: [{kp: -1}, {}]
    expect: 'kp must not be negative, got -1'
  negative velocity gain:
    args: [{kd: -1}, {}]
    expect: 'kd must not be negative, got -1'
  NaN velocity:
    args: [{joints: [[0.5, 0.5], [[0.5, 0, .nan, 0]], 1]}, {}]
    expect: 'velocities must be finite, got [[nan, 0.0]]'
  short velocity:
    args: [{joints: [[0.5, 0.5], [[0.5, 0, 1]], 1]}, {}]
    expect: 'velocities must have shape (1, 2), got (1, 1)'
  site beside the forearm:
    args: [{}, {'"tip" pos="0.315 0': '"tip" pos="0.315 0.02'}]
    expect: model must have links along x and hinges about z
  site renamed:
    args: [{}, {'"tip"': '"pen"'}]
    expect: model must have a site named tip
  no side:
    args: [{side: 0}, {}]
    expect: 'side must be positive, got 0'
  short centre:
    args: [{centre: [0.3]}, {}]
    expect: 'centre must have shape (2,), got (1,)'
  NaN time:
    args: [{square: [.nan, [0.3, 0.3], 0.1, 2]}, {}]
    expect: 'times must be finite, got [nan]'
  a side in no time:
    args: [{square: [0, [0.3, 0.3], 0.1, 0]}, {}]
    expect: 'seconds must be positive, got 0'
  elbow hinge reversed:
    args: [{}, {'name="elbow"/>': 'name="elbow" axis="0 0 -1"/>'}]
    expect: model must have links along x and hinges about z
  elbow beside the upper arm:
    args: [{}, {'"fore" pos="0.3 0': '"fore" pos="0.3 0.05'}]
    expect: model must have links along x and hinges about z
  one motor:
    args: [{}, {'<motor joint="elbow"/>': ''}]
    expect: 'model must have 2 hinges and 2 motors, got 2 and 1'
  under a time step:
    args: [{seconds: 0.001}, {}]
    expect: 'seconds must be from the time step, 0.002, to 60, got 0.001'
  over a minute:
    args: [{seconds: 60.5}, {}]
    expect: 'seconds must be from the time step, 0.002, to 60, got 60.5'
  no time between samples:
    args: [{joints: [[0.5, 0.5], [[0.5, 0, 0, 0]], 0]}, {}]
    expect: 'dt must be positive, got 0'
variants:
  - - elbow hinge tilted
    - site raised
    - no feedback
    - negative position gain
    - negative velocity gain
    - NaN velocity
    - short velocity
  - [site beside the forearm, site renamed, no side, short centre, NaN time, a side in no time]
  - - elbow hinge reversed
    - elbow beside the upper arm
    - one motor
    - under a time step
    - over a minute
    - no time between samples
repair:
  file: reference/computed_torque.py
failure:
  edits:
    - old: |
        if offsets[:, 1].any() or (model.jnt_axis != (0, 0, 1)).any():
            raise ValueError("model must have links along x and hinges about z")
      new: ''
attempts:
  check-the-shoulder:
    why: The elbow and the site can be as wrong as the shoulder.
    edits:
      - old: offsets[:, 1].any() or (model.jnt_axis != (0, 0, 1)).any()
        new: (model.jnt_axis[0] != (0, 0, 1)).any()
digests:
  case: "c38f326c00f40597160a313c3f917fe7d25b657acac9b31d8bd4033eda8dfdf0"
  repair: "1f3bc33aa3347751892188c5ae708ed23979d001925da8a0c9ab96dc5938d51e"
  failure: "866440a7bd9b8da5eee0a385c6640501c4cc64aceacf11ec01374a0d5c2db925"
  attempts:
    check-the-shoulder: "07867da3eea32210b3c8969f4c3b15411c91ff2c544360b439e9ad339d98cc88"
