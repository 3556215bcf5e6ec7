statement: >-
  Refuse a bad option, or a model that the two-link closed form does not describe, with a ValueError
  that names the cause. Run any other.
entry: cases.probes.torque:refusal
inputs:
  - type: object
    additionalProperties: false
    properties:
      seconds: {type: number, minimum: -0.01, maximum: 0.01}
      side: {type: number, minimum: -0.1, maximum: 1}
      centre:
        type: array
        minItems: 1
        maxItems: 3
        items: {type: number, minimum: -1, maximum: 1}
      kp: {type: number, minimum: -5, maximum: 500}
      kd: {type: number, minimum: -5, maximum: 50}
  - enum:
      - {}
      - {'name="elbow"/>': 'name="elbow" axis="0 1 0"/>'}
      - {'name="elbow"/>': 'name="elbow" axis="0 0 -1"/>'}
      - {'"tip" pos="0.315 0': '"tip" pos="0.315 0.02'}
      - {'"fore" pos="0.3 0': '"fore" pos="0.3 0.05'}
      - {'"tip" pos="0.315 0 0': '"tip" pos="0.315 0 0.1'}
      - {'"tip"': '"pen"'}
      - {'<motor joint="elbow"/>': ''}
