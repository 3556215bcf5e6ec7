"""Inverse kinematics of planar arms: a closed form for two links, damped least squares for any.

Lengths are in metres and angles in radians, each joint measured from the link before it.
`limits` holds one (low, high) pair a joint; either end may be infinite.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from reference.planar_inputs import Array, finite, non_negative, positive

ROUNDING = 1e-14  # of the reach or a turn: how far past an edge rounding can put what lies on it
SINGULAR = 0.01  # of the reach squared: the manipulability below which a pose is called singular
PROGRESS = 1e-4  # of the distance left: a step that gains less is no step


class OutOfReach(ValueError):
    """The target lies beyond the stretched arm."""


class DeadZone(ValueError):
    """The target lies nearer the base than the folded arm can come."""


@dataclass(frozen=True)
class Solution:
    """The best pose found. Only `converged` means that it is on the target."""

    q: Array
    status: Literal["converged", "unreachable", "stalled"]
    iterations: int
    residual: float
    manipulability: float
    singular: bool


class Arm:
    """A serial chain of revolute joints in a plane, with its base at the origin."""

    def __init__(self, links: ArrayLike, limits: ArrayLike | None = None) -> None:
        self.links = np.array(links, float)
        if self.links.ndim != 1 or not self.links.size:
            raise ValueError(f"links must be a list of lengths, got {links!s}")
        positive(links=links)
        if limits is None:
            limits = [(-math.inf, math.inf)] * self.links.size
        pairs = np.array(limits, float)
        if pairs.shape != (self.links.size, 2) or not (pairs[:, 0] < pairs[:, 1]).all():
            raise ValueError(f"limits must hold one pair low < high a link, got {limits!s}")
        self.low, self.high = pairs.T
        self.reach = float(self.links.sum())
        self.dead_zone = max(2 * float(self.links.max()) - self.reach, 0)

    def _spans(self, q: ArrayLike) -> Array:
        """Return each link as a column vector in the world frame."""
        headings = finite("q", q, self.links.shape).cumsum()
        return np.array([self.links * np.cos(headings), self.links * np.sin(headings)])

    def forward(self, q: ArrayLike) -> Array:
        """Return the tip's position."""
        tip: Array = self._spans(q).sum(axis=1)
        return tip

    def jacobian(self, q: ArrayLike) -> Array:
        """Return the 2 × n derivative of the tip's position."""
        x, y = self._spans(q)[:, ::-1].cumsum(axis=1)[:, ::-1]  # from each joint to the tip
        return np.array([-y, x])

    def manipulability(self, q: ArrayLike) -> float:
        """Return √det(JJᵀ), from the 2 × 2 minors of J so that rounding cannot make it NaN."""
        products = np.outer(*self.jacobian(q))
        return float(np.linalg.norm(np.triu(products - products.T)))

    def closed_form(self, target: ArrayLike) -> list[Array]:
        """Return the poses of a two-link arm that reach `target` within limits, q₂ ≤ 0 first.

        Each angle is the one nearest zero among its whole turns that fit the limits.
        """
        if self.links.size != 2:
            raise ValueError(f"the closed form needs 2 links, got {self.links.size}")
        x, y = finite("target", target, (2,)).tolist()
        radius = math.hypot(x, y)
        if radius - self.reach > ROUNDING * self.reach:
            raise OutOfReach(f"target is {radius - self.reach:.3g} m out of reach")
        if self.dead_zone - radius > ROUNDING * self.reach:
            raise DeadZone(f"target is {self.dead_zone - radius:.3g} m inside the dead zone")
        # The half-angle form keeps its digits at both edges, where acos loses half of them.
        outer = max(self.reach**2 - radius**2, 0)
        inner = max(radius**2 - self.dead_zone**2, 0)
        bend = 2 * math.atan2(math.sqrt(outer), math.sqrt(inner))
        upper, fore = self.links
        lean = math.atan2(fore * math.sin(bend), upper + fore * math.cos(bend))
        bearing = math.atan2(y, x)
        poses = np.array([[bearing + lean, -bend], [bearing - lean, bend]])
        fewest = np.ceil((self.low - poses) / math.tau - ROUNDING)
        most = np.floor((self.high - poses) / math.tau + ROUNDING)
        poses += math.tau * np.clip(np.round(-poses / math.tau), fewest, most)
        return list(poses.clip(self.low, self.high)[(fewest <= most).all(axis=1)])

    def solve(
        self,
        target: ArrayLike,
        start: ArrayLike | None = None,
        *,
        damping: float = 0.05,
        max_step: float = 0.4,
        tolerance: float = 1e-6,
        max_iterations: int = 200,
    ) -> Solution:
        """Move from `start` (0.3 on every joint) to the target, or as near as the arm can come."""
        goal = finite("target", target, (2,))
        positive(damping=damping, max_step=max_step, tolerance=tolerance)
        non_negative(max_iterations=max_iterations)
        if start is None:
            start = [0.3] * self.links.size
        q = best = np.clip(finite("start", start, self.links.shape), self.low, self.high)
        radius = math.hypot(*goal)
        gap = max(radius - self.reach, self.dead_zone - radius, 0)  # no pose comes nearer
        if gap <= tolerance:
            gap = 0

        def excess(pose: Array) -> float:
            return math.dist(self.forward(pose), goal) - gap

        random = np.random.default_rng(0)
        iterations = kicks = 0
        while excess(best) > tolerance and iterations < max_iterations:
            needed = (1 - PROGRESS) * excess(q)
            # Where the plain step overshoots, more damping turns it downhill.
            trials = (self._step(q, goal, damping * 2**k, max_step, gap > 0) for k in range(12))
            moved = next((trial for trial in trials if excess(trial) < needed), None)
            if moved is None:
                # In line with the target, or caught on a limit: shake loose, harder each time.
                kicks += 1
                moved = np.clip(random.normal(q, kicks * max_step), self.low, self.high)
            q = moved
            best = min(best, q, key=excess)
            iterations += 1
        residual = math.dist(self.forward(best), goal)
        w = self.manipulability(best)
        return Solution(
            best,
            "converged" if residual <= tolerance else "unreachable" if gap else "stalled",
            iterations,
            residual,
            w,
            w < SINGULAR * self.reach**2,
        )

    def _step(self, q: Array, goal: Array, damping: float, max_step: float, far: bool) -> Array:
        """Return the pose after one damped least-squares update."""
        jacobian = self.jacobian(q)
        error = goal - self.forward(q)
        downhill = error @ jacobian
        hessian = jacobian.T @ jacobian
        if far:
            # The error never vanishes, so neither does the curvature term that JᵀJ leaves out.
            turned_by = np.tri(q.size)  # row k: the joints that turn link k
            hessian += (turned_by.T * (error @ self._spans(q))) @ turned_by
        # A joint pressed against its limit drops out, so that the others do its share.
        free = np.where(downhill > 0, q < self.high, q > self.low)
        # This is (JᵀJ + λ²I)⁻¹Jᵀe; the absolute value keeps it downhill on a ridge too.
        curvatures, axes = np.linalg.eigh(hessian[free][:, free])
        step = np.zeros(q.size)
        step[free] = axes @ (downhill[free] @ axes / (np.abs(curvatures) + damping**2))
        step *= max_step / max(np.abs(step).max(), max_step)
        moved: Array = np.clip(q + step, self.low, self.high)
        return moved

    def trace(
        self, points: ArrayLike, start: ArrayLike | None = None, **options: Any
    ) -> list[Solution]:
        """Solve each point from the pose of the one before, with the options of `solve`."""
        solutions = []
        for point in np.asarray(points):
            solutions.append(self.solve(point, start, **options))
            start = solutions[-1].q
        return solutions


def ellipse(centre: ArrayLike, radii: ArrayLike, count: int) -> Array:
    """Return `count` points anticlockwise from the +x end of an ellipse, none repeated."""
    positive(radii=radii, count=count)
    angles = np.arange(count) * math.tau / count
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points: Array = finite("centre", centre, (2,)) + finite("radii", radii, (2,)) * circle
    return points


if __name__ == "__main__":  # pragma: no mutate
    import runpy

    # The command depends on this module, so it is started as a program and never imported.
    runpy.run_module("reference.planar_cli", run_name="__main__")
