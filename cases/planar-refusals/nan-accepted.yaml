format: 1
id: PLANAR-020
title: NaN slips through the checks on input
family: Planar IK
symptom: >-
  A NaN target or link gives a pose, or an error from deep inside NumPy, in place of a refusal.
root_cause: Every comparison with NaN is false, so tests of sign and range let it by.
why_it_matters: One bad sensor reading becomes a joint command.
scope: The checks shared by the planar IK, the computed torque and the derating study.
contract: cases/planar-refusals/_contract.yaml
checks:
  NaN target:
    args: [target, [.nan, 0]]
    expect: 'target must be finite, got [nan, 0.0]'
  infinite start:
    args: [start, [0, .inf]]
    expect: 'start must be finite, got [0.0, inf]'
  target in three dimensions:
    args: [target, [1, 1, 0]]
    expect: 'target must have shape (2,), got (3,)'
  small step:
    args: [max_step, 0.001]
    expect: null
  NaN link:
    args: [links, [1, .nan]]
    expect: 'links must be finite, got [1.0, nan]'
  infinite damping:
    args: [damping, .inf]
    expect: 'damping must be finite, got inf'
  negative link:
    args: [links, [1, -1]]
    expect: 'links must be positive, got [1, -1]'
  zero tolerance:
    args: [tolerance, 0]
    expect: 'tolerance must be positive, got 0'
  NaN angle:
    args: [q, [.nan, 1]]
    expect: 'q must be finite, got [nan, 1.0]'
  infinite point:
    args: [point, [-.inf, 0]]
    expect: 'target must be finite, got [-inf, 0.0]'
  no iterations:
    args: [max_iterations, 0]
    expect: null
  negative iterations:
    args: [max_iterations, -1]
    expect: 'max_iterations must not be negative, got -1'
variants:
  - [NaN target, infinite start, target in three dimensions, small step]
  - [NaN link, infinite damping, negative link, zero tolerance]
  - [NaN angle, infinite point, no iterations, negative iterations]
repair:
  file: reference/planar_inputs.py
failure:
  edits:
    - old: |
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite, got {array.tolist()}")
      new: ''
attempts:
  test-for-nan:
    why: Infinity gets through, and turns into NaN at the first subtraction or sine.
    edits:
      - old: not np.isfinite(array).all()
        new: np.isnan(array).any()
digests:
  case: "a77a1bc4e003c994049f6c5d4dfdd6c5a3508d83a2f617ccaa28285b87ec220c"
  repair: "9d580a8b123ba33d92b7cdf433a64901e29d3f8d039e7beb878d0f02cbcd53f5"
  failure: "e0bd138ac7aa65365004c85b987f208568e9838879024137fff55dd31423be2a"
  attempts:
    test-for-nan: "c4e7e75592b87996f57ac1f0b3a9e8570d4584af11c6ac7bb3183a1f13b512f4"
