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
from faultbook.search.trials import CallTrial

Steering = Generator[list[Call], Sequence[CallTrial | None], None]
"""Yields calls, and is sent their trials, so that many can share each job."""

_STEPS = 24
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


def steer(start: CallTrial, site: int, dial: Dial, shape: Shape, rng: Random) -> Steering:
    value = dial.value
    whole = shape.kind is int
    gaps: dict[Any, float] = {value: start.gaps[site]}
    asked = {value}

    def probe(numbers: Iterable[Any]) -> Generator[list[Call], Sequence[CallTrial | None], bool]:
        fitted = (min(max(each, shape.low), shape.high) for each in numbers if is_number(each))
        new = [n for n in dict.fromkeys(round(n) if whole else n for n in fitted) if n not in asked]
        asked.update(new)
        trials = (yield [dial.turned(start.call, each) for each in new]) if new else ()
        for number, trial in zip(new, trials, strict=True):
            if trial and site in trial.gaps:
                gaps[number] = trial.gaps[site]
        return bool(new)

    gap = gaps[value]
    yield from probe([value - gap, value + gap, value + 1 if whole else value * 1.01 or 0.01])
    if len(set(gaps.values())) == 1 and gap and rng.random() < 0.7:
        return  # this number seems not to reach the comparison
    scanned = False
    for _ in range(_STEPS):
        line = sorted(gaps)
        if exact := [each for each in line if not gaps[each]]:
            edge = exact[0]
            sides = (1, 2) if whole else (_ulp(edge), abs(edge) * 1e-6 or 1e-9, abs(edge) / 100)
            yield from probe(edge + sign * each for each in sides for sign in (1, -1))
            return
        crossings = [(a, b) for a, b in pairwise(line) if (gaps[a] < 0) != (gaps[b] < 0)]
        if crossings:
            low, high = min(crossings, key=lambda pair: abs(pair[0] - value))
            guess = _secant(low, high, gaps)
            closest = sorted(line, key=lambda each: abs(gaps[each]))[:2]
            inside = [guess, _secant(closest[0], closest[1], gaps), _middle(low, high, whole)]
            inside += [float(f"{guess:.{digits}g}") for digits in (3, 10)]
            if not (yield from probe(each for each in inside if low < each < high)):
                yield from _jitter(dial.turned(start.call, low), site, dial.path, rng)
                return
            continue
        closest = sorted(line, key=lambda each: abs(gaps[each]))[:2]
        guess = _secant(closest[0], closest[-1], gaps)
        further = [guess, 2 * guess - closest[0]]
        if not scanned:
            unit = value or 1
            further += [0, -value, *(unit * each for each in (1e-9, 1e-4, 0.1, 0.5, 2, 10, 1e4))]
        best = abs(gaps[closest[0]])
        yield from probe(further)
        crossed = len({each < 0 for each in gaps.values()}) > 1
        if scanned and not crossed and min(map(abs, gaps.values())) > 0.9 * best:
            return
        scanned = True


def _ulp(number: float) -> float:
    return math.ulp(number) if number else 1e-15


def _secant(one: Any, other: Any, gaps: dict[Any, float]) -> Any:
    """Where the line through two points meets zero."""
    rise = gaps[other] - gaps[one]
    if not rise:
        return one
    if all(type(each) is int for each in (one, other, gaps[one], rise)):
        return one - gaps[one] * (other - one) // rise
    return one - gaps[one] * ((other - one) / rise)


def _middle(low: Any, high: Any, whole: bool) -> Any:
    """Halfway, counted in floats, so that an edge near zero is found as soon as any."""
    if whole:
        return (low + high) // 2
    if low < 0 < high:
        return 0.0
    near, far = sorted((abs(low), abs(high)))
    ends = struct.unpack("2q", struct.pack("2d", near or far * 1e-12, far))
    return math.copysign(struct.unpack("d", struct.pack("q", sum(ends) // 2))[0], low + high)


def _jitter(call: Call, site: int, path: Path, rng: Random) -> Steering:
    """The edge lies between two neighbouring numbers. Moving another too may land on it."""
    numbers = {place: each for place, each in call.nodes if is_number(each)}
    kind = type(numbers.get(path))
    alike = {place: each for place, each in numbers.items() if type(each) is kind and each}
    unit = {place: 1 if kind is int else math.ulp(each) for place, each in alike.items()}
    for spread in _SPREADS if path in alike and len(alike) > 1 else ():
        places = ([path, rng.choice(list(alike))] for _ in range(12))
        trials = yield [
            call.changed({p: alike[p] + rng.randint(-spread, spread) * unit[p] for p in two})
            for two in places
        ]
        gaps = sorted({each.gaps[site] for each in trials if each and site in each.gaps})
        if len(gaps) < 2 or 0 in gaps:
            return
        # After a cancellation the gap moves in coarse steps, which may all pass over zero.
        if min(map(_grain, gaps)) < min(_grain(b - a) for a, b in pairwise(gaps)):
            return


def _grain(number: float) -> float:
    """The value of its lowest bit."""
    above, below = number.as_integer_ratio()
    return (above & -above) / below
