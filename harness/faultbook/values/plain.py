"""Plain values, and the JSON form in which they leave a worker and enter a report.

Standard library only, and light: workers load this module, and exported programs embed it.
"""

from __future__ import annotations

from faultbook.values.table import BY_KEY, descends, row_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

MAX_DEPTH = 150  # each level takes a few frames, and Python allows a thousand
MAX_ELEMENTS = 1_000_000  # where an endless iterator is given up
MAX_GLANCED = 100_000
# Python refuses to print or parse integers of more than 4,300 digits.
_LONG = 10**4000
_INFINITY = float("inf")


class Array:
    """A NumPy array, without NumPy."""

    def __init__(self, data: Any, shape: Iterable[int], dtype: str | None = None) -> None:
        self.data, self.shape, self.dtype = data, tuple(shape), dtype

    def __repr__(self) -> str:
        return f"array({self.data!r})"


class Recipe:
    """A `!call`: an argument that is built where the code runs.

    `entry` is `module:name`, or a name in the implementation's own module.
    """

    def __init__(
        self, entry: str, args: Iterable[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> None:
        self.entry, self.args, self.kwargs = entry, list(args), kwargs or {}

    @classmethod
    def read(cls, body: Any) -> Recipe:
        """From the body of its JSON form."""
        return cls(*decode(body))

    @property
    def key(self) -> str:
        """The same in every process."""
        return repr(to_json(self))

    def __eq__(self, other: object) -> bool:
        return type(other) is Recipe and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        given = [*map(repr, self.args), *(f"{key}={value!r}" for key, value in self.kwargs.items())]
        name = self.entry.replace(":", ".")
        is_constant = not given and name.rpartition(".")[2].isupper()  # as an enum's member is
        return name if is_constant else f"{name}({', '.join(given)})"


def within(value: Any) -> Iterator[Any]:
    """A plain value, and all that it holds."""
    yield value
    kind = type(value)
    if kind is dict:
        value = [*value, *value.values()]
    elif kind is Recipe:
        value = [value.args, value.kwargs]
    elif kind not in (list, tuple, set, frozenset):
        return
    for item in value:
        yield from within(item)


def recipes_in(value: Any) -> Iterator[Recipe]:
    return (item for item in within(value) if type(item) is Recipe)


def shape_of(data: Any) -> list[int]:
    """The shape of nested lists. Raises ValueError if their rows differ in length."""
    if type(data) is not list:
        return []
    inner = [shape_of(item) for item in data]
    if any(shape != inner[0] for shape in inner):
        raise ValueError("the rows differ in length")
    return [len(data), *(inner[0] if inner else [])]


class Unsupported:
    """Stands for a result that has no plain form. It matches nothing."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __repr__(self) -> str:
        return f"<{self.reason}>"


class _TooLarge(Exception):
    pass


def encode(value: Any, *, arrays: bool = True, drained: dict[int, Any] | None = None) -> Any:
    """Any value as strict JSON data. Without `arrays`, an array becomes its nested lists.

    `drained` is given the lists that stand for iterators, by their ids.
    """
    return _Encoder(arrays, {} if drained is None else drained, MAX_ELEMENTS).whole(value)


def to_json(value: Any) -> Any:
    """The form that reports show."""
    return encode(value, arrays=False)


def glance(value: Any) -> Any:
    """`encode` for a value that is still to be used, so that no iterator in it is touched."""
    return _Encoder(True, None, MAX_GLANCED).whole(value)


class _Encoder:
    """Reads subclasses through their base type, so no overridden method is trusted."""

    def __init__(self, arrays: bool, drained: dict[int, Any] | None, most: int) -> None:
        self.arrays, self.drained = arrays, drained
        self.left = self.most = most

    def whole(self, value: Any) -> Any:
        try:
            return self.encode(value, 0)
        except _TooLarge as error:
            return {"$unsupported": str(error)}

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise _TooLarge(f"an endless value, or one of more than {self.most:,} elements")

    def items(self, items: Iterable[Any], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise _TooLarge(f"a cyclic value, or one nested more than {MAX_DEPTH} deep")
        encoded = []
        for item in items:
            self.spend(1)
            encoded.append(self.encode(item, depth + 1))
        return encoded

    def mapping(self, keys: Iterable[Any], values: Iterable[Any], depth: int) -> Any:
        pairs = list(zip(self.items(keys, depth), self.items(values, depth), strict=True))
        # A key that starts with "$" would be read back as a tag.
        if all(type(key) is str and key[:1] != "$" for key, _ in pairs):
            return dict(pairs)
        return {"$dict": [list(pair) for pair in pairs]}

    def encode(self, value: Any, depth: int) -> Any:
        # The commonest types come first, and are spared the search of the table.
        kind = type(value)
        if value is None or kind is bool or kind is str:
            return value
        if kind is int:
            if -_LONG < value < _LONG:
                return value
            from decimal import Decimal

            return {"$int": str(Decimal(value))}
        if kind is float:
            return value if -_INFINITY < value < _INFINITY else {"$float": repr(value)}
        if kind is list:
            return self.items(value, depth)
        if kind is tuple:
            return {"$tuple": self.items(value, depth)}
        if descends(kind, "enum", "Enum"):
            return self.items([value._value_], depth)[0]
        if issubclass(kind, (dict, float, int, str, list)):
            return self.as_json_type(kind, value, depth)
        row = row_of(kind)
        if row is None:
            return self.converted(kind, value, depth)
        body = row.to_json(row.load(), value)
        if type(body) is str:
            return {row.key: body}
        items = self.items(body, depth)
        # A set's own order differs from process to process, and digests are made of this form.
        return {row.key: sorted(items, key=repr) if row.family == "set" else items}

    def as_json_type(self, kind: type, value: Any, depth: int) -> Any:
        if issubclass(kind, dict):
            return self.mapping(dict.keys(value), dict.values(value), depth)
        if issubclass(kind, float):
            return self.encode(float.__float__(value), depth)
        if issubclass(kind, int):
            return self.encode(int.__int__(value), depth)
        if issubclass(kind, str):
            return str.__str__(value)
        return self.items(list.__iter__(value), depth)

    def converted(self, kind: type, value: Any, depth: int) -> Any:
        """What has no row in the table counts as the plain value that it holds, if any."""
        if kind is Unsupported:
            return {"$unsupported": value.reason}
        if kind is Array:
            return self.array(value.data, value.shape, value.dtype, depth)
        if kind is Recipe:
            return {"$call": self.items([value.entry, value.args, value.kwargs], depth)}
        if descends(kind, "pandas", "DataFrame") and value.columns.is_unique:
            return self.mapping(value.columns, (value[name] for name in value.columns), depth)
        if descends(kind, "pandas", "Series") and value.index.is_unique:
            return self.series(value, depth)
        if descends(kind, "numpy", "ndarray"):
            if value.size > self.most:
                self.spend(value.size)
            return self.array(value.tolist(), value.shape, None, depth)
        if descends(kind, "numpy", "longdouble"):
            return self.encode(float(value), depth)
        if descends(kind, "numpy", "generic"):
            return self.items([value.item()], depth)[0]
        if issubclass(kind, bytearray):
            return self.encode(memoryview(value).tobytes(), depth)
        if hasattr(kind, "__dataclass_fields__"):
            from dataclasses import fields

            names = [field.name for field in fields(value)]
            return self.mapping(names, (getattr(value, name) for name in names), depth)
        if self.drained is not None and hasattr(kind, "__next__") and hasattr(kind, "__iter__"):
            items = self.items(value, depth)
            self.drained[id(items)] = items
            return items
        return {"$unsupported": f"an object of type {kind.__qualname__}"}

    def series(self, series: Any, depth: int) -> Any:
        """A list if its rows are numbered from 0, and otherwise a dict by their labels."""
        if len(series) > self.most:
            self.spend(len(series))
        pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
        values = [None if absent and type(item) is not float else item for item, absent in pairs]
        labels = series.index.tolist()
        if all(type(label) is int and label == at for at, label in enumerate(labels)):
            return self.items(values, depth)
        return self.mapping(labels, values, depth)

    def array(self, data: Any, shape: Iterable[int], dtype: str | None, depth: int) -> Any:
        nested = self.items([data], depth)[0]
        if not self.arrays:
            return nested
        return {"$array": [nested, list(shape), *([dtype] if dtype else [])]}


def decode(
    data: Any, array: Callable[..., Any] = Array, recipe: Callable[[Any], Any] = Recipe.read
) -> Any:
    """The plain value of `encode`'s form.

    `array` builds an array from data, shape and dtype, and `recipe` a `!call` from its JSON body.
    """
    kind = type(data)
    if kind is list:
        return [decode(item, array, recipe) for item in data]
    if kind is not dict:
        return data
    tag = next(iter(data), "")
    if tag[:1] != "$":
        return {key: decode(item, array, recipe) for key, item in data.items()}
    if tag == "$call":
        return recipe(data[tag])
    body = decode(data[tag], array, recipe)
    if tag == "$tuple":
        return tuple(body)
    row = BY_KEY.get(tag)
    if row and row.family != "set":
        return row.from_json(row.load(), body)
    try:
        if row:
            return row.from_json(row.load(), map(hashable, body))
        if tag == "$dict":
            return {hashable(key): item for key, item in body}
    except TypeError:
        return Unsupported("a set or dict whose keys have no plain form")
    return array(*body) if tag == "$array" else _scalar(tag, body)


def hashable(value: Any) -> Any:
    """The value as a set member or dict key, where a set has to be frozen."""
    if type(value) is set:
        return frozenset(value)
    return tuple(map(hashable, value)) if type(value) is tuple else value


def _scalar(tag: str, body: str) -> Any:
    if tag == "$float":
        return float(body)
    if tag == "$int":
        from decimal import Decimal

        return int(Decimal(body))
    if tag == "$unsupported":
        return Unsupported(body)
    raise ValueError(f"{tag} is not the form of any value")


def numpy_array(data: Any, shape: list[int], dtype: str | None = None) -> Any:
    """For `decode`, where arguments are handed to real code."""
    import numpy

    return numpy.array(data, dtype=dtype).reshape(shape)
