format: 1
id: DERATE-001
title: The spring is mapped to the joints by J, not Jᵀ
family: Derating
symptom: The predicted lag points the wrong way, though it still grows as 1/γ.
root_cause: J takes joint rates to the tip; forces come back through its transpose.
why_it_matters: Both scaling laws of the derate hold all the same, so tests of those alone pass.
scope: Square Jacobians, where the shapes raise no error.
contract: cases/derate-lag/_contract.yaml
checks:
  full stiffness:
    args: [[[-0.3, -0.4], [0.8, 0.3]], [[100, 0], [0, 400]], [1, -2], 1]
    expect: {lag: [-0.0826086957, -0.0108695652], wrench: [-1, 2]}
  a quarter of the stiffness:
    args: [[[-0.3, -0.4], [0.8, 0.3]], [[100, 0], [0, 400]], [1, -2], 0.25]
    expect: {lag: [-0.3304347826, -0.0434782609], wrench: [-1, 2]}
  symmetric Jacobian:
    args: [[[1, 0.2], [0.2, 0.5]], [[200, 0], [0, 200]], [3, 1], 0.5]
    expect: {lag: [-0.0282608696, -0.0086956522], wrench: [-3, -1]}
  coupled stiffness:
    args: [[[0.1, 0.5], [-0.9, -0.2]], [[300, 50], [50, 100]], [0, 2], 0.6]
    expect: {lag: [-0.0239605356, 0.0042283298], wrench: [0, -2]}
  nearly singular:
    args: [[[-0.02, -0.04], [1, 0.5]], [[50, 0], [0, 150]], [0.5, 0.1], 0.25]
    expect: {lag: [-0.4, -0.016], wrench: [-0.5, -0.1]}
variants:
  - [full stiffness, a quarter of the stiffness]
  - [symmetric Jacobian, coupled stiffness]
  - [nearly singular]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: finite("jacobian", jacobian).T @ finite("stiffness", stiffness)
      new: finite("jacobian", jacobian) @ finite("stiffness", stiffness)
attempts:
  transpose-the-product:
    why: (JK)ᵀ is KJᵀ, which equals JᵀK only for a stiffness that is the same in all directions.
    edits:
      - old: finite("jacobian", jacobian).T @ finite("stiffness", stiffness)
        new: (finite("jacobian", jacobian) @ finite("stiffness", stiffness)).T
digests:
  case: "441414bd4a71e443191ea85152bb906c1abdfb0f10bc7f6c29eb1337873136fd"
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "f5d6b2913eed3375f084c7f92032c2cd46a1ac00038f8696caecbc05f134365b"
  attempts:
    transpose-the-product: "0cf008c04d102b941ed8435863d5fdbb40f4959308be45c8f032ae99979d8194"
