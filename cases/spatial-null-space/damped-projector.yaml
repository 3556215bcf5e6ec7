format: 1
id: SPATIAL-003
title: The posture pull leaks through a damped projector
family: Redundancy
evaluation_group: spatial-ik
symptom: The site drifts off its target while the elbow moves towards the posture.
root_cause: >-
  The projector is built from the damped inverse, I − Jᵀ(JJᵀ + λ²I)⁻¹J, which is not a projector.
why_it_matters: >-
  A later correction hides the leak from success counts, but a controller that streams the step has
  none.
scope: The projected step itself, before any correction.
contract: cases/spatial-null-space/_contract.yaml
checks:
  no pull:
    args: [arm7, [], []]
    expect: {leak: 0, kept: 0}
  every joint pulled:
    args: [arm7, [], [0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3]]
    expect: {leak: 0, kept: 0.02302533918}
  a nearly straight elbow:
    args: [arm7, [0.2, 0.5, -0.4, 0.02, 0.3, 0.8, 0], [0, 0.4, 1, -0.5, 0, 0.2, 0]]
    expect: {leak: 0, kept: 0.70775533281}
  no spare joint:
    args: [offset6, [], [0.5, -0.5, 0.5, -0.5, 0.5, -0.5]]
    expect: {leak: 0, kept: 0}
  the rail pulled:
    args: [rail7, [], [1]]
    expect: {leak: 0, kept: 0.22679887624}
  the turret pulled:
    args: [rail7, [2, -1, 0.5, 1, 0, 0.7, 2], [0, 1]]
    expect: {leak: 0, kept: 0.21415497678}
  guards null_step: {args: [arm7, [2.5e-07, 5.0e-07, 5.0e-07, 0.0], [0.0, 2.0]], expect: {leak: 1.922722309166726e-15, kept: 0.7018624063583997}, origin: generated}
variants:
  - [no pull, every joint pulled, guards null_step]
  - [a nearly straight elbow, no spare joint]
  - [the rail pulled, the turret pulled]
repair:
  file: reference/spatial_ik.py
failure:
  edits:
    - old: np.linalg.pinv(jacobian)
      new: jacobian.T @ np.linalg.inv(jacobian @ jacobian.T + 0.05**2 * np.eye(6))
  caught_by: [every joint pulled]
attempts:
  smaller-damping:
    why: The leak shrinks with λ² but stays, and grows again near a singularity.
    edits:
      - old: np.linalg.pinv(jacobian)
        new: jacobian.T @ np.linalg.inv(jacobian @ jacobian.T + 0.001**2 * np.eye(6))
digests:
  case: "3d21b40e7e67f0a21b4295dcbb7ab5ca3bf2e0b1e882ba18ee5ec12bbfa148c4"
  repair: "5b0db7bcaedfa70cb95a0eb253b403927c5749ba20394b2ad39912bdaec39a7c"
  failure: "3ddc4ed14f283476e861901656ed6cd417da028119ce21f9372761cbcd9ea7f1"
  attempts:
    smaller-damping: "744ad447f3b31265667445b8d4bd644d2644582dde01a207b11a5a906e3ca649"
