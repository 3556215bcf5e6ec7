format: 1
id: PLANAR-004
title: The law of cosines gives 1 + ε at full reach
family: Planar IK
symptom: A target exactly at full stretch raises a math domain error.
root_cause: Rounding puts the cosine of the elbow one digit above 1, where acos is undefined.
why_it_matters: The stretched pose is a common home and calibration pose.
scope: Only some link lengths round that way; these checks use three that do.
contract: cases/planar-elbows/_contract.yaml
checks:
  ahead:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[0.927295218, -1.5707963268], [0.0, 1.5707963268]]}
  full reach ahead:
    args: [[0.1, 0.3]]
    steps:
      - {call: closed_form, args: [[0.4, 0]], expect: [[0.0, 0.0], [0.0, 0.0]]}
  just out of reach:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[1.500000001, 0]], raises: OutOfReach}
  full reach above:
    args: [[0.1, 1.5]]
    steps:
      - {call: closed_form, args: [[0, 1.6]], expect: [[1.5707963268, 0.0], [1.5707963268, 0.0]]}
  far out of reach:
    args: [[1, 1]]
    steps:
      - {call: closed_form, args: [[-3, 2]], raises: OutOfReach}
  behind and below:
    args: [[0.4, 0.9]]
    steps:
      - {call: closed_form, args: [[-0.3, -0.8]], expect: [[-0.4760806955, -1.9106332362], [2.9001320085, 1.9106332362]]}
  full reach below:
    args: [[0.3, 0.3]]
    steps:
      - {call: closed_form, args: [[0, -0.6]], expect: [[-1.5707963268, 0.0], [-1.5707963268, 0.0]]}
  out of reach below:
    args: [[0.3, 0.4]]
    steps:
      - {call: closed_form, args: [[0, -0.75]], raises: OutOfReach}
variants:
  - [ahead, full reach ahead, just out of reach]
  - [full reach above, far out of reach]
  - [behind and below, full reach below, out of reach below]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: bend = 2 * math.atan2(math.sqrt(outer), math.sqrt(inner))
      new: |
        a, b = self.links.tolist()
        cosine = (radius**2 - a**2 - b**2) / (2 * a * b)
        bend = math.acos(cosine)
attempts:
  clamp-everything:
    why: >-
      Clamping the cosine in place of the reach test returns a stretched arm for any target beyond
      it.
    edits:
      - old: bend = 2 * math.atan2(math.sqrt(outer), math.sqrt(inner))
        new: |
          a, b = self.links.tolist()
          cosine = (radius**2 - a**2 - b**2) / (2 * a * b)
          bend = math.acos(max(-1, min(1, cosine)))
      - old: |
          if radius - self.reach > ROUNDING * self.reach:
              raise OutOfReach(f"target is {radius - self.reach:.3g} m out of reach")
        new: ''
digests:
  case: "4a4a3cc6e49316a78e64c4738231ef8c6c93be15482e53e9914662f0de178af5"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "5663859b101f03ef90479b44d49fb23d6a77e732626b308fcab2a66fa3627171"
  attempts:
    clamp-everything: "c5cb6c64cfe8307b62d430270d528b64428821365b9a6b3e71c3eadd3d13ca1b"
