statement: >-
  Simulate two-link arms under Cartesian impedance control. A gain derate multiplies K and D by
  γ(σ_min) and leaves the path alone; a speed derate runs the path's clock at the rate γ and leaves
  the gains alone. With speed_form="twist" the clock runs on, and the speed derate commands the twist
  γ·v and feeds forward its derivative. Report each arm's least σ_min while on its path, 0 if it
  passes through a singularity. The motion matches the same controller on MuJoCo's dynamics.
entry: cases.probes.derate:motion
tolerance: {abs: 1e-06}
inputs:
  - anyOf:
      - {type: array, minItems: 3, maxItems: 3, items: {type: number, minimum: 0.1, maximum: 1.05}}
      - {type: array, minItems: 5, maxItems: 5, items: {type: number, minimum: 0.1, maximum: 1.05}}
  - {type: array, minItems: 1, maxItems: 3, items: {enum: [none, gain, speed]}}
  - {type: number, minimum: 30, maximum: 300}
  - {type: number, minimum: 0.5, maximum: 1}
  - type: object
    additionalProperties: false
    required: [dt]
    properties:
      dt: {type: number, minimum: 0.01, maximum: 0.02}
      elbow: {enum: [1, -1]}
      feed_forward: {type: boolean}
      speed_form: {enum: [clock, twist]}
requires: len(path) == 5 or path[1] < min(0.4 * path[0], 0.4 * path[2])
