"""A domain without the calls that the repair would answer only by accident."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from faultbook.search.examining.reading import SourceReading
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.relations import Membership, Term, UpperBound
from faultbook.search.variation.parts import is_number
from faultbook.search.variation.shapes import CONTAINERS, Shape, Slot, is_ordered

_LOWS = {"lo", "low", "lower", "min", "minimum", "start", "begin", "first"}
_HIGHS = {"hi", "high", "upper", "max", "maximum", "end", "stop", "last"}


def shapes_in(slot: Slot) -> list[Shape]:
    """With all that they hold. The shape of a tree holds itself."""
    found: dict[int, Shape] = {}
    waiting = list(slot)
    while waiting:
        if id(shape := waiting.pop()) not in found:
            found[id(shape)] = shape
            waiting += [x for inner in (shape.items, *shape.fields.values()) for x in inner]
    return list(found.values())


def narrowed(domain: Domain, known: Sequence[Call], reading: SourceReading) -> Domain:
    """It also takes the letters, widths and depths for which the source is plainly written."""
    domain = domain.copy()
    for key in domain.inferred:
        name, slot = domain.names[key], domain.slots[key]
        for shape in slot:
            _argument(shape, name, reading, declared=domain.declared)
            if domain.constants.inspects_types:
                _tree(shape)
        for shape in shapes_in(slot):
            if shape.kind is str and shape.alphabet:
                shape.alphabet = "".join(sorted({*shape.alphabet, *reading.letters}))
            # A list of coins or sizes has no zero. If signs prove not to matter, this is undone.
            if not domain.declared and (reading.bars_zero or all(shape is not x for x in slot)):
                _bar_zero(shape)
    if not domain.declared:
        domain.relations |= dict.fromkeys(
            [*_named_bounds(domain, known), *_nodes(domain, known)], False
        )
    return domain


def _argument(shape: Shape, name: str, reading: SourceReading, *, declared: bool) -> None:
    if shape.kind is str and reading.modes.get(name):
        shape.choices = list(dict.fromkeys([*shape.samples, *reading.modes[name]]))
    if shape.kind is list and {len(sample) for sample in shape.samples} == {
        reading.widths.get(name)
    }:
        shape.shortest = shape.longest = reading.widths[name]
    if shape.kind is list:
        _table(shape, reading)
    if declared:
        return
    if name in reading.from_one:
        _bar_zero(shape)
    if shape.nonzero and (reading.bars_empty or (shape.kind is str and name in reading.needles)):
        shape.shortest = max(shape.shortest, 1)
    for inner in shapes_in([shape]):
        is_span = inner.longest == 2 and inner.kind in (list, tuple) and inner.samples
        if is_span and all(is_ordered(x, 1) and is_number(x[0]) for x in inner.samples):
            inner.order = 1


def _bar_zero(shape: Shape) -> None:
    if shape.kind in (int, float) and shape.nonzero and shape.limits(argued=True)[0] == 0:
        shape.high, shape.freedoms = shape.limits(argued=True)[1], set()
        shape.low = 1 if shape.kind is int else min([1, *filter(is_number, shape.samples)]) / 4


def _table(shape: Shape, reading: SourceReading) -> None:
    """The rows of one table share a width, which says nothing of the next table's."""
    for row in shape.items:
        square = any(len(sample) == row.longest for sample in shape.samples)
        loose = not row.firm and not reading.widths and len(row.items) == 1
        if row.kind is list and 2 < row.longest < math.inf and loose and not square:
            row.shortest, row.longest, row.fields = 1, math.inf, {}
        elif row.kind is list and square and not shape.firm and row.longest > 2:
            shape.shortest = shape.longest = row.shortest


def _tree(shape: Shape) -> None:
    """A list that holds both lists and leaves, for code that asks which is which."""
    leaves = [item for item in shape.items if item.kind not in CONTAINERS]
    if shape.kind is list and leaves and any(item.kind is list for item in shape.items):
        shape.items, shape.fields = [*leaves, shape], {}
        shape.shortest, shape.longest, shape.rectangular = 0, math.inf, False


def _nodes(domain: Domain, known: Sequence[Call]) -> Iterator[Membership]:
    """An argument that names a node of a graph always does."""
    for node, graph in permutations(domain.inferred, 2):
        relation = Membership(node, graph, between=False)
        if any(shape.closed for shape in domain.slots[graph]) and all(map(relation.holds, known)):
            yield relation


def _named_bounds(domain: Domain, known: Sequence[Call]) -> Iterator[UpperBound]:
    """`low` and `high` keep their order, even with one example to show it."""

    def called(words: set[str]) -> list[Term]:
        keys = (x for x in domain.inferred if words & set(domain.names[x].split("_")))
        return [Term(key, "value") for key in keys]

    for low, high in product(called(_LOWS), called(_HIGHS)):
        bound = UpperBound(low, high, strict=False)
        if all(map(bound.holds, known)):
            yield bound
