format: 1
id: SPATIAL-018
title: Any contact counts as a self-collision
family: Collisions
evaluation_group: spatial-ik
symptom: With collisions rejected, no target is solved while a part rests on the floor.
root_cause: The test is whether the scene has contacts, not whether two geoms of the arm overlap.
why_it_matters: A grasp has to touch something.
scope: The option reject_collisions. Obstacles are the caller's concern.
contract: cases/spatial-solve/_contract.yaml
checks:
  in free space:
    args: [arm7, [0.4], [], 0, null, null, null, true]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  a hand on the floor:
    args: [arm7, [0, 1.19, 0, 1.95, 0, 0.3, 1.57], [0, 1.19, 0, 1.95, 0, 0.3, 1.57], 0, null, null, null, true]
    expect: *solved
  a hand in the base:
    args: [arm7, [0, 1.19, 0, 2.4, 0, 1.2, 0], [0, 1.19, 0, 2.4, 0, 1.2, 0], 0, null, null, null, true]
    expect: &rejected {success: false, on_target: true, in_limits: true, start_kept: true}
  fingers 4 mm apart:
    args: [workcell, [0, -0.5, 1.2, -0.1, 0], [], 0, null, null, null, true]
    expect: *solved
  fingers through each other:
    args: [workcell, [0, -0.5, 1.2, -0.1, 0], [0, -0.5, 1.2, -0.1, 0, -0.004, -0.004], 0, null, null, null, true]
    expect: *rejected
  fingers on the part:
    args: [workcell, [0, 0, 0, -0.33, 0], [], 0, [-0.15, 0.3, 0], null, null, true]
    expect: *solved
  a collision that is allowed:
    args: [arm7, [0, 1.19, 0, 2.4, 0, 1.2, 0], [0, 1.19, 0, 2.4, 0, 1.2, 0], 0]
    expect: *solved
  a corner of the hand in the floor:
    args: [arm7, [2, 1.19, 0, 1.95, 0, -0.35, 1.57], [2, 1.1, 0, 1.85, 0, -0.3, 1.5], 0, null, null, null, true]
    expect: *solved
variants:
  - [in free space, a hand on the floor, a hand in the base]
  - [fingers 4 mm apart, fingers through each other, fingers on the part]
  - [a collision that is allowed, a corner of the hand in the floor]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: bool(on_arm[model.geom_bodyid[contacts.geom[contacts.dist < 0]]].all(axis=1).any())
      new: len(contacts) > 0
  caught_by: [a hand on the floor]
attempts:
  either-geom:
    why: A touch between the arm and the floor or a part still counts.
    edits:
      - old: bool(on_arm[model.geom_bodyid[contacts.geom[contacts.dist < 0]]].all(axis=1).any())
        new: bool(on_arm[model.geom_bodyid[contacts.geom[contacts.dist < 0]]].any())
digests:
  case: "91655e2d7894e3a850ff00fdfcd69628de5ec2943a1e09d8f8dd60af9c3cdfac"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "75694be59356b0b422b0270ed071dc89b4f2c1acba77c6e2664d543f57625c78"
  attempts:
    either-geom: "d049f43b1c2b6fa1f4f6fd5f58de1146ddbada321adaa70bc65f2c552a7e55aa"
