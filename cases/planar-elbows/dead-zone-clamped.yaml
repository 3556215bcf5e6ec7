format: 1
id: PLANAR-007
title: A target in the dead zone is answered with a folded arm
family: Planar IK
symptom: A pose comes back for a point too near the base, and misses it.
root_cause: >-
  Only the outer edge of the workspace is tested; the guard against rounding swallows the rest.
why_it_matters: The caller moves to a wrong place believing it has arrived.
scope: Arms with unequal links.
contract: cases/planar-elbows/_contract.yaml
checks:
  at the base:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[0, 0]], raises: DeadZone}
  dead zone of a long forearm:
    args: [[0.4, 1]]
    steps:
      - {call: closed_form, args: [[0.2, 0.3]], raises: DeadZone}
  ahead:
    args: [[1, 0.5]]
    steps:
      - {call: closed_form, args: [[1, 0.5]], expect: [[0.927295218, -1.5707963268], [0.0, 1.5707963268]]}
  just inside the dead zone:
    args: [[2, 1.5]]
    steps:
      - {call: closed_form, args: [[0, 0.499999999]], raises: DeadZone}
  behind in the dead zone:
    args: [[0.2, 0.9]]
    steps:
      - {call: closed_form, args: [[-0.6, 0]], raises: DeadZone}
  on the rim of the dead zone:
    args: [[0.8, 0.1], [[-1, 1], [0, 4]]]
    steps:
      - {call: closed_form, args: [[0.7, 0]], expect: [[0.0, 3.1415926536], [0.0, 3.1415926536]]}
  dead zone of a short upper arm:
    args: [[0.1, 1.5]]
    steps:
      - {call: closed_form, args: [[0, -1]], raises: DeadZone}
  far out of reach:
    args: [[1, 1]]
    steps:
      - {call: closed_form, args: [[-3, 2]], raises: OutOfReach}
variants:
  - [at the base, dead zone of a long forearm, ahead]
  - [just inside the dead zone, behind in the dead zone]
  - [on the rim of the dead zone, dead zone of a short upper arm, far out of reach]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: |
        if self.dead_zone - radius > ROUNDING * self.reach:
            raise DeadZone(f"target is {self.dead_zone - radius:.3g} m inside the dead zone")
      new: ''
attempts:
  signed-difference:
    why: l₁ − l₂ is negative when the forearm is the longer link, so nothing is refused.
    edits:
      - old: self.dead_zone - radius > ROUNDING * self.reach
        new: self.links[0] - self.links[1] - radius > ROUNDING * self.reach
  one-error-for-both:
    why: A caller told "out of reach" moves the base nearer, which makes it worse.
    edits:
      - old: raise DeadZone(
        new: raise OutOfReach(
digests:
  case: "95d1c5ee1f5f8d72d72132d630255db7013ffd85c8fd5c14915c4e20ac8fe6a7"
  repair: "32dc6bcf3560d1cf2e2de4d3d740745c5509cbab796ca7f40ca152f38fa61099"
  failure: "27d8bef63c7771f9250222692e182ee38ee25d8611b0a4c73f619bcfaaf1c5bd"
  attempts:
    signed-difference: "10dadc54d3c226067e5ac86a43c98471cfc519b9941db75e2803cc9398052a40"
    one-error-for-both: "05761834b2d245a085eb303355b875bd3241d799c28654b3ff9daa65ed21ffaa"
