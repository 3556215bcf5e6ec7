format: 1
id: DERATE-002
title: The rate bound uses the largest singular value
family: Derating
symptom: Joint rates pass their supposed bound, by most near a singularity.
root_cause: Singular values come largest first, and the first was taken.
why_it_matters: The bound stays small exactly where the derate is needed.
scope: Any Jacobian whose singular values differ.
contract: cases/derate-rates/_contract.yaml
checks:
  along the weak direction:
    args: [[[2, 0], [0, 0.1]], [0, 0.5]]
    expect: {rates: [0.0, 5.0], bound: 5.0}
  along the strong direction:
    args: [[[2, 0], [0, 0.1]], [0.5, 0]]
    expect: {rates: [0.25, 0.0], bound: 5.0}
  a bent arm:
    args: [[[-0.3, -0.4], [0.8, 0.3]], [0.3, -0.4]]
    expect: {rates: [-0.3043478261, -0.5217391304], bound: 2.0881633208}
  singular:
    args: [[[0, 0], [1, 0.5]], [0, 1]]
    expect: {rates: [0.8, 0.4], bound: .inf}
  a redundant arm:
    args: [[[-0.5, -0.6, -0.2], [1.2, 0.5, 0.1]], [1, 0.2]]
    expect: {rates: [1.2296983759, -2.3410672854, -1.0510440835], bound: 2.9975673867}
variants:
  - [along the weak direction, along the strong direction]
  - [a bent arm, singular]
  - [a redundant arm]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.linalg.svdvals(finite("jacobian", jacobian)).min()
      new: np.linalg.svdvals(finite("jacobian", jacobian))[0]
attempts:
  manipulability:
    why: >-
      The product of the singular values also vanishes at a singularity, but is not the least of
      them.
    edits:
      - old: np.linalg.svdvals(finite("jacobian", jacobian)).min()
        new: np.linalg.svdvals(finite("jacobian", jacobian)).prod()
digests:
  case: "6a4faf097696e97f2fd2d47c0f022ab2273e3ae367c6dc475b30a90655d2b5cb"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "a9b3ed922a13a5fa5dfd98883b79613fee6809c9b2ecaf937b336e0b9a7e46a2"
  attempts:
    manipulability: "c359775413874707a68fe21e40f69330a97c8116d24ca65893cd9f91486d8b69"
