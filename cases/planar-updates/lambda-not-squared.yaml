format: 1
id: PLANAR-009
title: λ is added where λ² belongs
family: Planar IK
symptom: The solver takes more iterations than it should, most of all near a singularity.
root_cause: >-
  The damping enters the normal equations unsquared: 0.05 acts like 0.22.
why_it_matters: >-
  It still converges, so a test of the final pose passes while every tuned λ means something else.
scope: Invisible at λ = 1.
contract: cases/planar-updates/_contract.yaml
checks:
  already there:
    args: [[1, 1], [1, 1], [0, 1.5707963267948966], null, {}]
    expect:
      q: [0.0, 1.5707963268]
      status: converged
      iterations: 0
      residual: 0.0
      manipulability: 1.0
      singular: false
      start_kept: true
  one small update:
    args: [[1, 1], [1.4, 0.9], [0, 1.2], null, {max_iterations: 1}]
    expect:
      q: [-0.0174440203, 1.1771285197]
      status: stalled
      iterations: 1
      residual: 0.0009277839
      manipulability: 0.9235083839
      singular: false
      start_kept: true
  published three-link run:
    args: [[1, 0.8, 0.6], [1.4, 0.5], null, null, {}]
    expect:
      q: [-0.5461780014, 1.1181849337, 1.2123577585]
      status: converged
      iterations: 5
      residual: 1.386e-07
      manipulability: 1.5222179209
      singular: false
      start_kept: true
  heavy damping:
    args:
      - [0.8, 0.6, 0.5, 0.3]
      - [1, 1]
      - [0.2, 0.5, 0.5, 0.4]
      - null
      - {damping: 0.5, max_iterations: 2}
    expect:
      q: [-0.1003059156, 0.8016891553, 0.9349972, 0.6375789829]
      status: stalled
      iterations: 2
      residual: 0.0444259516
      manipulability: 1.4947321715
      singular: false
      start_kept: true
  overshoot needs more damping:
    args: [[1, 1], [1.9, 0], [0, 0.05], null, {max_step: 2, damping: 0.01, max_iterations: 2}]
    expect:
      q: [-0.3849772047, 0.7700768418]
      status: stalled
      iterations: 2
      residual: 0.0464321368
      manipulability: 0.6961904021
      singular: false
      start_kept: true
  loose tolerance:
    args: [[1, 0.5], [0.9, 0.7], [0.1, 1.3], null, {tolerance: 0.01, damping: 0.2}]
    expect:
      q: [0.2069414298, 1.5216502492]
      status: converged
      iterations: 2
      residual: 0.0007502041
      manipulability: 0.4993962873
      singular: false
      start_kept: true
  published stall at full reach:
    args: [[1, 1], [2, 0], null, null, {}]
    expect:
      q: [-0.0040075927, 0.0080151726]
      status: stalled
      iterations: 200
      residual: 1.60607e-05
      manipulability: 0.0080150867
      singular: true
      start_kept: true
variants:
  - [already there, one small update, published three-link run]
  - [heavy damping, overshoot needs more damping]
  - [loose tolerance, published stall at full reach]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: np.abs(curvatures) + damping**2
      new: np.abs(curvatures) + damping
attempts:
  square-one-entry:
    why: Only one diagonal entry is squared; the other directions stay overdamped.
    edits:
      - old: np.abs(curvatures) + damping**2
        new: np.abs(curvatures) + np.where(np.arange(free.sum()), damping, damping**2)
digests:
  case: "857f0b21d479b6577ff1b7791559acebd2aa0085bbe09951e9ef06c6d2f814f2"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "bb268fdce311dff98f4d5b1c3a81838a9e7a6141d8c154bb501bff9bb0fc9a9d"
  attempts:
    square-one-entry: "1f42f64c7d94d8012df68e76ee450cce2d64d391118acc33263579587ece86ca"
