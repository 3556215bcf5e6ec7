statement: >-
  solve(model, site, target_pos, target_quat, q_init, posture=None, *, restarts=20, seed=0) returns
  (q, success), and leaves its arguments alone. Success means that the site is within 1 mm and 1° of
  the target, and, with reject_collisions=True, that no two of the arm's own geoms overlap. Solved
  or not, q is inside the limits, with each unlimited hinge within a half turn of its start. A
  target that a check expects to be solved must be solved within the restarts given. The probe
  judges q by forward kinematics.
entry: cases.probes.spatial:verdict
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: integer, minimum: 0, maximum: 3}
  - {type: [array, "null"], items: {type: number, minimum: -2, maximum: 2}, minItems: 3, maxItems: 3}
  - {type: [array, "null"], items: {type: number, minimum: -1.8, maximum: 1.8}, minItems: 3, maxItems: 3}
  - {type: [array, "null"], items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: boolean}
