"""The numbers of a call that steering can move."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from faultbook.search.inputs.calls import Call
from faultbook.search.steering import Steering
from faultbook.search.variation.parts import Path, is_number

_SPREADS = (3, 6, 12, 25, 50, 100, 100, 100)
_DIGITS = re.compile("[0-9]{1,18}")


class Number(NamedTuple):
    """A value of its own, or digits with the text `around` them."""

    path: Path
    value: Any
    around: tuple[str, str] | None = None

    def moved(self, call: Call, number: Any) -> Call:
        return call.changed({self.path: str(number).join(self.around) if self.around else number})


def numbers_in(call: Call) -> Iterator[Number]:
    for path, value in call.nodes:
        if is_number(value):
            yield Number(path, value)
        elif type(value) is str:
            for found in _DIGITS.finditer(value):
                yield Number(path, int(found[0]), (value[: found.start()], value[found.end() :]))


def jitter(call: Call, site: int, path: Path, rng: Random) -> Steering[Call, None]:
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
