"""Derating near a singularity: its algebra, and two-link arms under Cartesian impedance control.

The simulation writes points of the plane as complex numbers, and runs one arm for each element
of its broadcast arguments.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.planar_inputs import Array, finite, non_negative, positive

Batch = NDArray[Any]

MODES = ("none", "gain", "speed")
SPEED_FORMS: tuple[str, ...] = ("clock", "twist")
LINK = 0.5  # m, both links
MASS = 1.5  # kg, at the end of each link
ARMATURE = 0.02  # kg·m²
FRICTION = 0.2  # N·m·s, viscous
DAMPING = 0.05  # m, λ of the feed-forward's damped inverse


def ramp(sigma: ArrayLike, low: float = 0.02, high: float = 0.143, floor: float = 0.25) -> Array:
    """Return γ: `floor` up to σ = `low`, rising in a line to 1 at σ = `high`."""
    if not (0 <= low < high and 0 < floor <= 1):
        raise ValueError(f"need 0 <= low < high and 0 < floor <= 1, got {low}, {high}, {floor}")
    return np.interp(finite("sigma", sigma), [low, high], [floor, 1])


def lag(jacobian: ArrayLike, stiffness: ArrayLike, forcing: ArrayLike) -> Batch:
    """Return x = −(JᵀK)⁻¹b, the offset at which the spring balances the joint forcing b."""
    return -np.linalg.solve(restoring(jacobian, stiffness), finite("forcing", forcing))


def restoring(jacobian: ArrayLike, stiffness: ArrayLike) -> Array:
    """Return JᵀK, which turns an offset of the tip into the spring's wrench at the joints."""
    return finite("jacobian", jacobian).T @ finite("stiffness", stiffness)


def joint_rates(jacobian: ArrayLike, twist: ArrayLike) -> Array:
    """Return the smallest joint rates that give `twist`."""
    return np.linalg.pinv(finite("jacobian", jacobian)) @ finite("twist", twist)


def rate_bound(jacobian: ArrayLike, twist: ArrayLike) -> float:
    """Return ‖v‖/σ_min, which no twist of this size drives the joint rates past."""
    sigma = float(np.linalg.svdvals(finite("jacobian", jacobian)).min())
    return math.hypot(*finite("twist", twist)) / sigma if sigma else math.inf


def bound_ratio(gamma: float, sigma_gain: float, sigma_speed: float) -> float:
    """Return the rate bound under a speed derate γ over that under a gain derate."""
    positive(gamma=gamma, sigma_gain=sigma_gain, sigma_speed=sigma_speed)
    return gamma * sigma_gain / sigma_speed


@dataclass(frozen=True)
class Path:
    """Position, velocity and acceleration as a function of a clock that runs from 0 to `end`."""

    at: Callable[[Batch], tuple[Batch, Batch, Batch]]
    end: Any


def circle(reach: Any, radius: Any, speed: Any) -> Path:
    """One anticlockwise lap from the point nearest the base, out to x = `reach` and back.

    The speed rises as tanh(4t), so that an arm at rest can follow.
    """
    positive(reach=reach, radius=radius, speed=speed)

    def at(clock: Batch) -> tuple[Batch, Batch, Batch]:
        rate = speed / radius * np.tanh(4 * clock)
        spin_up = speed / radius * 4 / np.cosh(4 * clock) ** 2
        spoke = -radius * np.exp(1j * speed / radius * np.log(np.cosh(4 * clock)) / 4)
        return reach - radius + spoke, 1j * rate * spoke, (1j * spin_up - rate**2) * spoke

    return Path(at, math.tau * radius / speed + math.log(2) / 4)


def line(start: Any, stop: Any, seconds: Any) -> Path:
    """A straight reach, rest to rest on a half cosine, and a second's wait at its end."""
    positive(seconds=seconds)
    finite("the distance from start to stop", abs(stop - start))

    def at(clock: Batch) -> tuple[Batch, Batch, Batch]:
        rate = math.pi / seconds * (clock < seconds)
        phase = math.pi * np.minimum(clock / seconds, 1)
        half = (stop - start) / 2
        return (
            start + half * (1 - np.cos(phase)),
            half * rate * np.sin(phase),
            half * rate**2 * np.cos(phase),
        )

    return Path(at, seconds + 1)


@dataclass(frozen=True)
class State:
    """All arms at one instant. `running` is false for those whose path has ended."""

    time: float
    running: Batch
    target: Batch
    tip: Batch
    sigma: Batch
    crossed: Batch  # the elbow is on the other side of a singularity from where it began


def _dot(a: Batch, b: Batch) -> Any:
    return (a * b.conj()).real


