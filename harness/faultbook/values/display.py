"""Values and texts, made short to show. Standard library only: exported programs embed this."""

from __future__ import annotations

from typing import Any

from faultbook.values.plain import Array
from faultbook.values.table import classes

SEQUENCES = (list, *classes("sequence"))
SETS = classes("set")
CONTAINERS = (*SEQUENCES, *SETS, dict)


def shorten(text: str, width: int) -> str:
    """At most `width` characters, of which the last is "…" if any were left out."""
    return text if len(text) <= width else f"{text[: width - 1]}…"


def one_line(text: str, width: int) -> str:
    """Shortened, with each run of white space as one space."""
    return shorten(" ".join(text.split()), width)


def shared_length(one: str | bytes, other: str | bytes) -> int:
    """The length of the start that two texts have in common."""
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def show(value: Any, width: int = 100) -> str:
    """Python's notation, cut to `width` characters."""
    return shorten(_notation(value, width), width)


def bracketed(container: Any, body: str) -> str:
    """The text of a container, given that of its items."""
    if type(container) is tuple:
        return f"({body},)" if len(container) == 1 else f"({body})"
    return f"[{body}]" if type(container) in SEQUENCES else f"{{{body}}}"


def _notation(value: Any, width: int) -> str:
    """Right in its first `width` characters. It stops there, so a huge value is quick to show."""
    kind = type(value)
    if kind is Array:
        return _notation(value.data, width)
    # Python refuses to print more than 4,300 digits, which is about 14,000 bits.
    if kind is int and value.bit_length() > 10_000:
        return f"<an integer of {value.bit_length():,} bits>"
    if kind in (str, bytes):
        return repr(value[: width + 1])
    if kind in CONTAINERS and value:
        return bracketed(value, _items(value, width))
    return repr(value)


def _items(container: Any, width: int) -> str:
    items = container
    if type(container) in SETS:
        items = sorted(container, key=lambda member: _notation(member, 30))
    parts = []
    for item in items:
        part = _notation(item, width)
        if type(container) is dict:
            part += f": {_notation(container[item], width)}"
        parts.append(part)
        width -= len(part) + 2
        if width < 0:
            break
    return ", ".join(parts)
