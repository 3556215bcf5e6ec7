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
  repair: "ed49674da5e2629d956bebed5040d1d4936c136b124c9605f2619a1fac521f9a"
  failure: "af9916ee2d90813c796e369f9807c294da3f577f985f5c6b6a9b44748bf7a5fe"
  attempts:
    cap-at-one: "d6e8e4e63a14fa7e32281fbe56106a5e6a2c091c0c1ee337744e23af8773afaf"
