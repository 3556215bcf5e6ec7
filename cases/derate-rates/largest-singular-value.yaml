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
  repair: "51759f0007d889960e913b159ab24837eef6514a6407b1dc29a92065493f0031"
  failure: "728a738009d5ac7bd5d621e632c576a34339cfd5e0a0d5c1f440ed245e9a7d86"
  attempts:
    manipulability: "481c92730de489bc52b9a0c2733358ccbe2a87f8b8ec0d887d05a2f3d9721abd"
