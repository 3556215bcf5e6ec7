format: 1
file: reference/planar_ik.py
equivalent:
  Arm.solve:argument.removal:44e78dca: A negative gap is under the tolerance, so the next line sets it to 0 all the same.
