"""How far a value strays from its shape, and in what way."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from faultbook.search.variation import shapes
from faultbook.search.variation.parts import parts
from faultbook.search.variation.shapes import CONTAINERS, Shape, Slot, Stray, length, pick
from faultbook.values.plain import Recipe

_LARGE = 1e12


class Departure(NamedTuple):
    stray: Stray
    how: str = ""
    """What is unlike the examples."""


INSIDE, BORDER = Departure(Stray.INSIDE), Departure(Stray.BORDER)


def beyond(how: str, *, argued: bool = False) -> Departure:
    return Departure(Stray.ARGUED if argued else Stray.BEYOND, how)


class StrayGauge:
    def __init__(self, numbers: Sequence[float], texts: Sequence[str]) -> None:
        """The numbers of the source and the known calls, and the texts of the source."""
        sizes = [abs(number) for number in numbers if number]
        self._smallest = min([_LARGE**-2, *sizes]) / 1000
        self._largest = max([_LARGE, *sizes]) * 1000
        self.ordinary = 1000 * max([10, *sizes])
        """Past this size, code that is merely slow looks as if it never ended."""
        self._letters = set("".join(texts))

    def departure(self, value: Any, slot: Slot) -> Departure:
        """That of the value's worst part."""
        shape, kind = pick(slot, value), type(value)
        if shape is None:
            return Departure(Stray.FOREIGN, "another type") if slot else BORDER
        if shape.choices:
            return INSIDE if value in shape.choices else Departure(Stray.FORBIDDEN)
        if kind is Recipe and shape.fields:
            return max(map(self.departure, parts(value), shape.slots(value)), default=INSIDE)
        if kind in (int, float):
            return self._number(value, shape)
        if kind not in (str, bytes, *CONTAINERS):
            return INSIDE
        worst = BORDER if shape.nonzero and not length(value) else INSIDE
        if not shape.shortest <= length(value) <= shape.longest:
            worst = beyond("another length") if shape.firm else BORDER
        if kind is str:
            return max(worst, self._text(value, shape))
        items = parts(value)
        inner = map(self.departure, items, shape.slots(value))
        return max(worst, _structure(value, items, shape), _unmet(value, items, shape), *inner)

    def _number(self, number: float, shape: Shape) -> Departure:
        if type(number) is float and not math.isfinite(number):
            known = repr(number) in map(repr, shape.samples)
            return INSIDE if known else Departure(Stray.FOREIGN, "a number that is not finite")
        if number == 0:
            return BORDER if shape.nonzero else INSIDE
        if not self._smallest < abs(number) < self._largest:
            return INSIDE if number in shape.samples else beyond("an extreme number")
        if shape.low <= number <= shape.high:
            return INSIDE
        how = "a number past 1"
        if (shape.low if number < 0 else shape.high) == 0:
            how = "a negative number" if number < 0 else "a positive number"
        low, high = shape.limits(argued=True)
        return beyond(how, argued=low <= number <= high)

    def _text(self, text: str, shape: Shape) -> Departure:
        new_letters = set(text) - set(shape.alphabet) if shape.alphabet else set()
        if new_letters - self._letters:
            return beyond("other letters")
        if shape.balanced and not shapes.is_balanced(text):
            shown = shape.firm and not set("([{").isdisjoint(shape.alphabet)
            return beyond("unbalanced brackets") if shown else BORDER
        return BORDER if new_letters else INSIDE


def _structure(value: Any, items: list[Any], shape: Shape) -> Departure:
    """By the way that a container's items stand to each other."""
    is_record = type(value) is dict and shape.fields
    if is_record and not set(shape.required) <= value.keys() <= shape.fields.keys():
        return beyond("other keys")
    if shape.closed and shapes.loose_ends(value):
        return beyond("an edge to no node")
    if shape.order and not shapes.is_ordered(items, shape.order):
        return beyond("items out of order")
    if shape.rectangular and not shapes.is_rectangular(items):
        return beyond("rows of unequal length")
    if not shape.distinct or shapes.is_distinct(items):
        return INSIDE
    argued = "repeats" in shape.freedoms
    return beyond("a repeated item", argued=argued) if shape.strictly_distinct else BORDER


def _unmet(value: Any, items: list[Any], shape: Shape) -> Departure:
    ruled = items[1::2] if type(value) is dict else items
    broken = [precondition for precondition in shape.preconditions if not precondition.holds(ruled)]
    # An example keeps its preconditions only as exactly as it was typed.
    if not broken or any(items == parts(sample) for sample in shape.samples):
        return INSIDE
    return max(
        beyond(f"what is not {precondition.name}", argued=shape.is_free_of(precondition))
        for precondition in broken
    )
