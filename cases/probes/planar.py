"""Probes of the planar IK, which judge it by forward kinematics of their own."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import asdict
from itertools import accumulate
from typing import Any

import numpy as np
import numpy.random  # NumPy loads it on first use, which every check would pay for

from reference import planar_ik

Numbers = list[float]
Limits = list[Numbers] | None
Fields = dict[str, Any]


def updates(
    links: Numbers, target: Numbers, start: Numbers | None, limits: Limits, options: Fields
) -> Fields:
    """All that `solve` reports, and whether the caller's array still holds the start."""
    given = None if start is None else np.array(start, float)
    found = planar_ik.Arm(links, limits).solve(target, given, **options)
    return asdict(found) | {"start_kept": given is None or given.tolist() == start}


def outcome(links: Numbers, target: Numbers, start: Numbers | None, limits: Limits) -> Fields:
    """Where `solve` ends, whichever way it goes."""
    found = planar_ik.Arm(links, limits).solve(target, start)
    distance = _distance(links, found.q, target)
    return {
        "status": found.status,
        "distance": distance,
        "true_residual": math.isclose(found.residual, distance, abs_tol=1e-12),
        "within_limits": _inside(found.q, limits),
    }


def trace(
    links: Numbers, centre: Numbers, radii: Numbers, count: int, start: Numbers, options: Fields
) -> Fields:
    """A summary of the poses that follow an ellipse."""
    points = planar_ik.ellipse(centre, radii, count)
    solutions = planar_ik.Arm(links).trace(points, start, **options)
    poses = [solution.q for solution in solutions]
    return {
        "reached": sum(solution.status == "converged" for solution in solutions),
        "largest_step": np.abs(np.diff(poses, axis=0)).max(),
        "last": poses[-1],
    }


def refusal(argument: str, value: Any) -> str | None:
    """The message that refuses `value` for one argument among good ones; None if it is taken."""
    given: Fields = {"links": [1, 0.8], "limits": None, "target": [1, 1], "point": [1, 1]}
    given |= {"centre": [1, 0], "radii": [0.2, 0.1], "count": 3, "q": [0, 0]}
    options = {} if argument in given else {argument: value}
    given[argument] = value
    try:
        arm = planar_ik.Arm(given["links"], given["limits"])
        arm.closed_form(given["point"])
        arm.forward(given["q"])
        arm.solve(given["target"], **{"max_iterations": 1} | options)
        planar_ik.ellipse(given["centre"], given["radii"], given["count"])
    except ValueError as error:
        return str(error)
    return None


def _distance(links: Numbers, q: Iterable[float], target: Numbers) -> float:
    return abs(sum(map(cmath.rect, links, accumulate(q))) - complex(*target))


def _inside(q: Iterable[float], limits: Limits) -> bool:
    return all(low <= angle <= high for angle, (low, high) in zip(q, limits or [], strict=False))
