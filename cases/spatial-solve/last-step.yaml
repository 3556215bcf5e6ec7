format: 1
id: SPATIAL-023
title: A descent returns its last pose and not its nearest
family: Damping
evaluation_group: spatial-ik
symptom: >-
  A target a fraction of a millimetre beyond full reach is refused, though the arm came within
  tolerance.
root_cause: >-
  At a singularity the steps overshoot, and the descent gives up at an arbitrary point of the swing.
why_it_matters: Rounded coordinates put full-stretch targets just out of reach.
scope: Targets less than 1 mm outside the workspace, with no restart.
contract: cases/spatial-solve/_contract.yaml
checks:
  exactly at full reach:
    args: [elbow3, [0, 0, 0], [], 0]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  just beyond two links:
    args: [elbow3, [0, 0, 0], [], 0, [0.00046, 0, 0]]
    expect: *solved
  just above the top:
    args: [arm7, [0, 0, 0, 0, 0, 0, 0], [], 0, [0, 0, 0.00011]]
    expect: *solved
  1.1 mm above the top:
    args: [arm7, [0, 0, 0, 0, 0, 0, 0], [], 0, [0, 0, 0.0011]]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  just beyond from the other elbow:
    args: [elbow3, [0, 0, 0], [0.4, -1, 0.2], 0, [0.0003, 0, 0]]
    expect: *solved
  0.99 mm out of the plane:
    args: [elbow3, [], [], 0, [0, 0, 0.00099]]
    expect: *solved
  1.01 mm out of the plane:
    args: [elbow3, [], [], 0, [0, 0, 0.00101]]
    expect: *unsolved
variants:
  - [exactly at full reach, just beyond two links]
  - [just above the top, 1.1 mm above the top]
  - [just beyond from the other elbow, 0.99 mm out of the plane, 1.01 mm out of the plane]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: self._judge(nearest)
      new: self._judge(q)
  caught_by: [just beyond two links]
attempts:
  give-up-sooner:
    why: Stopping earlier only picks another point of the swing.
    edits:
      - old: self._judge(nearest)
        new: self._judge(q)
      - old: PATIENCE = 10
        new: PATIENCE = 5
digests:
  case: "cf4fa15b4bf2f575c2d6e83bf8f8455255e1e4cb1a0c155f4ece4e6abe44a674"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "3390e15ba49b764893f393f9ecaab54f7353cd5569278a3881081285e1eacc7e"
  attempts:
    give-up-sooner: "870b761113a44a86228a7fa7dcc27034a541224eb9e8d0415f24bca375f5efc8"
