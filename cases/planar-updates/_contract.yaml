statement: >-
  From the start (0.3 on every joint unless given, clipped to the limits) take updates Δq = Jᵀ(JJᵀ +
  λ²I)⁻¹e, scaled as a whole to max |Δq| ≤ max_step, without the joints that press on a limit. For a
  target outside the workspace, the Hessian of ½‖e‖², its eigenvalues made positive, takes the place
  of JᵀJ. Where an update gains nothing, double λ. Report the best pose, its residual and
  manipulability, and call it singular under 1% of the reach squared. Leave the caller's start as it
  was.
entry: cases.probes.planar:updates
tolerance: {abs: 1e-08}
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
  - type: object
    additionalProperties: false
    required: [max_iterations]
    properties:
      damping: {type: number, minimum: 0.01, maximum: 1}
      max_step: {type: number, minimum: 0.05, maximum: 2}
      tolerance: {type: number, minimum: 1e-06, maximum: 0.1}
      max_iterations: {type: integer, minimum: 0, maximum: 12}
requires: start is None or len(start) == len(links)
