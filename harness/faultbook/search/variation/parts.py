"""A plain value as a tree, whose parts can be replaced."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.values.display import SEQUENCES, SETS
from faultbook.values.plain import Array, Recipe, shape_of

Path = tuple[Any, ...]
"""Indices into `parts`. In a call, the argument's key comes first."""

_SHORT_DIGITS = 12  # A float has about 16, and rounding error gathers in the last few.


def parts(value: Any) -> list[Any]:
    """What a container holds: for a dict, keys and values in turn."""
    kind = type(value)
    if kind in SEQUENCES:
        return list(value)
    if kind is dict:
        return [item for pair in value.items() for item in pair]
    if kind in SETS:
        return sorted(value, key=repr)
    if kind is Recipe:
        return [*value.args, *value.kwargs.values()]
    return list(value.data) if kind is Array and value.shape else []


def rebuild(like: Any, items: Sequence[Any]) -> Any:
    """The inverse of `parts`. Raises TypeError where the items can't form such a container."""
    if type(like) is dict:
        return dict(zip(items[::2], items[1::2], strict=True))
    if type(like) is Recipe:
        named = dict(zip(like.kwargs, items[len(like.args) :], strict=True))
        return Recipe(like.entry, items[: len(like.args)], named)
    if type(like) is Array:
        try:
            return Array(list(items), shape_of(list(items)), like.dtype)
        except ValueError as error:
            raise TypeError(error) from None
    return type(like)(items)


def empty(kind: type) -> Any:
    return Array([], [0]) if kind is Array else kind()


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, value
    for index, item in enumerate(parts(value)):
        if type(item) in (int, float, str):  # most are, and this is the search's inner loop
            yield (*path, index), item
        else:
            yield from walk(item, (*path, index))


def is_number(value: Any) -> bool:
    """A finite int or float that arithmetic on floats can take."""
    return type(value) in (int, float) and -1e300 < value < 1e300


def is_long(value: Any) -> bool:
    """Whether it holds a float whose last digits may be rounding error."""
    return any(
        type(part) is float and math.isfinite(part) and float(f"{part:.{_SHORT_DIGITS}g}") != part
        for _, part in walk(value)
    )


def with_part(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    items = parts(value)
    items[path[0]] = with_part(items[path[0]], path[1:], new)
    return rebuild(value, items)
