statement: >-
  Refuse a bad argument with a ValueError that names it, says what is valid and shows what was
  given. Take any good one.
entry: cases.probes.planar:refusal
inputs:
  - enum:
      - links
      - limits
      - target
      - point
      - q
      - start
      - centre
      - radii
      - count
      - damping
      - max_step
      - tolerance
      - max_iterations
  - anyOf:
      - {type: number, minimum: -2, maximum: 2}
      - {type: array, minItems: 0, maxItems: 3, items: {type: number, minimum: -2, maximum: 2}}
      - type: array
        minItems: 1
        maxItems: 3
        items:
          type: array
          minItems: 2
          maxItems: 2
          items: {type: number, minimum: -2, maximum: 2}
requires: isinstance(value, list) == (argument in 'links limits target point q start centre radii'.split())
