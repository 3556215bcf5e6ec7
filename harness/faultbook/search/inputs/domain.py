"""The inputs of an entry, and how far a call strays from them."""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations
from typing import Any

from faultbook.records.model import Contract
from faultbook.search.inputs import schemas, shapes
from faultbook.search.inputs.calls import Call, Path, empty, is_number, parts, rebuild
from faultbook.search.inputs.clues import Constants, Parameter
from faultbook.search.inputs.shapes import CONTAINERS, SEQUENCES, Shape, Slot, infer, length, pick
from faultbook.values.plain import Array

_LARGE = 1e12


class Stray(IntEnum):
    INSIDE = 0
    BORDER = 1
    """Zero, empty, a repeated item, a letter from the source, an optional argument."""
    BEYOND = 2
    """Another sign, length, order or alphabet."""
    FOREIGN = 3
    """Another type."""
    FORBIDDEN = 4
    """Against the contract's `inputs`."""


class Domain:
    def __init__(
        self,
        contract: Contract,
        known: Sequence[Call],
        parameters: Sequence[Parameter],
        constants: Constants,
        path: str = "",
    ) -> None:
        self.constants = constants
        self.schemas = contract.inputs or []
        self._valid = [schemas.validator(s, n, path) for n, s in enumerate(self.schemas, 1)]
        self._letters = set("".join(constants.texts))
        # A precondition is the author's own word on signs and order, so nothing is guessed.
        self._declared = contract.requires is not None
        self._given = {name for call in known for name in call.data}
        self._positions = {each.name: each.position for each in parameters}
        self.slots = self._slots(known, parameters)
        numbers = [value for call in known for _, value in call.nodes if is_number(value)]
        sizes = [abs(each) for each in (*numbers, *constants.numbers) if each]
        self._smallest = min([_LARGE**-2, *sizes]) / 1000
        self._largest = max([_LARGE, *sizes]) * 1000
        # Arguments that are equally long in every known call are taken to pair up.
        pairs = combinations(self.slots, 2) if known and not self.schemas else ()
        self._twins = [pair for pair in pairs if all(_same_length(call, pair) for call in known)]

    def _slots(self, known: Sequence[Call], parameters: Sequence[Parameter]) -> dict[Any, Slot]:
        """A schema describes an argument if there is one. Otherwise its values and hints do."""
        seen: dict[Any, list[Any]] = {}
        for call in known:
            for name, value in call.data.items():
                seen.setdefault(name, []).append(value)
        hints = {name: each.samples for each in parameters for name in (each.name, each.position)}
        slots = {name: infer(each, hints.get(name, ()), len(each)) for name, each in seen.items()}
        for each in parameters:
            unused = each.name not in seen and each.position not in seen
            if unused and not each.required and each.samples and not self.schemas:
                slots[each.name] = infer((), each.samples)
        for at, schema in enumerate(self.schemas):
            slots[at] = schemas.described(schema, seen.get(at, []))
        for name in slots:
            if (position := self._schema_of(name)) is not None:
                slots[name] = slots[position]
        return slots

    def _schema_of(self, name: Any) -> int | None:
        at = name if type(name) is int else self._positions.get(name)
        return at if at is not None and at < len(self.schemas) else None

    def may_add(self, call: Call, name: Any) -> bool:
        """Whether a call that lacks this argument can be given it."""
        if type(name) is str:
            return name not in call.data and self._positions.get(name) not in call.data
        return name == len(call.args) and name not in map(self._positions.get, call.kwargs)

    def slot(self, call: Call, path: Path) -> Slot:
        value, slot = call.data[path[0]], self.slots.get(path[0], [])
        for index in path[1:]:
            shape, items = pick(slot, value), parts(value)
            if shape is None:
                return []
            if type(value) is dict:
                slot = shape.at(items[index - 1]) if index % 2 else shape.keys
            else:
                slot = shape.at(index)
            value = items[index]
        return slot

    def reals(self, call: Call) -> list[tuple[Path, Any]]:
        """The numbers that stand for real quantities, whether or not they are whole."""
        return [
            (path, value)
            for path, value in call.nodes
            if is_number(value)
            and (type(value) is float or any(s.kind is float for s in self.slot(call, path)))
        ]

    def stray(self, call: Call) -> Stray:
        """A call strays as far as its worst part does."""
        worst = Stray.INSIDE
        for name, value in call.data.items():
            if (at := self._schema_of(name)) is None:
                least = Stray.INSIDE if name in self._given else Stray.BORDER
                worst = max(worst, least, self._stray(value, self.slots.get(name, [])))
            elif not self._valid[at](value):
                return Stray.FORBIDDEN
        if not all(_same_length(call, pair) for pair in self._twins):
            worst = max(worst, Stray.BEYOND)
        return Stray.BORDER if self._declared and worst == Stray.BEYOND else worst

    def _stray(self, value: Any, slot: Slot) -> Stray:
        shape, kind = pick(slot, value), type(value)
        if shape is None:
            return Stray.FOREIGN if slot else Stray.BORDER
        if kind in (int, float):
            return self._number_stray(value, shape)
        if kind not in (str, bytes, *CONTAINERS):
            return Stray.INSIDE
        worst = Stray.BORDER if shape.nonzero and not length(value) else Stray.INSIDE
        if not shape.shortest <= length(value) <= shape.longest:
            worst = Stray.BEYOND if shape.firm else Stray.BORDER
        if kind is str:
            return max(worst, self._text_stray(value, shape))
        items = parts(value)
        inner = map(self._stray, items, shape.slots(value))
        return max(worst, _structure_stray(value, items, shape), *inner)

    def _number_stray(self, number: float, shape: Shape) -> Stray:
        if type(number) is float and not math.isfinite(number):
            return Stray.INSIDE if repr(number) in map(repr, shape.samples) else Stray.FOREIGN
        if number == 0:
            return Stray.BORDER if shape.nonzero else Stray.INSIDE
        usual = shape.low <= number <= shape.high and self._smallest < abs(number) < self._largest
        return Stray.INSIDE if usual else Stray.BEYOND

    def _text_stray(self, text: str, shape: Shape) -> Stray:
        new_letters = set(text) - set(shape.alphabet) if shape.alphabet else set()
        if new_letters - self._letters:
            return Stray.BEYOND
        if new_letters or (shape.balanced and not shapes.is_balanced(text)):
            return Stray.BORDER
        return Stray.INSIDE

    def conform(self, call: Call, *, inferred: bool) -> Call:
        """Moves what it can back into the schemas and, if `inferred`, into the inferred shapes."""
        names = [name for name in call.data if inferred or self._schema_of(name) is not None]
        try:
            moved = {(name,): _conform(call.data[name], self.slots.get(name, [])) for name in names}
        except TypeError:
            return call
        return call.changed(moved)


