"""The JSON that `mine` writes. `schemas/` describes each field."""

from typing import Literal, NotRequired, TypedDict

from faultbook.execution.sandbox.policy import Level
from faultbook.mutation.fingerprint import RunScope

MinedStatus = Literal["unguarded", "guarded", "gone", "skipped"]


class MinedWitness(TypedDict):
    call: str
    repair: str
    failure: str
    test: str
    file: NotRequired[str]


class MinedCommit(TypedDict):
    commit: str
    subject: str
    status: MinedStatus
    reason: str | None
    case: str | None
    caught_by: list[str]
    diff: str | None
    witness: MinedWitness | None
    elsewhere: NotRequired[bool]


class MineReport(TypedDict):
    scope: NotRequired[RunScope]
    format: Literal[1]
    tests: list[str]
    commits: list[MinedCommit]
    written: list[str]
    notes: list[str]
    sandbox: NotRequired[Level]
