"""The scenarios of the derating study: an example, a counterexample and a sweep."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from reference import derate

HELD = 0.02  # σ_min that stays at or above the foot of the ramp is held up
COLLAPSED = 0.005  # σ_min that falls under this has collapsed
VERDICTS = ("holds", "reversed", "both held", "both collapsed", "unclear")

CONTROLLERS: dict[str, list[Any]] = {
    "stiffness": [100, 400, 1600],
    "zeta": [0.7, 1.0],
    "elbow": [1, -1],
    "feed_forward": [False, True],
}
CIRCLES: dict[str, list[Any]] = {
    "reach": [0.96, 0.98, 1.0, 1.02],
    "radius": [0.15, 0.25],
    "speed": [0.5, 1.0],
}
LINES: dict[str, list[Any]] = {"reach": [0.96, 0.98, 1.0, 1.02], "seconds": [0.5, 1.0, 1.5, 2.0]}


@dataclass(frozen=True)
class Outcome:
    """One scenario's least σ_min under each derate."""

    settings: dict[str, Any]
    none: float
    gain: float
    speed: float

    @property
    def verdict(self) -> str:
        """Judge the claim that a gain derate holds σ_min up where a speed derate collapses it."""
        if max(self.gain, self.speed) < COLLAPSED:
            return "both collapsed"
        if min(self.gain, self.speed) >= HELD:
            return "both held"
        if self.gain >= HELD and self.speed < COLLAPSED:
            return "holds"
        if self.speed >= HELD and self.gain < COLLAPSED:
            return "reversed"
        return "unclear"


def reach_out(reach: Any, seconds: Any) -> derate.Path:
    """A straight reach from (0.5, 0.3) to (`reach`, 0)."""
    return derate.line(0.5 + 0.3j, reach, seconds)


def example(speed_form: str = "clock") -> Iterator[derate.State]:
    """A circle that leaves the workspace by 2 cm, under each derate."""
    path = derate.circle(reach=1.02, radius=0.25, speed=0.5)
    return derate.simulate(path, derate.MODES, 100, 0.7, feed_forward=True, speed_form=speed_form)


def counterexample(speed_form: str = "clock") -> Iterator[derate.State]:
    """A reach that stops 2 cm short of full stretch, under each derate."""
    path = reach_out(0.98, seconds=1)
    return derate.simulate(path, derate.MODES, 400, 1, speed_form=speed_form)


def sweep(speed_form: str = "clock") -> list[Outcome]:
    """Run every path with every controller under each derate, one batch for each kind of path."""
    outcomes = []
    modes = np.array(derate.MODES)[:, None]
    for kind, shapes in ("circle", CIRCLES), ("line", LINES):
        grid = shapes | CONTROLLERS
        rows = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        columns: dict[str, Any] = {name: np.array([row[name] for row in rows]) for name in grid}
        shape = {name: columns.pop(name) for name in shapes}
        path = derate.circle(**shape) if kind == "circle" else reach_out(**shape)
        lowest = derate.lowest_sigma(derate.simulate(path, modes, speed_form=speed_form, **columns))
        for row, sigmas in zip(rows, lowest.T.tolist(), strict=True):
            outcomes.append(Outcome({"path": kind} | row, *sigmas))
    return outcomes


def tally(outcomes: list[Outcome]) -> dict[str, int]:
    """Count the scenarios of each verdict."""
    counts = Counter(outcome.verdict for outcome in outcomes)
    return {verdict: counts[verdict] for verdict in VERDICTS}
