statement: >-
  Follow count evenly spaced points anticlockwise round an ellipse from its +x end, none repeated,
  solving each from the pose of the one before, so that the joints move continuously.
entry: cases.probes.planar:trace
tolerance: {abs: 0.0001}
inputs:
  - {type: array, minItems: 2, maxItems: 3, items: {type: number, minimum: 0.5, maximum: 1.5}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -1, maximum: 1}}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0.05, maximum: 1}}
  - {type: integer, minimum: 2, maximum: 12}
  - {type: array, minItems: 2, maxItems: 3, items: {type: number, minimum: -3, maximum: 3}}
  - type: object
    additionalProperties: false
    required: [max_iterations]
    properties:
      max_iterations: {type: integer, minimum: 0, maximum: 12}
      damping: {type: number, minimum: 0.01, maximum: 1}
requires: len(start) == len(links)
