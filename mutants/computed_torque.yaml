format: 1
file: reference/computed_torque.py
equivalent:
  joint_path:operator:4ded467d: Adding π and subtracting π differ by a whole turn, which the remainder removes.
  torque:operand.swap:eb9aabe8: The inertia matrix is symmetric.
