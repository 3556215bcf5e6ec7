"""Moving one number of a call until a comparison has come out both ways, and exactly equal."""

import math
import re
import struct
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from faultbook.search.inputs.calls import Call, Path, is_number
from faultbook.search.inputs.shapes import Shape
from faultbook.search.scalars import significant
from faultbook.search.trials import CallTrial

_Answers = Sequence[CallTrial | None]
Steering = Generator[list[Call], _Answers, None]
"""Yields calls, and is sent their trials, so that many can share each job."""

_STEPS = 24  # Each costs a job. Bisection alone narrows a range ten million times in so many.
# Factors for a number, wide enough to cross a bound of unknown size.
_SCALES = (1e-9, 1e-4, 0.1, 0.5, 2, 10, 1e4)
_SPREADS = (3, 6, 12, 25, 50, 100, 100, 100)
_DIGITS = re.compile("[0-9]{1,18}")


@dataclass(frozen=True)
class Dial:
    """A number in a call: a value of its own, or digits with the text `around` them."""

    path: Path
    value: Any
    around: tuple[str, str] | None = None

    def turned(self, call: Call, number: Any) -> Call:
        return call.changed({self.path: str(number).join(self.around) if self.around else number})


def dials(call: Call) -> Iterator[Dial]:
    for path, value in call.nodes:
        if is_number(value):
            yield Dial(path, value)
        elif type(value) is str:
            for found in _DIGITS.finditer(value):
                yield Dial(path, int(found[0]), (value[: found.start()], value[found.end() :]))


class _GapCurve:
    """The gap of one comparison as a function of one dial, known at the numbers tried so far."""

    def __init__(self, start: CallTrial, site: int, dial: Dial, shape: Shape) -> None:
        self._call, self._site, self._dial, self._shape = start.call, site, dial, shape
        self.gaps: dict[Any, float] = {dial.value: start.gaps[site]}
        self._asked = {dial.value}

    def probe(self, numbers: Iterable[Any]) -> Generator[list[Call], _Answers, bool]:
        """Tries those of the numbers that are new, and gives whether there were any."""
        shape = self._shape
        fitted = [
            min(max(number, shape.low), shape.high) for number in numbers if is_number(number)
        ]
        if shape.kind is int:
            fitted = [round(number) for number in fitted]
        new = [number for number in dict.fromkeys(fitted) if number not in self._asked]
        if not new:
            return False
        self._asked.update(new)
        trials = yield [self._dial.turned(self._call, number) for number in new]
        for number, trial in zip(new, trials, strict=True):
            if trial and self._site in trial.gaps:
                self.gaps[number] = trial.gaps[self._site]
        return True

    def bracket(self) -> tuple[Any, Any] | None:
        """The neighbours nearest to the start between which the gap changes its sign."""
        gaps = self.gaps
        crossings = [(a, b) for a, b in pairwise(sorted(gaps)) if (gaps[a] < 0) != (gaps[b] < 0)]
        return min(crossings, key=lambda pair: abs(pair[0] - self._dial.value), default=None)


def steer(start: CallTrial, site: int, dial: Dial, shape: Shape, rng: Random) -> Steering:
    """Finds a root of the gap, and then tries the numbers on both sides of it.

    Most gaps are nearly linear, so the secant method needs few jobs. Once the root is bracketed,
    each job also bisects, which makes progress on any other curve.
    """
    curve = _GapCurve(start, site, dial, shape)
    value, gap, gaps, whole = dial.value, start.gaps[site], curve.gaps, shape.kind is int
    nudged = value + 1 if whole else (value * 1.01 or 0.01)
    yield from curve.probe([value - gap, value + gap, nudged])
    if len(set(gaps.values())) == 1 and gap and rng.random() < 0.7:
        return  # this number seems not to reach the comparison
    scanned = False
    for _ in range(_STEPS):
        closest = sorted(sorted(gaps), key=lambda number: abs(gaps[number]))[:2]
        best = closest[0]
        if gaps[best] == 0:
            yield from curve.probe(_neighbours(best, whole))
            return
        guess = _secant(best, closest[-1], gaps)
        if bracket := curve.bracket():
            low, high = bracket
            between = _secant(low, high, gaps)
            inside = [between, guess, _middle(low, high, whole)]
            inside += [significant(between, 3), significant(between, 10)]
            progressed = yield from curve.probe(number for number in inside if low < number < high)
            if not progressed:
                yield from _jitter(dial.turned(start.call, low), site, dial.path, rng)
                return
        elif not scanned:
            scaled = [(value or 1) * factor for factor in _SCALES]
            yield from curve.probe([guess, 2 * guess - best, 0, -value, *scaled])
            scanned = True
        else:
            yield from curve.probe([guess, 2 * guess - best])
            if not curve.bracket() and min(map(abs, gaps.values())) > 0.9 * abs(gaps[best]):
                return  # the gap has stopped closing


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


def _jitter(call: Call, site: int, path: Path, rng: Random) -> Steering:
    """The edge lies between two neighbouring numbers. Moving another too may land on it."""
    numbers = {place: node for place, node in call.nodes if is_number(node)}
    kind = type(numbers.get(path))
    alike = {place: number for place, number in numbers.items() if type(number) is kind and number}
    if path not in alike or len(alike) < 2:
        return

    def moved(place: Path, spread: int) -> Any:
        unit = 1 if kind is int else math.ulp(alike[place])
        return alike[place] + rng.randint(-spread, spread) * unit

    for spread in _SPREADS:
        calls = []
        for _ in range(12):
            other = rng.choice(list(alike))
            calls.append(call.changed({path: moved(path, spread), other: moved(other, spread)}))
        trials = yield calls
        gaps = sorted({trial.gaps[site] for trial in trials if trial and site in trial.gaps})
        if len(gaps) < 2 or 0 in gaps:
            return
        # After a cancellation the gap moves in coarse steps, which may all pass over zero.
        if min(map(_grain, gaps)) < min(_grain(b - a) for a, b in pairwise(gaps)):
            return


def _grain(number: float) -> float:
    """The value of its lowest bit."""
    above, below = number.as_integer_ratio()
    return (above & -above) / below
