"""A YAML node's value, by YAML 1.2's core rules and Faultbook's tags."""

import base64
import datetime
import math
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from faultbook.records.nodes import NULLS, Node, suggestion
from faultbook.values.plain import Array, hashable

MAX_DIGITS = 100_000
_CORE = "tag:yaml.org,2002:"
_NUMBER = re.compile(
    r"(?P<int>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
_WORDS: dict[str, Any] = {
    **dict.fromkeys(NULLS),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


def resolve(text: str) -> Any:
    """What an unquoted scalar means."""
    match = _NUMBER.fullmatch(text)
    if not match:
        return _WORDS.get(text, text)
    if match.lastgroup == "float":
        return float(text)
    if match.lastgroup == "special":
        return float(text.replace(".", ""))
    if len(text) > MAX_DIGITS:
        raise ValueError(f"it is over the limit of {MAX_DIGITS:,} digits")
    if match.lastgroup == "based":
        return int(text, 0)
    return int(text) if len(text) < 600 else int(Decimal(text))


def _typed(*kinds: type) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if type(found := resolve(text)) not in kinds:
            raise ValueError("it has another type")
        return found if found is None else kinds[0](found)

    return read


def _fraction(text: str) -> Fraction:
    # Fraction("1e999999999") would take hours.
    if "e" in text.lower():
        raise ValueError("write it as 1/3")
    return Fraction(text)


def _decimal(text: str) -> Decimal:
    number = Decimal(text)
    if number.is_snan() or (number.is_finite() and abs(number.adjusted()) > MAX_DIGITS):
        raise ValueError(f"it signals, or is over the limit of {MAX_DIGITS:,} digits")
    return number


_SCALARS: dict[str, Callable[[str], Any]] = {
    "!complex": lambda text: complex(text.replace(" ", "")),
    "!decimal": _decimal,
    "!fraction": _fraction,
    "!date": datetime.date.fromisoformat,
    "!datetime": datetime.datetime.fromisoformat,
    "!!binary": lambda text: base64.b64decode("".join(text.split()), validate=True),
    "!!str": str,
    "!": str,
    "!!int": _typed(int),
    "!!float": _typed(float, int),
    "!!bool": _typed(bool),
    "!!null": _typed(type(None)),
}


def value(node: Node) -> Any:
    tag = node.tag and node.tag.replace(_CORE, "!!")
    try:
        if not tag and node.kind == "scalar":
            return resolve(node.raw) if node.plain else node.raw
        if tag in _SCALARS:
            node.expect("scalar", f"a {tag} value")
            return _SCALARS[tag](node.raw)
    except (ValueError, ArithmeticError) as error:
        reason = f": {error}" if isinstance(error, ValueError) else ""
        node.fail(f'"{node.raw[:40]}" is not a valid {tag or "number"}{reason}.')
    if tag == "!tuple":
        return tuple(map(value, node.entries("a !tuple")))
    if tag in ("!set", "!!set"):
        items = node.items[::2] if node.kind == "mapping" else node.entries("a !set")
        return set(map(_key, items))
    if tag == "!array":
        return _array(node)
    if node.kind == "list" and tag in (None, "!!seq"):
        return [value(item) for item in node.items]
    if node.kind == "mapping" and tag in (None, "!!map"):
        return _mapping(node)
    known = ["!tuple", "!set", "!array", *list(_SCALARS)[:6]]
    hint = suggestion(str(tag), known) or f" The tags are: {', '.join(known)}."
    node.fail(f"{tag} is not a tag that this value can have.{hint}")


def _key(node: Node) -> Any:
    found = hashable(value(node))
    try:
        hash(found)
    except TypeError:
        node.fail("a key or set member can't hold a list or mapping. Write a list as !tuple.")
    return found


def _mapping(node: Node) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    own = set()
    for key_node, item, merged in node.pairs():
        key = _key(key_node)
        if merged:
            found.setdefault(key, value(item))
        elif key in own:
            key_node.fail(f'duplicate key "{key_node.raw}".')
        else:
            own.add(key)
            found[key] = value(item)
    return found


def _array(node: Node) -> Array:
    if node.kind != "mapping":
        data = [value(item) for item in node.entries("an !array")]
        return Array(data, _shape(data, node))
    fields = node.fields("an !array", ["data"], ["shape", "dtype"])
    data = value(fields["data"])
    shape = _shape(data, node)
    if "shape" in fields:
        # Only an empty array has a shape that its data does not show.
        given = value(fields["shape"])
        sizes = isinstance(given, list) and all(type(n) is int and n >= 0 for n in given)
        if not sizes or (given[: len(shape)] if not math.prod(shape) else given) != shape:
            fields["shape"].fail(f"the shape {given} does not fit data of shape {shape}.")
        shape = given
    return Array(data, shape, fields["dtype"].text("dtype") if "dtype" in fields else None)


def _shape(data: Any, node: Node) -> list[int]:
    if not isinstance(data, list):
        return []
    inner = [_shape(item, node) for item in data]
    if any(shape != inner[0] for shape in inner):
        node.fail("the rows of this !array differ in length.")
    return [len(data), *(inner[0] if inner else [])]


def number(node: Node, what: str, *, zero: bool = False) -> float:
    """A finite number above 0, or from 0 on with `zero`."""
    found = value(node)
    if type(found) not in (int, float) or not 0 <= found < 1e300 or not (found or zero):
        least = "0 or more" if zero else "above 0"
        node.fail(f'{what} must be a finite number, {least}, but it is "{node.raw[:40]}".')
    return float(found)


def flag(node: Node | None, what: str) -> bool:
    if node is None:
        return False
    found = value(node)
    if not isinstance(found, bool):
        node.fail(f'{what} must be true or false, but it is "{node.raw[:40]}".')
    return found
