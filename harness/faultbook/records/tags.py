"""A YAML node's value, by YAML 1.2's core rules and Faultbook's tags."""

import math
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from faultbook.records.nodes import NULLS, Node, suggestion
from faultbook.values.plain import Array, Recipe, hashable, shape_of
from faultbook.values.table import BY_TAG, MAX_DIGITS, TYPES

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
    # `int` has a limit on digits, which can be set as low as 640. `Decimal` has none.
    return int(text) if len(text) < 600 else int(Decimal(text))


def _typed(*kinds: type) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if type(found := resolve(text)) not in kinds:
            raise ValueError("it has another type")
        return found if found is None else kinds[0](found)

    return read


_CORE_SCALARS: dict[str, Callable[[str], Any]] = {
    "!!str": str,
    "!": str,
    "!!int": _typed(int),
    "!!float": _typed(float, int),
    "!!bool": _typed(bool),
    "!!null": _typed(type(None)),
}


def value(node: Node) -> Any:
    tag = node.tag and node.tag.replace(_CORE, "!!")
    if node.kind == "list" and tag in (None, "!!seq"):
        return [value(item) for item in node.items]
    if node.kind == "mapping" and tag in (None, "!!map"):
        return _mapping(node)
    try:
        if tag:
            return _tagged(node, tag)
        return resolve(node.raw) if node.plain else node.raw
    except (ValueError, ArithmeticError) as error:
        reason = f": {error}" if isinstance(error, ValueError) else ""
        node.fail(f"{node.quoted} is not a valid {tag or 'number'}{reason}.")


def _tagged(node: Node, tag: str) -> Any:
    if tag == "!array":
        return _array(node)
    if tag == "!call":
        return _recipe(node)
    if tag in _CORE_SCALARS:
        node.expect("scalar", f"a {tag} value")
        return _CORE_SCALARS[tag](node.raw)
    row = BY_TAG.get("!set" if tag == "!!set" else tag)
    if row is None:
        known = ["!array", "!call", *dict.fromkeys(value_type.tag for value_type in TYPES)]
        hint = suggestion(tag, known) or f" The tags are: {', '.join(known)}."
        node.fail(f"{tag} is not a tag that this value can have.{hint}")
    if row.family == "sequence":
        return row.load()(map(value, node.entries(f"a {tag}")))
    if row.family == "set":
        members = node.items[::2] if node.kind == "mapping" else node.entries(f"a {row.tag}")
        return row.load()(map(_key, members))
    node.expect("scalar", f"a {tag} value")
    return row.from_yaml(row.load(), node.raw)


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
        sizes = isinstance(given, list) and all(type(size) is int and size >= 0 for size in given)
        if not sizes or (given[: len(shape)] if not math.prod(shape) else given) != shape:
            fields["shape"].fail(f"the shape {given} does not fit data of shape {shape}.")
        shape = given
    return Array(data, shape, fields["dtype"].text("dtype") if "dtype" in fields else None)


def _recipe(node: Node) -> Recipe:
    found = node.fields("a !call", ["entry"], ["args", "kwargs"])
    entry = found["entry"].text("entry")
    if entry.count(":") > 1 or not all(map(str.isidentifier, re.split("[.:]", entry))):
        node.fail(f'the entry of a !call must be a name or module:name, but it is "{entry}".')
    return Recipe(entry, *arguments(found, "a !call"))


def arguments(fields: Mapping[str, Node], what: str) -> tuple[list[Any], dict[str, Any]]:
    """The values of the fields `args` and `kwargs`."""
    args, kwargs = [], {}
    if (node := fields.get("args")) and not node.null:
        args = [value(item) for item in node.entries(f"the args of {what}")]
    if (node := fields.get("kwargs")) and not node.null:
        named = node.named(f"the kwargs of {what}")
        kwargs = {name: value(item) for name, (_, item) in named.items()}
    return args, kwargs


def _shape(data: Any, node: Node) -> list[int]:
    try:
        return shape_of(data)
    except ValueError:
        node.fail("the rows of this !array differ in length.")


def number(node: Node, what: str, *, zero: bool = False) -> float:
    """A finite number above 0, or from 0 on with `zero`."""
    found = value(node)
    if type(found) not in (int, float) or not 0 <= found < 1e300 or not (found or zero):
        least = "0 or more" if zero else "above 0"
        node.fail(f"{what} must be a finite number, {least}, but it is {node.quoted}.")
    return float(found)


def flag(node: Node | None, what: str) -> bool:
    if node is None:
        return False
    found = value(node)
    if not isinstance(found, bool):
        node.fail(f"{what} must be true or false, but it is {node.quoted}.")
    return found
