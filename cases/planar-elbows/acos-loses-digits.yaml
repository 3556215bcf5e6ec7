format: 1
id: PLANAR-005
title: acos loses the small angle of a nearly folded elbow
family: Planar IK
symptom: >-
  Targets close to the base of an equal-link arm are missed by up to their whole distance from it.
root_cause: Near ±1 a cosine holds only half the digits of its angle.
why_it_matters: >-
  The closed form is the yardstick for iterative solvers, so its error passes for theirs.
scope: Errors reach about 1e-8 of the arm; that matters to a reference, not to a motor.
contract: cases/planar-elbows/_contract.yaml
checks:
  ahead:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[0.927295218, -1.5707963268], [0.0, 1.5707963268]]}
  a nanometre from the base:
    args: [[1, 1]]
    steps:
      - {call: closed_form, args: [[1.0e-09, 0]], expect: [[1.5707963263, -3.1415926526], [-1.5707963263, 3.1415926526]]}
    tolerance: {abs: 1e-06}
  ten nanometres from the base:
    args: [[0.5, 0.5]]
    steps:
      - {call: closed_form, args: [[6.0e-09, 8.0e-09]], expect: [[2.4980915348, -3.1415926336], [-0.6435010988, 3.1415926336]]}
    tolerance: {abs: 1e-06}
  behind and above:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[-0.9, 0.6]], expect: [[3.0324510497, -1.6508819068], [2.0747290504, 1.6508819068]]}
  on the rim of the dead zone:
    args: [[0.8, 0.1], [[-1, 1], [0, 4]]]
    steps:
      - {call: closed_form, args: [[0.7, 0]], expect: [[0.0, 3.1415926536], [0.0, 3.1415926536]]}
  a micrometre from the base:
    args: [[2, 2]]
    steps:
      - {call: closed_form, args: [[0, 1.0e-06]], expect: [[3.1415924036, -3.1415921536], [2.5e-07, 3.1415921536]]}
    tolerance: {abs: 1e-06}
  guards Arm.closed_form:
    args: [[0.5999998999999909, 0.1000001], [[0, 1], [0, 1]]]
    steps:
      - {call: closed_form, args: [[0.7, 0]], raises: OutOfReach}
    origin: generated
variants:
  - [ahead, a nanometre from the base, guards Arm.closed_form]
  - [ten nanometres from the base, behind and above]
  - [on the rim of the dead zone, a micrometre from the base]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: bend = 2 * math.atan2(math.sqrt(outer), math.sqrt(inner))
      new: |
        a, b = self.links.tolist()
        cosine = (radius**2 - a**2 - b**2) / (2 * a * b)
        bend = math.acos(max(-1, min(1, cosine)))
attempts:
  atan2-of-the-cosine:
    why: The sine is worked out from the cosine, whose digits are already gone.
    edits:
      - old: bend = 2 * math.atan2(math.sqrt(outer), math.sqrt(inner))
        new: |
          a, b = self.links.tolist()
          cosine = (radius**2 - a**2 - b**2) / (2 * a * b)
          bend = math.atan2(math.sqrt(max(1 - cosine**2, 0)), cosine)
digests:
  case: "4403bed549128eb676fa4956f5485aceff151ebeb5573ad46793deaae30abd43"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "09658470ff907ad3822e681353d01b9307099e6da2b95b0b9a0da0adc6bf8752"
  attempts:
    atan2-of-the-cosine: "f5439bd82c7266d701d3020298553144c370c34a53a69dfe0582cf65ca90c702"
