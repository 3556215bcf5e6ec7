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
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "91a26af9f4ae7fcf8ff4124b534795d3a59be3accb7c63185acdd8b8f455c778"
  attempts:
    one-radian: "fc7fd3b34701131f9d081fb70600477a892a63ce57d2506609ef5c57048a882b"
    each-axis: "c8ca82a3f2637e86cb275dedbe8a5ff590ec8c9368f70f18fd3a5adac493511e"
