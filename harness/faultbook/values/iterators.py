"""Where a result held iterators, which its plain form shows as lists.

Standard library only, and light: workers load this module, and exported programs embed it.
"""

from __future__ import annotations

from faultbook.values.plain import Unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator
    from typing import Any


def iterator_places(data: Any, drained: Collection[int], place: str = "") -> Iterator[str]:
    """The paths in encoded data of the lists with these ids. A list's items share one path."""
    if type(data) is list:
        if id(data) in drained:
            yield place
        for index, item in enumerate(data):
            inner = f"{place}/{index}" if place.endswith("/$tuple") else f"{place}/*"
            yield from iterator_places(item, drained, inner)
    elif type(data) is dict:
        for key, item in data.items():
            yield from iterator_places(item, drained, f"{place}/{key}")


def without_strays(value: Any, places: Iterable[str], allowed: Collection[str]) -> Any:
    """The value, or one that matches nothing if it had an iterator where the repair has none.

    The places of a step start with its index, and only that step's value is replaced.
    """
    strays = [place for place in places if place not in allowed]
    if not strays:
        return value
    stray = Unsupported("an iterator where the repair gives none")
    steps = {place.partition("/")[0] for place in strays}
    if "" in steps or type(value) is not list:
        return stray
    return [stray if str(index) in steps else item for index, item in enumerate(value)]
