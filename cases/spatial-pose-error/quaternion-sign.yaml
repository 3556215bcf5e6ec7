format: 1
id: SPATIAL-001
title: A negated quaternion is a turn the long way round
family: Rotations
evaluation_group: spatial-ik
symptom: >-
  Some targets send the wrist almost a whole turn, and the same target solves once its quaternion is
  negated.
root_cause: The angle is 2·acos(w), with no flip of an error quaternion whose w is negative.
why_it_matters: q and −q are one rotation, and trackers and planners hand over either.
scope: Turns well away from zero and from a half turn.
contract: cases/spatial-pose-error/_contract.yaml
checks:
  a plain turn:
    args: [arm7, [], [0.1, 0, 0], [0, 0, 0.5], 1]
    expect: [0.1, 0, 0, 0, 0, 0.5]
  negated on seven joints:
    args: [arm7, [-0.8, 0.9, 1.3, 1.8, 1.1, 0.4, 3], [0.14, -0.11, -0.2], [-1.1, 1.1, 0.6], -1]
    expect: [0.14, -0.11, -0.2, -1.1, 1.1, 0.6]
  nearly a half turn:
    args: [offset6, [], [0, 0, 0], [0, 3.1, 0], 1]
    expect: [0, 0, 0, 0, 3.1, 0]
  negated with a tilted tool:
    args: [offset6, [1.5, 0.3, 1.6, 1.9, 1, -0.2], [-0.29, 0.39, 0.06], [0.2, -0.8, -0.9], -1]
    expect: [-0.29, 0.39, 0.06, 0.2, -0.8, -0.9]
  negated and three times as long:
    args: [rail7, [-2.9, -2.8, 1.5, -2.4, -2.7, -0.2, 2.6], [0.04, 0.49, 0.22], [0.8, 0.8, 1.1], -3]
    expect: [0.04, 0.49, 0.22, 0.8, 0.8, 1.1]
  a zero quaternion:
    args: [rail7, [], [0, 0, 0], [0, 0, 0], 0]
    raises: ValueError
variants:
  - [a plain turn, negated on seven joints]
  - [nearly a half turn, negated with a tilted tool]
  - [negated and three times as long, a zero quaternion]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: mujoco.mju_quat2Vel(rotation, turn, 1)
      new: rotation = 2 * math.acos(np.clip(turn[0], -1, 1)) * turn[1:] / (math.hypot(*turn[1:]) or 1)
  caught_by: [a plain turn]
attempts:
  absolute-w:
    why: The angle is now the short one, but the axis still points the other way.
    edits:
      - old: mujoco.mju_quat2Vel(rotation, turn, 1)
        new: rotation = 2 * math.acos(min(abs(turn[0]), 1)) * turn[1:] / (math.hypot(*turn[1:]) or 1)
  positive-target:
    why: The sign that counts is that of the error, which depends on the site's quaternion too.
    edits:
      - old: mujoco.mju_quat2Vel(rotation, turn, 1)
        new: rotation = 2 * math.acos(np.clip(turn[0], -1, 1)) * turn[1:] / (math.hypot(*turn[1:]) or 1)
      - old: quat / math.hypot(*quat)
        new: quat / math.copysign(math.hypot(*quat), quat[0])
digests:
  case: "6d82777f8dc3dab21851fb25744792617398ff9358ae468b8edbe5351a7aa77d"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "86b12a6083aefd8f091d2363d463b65ec97b8f7625879e43fbcafc7142ca55ed"
  attempts:
    absolute-w: "4c285c8ab75a95ad11f4a15480097d2af00ddb7c1d444ad49de652ca804461ef"
    positive-target: "ea152437e9120d6231f27d1c42c3141ce4c88dbea50f178d218c4a1552ba4efe"
