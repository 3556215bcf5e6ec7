statement: Limit a step to the range that the arm allows.
entry: arm.probes:limited
tolerance: {abs: 1e-12, rel: 1e-9}
