format: 1
id: DERATE-003
title: The ramp runs on past both of its ends
family: Derating
symptom: Far from a singularity the derate is a boost, and close to one it falls under its floor.
root_cause: The line between the two corners is never clamped.
why_it_matters: Gains or speeds more than double in ordinary poses.
scope: σ outside the ramp.
contract: cases/derate-ramp/_contract.yaml
checks:
  half way up:
    args: [0.0815, 0.1, {}]
    expect: {gamma: 0.625, bound_ratio: 0.7668711656}
  published ratio:
    args: [1.04e-05, 0.0268, {}]
    expect: {gamma: 0.25, bound_ratio: 644}
    tolerance: {rel: 0.0005}
  far from a singularity:
    args: [0.35, 0.35, {}]
    expect: {gamma: 1.0, bound_ratio: 1.0}
  below the foot:
    args: [0.01, 0.05, {}]
    expect: {gamma: 0.25, bound_ratio: 1.25}
  at the top:
    args: [0.143, 0.2, {}]
    expect: {gamma: 1.0, bound_ratio: 1.3986013986}
  on a ramp from zero:
    args: [0.05, 0.1, {low: 0, high: 0.1, floor: 0.5}]
    expect: {gamma: 0.75, bound_ratio: 1.5}
  below a ramp of its own:
    args: [0.03, 0.06, {low: 0.05, high: 0.2, floor: 0.1}]
    expect: {gamma: 0.1, bound_ratio: 0.2}
  no derate:
    args: [0.01, 0.01, {floor: 1}]
    expect: {gamma: 1, bound_ratio: 1.0}
variants:
  - [half way up, published ratio]
  - [far from a singularity, below the foot, at the top]
  - [on a ramp from zero, below a ramp of its own, no derate]
repair:
  file: reference/derate.py
failure:
  edits:
    - old: np.interp(finite("sigma", sigma), [low, high], [floor, 1])
      new: floor + (1 - floor) * (finite("sigma", sigma) - low) / (high - low)
attempts:
  cap-at-one:
    why: The boost is gone, but γ still sinks through its floor.
    edits:
      - old: np.interp(finite("sigma", sigma), [low, high], [floor, 1])
        new: np.minimum(floor + (1 - floor) * (finite("sigma", sigma) - low) / (high - low), 1)
digests:
  case: "d2f3d065ee67db8dfac556dfce668eec5f69770aebffb2e583da669afdc1ebaf"
  repair: "51759f0007d889960e913b159ab24837eef6514a6407b1dc29a92065493f0031"
  failure: "dbf80772a1ca7a6d076c551bd8f24b7f3f509d3881006ec37d2d798cdbf9fa90"
  attempts:
    cap-at-one: "d2023ecd7a791f152cb20214cb4837f80b81cc02d813a3783f9648cbea2bc5f1"
