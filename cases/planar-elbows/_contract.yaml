statement: >-
  Give the poses of a two-link arm that put its tip on a target to machine precision, q₂ ≤ 0 first,
  each angle at the whole turn nearest zero that fits its limits. Leave out an elbow that cannot
  fit. Raise OutOfReach beyond the stretched arm and DeadZone inside the folded one.
entry: Arm
ensures: >-
  method != "closed_form" or all(
    math.hypot(
      links[0] * math.cos(a) + links[1] * math.cos(a + b) - target[0],
      links[0] * math.sin(a) + links[1] * math.sin(a + b) - target[1],
    ) < 2e-14 * sum(links)
    and all(low <= angle <= high for angle, (low, high) in zip([a, b], limits or []))
    for a, b in result
  )
tolerance: {abs: 1e-07}
inputs:
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0.1, maximum: 2}}
  - type: [array, 'null']
    minItems: 2
    maxItems: 2
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -7, maximum: 7}}
