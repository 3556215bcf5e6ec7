statement: >-
  Refuse a bad argument with a ValueError that names it and says what is valid. Take any good one.
entry: cases.probes.derate:refusal
inputs:
  - {enum: [sigma, stiffness, zeta, dt, elbow, mode, ramp, ratio, path]}
  - anyOf:
      - {type: number, minimum: -2, maximum: 2}
      - {type: array, minItems: 3, maxItems: 3, items: {type: number, minimum: -1, maximum: 2}}
      - {enum: [none, gain, speed, twist]}
requires: isinstance(value, list) == (argument in ('ramp', 'ratio', 'path')) and isinstance(value, str) == (argument == 'mode')
