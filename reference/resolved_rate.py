"""One resolved-rate step of a planar two-link arm, damped near its singularities."""

import math
from collections.abc import Sequence

SINGULAR = 1e-12


def solve(step: Sequence[float]) -> list[str | float]:
    """Joint rates for a tip velocity, by damped least squares.

    `step` is `[l1, l2, q1, q2, vx, vy, w0, lam0]`: link lengths, joint angles in degrees, the tip's
    velocity, the manipulability below which damping starts, and the damping at a singularity.

    Returns `["exact" or "damped", rate1, rate2]` in degrees a second, to 4 places; or, where no
    rates can be found, `["singular", manipulability]`, to 6 places.
    """
    if len(step) != 8 or not all(map(math.isfinite, step)):
        raise ValueError(f"a step is 8 finite numbers [l1, l2, q1, q2, vx, vy, w0, lam0]: {step}")
    l1, l2, q1, q2, vx, vy, w0, lam0 = step
    if min(l1, l2) <= 0:
        raise ValueError(f"link lengths must be positive, but they are {l1} and {l2}")

    # Each column of the Jacobian is the tip's offset from that joint, turned a quarter turn.
    upper, fore = math.radians(q1), math.radians(q1 + q2)
    elbow_x, elbow_y = -l2 * math.sin(fore), l2 * math.cos(fore)
    base_x, base_y = elbow_x - l1 * math.sin(upper), elbow_y + l1 * math.cos(upper)

    w = abs(l1 * l2 * math.sin(math.radians(q2)))
    damping = 0.0 if w >= w0 else lam0**2 * (1 - w / w0) ** 2

    # The normal equations (JᵀJ + λ²I)·rates = Jᵀv, by Cramer's rule.
    base = base_x**2 + base_y**2 + damping
    elbow = elbow_x**2 + elbow_y**2 + damping
    coupling = base_x * elbow_x + base_y * elbow_y
    det = base * elbow - coupling**2
    if det < SINGULAR:
        return ["singular", round(w, 6)]
    pull_base, pull_elbow = base_x * vx + base_y * vy, elbow_x * vx + elbow_y * vy
    rate1 = (elbow * pull_base - coupling * pull_elbow) / det
    rate2 = (base * pull_elbow - coupling * pull_base) / det
    status = "damped" if damping > 0 else "exact"
    return [status, round(math.degrees(rate1), 4), round(math.degrees(rate2), 4)]
