"""What a record says. A `line` is where the thing was written, for messages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NoReturn, Protocol, Self, cast

from faultbook.records.nodes import Node
from faultbook.values.demands import Demand, Unmet
from faultbook.values.plain import Recipe, recipes_in

FORMAT = 1
PROSE = ("evaluation_group", "symptom", "root_cause", "why_it_matters", "scope")

Reader = Callable[[str], bytes]
"""Gives the bytes of a file by its path from the root, or raises OSError."""


@dataclass(frozen=True)
class Tolerance:
    abs: float = 0.0
    rel: float = 0.0


EXACT = Tolerance()


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_mb: float | None = None


@dataclass(frozen=True)
class ParameterList:
    """Of a function or method, without `self`."""

    positional: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    rest: str | None = None
    """The name after `*`. `extra` is that after `**`."""
    extra: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.positional, *self.keywords)


@dataclass(frozen=True)
class Contract:
    statement: str
    entry: str | None = None
    tolerance: Tolerance | None = None
    inputs: list[Any] | None = None
    requires: str | None = None
    path: str | None = None
    """The file that holds it, where it is shared."""
    ensures: str | None = None
    unordered: bool = False
    signatures: Mapping[str, ParameterList] = field(default_factory=dict, compare=False)
    """What `checks/signatures.py` found in the repair, if the record has an `ensures`."""


class Observed(Protocol):
    """What an expectation may know of an outcome."""

    value: Any
    classes: Sequence[str]
    detail: str
    message: str
    errors: Mapping[int, Any]
    built: Mapping[str, Any]

    @property
    def kind(self) -> str: ...

    @property
    def reason(self) -> str: ...


class Expectation(ABC):
    """What a check asks of its outcome. It is judged in the executor, never in the worker."""

    @abstractmethod
    def document(self) -> dict[str, Any]:
        """Its fields in a record, which go into the case's digest."""

    @abstractmethod
    def accepts(self, outcome: Observed, tolerance: Tolerance) -> bool: ...

    @abstractmethod
    def objection(self, outcome: Observed, tolerance: Tolerance) -> str:
        """Why it does not accept this outcome."""

    @abstractmethod
    def to_json(self) -> object:
        """An observation's `expected`."""

    @abstractmethod
    def describe(self, width: int) -> str:
        """For people, with each value cut to `width`."""

    def demands(self) -> list[Demand]:
        """All that it asks as plain data, for each step or for the one action."""
        return [cast(Demand, self.document())]

    def unmet(self, outcome: Observed, tolerance: Tolerance) -> Unmet | None:
        """The call or step that it objects to, if it is about calls."""
        return None


@dataclass(frozen=True)
class WrittenCheck:
    """A check's YAML, on its way to the action that reads it."""

    what: str
    """How messages refer to it."""
    key: Node
    fields: Mapping[str, Node]
    repair: "Implementation"

    def fail(self, complaint: str) -> NoReturn:
        self.key.fail(f"{self.what} {complaint}")


class Action(ABC):
    """What a check does with an implementation. The kinds are in `records/checks/`."""

    driver: ClassVar[str]
    """The row of `execution/worker/drivers.py` that carries it out."""
    fields: ClassVar[tuple[str, ...]]
    """Those that a check of this kind may have, beside `origin`."""
    phrase: ClassVar[str]
    """Completes "the check …" in a message."""
    needs_entry: ClassVar[bool] = True
    is_plain_call: ClassVar[bool] = False
    """Whether it is a single call of the entry."""
    only_calls: ClassVar[bool] = False
    """Whether `execution/worker/calling.py` carries it out."""

    @classmethod
    @abstractmethod
    def read(cls, written: WrittenCheck) -> tuple[Self, Expectation]: ...

    @abstractmethod
    def document(self) -> dict[str, Any]:
        """Its fields in a record, which go into the case's digest."""

    @abstractmethod
    def payload(self) -> object:
        """The plain data that its driver is sent."""

    @abstractmethod
    def describe(self, width: int) -> str:
        """Its input for people, with each value cut to `width`."""

    def as_code(self, entry: str, width: int) -> str:
        """The same, as someone would write it to run it."""
        return self.describe(width)

    def recipes(self) -> list[Recipe]:
        """The `!call` values among its arguments."""
        return self._recipes

    @cached_property
    def _recipes(self) -> list[Recipe]:
        return list(recipes_in(self.document()))

    def is_contained(self) -> bool:
        """Whether it runs the implementation's code alone, so that pure code stays pure."""
        return False

    def test_file(self) -> str | None:
        """The file that pytest must collect for it."""
        return None

    def goes_by(self, name: str) -> bool:
        """Whether a named mutant may call the check by this name, beside its label."""
        return False


@dataclass(frozen=True)
class Check:
    label: str
    action: Action
    expectation: Expectation
    tolerance: Tolerance | None = None
    origin: str | None = None
    line: int | None = None

    # `faultbook.load` promises a record's fields by name. They are empty where a check has none.

    @property
    def args(self) -> list[Any]:
        return cast("list[Any]", self.action.document().get("args", []))

    @property
    def kwargs(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self.action.document().get("kwargs", {}))

    @property
    def pytest(self) -> str | None:
        return self.action.document().get("pytest")

    @property
    def expect(self) -> Any:
        return self.expectation.document().get("expect")

    @property
    def raises(self) -> str | None:
        return self.expectation.document().get("raises")


@dataclass(frozen=True)
class Edit:
    old: str
    new: str
    file: str | None = None
    all: bool = False
    line: int | None = None


@dataclass(frozen=True)
class Implementation:
    """Has exactly one of `source`, `file`, `edits` and `withheld`."""

    name: str
    source: str | None = None
    file: str | None = None
    edits: tuple[Edit, ...] = ()
    withheld: bool = False
    why: str | None = None
    caught_by: tuple[str, ...] = ()
    raises: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Digests:
    case: str
    implementations: Mapping[str, str]
    line: int | None = None


@dataclass(frozen=True)
class Case:
    """One failure mechanism."""

    id: str
    title: str
    family: str
    contract: Contract
    checks: Mapping[str, Check]
    repair: Implementation
    failure: Implementation
    attempts: Mapping[str, Implementation] = field(default_factory=dict)
    written_variants: tuple[tuple[str, ...], ...] | None = None
    evaluation_group: str | None = None
    symptom: str | None = None
    root_cause: str | None = None
    why_it_matters: str | None = None
    scope: str | None = None
    limits: Limits = Limits()
    origin: Mapping[str, Any] | None = None
    digests: Digests | None = None
    path: str = ""

    @property
    def variants(self) -> tuple[tuple[str, ...], ...]:
        """The labels in each variant."""
        return self.written_variants or (tuple(self.checks),)

    @property
    def bad(self) -> tuple[Implementation, ...]:
        """The failure, then the attempts."""
        return (self.failure, *self.attempts.values())

    @property
    def implementations(self) -> dict[str, Implementation]:
        """By name, without a withheld repair."""
        return {
            implementation.name: implementation
            for implementation in (self.repair, *self.bad)
            if not implementation.withheld
        }

    def tolerance(self, check: Check) -> Tolerance:
        return check.tolerance or self.contract.tolerance or EXACT
