format: 1
id: SPATIAL-025
title: A target under the floor is solved
family: False success
evaluation_group: spatial-ik
symptom: The solver reports success with the hand 10 cm under the floor.
root_cause: >-
  The solver knows no obstacles, and the shoulder's range lets the forearm and hand hang lower than
  the base.
why_it_matters: A caller who trusts the flag drives the hand into the floor.
scope: >-
  An edit to the model arm7, not to the code. It keeps the site above the floor, though a corner of
  the hand can still touch it.
contract: cases/spatial-solve/_contract.yaml
checks:
  10 cm under the floor:
    args: [arm7, [0, 1.19, 0, 1.95, 0, 0, 0], [], 3, [0, 0, -0.1026]]
    expect: &unsolved {success: false, on_target: false, in_limits: true, start_kept: true}
  10 cm above the floor:
    args: [arm7, [0, 1.19, 0, 1.95, 0, 0, 0], [], 3, [0, 0, 0.0974]]
    expect: &solved {success: true, on_target: true, in_limits: true, start_kept: true}
  under the floor with collisions rejected:
    args: [arm7, [1, 1.5, 0, 1.64, 0, 0, 0], [], 3, null, null, null, true]
    expect: *unsolved
  the lowest pose:
    args: [arm7, [0, 1.19, 0, 1.95, 0, 0, 0], [], 3]
    expect: *solved
  2 mm under the floor:
    args: [arm7, [0, 1.205, 0, 1.937, 0, 0, 0], [], 3]
    expect: *unsolved
  5 cm under the floor, leaning back:
    args: [arm7, [0, -1.36, 0, -1.78, 0, 0, 0], [0, -1, 0, -1.5, 0, -0.3, 0], 0]
    expect: *unsolved
variants:
  - [10 cm under the floor, 10 cm above the floor]
  - [under the floor with collisions rejected, the lowest pose]
  - [2 mm under the floor, "5 cm under the floor, leaning back"]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - file: reference/models/arm7.xml
      old: range="-1.19 1.19"
      new: range="-1.9 1.9"
  caught_by: [10 cm under the floor]
attempts:
  stop-at-level:
    why: From a level upper arm, the forearm and hand still hang 12 cm under the floor.
    edits:
      - file: reference/models/arm7.xml
        old: range="-1.19 1.19"
        new: range="-1.57 1.57"
  forwards-only:
    why: The arm can lean back just as far.
    edits:
      - file: reference/models/arm7.xml
        old: range="-1.19 1.19"
        new: range="-1.9 1.19"
digests:
  case: "954f930b3a2d508b242d8e0f2f712cefbc29e059f34c66412ca57c7b13ad30d4"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "0f9fdf5e0a54996e2a0c17c47b6c100f493a7c2c35da4704877fdbc0ef0981db"
  attempts:
    stop-at-level: "b6397b4b2bad7505ce0412b6b086a8ee402f7707bf52a8ff46b350922c8fb222"
    forwards-only: "299639b1a39b334af7c231d8af61c67e9bde29b0ae5aa1cdc9131fea82c74eba"
