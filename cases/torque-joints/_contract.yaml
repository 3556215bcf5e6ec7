statement: >-
  Turn samples of a tip path into joint angles, rates and accelerations. The first pose has q₂ < 0
  and each later one is the branch and turn nearest the last. Rates are J⁻¹v, or zero where |det J|
  < 1e-8. Accelerations are central differences of the rates, one-sided at the two ends.
entry: cases.probes.torque:joints
tolerance: {abs: 1e-06, rel: 1e-06}
inputs:
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0.4, maximum: 0.6}}
  - type: array
    minItems: 2
    maxItems: 4
    items:
      type: array
      minItems: 4
      maxItems: 4
      items: {type: number, minimum: -0.7, maximum: 0.7}
  - {type: number, minimum: 0.01, maximum: 1}
