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
  repair: "d105031b2e1c2ca1517a00d49ce9253a3bbdce284b3e980b6cc9c8cc646ebe33"
  failure: "d11b6b7bf1f8a827c8501d898d12dba524bb6d3fe99194ac2b32f01d103ba56a"
  attempts:
    smaller-damping: "623d441572856d12e5e2c049bd21695af8f1af92191b3e0cddf11d54ba143253"
