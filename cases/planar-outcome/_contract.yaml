statement: >-
  Within 200 updates, end inside the limits on the target or, if it is outside the workspace, within
  1e-3 of its true distance. Report the residual of the pose returned, and say converged only if
  that is at most 1e-6.
entry: cases.probes.planar:outcome
tolerance: {abs: 0.001}
inputs:
  - {type: array, minItems: 1, maxItems: 4, items: {type: number, minimum: 0.1, maximum: 2}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -4, maximum: 4}}
  - type: [array, 'null']
    minItems: 1
    maxItems: 4
    items: {type: number, minimum: -3.2, maximum: 3.2}
  - type: [array, 'null']
    minItems: 1
    maxItems: 4
    items: {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -7, maximum: 7}}
requires: start is None or len(start) == len(links)
