"""Moving a generated value back into its shape, which is cheaper than making another."""

from typing import Any

from faultbook.search.variation import shapes
from faultbook.search.variation.parts import empty, is_number, parts, rebuild
from faultbook.search.variation.shapes import CONTAINERS, Shape, Slot, pick
from faultbook.values.plain import Array


def conformed(value: Any, slot: Slot, *, argued: bool) -> Any:
    """If `argued`, what the source argues for is left as it is. Raises TypeError."""
    if type(value) is list and not pick(slot, value):
        wanted = next((shape.kind for shape in slot if shape.kind in (tuple, set, Array)), list)
        value = rebuild(empty(wanted), value)
    shape = pick(slot, value)
    if shape is None or shape.choices:
        return value
    if is_number(value):
        return within(value, shape, argued=argued)
    if type(value) not in CONTAINERS or (type(value) is Array and not value.shape):
        return value
    pairs = zip(parts(value), shape.slots(value), strict=True)
    items = [conformed(*pair, argued=argued) for pair in pairs]
    if shape.strictly_distinct and not (argued and "repeats" in shape.freedoms):
        items = _spread(items)
    if shape.order and not shapes.is_ordered(items, shape.order):
        items.sort(reverse=shape.order < 0)
    ruled = slice(1, None, 2) if type(value) is dict else slice(None)
    for precondition in shape.preconditions:
        if not (argued and shape.is_free_of(precondition)):
            items[ruled] = precondition.mended(items[ruled])
    value = rebuild(value, items)
    if shape.closed:
        value |= {item: shape.items[0].kind() for item in shapes.loose_ends(value)}
    return value


def _spread(items: list[Any]) -> list[Any]:
    """With each repeated number moved up to a free one."""
    spread: list[Any] = []
    for item in items:
        free = item
        while is_number(free) and free in spread and free + 1 != free:
            free += 1
        spread.append(free)
    return spread


def within(number: Any, shape: Shape, *, argued: bool = False) -> Any:
    low, high = shape.limits(argued=argued)
    if not low <= number <= high:
        number = -number if low <= -number <= high else min(max(number, low), high)
    if shape.step:
        number = round(number / shape.step) * shape.step
    return int(number) if shape.kind is int else number
