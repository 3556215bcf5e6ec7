"""The values that one place in a call may hold, inferred from the values that it has held."""

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain, pairwise
from typing import Any, Literal

from faultbook.search.variation.parts import is_number, parts
from faultbook.search.variation.preconditions import Precondition, shared_preconditions
from faultbook.values.plain import Array, Recipe

SEQUENCES = (list, tuple, Array)
CONTAINERS = (*SEQUENCES, set, frozenset, dict)
_ADJACENT = (list, tuple, set, dict)
_CLASSES = {string.ascii_lowercase: 10, string.ascii_uppercase: 10, string.digits: 4}


class Stray(IntEnum):
    """How far a value is from its shape."""

    INSIDE = 0
    BORDER = 1
    """Zero, empty, a letter from the source, an optional argument."""
    ARGUED = 2
    """Unlike the examples, in a way for which the source has a branch or a call."""
    BEYOND = 3
    """Another sign, length, order or alphabet, or against what the examples keep."""
    FOREIGN = 4
    """Another type."""
    FORBIDDEN = 5
    """Against the contract's `inputs`, or none of the values that a type hint lists."""


@dataclass
class Shape:
    """Values of one type. A float's shape takes integers too."""

    kind: type
    samples: list[Any] = field(default_factory=list)
    choices: list[Any] | None = None
    low: float = -math.inf
    high: float = math.inf
    step: float | None = None
    shortest: int = 0
    longest: float = math.inf
    firm: bool = True
    """Whether more than one call, or a schema, vouches for the length."""
    nonzero: bool = False
    """Never 0, or never empty."""
    order: int = 0
    """1 for ascending, -1 for descending."""
    distinct: bool = False
    rectangular: bool = False
    balanced: bool = False
    closed: bool = False
    """A graph: all that its values hold are among its keys."""
    alphabet: str = ""
    items: "Slot" = field(default_factory=list)
    keys: "Slot" = field(default_factory=list)
    fields: "dict[Any, Slot]" = field(default_factory=dict)
    """By index or key, where each has a shape of its own."""
    required: Sequence[Any] = ()
    strictly_distinct: bool = False
    """Enough items were distinct for that to be a rule."""
    preconditions: Sequence[Precondition] = ()
    freedoms: set[Literal["sign", "size", "repeats", "scale"]] = field(default_factory=set)
    """The ways of going beyond the examples that the source argues for."""

    def limits(self, *, argued: bool) -> tuple[float, float]:
        low, high = self.low, self.high
        if argued and "size" in self.freedoms:
            low, high = (bound and math.copysign(math.inf, bound) for bound in (low, high))
        if argued and "sign" in self.freedoms:
            low, high = min(low, -high), max(high, -low)
        return low, high

    def is_free_of(self, precondition: Precondition) -> bool:
        return precondition.scales and "scale" in self.freedoms

    def at(self, key: Any) -> "Slot":
        return self.fields.get(key, self.items)

    def slots(self, value: Any) -> "list[Slot]":
        """One for each of the value's `parts`."""
        if type(value) is dict:
            return [slot for key in value for slot in (self.keys, self.at(key))]
        return [self.at(index) for index in range(len(parts(value)))]


Slot = list[Shape]
"""The alternatives for one place. Empty where nothing is known."""


def pick(slot: Slot, value: Any) -> Shape | None:
    """The alternative that a value belongs to."""
    kind = type(value)
    if len(slot) == 1 and slot[0].kind is kind:
        return slot[0]
    fitting = [shape for shape in slot if shape.kind is kind or (kind, shape.kind) == (int, float)]
    if len(fitting) > 1 and kind in (list, tuple):
        nested = any(type(item) in CONTAINERS for item in value)
        fitting.sort(
            key=lambda shape: (
                not shape.shortest <= len(value) <= shape.longest,
                nested != any(item.kind in CONTAINERS for item in shape.items),
            )
        )
    return fitting[0] if fitting else None


def length(value: Any) -> int:
    return len(parts(value)) if type(value) is Array else len(value)


