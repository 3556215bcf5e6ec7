statement: >-
  Give a planar arm's tip position, its 2 × n Jacobian and the manipulability √det(JJᵀ). Each joint
  angle is in radians, measured from the link before it.
entry: cases.probes.planar:kinematics
tolerance: {abs: 1e-09}
inputs:
  - {type: array, minItems: 1, maxItems: 4, items: {type: number, minimum: 0.1, maximum: 2}}
  - {type: array, minItems: 1, maxItems: 4, items: {type: number, minimum: -3.2, maximum: 3.2}}
requires: len(links) == len(q)