def _solve(a: Any, b: Any, c: Any, u: Batch, v: Batch) -> Any:
    """Solve [[a, b], [b, c]] x = (u, v) for every arm at once."""
    return np.divide([c * u - b * v, a * v - b * u], a * c - b * b)


def simulate(
    path: Path,
    mode: Any,
    stiffness: Any,
    zeta: Any,
    *,
    elbow: Any = 1,
    feed_forward: Any = False,
    dt: float = 0.001,
    speed_form: str = "clock",
) -> Iterator[State]:
    """Follow `path` from rest under the force K·e + D·ė, with `elbow` the sign of q₂.

    A `gain` derate multiplies K and D by γ. A `speed` derate multiplies the commanded twist by γ:
    the `clock` form slows the reference point to match, and the `twist` form leaves it on time.
    """
    positive(stiffness=stiffness, dt=dt)
    non_negative(zeta=zeta)
    if not np.isin(mode, MODES).all():
        raise ValueError(f"mode must be none, gain or speed, got {mode}")
    if speed_form not in SPEED_FORMS:
        raise ValueError(f"speed_form must be clock or twist, got {speed_form}")
    if np.any(np.abs(elbow) != 1):
        raise ValueError(f"elbow must be 1 or -1, got {elbow}")
    frequency = np.sqrt(stiffness / MASS)
    if np.any(dt * frequency * (1 + 2 * zeta) > 1):
        raise ValueError(f"dt = {dt} is too long to simulate these gains")
    damper = 2 * zeta * MASS * frequency
    softened, slowed = np.equal(mode, "gain"), np.equal(mode, "speed")
    clock = np.zeros(np.broadcast(mode, stiffness, zeta, elbow, feed_forward, path.end).shape)
    start = path.at(clock)[0]
    if np.any(abs(start) >= 2 * LINK):
        raise ValueError(f"the path must start less than {2 * LINK} m from the base")
    bend = elbow * np.arccos(abs(start) / (2 * LINK))
    q = np.array([np.angle(start) - bend, 2 * bend])
    rate = np.zeros_like(q)
    inertia = MASS * LINK**2
    time = 0.0
    pace = np.ones_like(clock)
    while (running := clock < path.end).any():
        upper, fore = LINK * np.exp(1j * q.cumsum(axis=0))
        tip = upper + fore
        j1, j2 = 1j * tip, 1j * fore  # the columns of J
        cos, sin = np.cos(q[1]), np.sin(q[1])
        # σ_min = |det J| / σ_max, which keeps its digits at the singularity.
        half = 1.5 + cos
        sigma = LINK * abs(sin) / np.sqrt(half + np.sqrt(half**2 - sin**2))
        gamma = ramp(sigma)
        gain = np.where(softened, gamma, 1)
        last_pace, pace = pace, np.where(slowed, gamma, 1)
        tick = pace if speed_form == "clock" else 1
        target, velocity, acceleration = path.at(clock)
        yield State(time, running, target, tip, sigma, elbow * sin < 0)

        slip = pace * velocity - j1 * rate[0] - j2 * rate[1]
        force = gain * (stiffness * (target - tip) + damper * slip)
        bias = inertia * sin * np.array([rate[0] ** 2 - rate.sum(axis=0) ** 2, rate[0] ** 2])
        torque = [_dot(j1, force), _dot(j2, force)] - FRICTION * rate
        torque -= np.where(feed_forward, 0, bias)
        mass = 2 * half * inertia + ARMATURE, (1 + cos) * inertia, inertia + ARMATURE
        # The feed-forward torque is M times these accelerations: (JᵀJ + λ²I)⁻¹Jᵀ(ẍ − J̇q̇).
        wanted = pace * tick * acceleration + (pace - last_pace) / dt * velocity
        wanted += upper * rate[0] ** 2 + fore * rate.sum(axis=0) ** 2
        normal = _dot(j1, j1) + DAMPING**2, _dot(j1, j2), LINK**2 + DAMPING**2
        resolved = _solve(*normal, _dot(j1, wanted), _dot(j2, wanted))
        rate += dt * (_solve(*mass, *torque) + feed_forward * resolved)
        q += dt * rate
        clock += dt * tick
        time += dt


def lowest_sigma(states: Iterable[State]) -> Batch:
    """Return each arm's least σ_min on its path: 0 if it went through a singularity."""
    lowest = np.array(math.inf)
    for state in states:
        sigma = np.where(state.crossed, 0, state.sigma)
        lowest = np.where(state.running, np.minimum(lowest, sigma), lowest)
    return lowest


if __name__ == "__main__":  # pragma: no mutate
    import runpy

    # The command depends on this module, so it is started as a program and never imported.
    runpy.run_module("reference.derate_cli", run_name="__main__")
