statement: >-
  Under the stiffness γK and a fixed joint forcing b, the lag is x = −(JᵀγK)⁻¹b. It grows as 1/γ,
  while the spring's wrench at the joints, JᵀγK·x, stays −b.
entry: cases.probes.derate:lag
tolerance: {abs: 1e-09, rel: 1e-09}
inputs:
  - type: array
    minItems: 2
    maxItems: 2
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -1, maximum: 1}}
  - type: array
    minItems: 2
    maxItems: 2
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0, maximum: 500}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -5, maximum: 5}}
  - {type: number, minimum: 0.25, maximum: 1}
requires: all(abs(a * d - b * c) > 0.01 for (a, b), (c, d) in (jacobian, stiffness))
