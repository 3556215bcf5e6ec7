"""A contract's JSON Schemas: as shapes that guide the search, and as the test of an input."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from faultbook.errors import InputError
from faultbook.search.variation.parts import parts, walk
from faultbook.search.variation.shapes import SEQUENCES, Shape, Slot, infer, pick

_KINDS: dict[str, type] = {
    "null": type(None),
    "boolean": bool,
    "integer": int,
    "number": float,
    "string": str,
    "array": list,
    "object": dict,
}
_LENGTH_WORDS: dict[type, str] = {str: "Length", dict: "Properties"}


def validator(schema: Any, number: int, path: str) -> Callable[[Any], bool]:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    listed = any(type(part) is dict and type(part.get("items")) is list for _, part in walk(schema))
    kind = jsonschema.Draft7Validator if listed else jsonschema.Draft202012Validator
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise InputError(f"input {number} is not a JSON Schema: {error.message}.", path) from None
    # An empty registry, so that a `$ref` never fetches anything.
    checker = kind(schema, registry=Registry())

    def valid(value: Any) -> bool:
        if any(type(part) is float and not math.isfinite(part) for _, part in walk(value)):
            return False
        try:
            return checker.is_valid(_as_json(value))
        except Unresolvable as error:
            raise InputError(
                f"input {number} has a $ref that leads nowhere: {error}", path
            ) from None
        except (TypeError, OverflowError):
            return False

    return valid


def _as_json(value: Any) -> Any:
    if type(value) is dict:
        return {key: _as_json(item) for key, item in value.items()}
    is_list = type(value) in (*SEQUENCES, set, frozenset)
    return [_as_json(item) for item in parts(value)] if is_list else value


def described(schema: Any, seen: Sequence[Any]) -> Slot:
    """Keywords that no shape holds are left to Hypothesis and the validator."""
    if not isinstance(schema, dict):
        return infer(seen)
    if "const" in schema or "enum" in schema:
        choices = schema["enum"] if "enum" in schema else [schema["const"]]
        kinds = dict.fromkeys(map(type, choices))
        return [Shape(kind, choices=[c for c in choices if type(c) is kind]) for kind in kinds]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        rest = {name: value for name, value in schema.items() if name not in ("anyOf", "oneOf")}
        merged = (rest | branch if isinstance(branch, dict) else rest for branch in branches)
        return [shape for option in merged for shape in described(option, seen)]
    names = schema.get("type")
    if names is None:
        return infer(seen)
    if type(names) is str:
        names = [names]
    return [_shape(_KINDS[name], schema, seen) for name in names]


def _shape(kind: type, schema: dict[str, Any], seen: Sequence[Any]) -> Shape:
    if kind is list:  # JSON has one word for all that the checks may pass
        kind = next((type(item) for item in seen if type(item) in (*SEQUENCES, set)), list)
    shape = Shape(kind)
    shape.samples = [item for item in seen if pick([shape], item)]
    shape.low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf))
    shape.high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf))
    shape.step = schema.get("multipleOf")
    suffix = _LENGTH_WORDS.get(kind, "Items")
    shape.shortest = int(schema.get(f"min{suffix}", 0))
    shape.longest = schema.get(f"max{suffix}", math.inf)
    shape.distinct = schema.get("uniqueItems", False)
    if kind is dict:
        _describe_object(shape, schema)
    elif kind in (*SEQUENCES, set):
        rows = [parts(sample) for sample in shape.samples]
        items = schema.get("items")
        shape.items = described(items, list(chain(*rows)))
        for at, inner_schema in enumerate(
            items if type(items) is list else schema.get("prefixItems", ())
        ):
            shape.fields[at] = described(inner_schema, [row[at] for row in rows if at < len(row)])
    return shape


def _describe_object(shape: Shape, schema: dict[str, Any]) -> None:
    seen = shape.samples
    shape.required = schema.get("required", ())
    for name, inner_schema in schema.get("properties", {}).items():
        shape.fields[name] = described(inner_schema, [item[name] for item in seen if name in item])
    if not shape.fields:
        shape.keys = infer(list(chain(*seen)), ["a"])
        values = [item for example in seen for item in example.values()]
        shape.items = described(schema.get("additionalProperties"), values)
