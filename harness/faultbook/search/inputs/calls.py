"""One call, or a sequence of them, as a tree of plain values whose parts can be replaced."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from faultbook.records.checks.call import CallAction, pack
from faultbook.records.checks.steps import ObjectStep, StepsAction, pack_steps
from faultbook.records.model import Check
from faultbook.search.variation.parts import Path, is_number, walk, with_part
from faultbook.values.display import show
from faultbook.values.plain import encode


class Move(NamedTuple):
    """A step with an object: a method with its arguments, or an attribute with None."""

    name: str
    call: "Call | None"

    @property
    def step(self) -> ObjectStep:
        if self.call is None:
            return ObjectStep("get", self.name)
        return ObjectStep("call", self.name, self.call.args, self.call.kwargs)


class Call:
    """`data` has the positional arguments under 0, 1, … and the others under their names."""

    moves: tuple[Move, ...] = ()

    def __init__(self, data: Mapping[Any, Any]) -> None:
        self.data = dict(data)

    @classmethod
    def of(cls, args: Sequence[Any], kwargs: Mapping[str, Any] | None = None) -> "Call":
        return cls({**dict(enumerate(args)), **(kwargs or {})})

    @classmethod
    def of_check(cls, check: Check) -> "Call":
        """Without the steps that must raise, which show what lies outside the domain."""
        start = cls.of(check.args, check.kwargs)
        if not isinstance(check.action, StepsAction):
            return start
        moves = [
            Move(step.name, cls.of(step.args, step.kwargs) if step.verb == "call" else None)
            for step, demand in zip(check.action.steps, check.expectation.demands(), strict=True)
            if "raises" not in demand
        ]
        return start.followed_by(moves)

    @property
    def start(self) -> "Call":
        """The call of the entry alone."""
        return self

    def followed_by(self, moves: Sequence[Move]) -> "Call":
        """With these steps in place of its own."""
        return CallSequence(self.start, moves) if moves else self.start

    def with_data(self, data: Mapping[Any, Any]) -> "Call":
        return Call(data)

    @property
    def action(self) -> CallAction | StepsAction:
        return CallAction(self.args, self.kwargs)

    @property
    def args(self) -> list[Any]:
        return [self.data[at] for at in sorted(key for key in self.data if type(key) is int)]

    @property
    def kwargs(self) -> dict[str, Any]:
        return {name: value for name, value in self.data.items() if type(name) is str}

    @cached_property
    def key(self) -> str:
        return repr(encode([self.args, self.kwargs]))

    @cached_property
    def packed(self) -> bytes:
        return pack(self.args, self.kwargs)

    @cached_property
    def nodes(self) -> list[tuple[Path, Any]]:
        return [node for name, value in self.data.items() for node in walk(value, (name,))]

    @cached_property
    def size(self) -> tuple[int, float, str]:
        """Orders calls by how hard they are to read."""
        magnitude = sum(abs(value) for _, value in self.nodes if is_number(value))
        return len(self.key), magnitude, self.key.swapcase()

    def changed(self, changes: Mapping[Path, Any]) -> "Call":
        """Itself, where the new parts don't fit their containers."""
        data = dict(self.data)
        try:
            for path, new in changes.items():
                data[path[0]] = with_part(data.get(path[0]), path[1:], new)
        except (TypeError, IndexError):
            return self
        return self.with_data(data)

    def text(self, entry: str = "", width: int = 400) -> str:
        given = [show(argument, width) for argument in self.args]
        given += [f"{name}={show(item, width)}" for name, item in self.kwargs.items()]
        return f"{entry.rpartition(':')[2]}({', '.join(given)})"


class CallSequence(Call):
    """A call that makes an object, and steps with it. Its outcome is that of the last step.

    `data` also has each step's arguments, under the step's index and their own key. So whatever
    steers, shakes or shrinks the values of a call does the same for those of a sequence.
    """

    def __init__(self, start: Call, moves: Sequence[Move]) -> None:
        super().__init__(start.data)
        self._start, self.moves = start, tuple(moves)
        for at, (_, call) in enumerate(moves):
            self.data |= {(at, key): value for key, value in call.data.items()} if call else {}

    @property
    def start(self) -> Call:
        return self._start

    def with_data(self, data: Mapping[Any, Any]) -> Call:
        own: dict[Any, Any] = {}
        given: list[dict[Any, Any]] = [{} for _ in self.moves]
        for key, value in data.items():
            if type(key) is tuple:
                given[key[0]][key[1]] = value
            else:
                own[key] = value
        pairs = zip(self.moves, given, strict=True)
        return CallSequence(Call(own), [Move(m.name, m.call and Call(new)) for m, new in pairs])

    @property
    def action(self) -> StepsAction:
        return StepsAction(self.args, self.kwargs, tuple(move.step for move in self.moves))

    @cached_property
    def key(self) -> str:
        steps = (f".{name}{call.key if call else ''}" for name, call in self.moves)
        return self.start.key + "".join(steps)

    @cached_property
    def packed(self) -> bytes:
        return pack_steps(self.args, self.kwargs, self.action.steps)

    def text(self, entry: str = "", width: int = 400) -> str:
        steps = (call.text(name, width) if call else name for name, call in self.moves)
        return "; .".join([self.start.text(entry, width), *steps])
