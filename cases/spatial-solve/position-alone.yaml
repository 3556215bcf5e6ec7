format: 1
id: SPATIAL-004
title: Success is judged from the position alone
family: False success
evaluation_group: spatial-ik
symptom: The solver reports success with the tool pointing the wrong way.
root_cause: The test of success leaves out the three rotation entries of the error.
why_it_matters: A gripper that arrives tilted hits the part.
scope: Arms that can reach the position but cannot tilt.
contract: cases/spatial-solve/_contract.yaml
checks:
  tilted 5 degrees:
    args: [elbow3, [0, 1, 0], [], 0, null, [0.087, 0, 0]]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  tilted 0.99 degrees:
    args: [elbow3, [0, 1, 0], [], 0, null, [0.0173, 0, 0]]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  tilted 1.01 degrees about two axes:
    args: [elbow3, [0, 1, 0], [], 0, null, [0.0125, 0.0125, 0]]
    expect: *unsolved
  a level gripper:
    args: [workcell, [1, 0.5, 1, -0.2, 1], [], 0]
    expect: *solved
  a gripper tilted 1.3 degrees:
    args: [workcell, [1, 0.5, 1, -0.2, 1], [], 1, null, [0.016, -0.016, 0]]
    expect: *unsolved
  in place but tilted:
    args: [elbow3, [], [], 0, null, [-0.015, 0.015, 0]]
    expect: *unsolved
  pointing down under the top:
    args: [arm7, [0, 0, 0, 0, 0, 0, 0], [], 1, [0, 0, -0.05], [3.14, 0, 0]]
    expect: *unsolved
variants:
  - [tilted 5 degrees, tilted 0.99 degrees, tilted 1.01 degrees about two axes]
  - [a level gripper, a gripper tilted 1.3 degrees]
  - [in place but tilted, pointing down under the top]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: and math.hypot(*error[3:]) <= ANGLE_TOLERANCE
      new: ""
  caught_by: [tilted 5 degrees]
attempts:
  one-radian:
    why: The error is in radians, so a bound of 1 lets 57° through.
    edits:
      - old: math.hypot(*error[3:]) <= ANGLE_TOLERANCE
        new: math.hypot(*error[3:]) <= 1
  each-axis:
    why: Three entries that are each under 1° can make a turn of 1.7°.
    edits:
      - old: math.hypot(*error[3:]) <= ANGLE_TOLERANCE
        new: np.abs(error[3:]).max() <= ANGLE_TOLERANCE
digests:
  case: "2de53750caa4e0479c86c9855a2838c3cedf6b47d1ec1083ed65fb01cf149e5e"
  repair: "5b0db7bcaedfa70cb95a0eb253b403927c5749ba20394b2ad39912bdaec39a7c"
  failure: "86fcec6cc986ff44af1f088428335ac65c53bd8f4795bd1aa6e8756fd4de2c31"
  attempts:
    one-radian: "1a06a5581f3f5d9816c6afaf5f92f037b7ddae2d96bb58904aa3bb43e0745ba8"
    each-axis: "46315326becfdd2eeeae9985f166e9636abe00a4504d8f77e47badc9863e3651"
