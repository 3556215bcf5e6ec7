format: 1
id: PLANAR-016
title: A straight arm never leaves for a target on its own line
family: Planar IK
symptom: The solver stops where it began, though the target is well within reach.
root_cause: The error lies along the arm, where Jᵀe is zero, so every damped step is zero.
why_it_matters: >-
  All joints at zero and a target straight ahead is the first thing that a user tries.
scope: Starts whose links are all in line with the target.
contract: cases/planar-outcome/_contract.yaml
checks:
  reachable:
    args: [[1, 0.8, 0.6], [1.4, 0.5], null, null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  straight along x:
    args: [[1, 1], [1.5, 0], [0, 0], null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  straight along y:
    args: [[1, 0.5], [0, 1.2], [1.5707963267948966, 0], null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  straight with the target behind:
    args: [[1, 0.8, 0.6], [-1, 0], [0, 0, 0], null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  folded along x:
    args: [[1, 0.6], [1, 0], [0, 3.141592653589793], null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  straight on one-way elbows:
    args: [[1, 0.8, 0.6], [2, 0], [0, 0, 0], [[-3, 3], [0, 3], [0, 3]]]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  straight along a diagonal:
    args: [[1, 0.8, 0.6], [1, 1], [0.7853981633974483, 0, 0], null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
variants:
  - [reachable, straight along x, straight along y]
  - [straight with the target behind, folded along x]
  - [straight on one-way elbows, straight along a diagonal]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: moved = np.clip(random.normal(q, kicks * max_step), self.low, self.high)
      new: break
attempts:
  bend-a-zero-start:
    why: The zero pose is only one of the poses in line with a target.
    edits:
      - old: moved = np.clip(random.normal(q, kicks * max_step), self.low, self.high)
        new: break
      - old: 'if start is None:'
        new: 'if start is None or not np.any(start):'
digests:
  case: "c60de6cc0c844f96e7e32badec3a18495b46615532a4af6a8cd6ffc9287336ca"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "0f065b44d41acdc0f2ff1feae129b3f4ce9c3d9c55f682de5e0e9afe65d6cf57"
  attempts:
    bend-a-zero-start: "8bdf4659695cf8be6c7763bbe9e036cd3a0f00771cc3b235d311709a4685aeb6"
