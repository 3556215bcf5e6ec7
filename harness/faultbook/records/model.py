"""What a record says. A `line` is where the thing was written, for messages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

FORMAT = 1
PROSE = ("evaluation_group", "symptom", "root_cause", "why_it_matters", "scope")

Reader = Callable[[str], bytes]
"""Gives the bytes of a file by its path from the root, or raises OSError."""


@dataclass(frozen=True)
class Tolerance:
    abs: float = 0.0
    rel: float = 0.0


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_mb: float | None = None


@dataclass(frozen=True)
class Contract:
    statement: str
    entry: str | None = None
    tolerance: Tolerance | None = None
    inputs: list[Any] | None = None
    requires: str | None = None
    path: str | None = None
    """The file that holds it, where it is shared."""


@dataclass(frozen=True)
class Check:
    """Expects `raises` if that is set, a passing test if `pytest` is, and otherwise `expect`."""

    label: str
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)
    expect: Any = None
    raises: str | None = None
    pytest: str | None = None
    tolerance: Tolerance | None = None
    origin: str | None = None
    line: int | None = None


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
        return {each.name: each for each in (self.repair, *self.bad) if not each.withheld}

    def tolerance(self, check: Check) -> Tolerance:
        return check.tolerance or self.contract.tolerance or Tolerance()
