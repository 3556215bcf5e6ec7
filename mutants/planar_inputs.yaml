format: 1
file: reference/planar_inputs.py
equivalent:
  module:assignment:df38d335: The name is used only in annotations.
