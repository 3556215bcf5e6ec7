statement: >-
  γ is 0.25 up to σ = 0.02 and rises in a line to 1 at σ = 0.143, where it stays; all three numbers
  can be set. The rate bound under a speed derate is γ·σ_gain/σ_speed times that under a gain
  derate.
entry: cases.probes.derate:ramp
tolerance: {abs: 1e-09, rel: 1e-09}
inputs:
  - {type: number, minimum: 1e-06, maximum: 0.5}
  - {type: number, minimum: 1e-06, maximum: 0.5}
  - type: object
    additionalProperties: false
    properties:
      low: {type: number, minimum: 0, maximum: 0.1}
      high: {type: number, minimum: 0.05, maximum: 0.4}
      floor: {type: number, minimum: 0, maximum: 1}
