"""Loosening an argument's shapes where the source argues for it, and naming what stays."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultbook.search.inputs.flows import Origin
from faultbook.search.inputs.leeway import Leeway
from faultbook.search.inputs.shapes import Shape, Slot


def _shapes(slot: Slot, keys: Sequence[Any] = ()) -> Iterator[Shape]:
    """Those at the place that the keys lead to, with all that they hold."""
    for shape in slot:
        yield shape
        if keys and keys[0] in shape.fields:
            yield from _shapes(shape.fields[keys[0]], keys[1:])
        else:
            for inner in (shape.items, *shape.fields.values()):
                yield from _shapes(inner, keys[1:])


def loosen(slots: Mapping[str, Slot], leeway: Leeway) -> None:
    """`slots` are by the names of their parameters."""

    def at(origin: Origin) -> list[Shape]:
        return list(_shapes(slots.get(origin[0], []), origin[1:]))

    for origins in leeway.signs:
        numbers = [each for origin in origins for each in at(origin) if each.kind in (int, float)]
        # Where one factor has been negative, `abs(error * gain)` says nothing of the other.
        signed = [each for each in numbers if each.low < 0 < each.high]
        if not signed or len({origin[0] for origin in origins}) == 1:
            for shape in numbers:
                shape.freedoms.add("sign")
    for shape in (each for origin in leeway.sizes for each in at(origin)):
        shape.freedoms.add("size")
    for shape in (each for name in leeway.repeats for each in at((name,))):
        shape.freedoms.add("repeats")
    for shape in (each for name in leeway.scales for each in at((name,))):
        shape.freedoms.update(["scale", "size"])


def kept(slot: Slot) -> list[str]:
    """What the search keeps of an argument. Each phrase follows "is"."""
    found = []
    for shape in slot:
        found += [law.name for law in shape.laws if not shape.is_free_of(law)]
        found += ["sorted"] if shape.order else []
        if shape.strictly_distinct and "repeats" not in shape.freedoms:
            found.append("free of repeats")
    limits = [each.limits(argued=True) for each in _shapes(slot) if each.kind in (int, float)]
    if limits and all(low == 0 for low, _ in limits):
        found.append("from 0 to 1" if all(high == 1 for _, high in limits) else "never negative")
    return found
