statement: >-
  Give the torque M(q̈_d + kp·e + kd·ė) + bias − passive, under which the arm in any state
  accelerates at exactly q̈_d + kp·e + kd·ė.
entry: cases.probes.torque:response
tolerance: {abs: 1e-08}
inputs:
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -3, maximum: 3}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -3, maximum: 3}}
  - type: array
    minItems: 3
    maxItems: 3
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -3, maximum: 3}}
  - {type: number, minimum: 0, maximum: 500}
  - {type: number, minimum: 0, maximum: 50}
