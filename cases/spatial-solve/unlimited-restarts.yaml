format: 1
id: SPATIAL-009
title: Restarts draw an unlimited joint from an empty range
family: Restarts
evaluation_group: spatial-ik
symptom: No number of restarts helps an arm whose joints have no limits.
root_cause: MuJoCo gives an unlimited joint the range (0, 0), so every restart puts it at zero.
why_it_matters: Restarts are the only way out of a singular start.
scope: A straight arm with a target on its own line, where the first step is zero.
contract: cases/spatial-solve/_contract.yaml
checks:
  off the line:
    args: [elbow3, [0.3, 1, 0], [0, 0, 0], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  40 cm short of full reach:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 3, [-0.4, 0, 0]]
    expect: *solved
  5 cm short of full reach:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 2, [-0.05, 0, 0]]
    expect: *solved
  beyond full reach:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 1, [0.1, 0, 0]]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  behind the base:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 3, [-1.4, 0, 0]]
    expect: *solved
  in the dead zone:
    args: [elbow3, [0, 0, 0], [0, 0, 0], 1, [-0.88, 0, 0]]
    expect: *unsolved
variants:
  - [off the line, 40 cm short of full reach]
  - [5 cm short of full reach, beyond full reach]
  - [behind the base, in the dead zone]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: random.uniform(self.lower, self.upper)
      new: random.uniform(*(self.limited * [self.lower, self.upper]))
  caught_by: [40 cm short of full reach]
attempts:
  huge-limits:
    why: The restarts now differ, but come back thousands of turns from the start.
    edits:
      - old: "[self.start - math.pi, self.start + math.pi]"
        new: "[self.start - 1e5, self.start + 1e5]"
digests:
  case: "a85ace735e5e4e1c1c5bea8258431e5aeecb820647ecf331197e914c77b203df"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "a3cfe6da1eabc6d5ccb7534cf60b323096fcbba0ab30beb09a26e8749c09827f"
  attempts:
    huge-limits: "0472ff902ef13053510711149f7c3f79e36eddba43e6b49a73b8c651be745a2e"
