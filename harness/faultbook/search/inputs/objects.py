"""The inputs of an entry that makes an object: its own arguments, and those of each method."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultbook.records.model import Contract
from faultbook.search.inputs.calls import Call, Move
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.members import Interface
from faultbook.search.inputs.relaxations import Relaxations
from faultbook.search.variation.maker import Constants
from faultbook.search.variation.parts import Path, is_number
from faultbook.search.variation.shapes import Slot, Stray


class ObjectDomain(Domain):
    """As a `Domain` it is that of the entry's own arguments. Each method has one of its own."""

    def __init__(
        self,
        contract: Contract,
        known: Sequence[Call],
        interface: Interface,
        constants: Constants,
        path: str,
        relaxations: Mapping[str, Relaxations],
    ) -> None:
        """`relaxations` are by the name of the method."""
        starts = list({call.start.key: call.start for call in known}.values())
        super().__init__(
            contract, starts, interface.parameters, constants, path, relaxations["__init__"]
        )
        self.focus = interface.focus
        taken = {repr(move.step): move for call in known for move in call.moves}
        self.moves: dict[str, list[Move]] = {}
        """By name, those to start from."""
        for move in taken.values():
            self.moves.setdefault(move.name, []).append(move)
        members = interface.members
        self._internal = {name for name in members.keys() - self.moves if members[name].stored}
        self.moves = {**dict(_evident_moves(interface)), **self.moves}
        self.methods: dict[str, Domain] = {}
        for name, moves in self.moves.items():
            if calls := [move.call for move in moves if move.call]:
                parameters = members[name].parameters if name in members else None
                self.methods[name] = Domain(
                    Contract(""), calls, parameters or (), constants, "", relaxations.get(name)
                )

    def slot(self, call: Call, path: Path) -> Slot:
        if type(path[0]) is not tuple:
            return super().slot(call, path)
        at, argument = path[0]
        name, given = call.moves[at]
        assert given
        return self.methods[name].slot(given, (argument, *path[1:]))

    def stray(self, call: Call) -> Stray:
        worst = super().stray(call.start)
        for name, given in call.moves:
            if given and name in self.methods:
                worst = max(worst, self.methods[name].stray(given))
            elif name in self._internal:
                worst = max(worst, Stray.BORDER)
        return worst

    def novelties(self, call: Call) -> list[str]:
        found = super().novelties(call.start)
        for name, given in call.moves:
            found += self.methods[name].novelties(given) if given else []
        return list(dict.fromkeys(found))

    def invariants(self) -> list[str]:
        own = (x for method in self.methods.values() for x in method.invariants())
        return list(dict.fromkeys([*super().invariants(), *own]))

    def conform(
        self, call: Call, *, inferred: bool, argued: bool = False, keep: Any = None
    ) -> Call:
        """Only the entry's own arguments."""
        start = super().conform(call.start, inferred=inferred, argued=argued, keep=keep)
        return start.followed_by(call.moves)


def _evident_moves(interface: Interface) -> Iterator[tuple[str, list[Move]]]:
    """For the members whose arguments need no guessing."""
    for name, member in interface.members.items():
        required = [parameter for parameter in member.parameters or () if parameter.required]
        if member.parameters is None:
            yield name, [Move(name, None)]
        elif all(parameter.samples for parameter in required):
            first = Call({parameter.key: parameter.samples[0] for parameter in required})
            yield name, [Move(name, first), Move(name, doubled(first))]


def doubled(call: Call) -> Call:
    """A second example, which shows that sizes may vary where shapes and signs do not."""
    return call.changed({path: 2 * value for path, value in call.nodes if is_number(value)})
