format: 1
id: SPATIAL-012
title: A quaternion in (x, y, z, w) is read as (w, x, y, z)
family: Rotations
evaluation_group: spatial-ik
symptom: The position is right and the orientation is wrong, even for the identity.
root_cause: >-
  The target is put in SciPy's and ROS's order, then handed to MuJoCo, which reads w first.
why_it_matters: >-
  Every reordering of a unit quaternion is a unit quaternion, so no check of the input objects.
scope: The target only; the site is read correctly.
contract: cases/spatial-pose-error/_contract.yaml
checks:
  the identity:
    args: [elbow3, [0, 0, 0], [0, 0, 0], [0, 0, 0], 1]
    expect: [0, 0, 0, 0, 0, 0]
  a turn about z:
    args: [elbow3, [0, 0, 0], [0, 0, 0], [0, 0, 1.5], 1]
    expect: [0, 0, 0, 0, 0, 1.5]
  no error at home:
    args: [arm7, [], [0, 0, 0], [0, 0, 0], 1]
    expect: [0, 0, 0, 0, 0, 0]
  a shift alone:
    args: [arm7, [1, -0.5], [0.1, 0.2, -0.3], [0, 0, 0], 1]
    expect: [0.1, 0.2, -0.3, 0, 0, 0]
  a turn about every axis:
    args: [offset6, [-0.8, 1.6, 0.7, -2.4, -0.3, 0.5], [0.17, -0.38, 0.4], [0.9, -1.2, 0.1], 1]
    expect: [0.17, -0.38, 0.4, 0.9, -1.2, 0.1]
  a gripper that points down:
    args: [workcell, [], [0, 0, 0.1], [0, 0, -0.4], 2]
    expect: [0, 0, 0.1, 0, 0, -0.4]
variants:
  - [the identity, a turn about z]
  - [no error at home, a shift alone]
  - [a turn about every axis, a gripper that points down]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: quat / math.hypot(*quat)
      new: quat[[1, 2, 3, 0]] / math.hypot(*quat)
  caught_by: [the identity]
attempts:
  swap-the-ends:
    why: Swapping first and last puts w in front, but leaves the axis as (y, z, x).
    edits:
      - old: quat / math.hypot(*quat)
        new: quat[[1, 2, 3, 0]][[3, 1, 2, 0]] / math.hypot(*quat)
digests:
  case: "9f38f44ea6a6b6bcac55c0c269a30823e0963847d660406b0b13933aa5a2c241"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "5e8f104d157507da10d35ca3bcf41fb28d1340c17129d3756e9d1957f08e0b41"
  attempts:
    swap-the-ends: "58c62e6bc322f63d2a1e5b22a88fe0ab0d9bb4b181eba76e6fc89b8cb312ed79"
