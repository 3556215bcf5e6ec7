statement: >-
  Draw a square on arm2.xml under computed torque, from rest on its first corner, and report the
  tip's error, the peak torque asked for and the steps in which a motor's limit cut it. The default
  lap stays within 0.010 mm RMS, 0.015 mm at worst and 0.08 N·m, unsaturated. Short laps match the
  arm's closed-form equations of motion under the same law.
entry: cases.probes.torque:lap
tolerance: {abs: 1e-06, rel: 1e-06}
inputs:
  - type: object
    additionalProperties: false
    required: [seconds, side]
    properties:
      seconds: {type: number, minimum: 0.002, maximum: 0.1}
      side: {type: number, minimum: 0.001, maximum: 0.02}
      centre:
        type: array
        minItems: 2
        maxItems: 2
        items: {type: number, minimum: 0.15, maximum: 0.38}
      kp: {type: number, minimum: 0, maximum: 900}
      kd: {type: number, minimum: 0, maximum: 60}
