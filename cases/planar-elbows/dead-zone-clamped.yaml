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
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "ec0086197444ab3eaf8b5901566c541baea49979fa8f7b3ad0e5a063c89832b4"
  attempts:
    signed-difference: "5b840abc34636f5df1880cf4a7c31a778e28b09fd8d3fb3abfd027e3a8736379"
    one-error-for-both: "1d443447484501dddc5dd1f0d1370a50973d27807185f32a2ff4be0d82cd7d58"
