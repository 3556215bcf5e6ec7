"""How the arguments of every known call stand to each other, and how to restore that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, cycle, islice, permutations, product
from typing import Any, Literal, NamedTuple, Protocol

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.relaxations import Relaxations
from faultbook.search.variation.parts import is_number, parts, rebuild, walk
from faultbook.search.variation.shapes import CONTAINERS, SEQUENCES, is_ordered, length

Names = Mapping[Any, str]
"""The parameter that each argument is given to."""
Measure = Literal["value", "length", "width", "largest"]
_WORDS = {
    "value": "{}",
    "length": "the length of {}",
    "width": "the width of {}",
    "largest": "every number in {}",
}
_MAX_LENGTH = 120


class Term(NamedTuple):
    argument: Any
    measure: Measure

    def of(self, call: Call) -> Any:
        """None where the argument has no such measure."""
        value = call.data.get(self.argument)
        if self.measure == "value":
            return value if is_number(value) else None
        if self.measure == "length":
            return length(value) if type(value) in (*CONTAINERS, str) else None
        if self.measure == "width":
            rows = parts(value) if type(value) in SEQUENCES else []
            return len(rows[0]) if rows and type(rows[0]) in (list, tuple) else None
        return max(
            (number for path, number in walk(value) if path and type(number) is int), default=None
        )

    def words(self, names: Names) -> str:
        return _WORDS[self.measure].format(names[self.argument])


class Relation(Protocol):
    def holds(self, call: Call) -> bool: ...

    def mended(self, call: Call, keep: Any) -> Call:
        """It changes another argument than `keep`, if it can."""

    def words(self, names: Names) -> str: ...

    def is_questioned(self, relaxations: Relaxations, names: Names) -> bool:
        """Whether the source tests for it, and so expects calls that break it."""


@dataclass(frozen=True)
class SizeMatch:
    """`second` is `first` plus `gap`. Unless it is `firm`, one call is all the evidence."""

    first: Term
    second: Term
    gap: int
    firm: bool

    def holds(self, call: Call) -> bool:
        first, second = self.first.of(call), self.second.of(call)
        return first is None or second is None or second == first + self.gap

    def mended(self, call: Call, keep: Any) -> Call:
        term, size = self.second, self.first.of(call) + self.gap
        if keep == term.argument:
            term, size = self.first, term.of(call) - self.gap
        if not self.firm or type(size) is not int or not 0 <= size <= _MAX_LENGTH:
            return call
        value = call.data[term.argument]
        if term.measure == "width":
            value = rebuild(value, [_resized(row, size) for row in parts(value)])
        else:
            value = size if term.measure == "value" else _resized(value, size)
        return call.changed({(term.argument,): value})

    def words(self, names: Names) -> str:
        gap = f" {'+' if self.gap > 0 else '-'} 1" if self.gap else ""
        return f"{self.second.words(names)} is {self.first.words(names)}{gap}"

    def is_questioned(self, relaxations: Relaxations, names: Names) -> bool:
        return _are_compared(self.first, self.second, relaxations, names)


def _resized(value: Any, size: int) -> Any:
    if type(value) is str:
        return "".join(islice(cycle(value), size))
    return (
        rebuild(value, [*islice(cycle(parts(value)), size)]) if type(value) in SEQUENCES else value
    )


def _are_compared(one: Term, other: Term, relaxations: Relaxations, names: Names) -> bool:
    pair = ((names[term.argument], term.measure in ("length", "width")) for term in (one, other))
    return frozenset(pair) in relaxations.orders


@dataclass(frozen=True)
class UpperBound:
    """One number below another, or an index below a length."""

    low: Term
    high: Term
    strict: bool

    def holds(self, call: Call) -> bool:
        low, high = self.low.of(call), self.high.of(call)
        return low is None or high is None or bool(low < high if self.strict else low <= high)

    def mended(self, call: Call, keep: Any) -> Call:
        low, high = self.low.of(call), self.high.of(call)
        lower, upper = (self.low.argument,), (self.high.argument,)
        if self.high.measure == "value" and keep == self.low.argument:
            return call.changed({upper: low + max(1, abs(low))})
        if self.high.measure == self.low.measure:
            if keep == self.high.argument or low == high:
                half = abs(high) // 2 if type(high) is int else abs(high) / 2
                return call.changed({lower: high - (half or 1)})
            return call.changed({lower: high, upper: low})
        count = max(1, high if self.strict else high + 1)
        nodes = walk(call.data[self.low.argument], lower)
        return call.changed({at: x % count for at, x in nodes if type(x) is int and x >= count})

    def words(self, names: Names) -> str:
        verb = "below" if self.strict else "at most"
        return f"{self.low.words(names)} is {verb} {self.high.words(names)}"

    def is_questioned(self, relaxations: Relaxations, names: Names) -> bool:
        return _are_compared(self.low, self.high, relaxations, names)


@dataclass(frozen=True)
class Membership:
    """One argument is an item or a key of another or, if `between`, within its first and last."""

    item: Any
    holder: Any
    between: bool

    def _items(self, call: Call) -> list[Any]:
        holder = call.data.get(self.holder)
        return list(holder) if type(holder) is dict else parts(holder)

    def holds(self, call: Call) -> bool:
        item, items = call.data.get(self.item), self._items(call)
        if self.item not in call.data:
            return True
        if not self.between:
            return item in items
        return len(items) > 1 and is_ordered([items[0], item, items[-1]], 1)

    def mended(self, call: Call, keep: Any) -> Call:
        item, items = call.data[self.item], self._items(call)
        if not items:
            return call
        if not self.between:
            return call.changed({(self.item,): items[len(call.key) % len(items)]})
        folded = items[0] + item % (items[-1] - items[0])
        return call.changed({(self.item,): round(folded, 6)})

    def words(self, names: Names) -> str:
        place = "between the ends of" if self.between else "in"
        return f"{names[self.item]} is {place} {names[self.holder]}"

    def is_questioned(self, relaxations: Relaxations, names: Names) -> bool:
        # A search through a table compares with its items whether or not it may run off an end.
        return not self.between and (names[self.item], names[self.holder]) in relaxations.lookups


def shared_relations(known: Sequence[Call], arguments: Sequence[Any]) -> list[Relation]:
    """Those of these arguments that every call keeps, in the order in which to restore them."""
    measures: list[Measure] = ["length", "width", "value", "largest"]
    terms = (Term(argument, measure) for measure in measures for argument in arguments)
    columns = {term: [term.of(call) for call in known] for term in terms}
    columns = {term: column for term, column in columns.items() if None not in column}
    found: list[Relation] = [*_matches(columns, known)]
    if len(known) > 1:
        proposed: list[Relation] = [*_bounds(columns, known), *_memberships(known, arguments)]
        found += [relation for relation in proposed if all(map(relation.holds, known))]
    return found


def _matches(columns: dict[Term, list[Any]], known: Sequence[Call]) -> Iterator[SizeMatch]:
    sizes = [term for term in columns if term.measure != "largest"]
    for first, second in combinations(sizes, 2):
        if first.argument == second.argument or first.measure == "value":
            continue
        gap, *others = {b - a for a, b in zip(columns[first], columns[second], strict=True)}
        alike = type(known[0].data[first.argument]) is type(known[0].data[second.argument])
        twins = alike and first.measure == second.measure and not gap
        # Other sizes than those of twins must have been seen to change together.
        if not others and type(gap) is int and abs(gap) < 2:  # noqa: SIM102
            if twins or len(set(columns[first])) > 1:
                yield SizeMatch(first, second, gap, len(known) > 1)


def _bounds(columns: dict[Term, list[Any]], known: Sequence[Call]) -> Iterator[UpperBound]:
    whole = {term for term, column in columns.items() if all(type(x) is int for x in column)}
    for low, high in permutations(columns, 2):
        if low.measure in ("length", "width") or high.measure == "largest":
            continue
        if low.measure == high.measure:
            fitting = (low in whole) == (high in whole)
        else:
            leaves = (item for call in known for _, item in walk(call.data[low.argument]))
            indices = not any(type(leave) in (float, str) for leave in leaves)
            fitting = indices and {low, high} <= whole and min(columns[low]) >= 0
        if fitting and columns[low] != columns[high]:
            strict = all(a != b for a, b in zip(columns[low], columns[high], strict=True))
            yield UpperBound(low, high, strict)


def _memberships(known: Sequence[Call], arguments: Sequence[Any]) -> Iterator[Membership]:
    def all_are(kinds: tuple[type, ...]) -> list[Any]:
        return [x for x in arguments if all(type(call.data.get(x)) in kinds for call in known)]

    for item, holder in product(all_are((int, str)), all_are(CONTAINERS)):
        yield Membership(item, holder, between=False)
    for item, holder in product(all_are((float,)), all_are(SEQUENCES)):
        if all(is_ordered(parts(call.data[holder]), 1) for call in known):
            yield Membership(item, holder, between=True)
