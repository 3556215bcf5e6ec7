statement: >-
  pose_error(model, data, site, target_pos, target_quat) gives six numbers in the world frame: the
  target's position less the site's, then the rotation vector that turns the site onto the target
  the short way round. The quaternion is (w, x, y, z), of any sign and any length but zero. The
  probe makes its target by shifting and turning the site, so the result must be that shift and
  turn.
entry: cases.probes.spatial:pose_error
tolerance: {abs: 1e-12}
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -2, maximum: 2}, minItems: 3, maxItems: 3}
  - {type: array, items: {type: number, minimum: -1.8, maximum: 1.8}, minItems: 3, maxItems: 3}
  - {type: number, minimum: -10, maximum: 10}
