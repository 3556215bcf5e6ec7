statement: >-
  Problem.search descends from the start, then from seeded random poses, and stops at the first
  descent that converges to 1e-9. Failing that, it keeps the earliest success, or else the nearest
  pose. Expected joints and step counts are recorded from the repair: they pin its damping law, its
  stopping rules and its order of restarts.
entry: cases.probes.spatial:search
tolerance: {abs: 1e-5}
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: integer, minimum: 0, maximum: 3}
  - {type: integer, minimum: 0, maximum: 9}
  - {type: [array, "null"], items: {type: number, minimum: -2, maximum: 2}, minItems: 3, maxItems: 3}
  - {type: [array, "null"], items: {type: number, minimum: -1.8, maximum: 1.8}, minItems: 3, maxItems: 3}
  - {type: [array, "null"], items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: boolean}
