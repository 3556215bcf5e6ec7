"""Loosening an argument's shapes where the source argues for it, and naming what stays."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultbook.search.inputs.flows import Origin
from faultbook.search.inputs.relaxations import Relaxations
from faultbook.search.variation.shapes import Shape, Slot


def _shapes(slot: Slot, keys: Sequence[Any] = ()) -> Iterator[Shape]:
    """Those at the place that the keys lead to, with all that they hold."""
    for shape in slot:
        yield shape
        if keys and keys[0] in shape.fields:
            yield from _shapes(shape.fields[keys[0]], keys[1:])
        else:
            for inner in (shape.items, *shape.fields.values()):
                yield from _shapes(inner, keys[1:])


def loosen(slots: Mapping[str, Slot], relaxations: Relaxations) -> None:
    """`slots` are by the names of their parameters."""

    def at(origin: Origin) -> list[Shape]:
        return list(_shapes(slots.get(origin[0], []), origin[1:]))

    for origins in relaxations.signs:
        numbers = [
            shape for origin in origins for shape in at(origin) if shape.kind in (int, float)
        ]
        # Where one factor has been negative, `abs(error * gain)` says nothing of the other.
        signed = [number for number in numbers if number.low < 0 < number.high]
        if not signed or len({origin[0] for origin in origins}) == 1:
            for shape in numbers:
                shape.freedoms.add("sign")
    for shape in (shape for origin in relaxations.sizes for shape in at(origin)):
        shape.freedoms.add("size")
    for shape in (shape for name in relaxations.repeats for shape in at((name,))):
        shape.freedoms.add("repeats")
    for shape in (shape for name in relaxations.scales for shape in at((name,))):
        shape.freedoms.update(["scale", "size"])


def kept(slot: Slot) -> list[str]:
    """What the search keeps of an argument. Each phrase follows "is"."""
    found = []
    for shape in slot:
        found += [
            precondition.name
            for precondition in shape.preconditions
            if not shape.is_free_of(precondition)
        ]
        found += ["sorted"] if shape.order else []
        if shape.strictly_distinct and "repeats" not in shape.freedoms:
            found.append("free of repeats")
    limits = [shape.limits(argued=True) for shape in _shapes(slot) if shape.kind in (int, float)]
    if limits and all(low == 0 for low, _ in limits):
        found.append("from 0 to 1" if all(high == 1 for _, high in limits) else "never negative")
    return found
