statement: >-
  solve raises a ValueError that names the cause when a vector has the wrong length or is not
  finite, the quaternion is zero, restarts or seed is negative, or the site is unknown or not on an
  arm of hinges and slides. The probe returns the message, or "accepted".
entry: cases.probes.spatial:refusal
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {enum: [ee, mark, part, tool]}
  - {type: array, items: {type: number, minimum: -2, maximum: 2}, minItems: 2, maxItems: 4}
  - {type: array, items: {type: number, minimum: -2, maximum: 2}, minItems: 3, maxItems: 5}
  - {type: [array, "null"], items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 14}
  - {type: [array, "null"], items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 14}
  - {type: integer, minimum: -2, maximum: 1}
  - {type: integer, minimum: -2, maximum: 2}