def is_ordered(items: Sequence[Any], order: int) -> bool:
    try:
        return all(a <= b for a, b in pairwise(items[::order]))
    except TypeError:
        return False


def is_distinct(items: Sequence[Any]) -> bool:
    return _variety(items) == len(items)


def _variety(items: Sequence[Any]) -> int:
    return len(set(map(repr, items)))


def is_rectangular(items: Sequence[Any]) -> bool:
    return len({len(row) for row in items if type(row) in (list, tuple)}) <= 1


def loose_ends(graph: dict[Any, Any]) -> list[Any]:
    """What the values hold that is no key."""
    held = (item for value in graph.values() if type(value) in _ADJACENT for item in value)
    return [item for item in held if type(item) in (list, dict, set) or item not in graph]


def is_balanced(text: str) -> bool:
    left = "".join(letter for letter in text if letter in "()[]{}")
    while (shorter := left.replace("()", "").replace("[]", "").replace("{}", "")) != left:
        left = shorter
    return not left


def infer(seen: Sequence[Any], allowed: Sequence[Any] = (), calls: int = 1) -> Slot:
    """Keeps what the values `seen` in so many `calls` share. `allowed` values add only types."""
    kinds = dict.fromkeys(type(item) for item in (*seen, *allowed))
    slot = []
    for kind in kinds:
        if kind is not int or float not in kinds:
            members = (int, float) if kind is float else (kind,)
            own = [item for item in seen if type(item) in members]
            hinted = [item for item in allowed if type(item) in members]
            slot.append(_shape(kind, own, hinted, calls))
    return slot


def _shape(kind: type, seen: list[Any], allowed: list[Any], calls: int) -> Shape:
    shape = Shape(kind, (seen or allowed)[:200], firm=calls > 1)
    if kind in (int, float):
        if numbers := [number for number in seen if is_number(number)]:
            shape.nonzero = all(numbers)
            shape.low = 0 if min(numbers) >= 0 else -math.inf
            shape.high = 0 if max(numbers) <= 0 and any(numbers) else math.inf
            if calls > 1 and _are_fractions(kind, numbers):
                shape.high = 1
    elif kind in (str, bytes, *CONTAINERS):
        shape.nonzero = bool(seen) and all(map(length, seen))
        if shape.nonzero and _has_fixed_length(kind, seen):
            shape.shortest = shape.longest = length(seen[0])
        if kind is str:
            shape.alphabet = _alphabet(list(dict.fromkeys(seen))) if any(seen) else ""
            shape.balanced = all(map(is_balanced, seen))
        elif kind is dict:
            _mapping(shape, seen, allowed, calls)
        elif kind is not bytes:
            _collection(shape, [parts(item) for item in seen], allowed, calls)
    elif kind is Recipe:
        _recipe(shape, [*seen, *allowed], calls)
    return shape


def _are_fractions(kind: type, numbers: list[Any]) -> bool:
    """Whether they look like shares, chances or bits."""
    if min(numbers) < 0 or max(numbers) > 1 or len(set(numbers)) < 2:
        return False
    return any(0 < number < 1 for number in numbers) if kind is float else len(numbers) > 5


def among(values: Sequence[Any]) -> Slot:
    """These values, and no others."""
    groups = ([value for value in values if type(value) is kind] for kind in map(type, values))
    return list({type(g[0]): Shape(type(g[0]), g, choices=g) for g in groups}.values())


def _recipe(shape: Shape, recipes: list[Recipe], calls: int) -> None:
    """Its texts stay among those seen, since they tend to name a file, a column or a mode."""
    shape.samples = recipes[:200]
    if not any(map(parts, recipes)):  # the members of an enum
        shape.choices = recipes
    elif len({(recipe.entry, len(recipe.args), *recipe.kwargs) for recipe in recipes}) == 1:
        for at, column in enumerate(zip(*map(parts, recipes), strict=True)):
            named = any(type(cell) is str for cell in column)
            shape.fields[at] = among(column) if named else infer(column, (), calls)


