"""What the gate's reports hold, as JSON. `schemas/` says what each field means."""

from typing import Literal, NotRequired, TypedDict, final

from faultbook.execution.observations import ObservationEntry
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling.shards import ShardStamp

GateVerdict = Literal["verified", "unproven", "violated", "invalid", "error"]


class RelapseEntry(TypedDict):
    """A known bug that is back. An inline repair has no file or line."""

    implementation: str
    commit: str | None
    file: str | None
    line: int | None


class ProblemEntry(TypedDict):
    code: str
    message: str
    line: NotRequired[int]
    implementation: NotRequired[str]
    variant: NotRequired[int]
    relapse: NotRequired[RelapseEntry]


class ToleranceEntry(TypedDict):
    abs: float
    rel: float


class RunEntry(TypedDict):
    implementation: str
    variant: int
    sha256: str
    passed: bool
    observations: list[ObservationEntry]


@final
class CaseEntry(TypedDict):
    """A record that can't be read has no id, title or digest."""

    id: str | None
    path: str
    title: str | None
    digest: str | None
    verdict: GateVerdict
    problems: list[ProblemEntry]
    notes: list[str]
    tolerances: dict[str, ToleranceEntry]
    runs: list[RunEntry]


@final
class NamedEntry(TypedDict):
    """A named mutant. A file of them that can't be read is one entry, with no name."""

    name: str | None
    path: str
    file: str | None
    verdict: GateVerdict
    problems: list[ProblemEntry]
    failed: list[str]
    control: NotRequired[bool]


GateEntry = CaseEntry | NamedEntry
"""Both are final, so that mypy tells them apart by `"id" in entry`."""


class CheckHeader(TypedDict):
    format: int
    python: str
    recorded_at: str
    passed: bool
    locked: bool
    shard: NotRequired[ShardStamp]
    sandbox: NotRequired[Level]


class CheckDocument(CheckHeader):
    """`check --json`"""

    cases: list[CaseEntry]
    mutants: list[NamedEntry]


class SealEntry(TypedDict):
    id: str | None
    path: str
    digest: str | None
    problems: list[ProblemEntry]
    result: GateVerdict | Literal["sealed", "unchanged"]


class SealDocument(TypedDict):
    """`seal --json`"""

    format: int
    cases: list[SealEntry]
    sandbox: NotRequired[Level]
