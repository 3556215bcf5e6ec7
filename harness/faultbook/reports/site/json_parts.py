"""A part of a JSON file that knows where it is, since another tool may have written it."""

from collections.abc import Iterator
from typing import TypeVar, cast

from faultbook.errors import InputError

_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a boolean"}
_Kind = TypeVar("_Kind")


class JsonPart:
    def __init__(self, value: object, file: str, place: str = "") -> None:
        self._value, self._file, self._place = value, file, place

    @property
    def absent(self) -> bool:
        return self._value is None

    def require(self, holds: bool, what: str) -> None:
        if not holds:
            raise InputError(f"{self._place.lstrip('.') or 'the file'} must be {what}.", self._file)

    def to(self, kind: type[_Kind]) -> _Kind:
        self.require(type(self._value) is kind, _KINDS[kind])
        return cast(_Kind, self._value)

    def get(self, name: str, default: object = None) -> "JsonPart":
        """A field that is null counts as missing."""
        value = self.to(dict).get(name)
        return JsonPart(default if value is None else value, self._file, f"{self._place}.{name}")

    def members(self) -> Iterator[tuple[str, "JsonPart"]]:
        return ((name, self.get(name)) for name in self.to(dict))

    def entries(self) -> Iterator["JsonPart"]:
        for at, item in enumerate(self.to(list)):
            yield JsonPart(item, self._file, f"{self._place}[{at}]")

    def texts(self) -> list[str]:
        items: list[str] = self.to(list)
        self.require(set(map(type, items)) <= {str}, "a list of texts")
        return items
