statement: >-
  Problem.jacobian(q) maps the rates of the joints that move the site to the site's linear and
  angular velocity in the world frame. Expected values are central differences of forward
  kinematics.
entry: cases.probes.spatial:twist
tolerance: {abs: 1e-6}
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -2, maximum: 2}, minItems: 0, maxItems: 7}
