"""New calls from known ones, by small random changes to one part or to several together."""

import contextlib
from typing import Any

from faultbook.authoring.calls import Call, Path, is_number, parts, rebuild
from faultbook.authoring.domain import Stray
from faultbook.authoring.shapes import CONTAINERS, length, pick
from faultbook.authoring.values import Values
from faultbook.records.values import Array

_MAX_LENGTH = 300


class Variation(Values):
    def child(self, parent: Call, mate: Call, reach: Stray) -> Call:
        """It aims to stray no further than `reach`, and may miss."""
        self._reach, call = reach, parent
        for _ in range(self.rng.choice([1, 1, 1, 2, 2, 3, 5])):
            self._nearby = [value for _, value in call.nodes]
            with contextlib.suppress(TypeError, ValueError, ArithmeticError):
                call = self._change(call, mate)
        return self.domain.conform(call, inferred=reach < Stray.BEYOND)

    def _change(self, call: Call, mate: Call) -> Call:
        rng, domain = self.rng, self.domain
        roll = rng.random()
        missing = [name for name in domain.slots if domain.may_add(call, name)]
        if missing and roll < 0.1:
            name = rng.choice(missing)
            return call.changed({(name,): self.draw(domain.slots[name])})
        if not call.data:
            return call
        name = rng.choice(list(call.data))
        path, value = rng.choice([node for node in call.nodes if node[0][0] == name])
        if type(call.data[name]) is dict and rng.random() < 0.2:
            path, value = (name,), call.data[name]  # or its many leaves would get every change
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
        if self._reach >= Stray.FOREIGN and domain.constants.oddities and rng.random() < 0.5:
            return call.changed({path: rng.choice(domain.constants.oddities)})
        return call.changed({path: self.vary(value, domain.slot(call, path))})

    def _graft(self, value: Any) -> Any:
        """Another part of the call: so arguments come to agree, and trees grow deeper."""
        far = self._reach >= Stray.FOREIGN and self.domain.constants.inspects_types
        return self.rng.choice([each for each in self._nearby if far or type(each) is type(value)])

    def _stretched(self, value: Any) -> Any:
        """To about a length that the source names."""
        known = [
            n for n in self.domain.constants.numbers if type(n) is int and 0 < n <= _MAX_LENGTH
        ]
        size = self.rng.choice(known or [8, 16]) + self.rng.choice([0, 0, 1, -1])
        return (value * (size // len(value) + 1))[:size]

    def _change_together(self, call: Call, path: Path, value: Any) -> Call:
        """Renames a value wherever it stands, or scales the numbers around it."""
        if is_number(value) and self.rng.random() < 0.5:
            factor = self.rng.choice([-1, 2, 10, 0, *[0.1, 1e-3, 1e-6] * (type(value) is float)])
            near = path[: self.rng.randrange(len(path))]
            numbers = [(p, v) for p, v in call.nodes if p[: len(near)] == near and is_number(v)]
            return call.changed({p: v * factor for p, v in numbers})
        new = self.vary(value, self.domain.slot(call, path))
        return call.changed(
            {p: new for p, v in call.nodes if type(v) is type(value) and v == value}
        )

    def _resize_together(self, call: Call) -> Call:
        """Keeps lists of one length so: the rows of a matrix, or arguments that pair up."""
        lists = [
            (p, v) for p, v in call.nodes if type(v) in (list, tuple, Array, str) and length(v)
        ]
        if not lists:
            return call
        path, model = self.rng.choice(lists)
        at, grow = self.rng.randrange(length(model)), self.rng.random() < 0.6
        level = len(path) if self.rng.random() < 0.6 else None
        before = call
        for place, old in sorted(lists, key=lambda node: -len(node[0])):
            alike = (type(old) is str) == (type(model) is str) and length(old) == length(model)
            shape = pick(self.domain.slot(before, place), old)
            pinned = shape and shape.firm and shape.shortest == shape.longest
            if alike and level in (None, len(place)) and not pinned:
                now = next((v for p, v in call.nodes if p == place), old)
                items = list(now) if type(now) is str else parts(now)
                items[at : at + 1] = items[at : at + 1] * 2 * grow
                call = call.changed(
                    {place: "".join(items) if type(now) is str else rebuild(now, items)}
                )
        return call
