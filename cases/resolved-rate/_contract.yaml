statement: >-
  Given [l1, l2, q1, q2, vx, vy, w0, lam0], with angles in degrees, find the joint rates of a planar
  two-link arm for the tip velocity v. The manipulability is w = |l1·l2·sin q2|. The damping λ² is 0
  where w ≥ w0, and lam0²·(1 − w/w0)² below. The rates solve (JᵀJ + λ²I)·rates = Jᵀv. Where that
  matrix's determinant is under 1e-12, return ["singular", w] with w to 6 places. Otherwise return
  [status, rate1, rate2] in degrees a second to 4 places; the status is "damped" if λ² > 0, else "exact".
entry: solve
