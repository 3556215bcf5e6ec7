"""New calls from known ones, by small random changes to one part or to several together."""

import contextlib
from itertools import permutations
from random import Random
from typing import Any

from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.clues import GUESSES
from faultbook.search.inputs.domain import Domain
from faultbook.search.variation.maker import ValueMaker
from faultbook.search.variation.parts import Path, is_number, parts, rebuild
from faultbook.search.variation.scalars import tokens
from faultbook.search.variation.shapes import CONTAINERS, SEQUENCES, Stray, length, pick

_MAX_LENGTH = 300  # A larger number in the source is not tried as a length.
_FALSY: list[Any] = [0, 0.0, "", [], {}]


class Variation(ValueMaker):
    def __init__(self, domain: Domain, rng: Random) -> None:
        super().__init__(domain.constants, rng)
        self.domain = domain

    def child(self, parent: Call, mate: Call, reach: Stray) -> Call:
        """It aims to stray no further than `reach`, and may miss."""
        self._reach, call, roll = reach, parent, self.rng.random()
        if roll < 0.12:
            return self._conformed(self._crowded(call))
        changes = self.rng.choice([1, 1, 1, 2, 2, 3, 5])
        if roll < 0.2 and (call := self._echoed(call)) is not parent:
            changes = self.rng.choice([0, 1])
        for _ in range(changes):
            self._nearby = [value for _, value in call.nodes]
            with contextlib.suppress(TypeError, ValueError, ArithmeticError):
                call = self._change(call, mate)
        return self._conformed(call)

    def _conformed(self, call: Call) -> Call:
        inferred, argued = self._reach < Stray.BEYOND, self._reach == Stray.ARGUED
        keep = self.rng.choice([None, *call.data])
        return self.domain.conform(call, inferred=inferred, argued=argued, keep=keep)

    def _change(self, call: Call, mate: Call) -> Call:
        rng, domain = self.rng, self.domain
        roll = rng.random()
        missing = [name for name in domain.slots if domain.may_add(call, name)]
        if missing and roll < 0.1:
            name = rng.choice(missing)
            return call.changed({(name,): self.draw(domain.slots[name])})
        if not call.data:
            return call
        path, value = self._some_part(call)
        name = path[0]
        if roll > 0.94:
            return Call({name: self.draw(domain.slots.get(name, [])) for name in call.data})
        if roll > 0.88:
            return call.changed({(name,): mate.data.get(name, call.data[name])})
        if roll > 0.8:
            return self._resize_together(call)
        if roll > 0.74 and type(value) not in CONTAINERS:
            return self._change_together(call, path, value)
        if roll > 0.68:
            return call.changed({path: self._graft(value)})
        if roll > 0.65 and type(value) in (list, tuple, str) and value:
            return call.changed({path: self._stretched(value)})
        if self._reach >= Stray.FOREIGN and (others := self._foreign(call, path, value)):
            return call.changed({path: rng.choice(others)})
        return call.changed({path: self.vary(value, domain.slot(call, path))})

    def _some_part(self, call: Call) -> tuple[Path, Any]:
        """The argument is chosen first, so that a large one does not get every change."""
        name = self.rng.choice(list(call.data))
        part = self.rng.choice([(path, value) for path, value in call.nodes if path[0] == name])
        if type(call.data[name]) is dict and self.rng.random() < 0.2:
            return (name,), call.data[name]  # or its many leaves would get every change
        return part

    def _foreign(self, call: Call, path: Path, value: Any) -> list[Any]:
        """Values of other types for this place, or at times none."""
        constants, roll = self.domain.constants, self.rng.random()
        # A default of None tells nothing of the type that the argument has when it is given.
        if value is None and len(self.domain.slot(call, path)) < 2:
            return [*_FALSY, *GUESSES, *self._nearby[:5]]
        if constants.inspects_types and roll > 0.7:  # a container may hold its like
            return [node for place, node in call.nodes if place == path[:-1]]
        return constants.oddities if roll < 0.5 else []

    def _echoed(self, call: Call) -> Call:
        """One argument as a copy of another, or as the start of it."""
        rng, pairs = self.rng, permutations(call.data.items(), 2)
        alike = [(name, new) for (name, old), (_, new) in pairs if type(old) is type(new)]
        if not alike:
            return call
        name, new = rng.choice(alike)
        if type(new) in (str, list) and new and rng.random() < 0.5:
            units = tokens(new) if type(new) is str else new
            start = units[: rng.randrange(len(units))]
            new = "".join(start) if type(new) is str else start
        return call.changed({(name,): new})

    def _crowded(self, call: Call) -> Call:
        """Longer lists over a few small values, which then meet: as nodes, keys or ties."""
        rng = self.rng
        count, size = rng.randint(3, 10), rng.randint(2, 6)
        if rng.random() < 0.7:
            lists = {name: item for name, item in call.data.items() if type(item) is list and item}
            for name, value in lists.items():
                shape = pick(self.domain.slots.get(name, []), value)
                if shape and shape.shortest <= count <= shape.longest:
                    call = call.changed({(name,): rng.choices(value, k=count)})
        letters = "".join(value for _, value in call.nodes if type(value) is str)
        if any(is_number(value) for _, value in call.nodes) and rng.random() < 0.8:
            letters = ""
        changes: dict[Path, Any] = {}
        for path, value in call.nodes:
            if is_number(value):
                # A number on its own may well count or bound the others.
                alone = len(path) == 1 and rng.random() < 0.5
                changes[path] = type(value)(size if alone else rng.randrange(size))
            elif type(value) is str and letters:
                changes[path] = "".join(rng.choices(letters, k=len(value)))
        return call.changed(changes)

    def _graft(self, value: Any) -> Any:
        """Another part of the call: so arguments come to agree, and trees grow deeper."""
        far = self._reach >= Stray.FOREIGN and self.domain.constants.inspects_types
        return self.rng.choice([item for item in self._nearby if far or type(item) is type(value)])

    def _stretched(self, value: Any) -> Any:
        """To about a length that the source names."""
        numbers = self.domain.constants.numbers
        known = [number for number in numbers if type(number) is int and 0 < number <= _MAX_LENGTH]
        size = self.rng.choice(known or [8, 16]) + self.rng.choice([0, 0, 1, -1])
        return (value * (size // len(value) + 1))[:size]

    def _change_together(self, call: Call, path: Path, value: Any) -> Call:
        """Renames a value wherever it stands, or scales the numbers around it."""
        if is_number(value) and self.rng.random() < 0.5:
            fractions = [0.1, 1e-3, 1e-6] if type(value) is float else []
            factor = self.rng.choice([-1, 2, 10, 0, *fractions])
            near = path[: self.rng.randrange(len(path))]
            numbers = [(p, v) for p, v in call.nodes if p[: len(near)] == near and is_number(v)]
            return call.changed({p: v * factor for p, v in numbers})
        new = self.vary(value, self.domain.slot(call, path))
        places = [p for p, v in call.nodes if type(v) is type(value) and v == value]
        return call.changed(dict.fromkeys(places, new))

    def _resize_together(self, call: Call) -> Call:
        """Keeps lists of one length so: the rows of a matrix, or arguments that pair up."""
        lists = [(p, v) for p, v in call.nodes if type(v) in (*SEQUENCES, str) and length(v)]
        if not lists:
            return call
        path, model = self.rng.choice(lists)
        at, grow = self.rng.randrange(length(model)), self.rng.random() < 0.6
        level = len(path) if self.rng.random() < 0.6 else None
        before = call
        # The deepest go first, since resizing a list moves the places inside it.
        for place, old in sorted(lists, key=lambda node: -len(node[0])):
            alike = (type(old) is str) == (type(model) is str) and length(old) == length(model)
            shape = pick(self.domain.slot(before, place), old)
            pinned = shape and shape.firm and shape.shortest == shape.longest
            if alike and level in (None, len(place)) and not pinned:
                now = next((v for p, v in call.nodes if p == place), old)
                items = list(now) if type(now) is str else parts(now)
                items[at : at + 1] = items[at : at + 1] * 2 if grow else []
                new = "".join(items) if type(now) is str else rebuild(now, items)
                call = call.changed({place: new})
        return call
