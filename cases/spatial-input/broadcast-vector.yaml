format: 1
id: SPATIAL-015
title: A single number is spread over a whole vector
family: Bad input
evaluation_group: spatial-ik
symptom: A target of [0.4] is solved as (0.4, 0.4, 0.4).
root_cause: The length is left for NumPy to check, and NumPy broadcasts one element.
why_it_matters: A slice that is one long by mistake moves the arm with no error.
scope: Lengths and finiteness; not units.
contract: cases/spatial-input/_contract.yaml
checks:
  one coordinate:
    args: [arm7, ee, [0.4], [0, 1, 0, 0]]
    expect: "target_pos must be 3 finite numbers, not [0.4]"
  a NaN coordinate:
    args: [arm7, ee, [0.4, .nan, 0], [0, 1, 0, 0]]
    expect: "target_pos must be 3 finite numbers, not [0.4, nan, 0.0]"
  one start value:
    args: [offset6, ee, [0.4, 0, 0.4], [0, 1, 0, 0], [0.5]]
    expect: "q_init must be 6 finite numbers, not [0.5]"
  a whole start:
    args: [offset6, ee, [0.4, 0, 0.4], [0, 1, 0, 0], [0.5, 0.3, 1.4, 0, 0.8, 2]]
    expect: accepted
  one value for three joints:
    args: [elbow3, ee, [0.4, 0, 0.4], [0, 1, 0, 0], [1]]
    expect: "q_init must be 3 finite numbers, not [1.0]"
  an infinite posture:
    args: [elbow3, ee, [0.4, 0, 0.4], [0, 1, 0, 0], null, [0, .inf, 0]]
    expect: "posture must be 3 finite numbers, not [0.0, inf, 0.0]"
variants:
  - [one coordinate, a NaN coordinate]
  - [one start value, a whole start]
  - [one value for three joints, an infinite posture]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: "vector.shape != (size,) or "
      new: ""
  caught_by: [one coordinate]
attempts:
  too-long-only:
    why: A vector that is too short still passes.
    edits:
      - old: vector.shape != (size,)
        new: vector.size > size
digests:
  case: "da1ae06e53a70eb637e8c0a042bf84dbf272093c24ea4735ddcaebfc2f928f28"
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "402cfb8ed5cb36f8b686c825e15497c63efcc0ef579691c453a8ddffdf05c4c7"
  attempts:
    too-long-only: "3570c402697452cc9c10149b204ae37c050ebbcf25ca48cb11280cc04b672043"