def _structure_stray(value: Any, items: list[Any], shape: Shape) -> Stray:
    """How far a container strays by the way that its items stand to each other."""
    is_record = type(value) is dict and shape.fields
    if (
        (is_record and not set(shape.required) <= value.keys() <= shape.fields.keys())
        or (shape.closed and shapes.loose_ends(value))
        or (shape.order and not shapes.is_ordered(items, shape.order))
        or (shape.rectangular and not shapes.is_rectangular(items))
    ):
        return Stray.BEYOND
    return Stray.BORDER if shape.distinct and not shapes.is_distinct(items) else Stray.INSIDE


def _same_length(call: Call, names: Sequence[Any]) -> bool:
    one, other = (call.data.get(name) for name in names)
    comparable = type(one) is type(other) and type(one) in (*SEQUENCES, str)
    return comparable and length(one) == length(other)


def _conform(value: Any, slot: Slot) -> Any:
    if type(value) is list and not pick(slot, value):
        wanted = next((each.kind for each in slot if each.kind in (tuple, set, Array)), list)
        value = rebuild(empty(wanted), value)
    shape = pick(slot, value)
    if shape is None or shape.choices:
        return value
    if is_number(value):
        return within(value, shape)
    if type(value) not in CONTAINERS or (type(value) is Array and not value.shape):
        return value
    items = list(map(_conform, parts(value), shape.slots(value)))
    if shape.order and not shapes.is_ordered(items, shape.order):
        items.sort(reverse=shape.order < 0)
    value = rebuild(value, items)
    if shape.closed:
        value |= {each: shape.items[0].kind() for each in shapes.loose_ends(value)}
    return value


def within(number: Any, shape: Shape) -> Any:
    if not shape.low <= number <= shape.high:
        mirrored = shape.low <= -number <= shape.high
        number = -number if mirrored else min(max(number, shape.low), shape.high)
    if shape.step:
        number = round(number / shape.step) * shape.step
    return int(number) if shape.kind is int else number
