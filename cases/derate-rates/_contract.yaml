statement: >-
  Give the smallest joint rates for a twist v, and their bound ‖v‖/σ_min, which they meet along the
  last left singular vector. At a singularity the bound is infinite.
entry: cases.probes.derate:rates
tolerance: {abs: 1e-09, rel: 1e-09}
inputs:
  - type: array
    minItems: 2
    maxItems: 2
    items:
      type: array
      minItems: 2
      maxItems: 3
      items: {type: number, minimum: -2, maximum: 2, multipleOf: 0.25}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -2, maximum: 2}}
requires: len(jacobian[0]) == len(jacobian[1]) and abs(jacobian[0][0] * jacobian[1][1] - jacobian[0][1] * jacobian[1][0]) > 0.01
