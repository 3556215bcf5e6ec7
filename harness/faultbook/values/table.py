"""The table of the value types that YAML and JSON lack. A new type is one more row.

Standard library only, and light: workers load this module, and exported programs embed it. So a
row names its class, and the class's module is imported only when a value needs it.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Literal

    Family = Literal["sequence", "set", "number", "atom"]

MAX_DIGITS = 100_000


class ValueType:
    """A class, which a record marks with `tag` and which JSON holds as `{key: body}`.

    `family` decides how its values are compared, shown and taken apart: a sequence item by item,
    a set in any order, a number within a tolerance, and an atom as a whole, by `==` and `repr`.

    `to_json` gives the body, as a text or as values to encode. It reads the value through the
    class that it is given, so that no method which a subclass overrides is trusted. A container
    needs no YAML functions, as it is written as the list of its items.
    """

    def __init__(
        self,
        path: str,
        tag: str,
        key: str,
        family: Family,
        *,
        to_json: Callable[[Any, Any], str | Iterable[Any]] = lambda cls, value: cls.__iter__(value),
        from_json: Callable[[Any, Any], Any] = lambda cls, body: cls(body),
        to_yaml: Callable[[Any], str] = str,
        from_yaml: Callable[[Any, str], Any] = lambda cls, text: cls(text),
    ) -> None:
        self.module, _, self.name = path.rpartition(".")
        self.tag, self.key, self.family = tag, key, family
        self.to_json, self.from_json = to_json, from_json
        self.to_yaml, self.from_yaml = to_yaml, from_yaml

    def load(self) -> Any:
        """The class itself."""
        module = sys.modules.get(self.module) or __import__(self.module, fromlist=[self.name])
        return getattr(module, self.name)


def _read_decimal(cls: Any, text: str) -> Any:
    number = cls(text)
    if number.is_snan() or (number.is_finite() and abs(number.adjusted()) > MAX_DIGITS):
        raise ValueError(f"it signals, or is over the limit of {MAX_DIGITS:,} digits")
    return number


def _read_fraction(cls: Any, text: str) -> Any:
    # Fraction("1e999999999") would take hours.
    if "e" in text.lower():
        raise ValueError("write it as 1/3")
    return cls(text)


def _read_base64(cls: Any, text: str) -> bytes:
    import base64

    return base64.b64decode("".join(text.split()), validate=True)


def _write_base64(value: bytes) -> str:
    import base64

    return base64.b64encode(value).decode()


def _calendar_type(name: str) -> ValueType:
    return ValueType(
        f"datetime.{name}",
        f"!{name}",
        f"${name}",
        "atom",
        to_json=lambda cls, value: cls.isoformat(value),
        from_json=lambda cls, body: cls.fromisoformat(body),
        to_yaml=lambda value: value.isoformat(),
        from_yaml=lambda cls, text: cls.fromisoformat(text),
    )


# A tag or a key that two rows share is read as the first of them.
TYPES = (
    ValueType("builtins.tuple", "!tuple", "$tuple", "sequence"),
    ValueType("builtins.set", "!set", "$set", "set"),
    ValueType("builtins.frozenset", "!set", "$set", "set"),
    ValueType(
        "builtins.complex",
        "!complex",
        "$complex",
        "number",
        to_json=lambda cls, value: [cls.real.__get__(value), cls.imag.__get__(value)],
        from_json=lambda cls, body: cls(*body),
        to_yaml=lambda value: str(value).strip("()"),
        from_yaml=lambda cls, text: cls(text.replace(" ", "")),
    ),
    ValueType(
        "decimal.Decimal",
        "!decimal",
        "$decimal",
        "number",
        to_json=lambda cls, value: cls.__str__(value),
        from_yaml=_read_decimal,
    ),
    ValueType(
        "fractions.Fraction",
        "!fraction",
        "$fraction",
        "number",
        to_json=lambda cls, value: [value.numerator, value.denominator],
        from_json=lambda cls, body: cls(*body),
        from_yaml=_read_fraction,
    ),
    _calendar_type("date"),
    _calendar_type("datetime"),
    ValueType(
        "builtins.bytes",
        "!!binary",
        "$bytes",
        "atom",
        to_json=lambda cls, value: memoryview(value).hex(),
        from_json=lambda cls, body: cls.fromhex(body),
        to_yaml=_write_base64,
        from_yaml=_read_base64,
    ),
)
BY_TAG = {row.tag: row for row in reversed(TYPES)}
BY_KEY = {row.key: row for row in reversed(TYPES)}
_BY_NAME = {row.name: row for row in TYPES}


def descends(kind: type, module: str, name: str) -> bool:
    """`issubclass`, without importing: a module that was never imported has no instances."""
    base = getattr(sys.modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


def row_of(kind: type) -> ValueType | None:
    """The row of the class, or of its nearest base that has one."""
    for base in kind.__mro__:
        row = _BY_NAME.get(base.__name__)
        if row and descends(kind, row.module, row.name):
            return row
    return None


def classes(family: Family) -> tuple[type, ...]:
    return tuple(row.load() for row in TYPES if row.family == family)
