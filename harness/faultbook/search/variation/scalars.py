"""Simpler numbers and texts, which every shrinker tries in place of those that it has."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

_TOKEN = re.compile(r"\d+|[^\W\d]+|\s+|.", re.DOTALL)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def cuts(items: Sequence[Any]) -> Iterator[list[Any]]:
    """The items without one stretch of them, the longest stretches first."""
    width = len(items)
    while width:
        starts = range(0, len(items), 1 if len(items) < 12 else width)
        yield from ([*items[:at], *items[at + width :]] for at in starts[:40])
        width = width - 1 if width <= 4 else width // 2


def _numbers(value: Any) -> list[Any]:
    if type(value) is int:
        sign = 1 if value > 0 else -1
        steps = [value - sign * (abs(value) >> shift) for shift in (1, 2, 4)]
        return [0, 1, 2, 3, sign, abs(value), sign * (abs(value) // 10), *steps, value - sign]
    rounded = [significant(value, digits) for digits in (1, 2, 3, 4, 6, 9, 12)]
    return [0.0, 1.0, 2.0, 0.5, math.copysign(1, value), abs(value), float(round(value)), *rounded]


def plainer_texts(text: str) -> Iterator[str]:
    """Without some of its words and signs, or with a plain word for one. None is cut in two."""
    units = tokens(text)
    words = sorted(dict.fromkeys(filter(str.isalpha, units)), key=len, reverse=True)
    yield from map("".join, cuts(units))
    for word in words:
        plain = next((x for x in ("a", "b", "c") if x not in units), word)
        yield "".join(plain if unit == word else unit for unit in units)


def simpler_scalars(value: Any) -> Iterator[Any]:
    """For a finite number, a text or bytes."""
    if type(value) is str:
        yield from map("".join, (*cuts(tokens(value)), *cuts(value)))
        for letter in dict.fromkeys(value[:30]):
            plain = "AB" if letter.isupper() else "ab"
            if letter.isdigit():
                plain = "12"
            yield from (value.replace(letter, character) for character in plain)
    elif type(value) is bytes:
        yield from map(bytes, cuts(value))
    else:
        yield from _numbers(value)
