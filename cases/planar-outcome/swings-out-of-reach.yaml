format: 1
id: PLANAR-015
title: The arm swings for ever on a target out of reach
family: Planar IK
symptom: The pose flips between two bends and never points at the target.
root_cause: >-
  Every damped step is taken, even one that overshoots the stretched pose and makes the error worse.
why_it_matters: The residual overstates the distance, and an arm that follows the updates shakes.
scope: Targets well outside the workspace.
contract: cases/planar-outcome/_contract.yaml
checks:
  reachable:
    args: [[1, 0.8, 0.6], [1.4, 0.5], null, null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  a metre too far:
    args: [[1, 1], [3, 0], null, null]
    expect: {status: unreachable, distance: 1.0, true_residual: true, within_limits: true}
  too far behind:
    args: [[1, 0.8, 0.6], [-3, 2], null, null]
    expect: {status: unreachable, distance: 1.205551, true_residual: true, within_limits: true}
  deep in the dead zone:
    args: [[0.3, 1.5, 0.4], [0.1, 0.2], null, null]
    expect: {status: unreachable, distance: 0.576393, true_residual: true, within_limits: true}
  redundant arm:
    args: [[0.8, 0.6, 0.5, 0.3], [-0.6, 1.1], null, null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  far beyond four links:
    args: [[0.8, 0.6, 0.5, 0.3], [1, -9], null, null]
    expect: {status: unreachable, distance: 6.855385, true_residual: true, within_limits: true}
variants:
  - [reachable, a metre too far]
  - [too far behind, deep in the dead zone]
  - [redundant arm, far beyond four links]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: moved = next((trial for trial in trials if excess(trial) < needed), None)
      new: moved = self._step(q, goal, damping, max_step, False)
    - old: best = min(best, q, key=excess)
      new: best = q
attempts:
  halve-the-step:
    why: The swing is smaller but never dies down.
    edits:
      - old: moved = next((trial for trial in trials if excess(trial) < needed), None)
        new: moved = self._step(q, goal, damping, max_step / 2, False)
      - old: best = min(best, q, key=excess)
        new: best = q
digests:
  case: "905af78dfe9900a2462e204df137b9b57557ee1d74f070cd33446edac76df2cf"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "abda936cd11658f5d1720ac5f3bca9feedaece5c3c1fb6b69dcdadf116b9b5d4"
  attempts:
    halve-the-step: "a60c5d23db6b09e8195a825928e5823a310b445e38e7de387f2132f425addb19"
