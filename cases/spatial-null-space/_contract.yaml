statement: >-
  null_step(jacobian, pull) is (I − J⁺J)·pull, with the true pseudoinverse. It gives the site no
  speed (the leak), and keeps all of the pull that lies in the null space. Expected lengths come
  from the Jacobian's singular vectors.
entry: cases.probes.spatial:null_step
tolerance: {abs: 1e-9}
inputs:
  - {enum: [arm7, offset6, rail7, elbow3, workcell]}
  - {type: array, items: {type: number, minimum: -7, maximum: 7}, minItems: 0, maxItems: 7}
  - {type: array, items: {type: number, minimum: -2, maximum: 2}, minItems: 0, maxItems: 7}
