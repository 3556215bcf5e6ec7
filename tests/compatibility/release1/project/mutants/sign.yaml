format: 1
file: SIGN-1/repair.py
equivalent:
  sign:operator:2a55f1d5: Zero has been dealt with by then.