def _has_fixed_length(kind: type, seen: list[Any]) -> bool:
    """One length may be chance, unless several values share it or they look like records."""
    if kind in (set, frozenset, dict) or len(set(map(length, seen))) > 1:
        return False
    mixed = len(set(map(_family, parts(seen[0])))) > 1
    return kind is tuple or mixed or _variety(seen) > (2 if kind is str else 1)


def _family(value: Any) -> type:
    return float if type(value) is int else type(value)


def _alphabet(texts: list[str]) -> str:
    """A few letters that keep coming back are an alphabet; otherwise they stand for their class."""
    joined = "".join(texts)
    letters = set(joined)
    for members, few in _CLASSES.items():
        used = [item for item in joined if item in members]
        numerals = members == string.digits and not joined.isalnum()  # as in 10.0.0.1
        if used and (numerals or len(set(used)) > few or len(used) < 2 * len(set(used))):
            letters |= set(members)
    return "".join(sorted(letters))


def _collection(shape: Shape, rows: list[list[Any]], allowed: list[Any], calls: int) -> None:
    hinted = list(chain(*map(parts, allowed)))
    shape.items = infer(list(chain(*rows)), hinted, calls)
    if shape.kind not in SEQUENCES:
        return
    # Whole numbers beside floats are floats that were typed without a point.
    all_real = shape.kind is not tuple and all(item.kind is float for item in shape.items)
    for at in range(shape.shortest):
        column = [row[at] for row in rows]
        alike = [item for item in hinted if _family(item) in map(_family, column)]
        shape.fields[at] = infer(column, [*alike, 0.5] if all_real else alike, calls)
    if telling := [row for row in rows if len(row) > 1]:
        shape.order = _shared_order(telling)
        shape.distinct = all(map(is_distinct, rows))
        shape.strictly_distinct = shape.distinct and calls > 1 and _variety(telling) > 1
        shape.rectangular = all(map(is_rectangular, rows))
        shape.preconditions = shared_preconditions(rows)
        if shape.preconditions:
            _let_preconditions_rule(shape)


def _let_preconditions_rule(shape: Shape) -> None:
    """Where a precondition ties the items together, the ranges of single places are chance."""
    shape.fields = dict.fromkeys(shape.fields, shape.items)
    if any(
        precondition.scales or precondition.name == "orthonormal"
        for precondition in shape.preconditions
    ):
        shape.strictly_distinct = False
    for row in shape.items:
        row.fields = dict.fromkeys(row.fields, row.items)
        row.strictly_distinct = False


def _shared_order(rows: list[list[Any]]) -> int:
    # Any two items are in some order, so one such pair shows nothing.
    if sum(_variety(row) - 1 for row in rows) > 1:
        for order in (1, -1):
            if all(is_ordered(row, order) for row in rows):
                return order
    return 0


def _mapping(shape: Shape, seen: list[Any], allowed: list[Any], calls: int) -> None:
    """A dict is taken for a graph, for a record with named fields, or else for a plain table."""
    keys, values = list(chain(*seen)), list(chain(*map(dict.values, seen)))
    shape.keys = infer(keys, list(chain(*allowed)), calls)
    shape.items = infer(values, list(chain(*map(dict.values, allowed))), calls)
    shape.preconditions = [
        precondition
        for precondition in shared_preconditions([[*example.values()] for example in seen])
        if precondition.scales
    ]
    is_graph = any(values) and all(type(value) in _ADJACENT for value in values)
    shape.closed = is_graph and not any(map(loose_ends, seen))
    if shape.closed or not all(type(key) is str for key in keys):
        return
    names = list(dict.fromkeys(keys))
    shared = [name for name in names if all(name in example for example in seen)]
    # A record has values of several types, or the same words as its keys in every example.
    same_words = len(seen) > 1 and shared == names and all(len(name) > 1 for name in names)
    if same_words or len(set(map(_family, values))) > 1:
        shape.required = shared
        for name in names:
            shape.fields[name] = infer(
                [example[name] for example in seen if name in example], (), calls
            )
