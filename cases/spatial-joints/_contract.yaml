statement: >-
  Of the poses that reach the target, solve returns the one that its start leads to. Given a
  posture, it then moves the spare joints until they can come no nearer to it. Expected joints are
  those that the target was made from.
entry: cases.probes.spatial:joints
tolerance: {abs: 1e-5}
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: [array, "null"], items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
