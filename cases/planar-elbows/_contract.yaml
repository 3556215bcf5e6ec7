statement: >-
  Give the poses of a two-link arm that put its tip on a target to machine precision, q₂ ≤ 0 first,
  each angle at the whole turn nearest zero that fits its limits. Leave out an elbow that cannot
  fit. Raise OutOfReach beyond the stretched arm and DeadZone inside the folded one.
entry: cases.probes.planar:elbows
tolerance: {abs: 1e-07}
inputs:
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0.1, maximum: 2}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -4, maximum: 4}}
  - type: [array, 'null']
    minItems: 2
    maxItems: 2
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -7, maximum: 7}}
