statement: >-
  Give a planar arm's tip position, its 2 × n Jacobian and the manipulability √det(JJᵀ). Each joint
  angle is in radians, measured from the link before it.
entry: Arm
tolerance: {abs: 1e-09}
inputs:
  - {type: array, minItems: 1, maxItems: 4, items: {type: number, minimum: 0.1, maximum: 2}}
