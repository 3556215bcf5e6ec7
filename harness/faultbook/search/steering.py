"""Moving one number of a test case until a comparison has come out both ways, and exactly equal."""

import math
import struct
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any, Generic, TypeVar

from faultbook.search.corpus import Trial
from faultbook.search.variation.parts import is_number
from faultbook.search.variation.scalars import significant
from faultbook.search.variation.shapes import Shape

Case = TypeVar("Case")
Result = TypeVar("Result")
Steering = Generator[list[Case], Sequence[Trial | None], Result]
"""Yields test cases, and is sent their trials, so that many can share each job."""

_STEPS = 24  # Each costs a job. Bisection alone narrows a range ten million times in so many.
# Factors for a number, wide enough to cross a bound of unknown size.
_SCALES = (1e-9, 1e-4, 0.1, 0.5, 2, 10, 1e4)


@dataclass(frozen=True)
class Dial(Generic[Case]):
    """A number in a test case."""

    value: Any
    shape: Shape
    turned: Callable[[Any], Case]
    """Gives the test case with another number in its place."""


class _GapCurve(Generic[Case]):
    """The gap of one comparison as a function of one dial, known at the numbers tried so far."""

    def __init__(self, start: Trial, site: int, dial: Dial[Case]) -> None:
        self._site, self._dial = site, dial
        self.gaps: dict[Any, float] = {dial.value: start.gaps[site]}
        self._asked = {dial.value}

    def probe(self, numbers: Iterable[Any]) -> Steering[Case, bool]:
        """Tries those of the numbers that are new, and gives whether there were any."""
        shape = self._dial.shape
        fitted = [
            min(max(number, shape.low), shape.high) for number in numbers if is_number(number)
        ]
        if shape.kind is int:
            fitted = [round(number) for number in fitted]
        new = [number for number in dict.fromkeys(fitted) if number not in self._asked]
        if not new:
            return False
        self._asked.update(new)
        trials = yield [self._dial.turned(number) for number in new]
        for number, trial in zip(new, trials, strict=True):
            if trial and self._site in trial.gaps:
                self.gaps[number] = trial.gaps[self._site]
        return True

    def bracket(self) -> tuple[Any, Any] | None:
        """The neighbours nearest to the start between which the gap changes its sign."""
        gaps = self.gaps
        crossings = [(a, b) for a, b in pairwise(sorted(gaps)) if (gaps[a] < 0) != (gaps[b] < 0)]
        return min(crossings, key=lambda pair: abs(pair[0] - self._dial.value), default=None)


def steer(start: Trial, site: int, dial: Dial[Case], rng: Random) -> Steering[Case, Any]:
    """Finds a root of the gap, and then tries the numbers on both sides of it.

    Most gaps are nearly linear, so the secant method needs few jobs. Once the root is bracketed,
    each job also bisects, which makes progress on any other curve. Where the root lies between two
    neighbouring numbers, the result is the lower one.
    """
    curve = _GapCurve(start, site, dial)
    value, gap, gaps, whole = dial.value, start.gaps[site], curve.gaps, dial.shape.kind is int
    nudged = value + 1 if whole else (value * 1.01 or 0.01)
    yield from curve.probe([value - gap, value + gap, nudged])
    if len(set(gaps.values())) == 1 and gap and rng.random() < 0.7:
        return None  # this number seems not to reach the comparison
    scanned = False
    for _ in range(_STEPS):
        closest = sorted(sorted(gaps), key=lambda number: abs(gaps[number]))[:2]
        best = closest[0]
        if gaps[best] == 0:
            yield from curve.probe(_neighbours(best, whole))
            return None
        guess = _secant(best, closest[-1], gaps)
        if bracket := curve.bracket():
            low, high = bracket
            between = _secant(low, high, gaps)
            inside = [between, guess, _middle(low, high, whole)]
            inside += [significant(between, 3), significant(between, 10)]
            progressed = yield from curve.probe(number for number in inside if low < number < high)
            if not progressed:
                return low
        elif not scanned:
            scaled = [(value or 1) * factor for factor in _SCALES]
            yield from curve.probe([guess, 2 * guess - best, 0, -value, *scaled])
            scanned = True
        else:
            yield from curve.probe([guess, 2 * guess - best])
            if not curve.bracket() and min(map(abs, gaps.values())) > 0.9 * abs(gaps[best]):
                break  # the gap has stopped closing
    return None


def _neighbours(edge: Any, whole: bool) -> list[Any]:
    distances: list[float] = [1, 2]
    if not whole:
        distances = [math.ulp(edge) if edge else 1e-15, abs(edge) * 1e-6 or 1e-9, abs(edge) / 100]
    return [edge + sign * distance for distance in distances for sign in (1, -1)]


def _secant(one: Any, other: Any, gaps: dict[Any, float]) -> Any:
    """Where the line through two points meets zero."""
    rise = gaps[other] - gaps[one]
    if not rise:
        return one
    if all(type(number) is int for number in (one, other, gaps[one], rise)):
        return one - gaps[one] * (other - one) // rise
    return one - gaps[one] * ((other - one) / rise)


def _middle(low: Any, high: Any, whole: bool) -> Any:
    """Halfway, counted in floats, so that an edge near zero is found as soon as any."""
    if whole:
        return (low + high) // 2
    if low < 0 < high:
        return 0.0
    near, far = sorted((abs(low), abs(high)))
    # Read as integers, the bits of positive floats are in the order of the floats.
    ends = struct.unpack("2q", struct.pack("2d", near or far * 1e-12, far))
    return math.copysign(struct.unpack("d", struct.pack("q", sum(ends) // 2))[0], low + high)
