format: 1
id: PLANAR-006
title: atan stands in for atan2
family: Planar IK
symptom: For a target behind the base the arm points the opposite way.
root_cause: y/x is the same for a point and its opposite.
why_it_matters: Half of the workspace is solved wrongly, with no error.
scope: Targets with x ≤ 0.
contract: cases/planar-elbows/_contract.yaml
checks:
  ahead:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[0.927295218, -1.5707963268], [0.0, 1.5707963268]]}
  behind and above:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[-0.9, 0.6]], expect: [[3.0324510497, -1.6508819068], [2.0747290504, 1.6508819068]]}
  straight above:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[0, 1.2]], expect: [[1.9922383283, -1.3796341803], [1.1493543253, 1.3796341803]]}
  behind and below:
    args: [[0.4, 0.9]]
    steps:
      - {call: closed_form, args: [[-0.3, -0.8]], expect: [[-0.4760806955, -1.9106332362], [2.9001320085, 1.9106332362]]}
  straight below:
    args: [[0.6, 0.7]]
    steps:
      - {call: closed_form, args: [[0, -0.5]], expect: [[-0.2013579208, -2.3663992803], [-2.9402347328, 2.3663992803]]}
  straight behind:
    args: [[1, 1]]
    steps:
      - {call: closed_form, args: [[-1.2, 0]], expect: [[-2.2142974356, -1.854590436], [2.2142974356, 1.854590436]]}
  on the y axis and folded far:
    args: [[1, 1]]
    steps:
      - {call: closed_form, args: [[0, 0.2]], expect: [[3.0414252324, -2.9412578113], [0.1001674212, 2.9412578113]]}
variants:
  - [ahead, behind and above, straight above]
  - [behind and below, straight below]
  - [straight behind, on the y axis and folded far]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: math.atan2(y, x)
      new: math.atan(y / x)
attempts:
  add-a-half-turn:
    why: The quadrants are mended, but a target on the y axis still divides by zero.
    edits:
      - old: math.atan2(y, x)
        new: math.atan(y / x) + (math.pi if x < 0 else 0)
digests:
  case: "382ab5306839c622c4bf8bc4f3eb9601acc69e168e90a2ce39b0bc44f89a30c7"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "72aa37b88b568158dac0dcb838e3ba5b6512ce4bfcede723a589ed2effb9d34a"
  attempts:
    add-a-half-turn: "9f369c1445ad353a6e551cb3b605398b70ee3a1feeb0adee6cd7697d07ed1744"
