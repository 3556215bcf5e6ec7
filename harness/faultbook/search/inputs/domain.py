"""The inputs of an entry, and how far a call strays from them."""

import contextlib
import copy
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.records.model import Contract
from faultbook.search.inputs import invariants, schemas
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.clues import Parameter
from faultbook.search.inputs.relations import shared_relations
from faultbook.search.inputs.relaxations import Relaxations
from faultbook.search.inputs.straying import BORDER, Departure, StrayGauge, beyond
from faultbook.search.variation.conforming import conformed
from faultbook.search.variation.maker import Constants
from faultbook.search.variation.parts import Path, is_number, parts
from faultbook.search.variation.shapes import CONTAINERS, Slot, Stray, among, infer, length, pick


class Domain:
    def __init__(
        self,
        contract: Contract,
        known: Sequence[Call],
        parameters: Sequence[Parameter],
        constants: Constants,
        path: str = "",
        relaxations: Relaxations | None = None,
    ) -> None:
        self.constants = constants
        self.schemas = contract.inputs or []
        self._valid = [schemas.validator(s, n, path) for n, s in enumerate(self.schemas, 1)]
        # A precondition is the author's own word on signs and order, so nothing is guessed.
        self.declared = contract.requires is not None
        self._given = {name for call in known for name in call.data}
        self._positions = {parameter.name: parameter.position for parameter in parameters}
        self.slots = self._slots(known, parameters)
        numbers = [value for call in known for _, value in call.nodes if is_number(value)]
        self._gauge = StrayGauge([*numbers, *constants.numbers], constants.texts)
        named = {parameter.position: parameter.name for parameter in parameters}
        self.names = {
            name: named.get(name, f"argument {name + 1}") if type(name) is int else name
            for name in self.slots
        }
        self.inferred = [name for name in self.slots if self._schema_of(name) is None]
        relaxations = relaxations or Relaxations()
        invariants.loosen({self.names[x]: self.slots[x] for x in self.inferred}, relaxations)
        related = shared_relations(known, self.inferred) if known else []
        self.relations = {
            relation: relation.is_questioned(relaxations, self.names) for relation in related
        }
        """With whether the source argues for breaking each."""

    def copy(self) -> "Domain":
        """One whose slots and relations can be changed."""
        twin = copy.copy(self)
        twin.slots, twin.relations = copy.deepcopy(self.slots), dict(self.relations)
        return twin

    def _slots(self, known: Sequence[Call], parameters: Sequence[Parameter]) -> dict[Any, Slot]:
        """A schema describes an argument if there is one. Otherwise its values and hints do."""
        seen: dict[Any, list[Any]] = {}
        for call in known:
            for name, value in call.data.items():
                seen.setdefault(name, []).append(value)
        hints = {
            name: parameter.samples
            for parameter in parameters
            for name in (parameter.name, parameter.position)
        }
        slots = {
            name: infer(values, hints.get(name, ()), len(values)) for name, values in seen.items()
        }
        for parameter in parameters:
            unused = parameter.name not in seen and parameter.position not in seen
            if unused and not parameter.required and parameter.samples and not self.schemas:
                slots[parameter.name] = infer((), parameter.samples)
            for name in (
                {parameter.name, parameter.position} & slots.keys() if parameter.closed else ()
            ):
                slots[name] = among([*parameter.samples, *seen.get(name, [])])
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
        worst = max(
            (departure.stray for _, departure in self._departures(call)), default=Stray.INSIDE
        )
        guessed = worst in (Stray.ARGUED, Stray.BEYOND)
        return Stray.BORDER if self.declared and guessed else worst

    def _departures(self, call: Call) -> Iterator[tuple[Any, Departure]]:
        """Each with its argument, or None if it lies between two."""
        for name, value in call.data.items():
            if (at := self._schema_of(name)) is None:
                yield name, self._gauge.departure(value, self.slots.get(name, []))
                if name not in self._given:
                    yield name, BORDER
            elif not self._valid[at](value):
                yield name, Departure(Stray.FORBIDDEN)
        for relation, argued in self.relations.items():
            if not relation.holds(call):
                yield None, beyond(relation.words(self.names), argued=argued)

    def novelties(self, call: Call) -> list[str]:
        """The ways in which a call goes beyond the examples, where the contract is silent."""
        found = []
        for name, (stray, how) in () if self.declared else self._departures(call):
            if name is None:
                found.append(f"in the examples, {how}")
            elif how:
                found.append(f"{self.names.get(name, name)} has {how}")
            elif stray == Stray.BORDER and (blank := self._blank(name, call.data[name])):
                found.append(f"{self.names[name]} is {blank}")
        return found

    def _blank(self, name: Any, value: Any) -> str | None:
        shape = pick(self.slots.get(name, []), value)
        if not shape or not shape.nonzero or not shape.firm:
            return None
        if type(value) in (str, bytes, *CONTAINERS):
            return None if length(value) else "empty"
        return "0" if value == 0 else None

    def is_outsized(self, call: Call) -> bool:
        """Whether it has a number far larger than any in the examples or the source."""
        return any(is_number(x) and abs(x) > self._gauge.ordinary for _, x in call.nodes)

    def invariants(self) -> list[str]:
        """What the examples share and the search keeps, in words."""
        if self.declared:
            return []
        kept = {self.names[name]: invariants.kept(self.slots[name]) for name in self.inferred}
        found = [f"{name} is {' and '.join(traits)}" for name, traits in kept.items() if traits]
        return found + [x.words(self.names) for x, argued in self.relations.items() if not argued]

    def conform(
        self, call: Call, *, inferred: bool, argued: bool = False, keep: Any = None
    ) -> Call:
        """Moves what it can back into the schemas and, if `inferred`, into what the examples keep.

        With `argued`, it leaves what the source argues for. Of two arguments that don't fit
        together, it moves the one that is not `keep`.
        """
        call = self._shaped(call, inferred, argued)
        for relation, questioned in self.relations.items() if inferred else ():
            if not (argued and questioned) and not relation.holds(call):
                with contextlib.suppress(TypeError, ArithmeticError):
                    call = self._shaped(relation.mended(call, keep), inferred, argued)
        return call

    def _shaped(self, call: Call, inferred: bool, argued: bool) -> Call:
        names = [name for name in call.data if inferred or self._schema_of(name) is not None]
        try:
            moved = [conformed(call.data[x], self.slots.get(x, []), argued=argued) for x in names]
        except TypeError:
            return call
        return call.changed({(name,): item for name, item in zip(names, moved, strict=True)})
