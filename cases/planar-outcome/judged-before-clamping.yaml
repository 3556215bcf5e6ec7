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
  repair: "32dc6bcf3560d1cf2e2de4d3d740745c5509cbab796ca7f40ca152f38fa61099"
  failure: "c2b66368a69ea28c9ae94d3ddfbb9a70eb8b1a734c9a3592ede066135a47bcc7"
  attempts:
    drop-the-wrapping: "b9df65bbe5b74805944bf6edc4e8688dd280c2bc9d3fbe44b5dd3eff12bfa678"
