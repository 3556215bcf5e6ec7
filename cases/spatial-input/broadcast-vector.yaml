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
  repair: "5b0db7bcaedfa70cb95a0eb253b403927c5749ba20394b2ad39912bdaec39a7c"
  failure: "e3657fcc3147f4a3db7ffa56ba8417c6c98f434092d4e5846cfbb20efdab6d44"
  attempts:
    too-long-only: "bf6225b844d6a1342e457d631b227b80d2a189a88bd40fa3c29e7bb75b85c828"
