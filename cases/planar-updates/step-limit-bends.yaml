format: 1
id: PLANAR-010
title: The step limit bends the direction of motion
family: Planar IK
symptom: Far from the target the tip sets off sideways.
root_cause: Each joint is clipped on its own, which changes the ratios between the joints.
why_it_matters: >-
  Where the updates drive a real arm, it leaves the line that was checked for obstacles.
scope: Only updates that exceed the limit.
contract: cases/planar-updates/_contract.yaml
checks:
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
  one long update:
    args: [[1, 0.8, 0.6], [-0.5, 1], [0.1, 0.6, 0.4], null, {max_iterations: 1}]
    expect:
      q: [-0.1467790196, 1.0, 0.7374980647]
      status: stalled
      iterations: 1
      residual: 2.0041346943
      manipulability: 1.5938235386
      singular: false
      start_kept: true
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
  tight step limit:
    args: [[1, 0.5], [0.2, -0.9], [0.5, 1], null, {max_step: 0.1, max_iterations: 3}]
    expect:
      q: [0.3824090337, 1.3]
      status: stalled
      iterations: 3
      residual: 1.8933434775
      manipulability: 0.4817790927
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
  guards Arm.solve: {args: [[0.495635, 1.0, 1.17, 1.17], [2.39, 3.0], null, null, {max_iterations: 0}], expect: {q: !array [0.3, 0.3, 0.3, 0.3], status: stalled, iterations: 0, residual: 0.288239315714964, manipulability: 2.9459000340913257, singular: false, start_kept: true}, origin: generated}
variants:
  - [one small update, one long update, guards Arm.solve]
  - [already there, tight step limit]
  - [heavy damping, published three-link run]
repair:
  file: reference/planar_ik.py
failure:
  edits:
    - old: step *= max_step / max(np.abs(step).max(), max_step)
      new: step = np.clip(step, -max_step, max_step)
attempts:
  clip-harder:
    why: A tighter clip saturates more joints and bends the step further.
    edits:
      - old: step *= max_step / max(np.abs(step).max(), max_step)
        new: step = np.clip(step, -max_step / 2, max_step / 2)
digests:
  case: "8080d11074d0b3c824821ee3f0553f22309e890f4c3f8ba60ccee5190869e6f7"
  repair: "934d7d1012bba6edcbd5bb3bfd5f3a5e5239565d8dc1c308c263ebb1da22ca3d"
  failure: "d409b3802bf58ae94ab320b428f7d187af6acb812b6152eb3b946e0b7e366c04"
  attempts:
    clip-harder: "7a61241498f05bb44f4038a62f575cefd849822f5eb6304d2f1b9b12778fa537"
