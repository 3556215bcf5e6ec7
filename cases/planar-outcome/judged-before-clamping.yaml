format: 1
id: PLANAR-017
title: Success is judged before the pose is wrapped and clamped
family: Planar IK
symptom: The solver says converged, and the pose that it returns misses the target.
root_cause: >-
  It iterates without limits, measures the residual, and only then forces the pose into range.
why_it_matters: >-
  A false success is worse than a failure: nothing downstream checks it.
scope: Targets whose unconstrained solution breaks a limit.
contract: cases/planar-outcome/_contract.yaml
checks:
  reachable:
    args: [[1, 0.8, 0.6], [1.4, 0.5], null, null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  the wrist must make up for the elbow:
    args: [[1, 0.8, 0.6], [1.2, 0.8], [0, 0.3, 1], [[-3, 3], [-0.3, 0.3], [-3, 3]]]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  the shoulder is held back:
    args: [[1, 0.8, 0.6], [1.4, 0.5], null, [[-0.1, 0.1], [-3, 3], [-3, 3]]]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  redundant arm:
    args: [[0.8, 0.6, 0.5, 0.3], [-0.6, 1.1], null, null]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  the other elbow must be found:
    args: [[1, 1], [1, 1], [1.5, -0.2], [[-1, 2], [-0.5, 2]]]
    expect: {status: converged, distance: 0.0, true_residual: true, within_limits: true}
  one link stopped short:
    args: [[1], [0, 1], [0], [[-1, 1]]]
    expect: {status: stalled, distance: 0.563079, true_residual: true, within_limits: true}
variants:
  - [reachable, the wrist must make up for the elbow]
  - [the shoulder is held back, redundant arm]
  - [the other elbow must be found, one link stopped short]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: np.clip(q + step, self.low, self.high)
      new: q + step
    - old: np.where(downhill > 0, q < self.high, q > self.low)
      new: np.full(q.size, True)
    - old: w = self.manipulability(best)
      new: |
        best = np.clip((best + math.pi) % math.tau - math.pi, self.low, self.high)
        w = self.manipulability(best)
attempts:
  drop-the-wrapping:
    why: The clamp still moves the pose after it was judged.
    edits:
      - old: np.clip(q + step, self.low, self.high)
        new: q + step
      - old: np.where(downhill > 0, q < self.high, q > self.low)
        new: np.full(q.size, True)
      - old: w = self.manipulability(best)
        new: |
          best = np.clip(best, self.low, self.high)
          w = self.manipulability(best)
digests:
  case: "14fc9c1b63733e1c6fb01c2781af6d3e96a1e086e6b7820bd8d349f08e2c3c29"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "7598310d98f9070b3bf9d4b958c4a28578deb50636a64bc626f667bc74fbce81"
  attempts:
    drop-the-wrapping: "a12232d1a1a0ebdb6dfc18a5fd091df9a42e1f3dd0a570a6788f18f641db2c23"
