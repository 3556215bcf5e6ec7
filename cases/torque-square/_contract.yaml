statement: >-
  Give the position and velocity at a time on a square, drawn anticlockwise from its lower left
  corner, each side rest to rest on the quintic 10u³ − 15u⁴ + 6u⁵. Before and after the lap the path
  stands at that corner.
entry: cases.probes.torque:square
tolerance: {abs: 1e-09}
inputs:
  - {type: number, minimum: -1, maximum: 13}
  - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: -1, maximum: 1}}
  - {type: number, minimum: 0.01, maximum: 1}
  - {type: number, minimum: 0.1, maximum: 3}
