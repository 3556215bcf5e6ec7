"""The JSON that the authoring commands write. `schemas/` describes each field."""

from typing import Literal, NotRequired, TypedDict

from faultbook.execution.sandbox.policy import Level


class ReportedFault(TypedDict):
    call: str
    outcome: str


class WitnessedCall(TypedDict):
    call: str
    args: list[object]
    kwargs: dict[str, object]
    repair: str


class FailureWitness(WitnessedCall):
    failure: str


class WrittenCase(TypedDict):
    id: str
    path: str


class NewReport(TypedDict):
    format: Literal[1]
    id: str
    path: str | None
    trials: int
    checks: list[str]
    variants: int
    cases: NotRequired[list[WrittenCase]]
    witnesses: list[FailureWitness]
    findings: list[ReportedFault]
    notes: list[str]
    sandbox: NotRequired[Level]


class AttemptWitness(WitnessedCall):
    attempt: str


class ProposedEdit(TypedDict):
    file: NotRequired[str]
    old: str
    new: str


class ProposedAttempt(TypedDict):
    name: str
    hole: bool
    why: str
    edits: list[ProposedEdit]
    mends: list[str]
    fails: list[str]
    missed_by_variants: list[int]
    witness: AttemptWitness | None
    written: bool


class AttemptsReport(TypedDict):
    format: Literal[1]
    id: str
    path: str
    attempts: list[ProposedAttempt]
    findings: list[ReportedFault]
    notes: list[str]
    sandbox: NotRequired[Level]


class MutantWitness(TypedDict):
    case: str
    call: str
    repair: str
    mutant: str


class SearchedSurvivor(TypedDict):
    id: str
    line: int
    original: str
    mutated: str
    status: Literal["exposed", "unstable", "no-witness"]
    trials: int
    check: str | None
    witness: MutantWitness | None
    obstacle: NotRequired[str]


class GeneratedCheck(TypedDict):
    case: str
    path: str
    label: str
    args: list[object]
    kwargs: dict[str, object]
    expected: object
    yaml: str
    fragile: bool
    beyond: NotRequired[list[str]]
    kills: list[str]


class GeneratedTest(TypedDict):
    id: str
    code: str
    kills: list[str]


class CaseFault(ReportedFault):
    case: str


class StrengthenedFile(TypedDict):
    key: str
    mutants: int
    detected: int
    score: float | None
    score_with_checks: float | None
    survivors: list[SearchedSurvivor]
    checks: list[GeneratedCheck]
    tests: NotRequired[list[GeneratedTest]]
    findings: list[CaseFault]
    problems: list[str]
    notes: list[str]


class StrengthenReport(TypedDict):
    format: Literal[1]
    seed: int
    files: list[StrengthenedFile]
    written: list[str]
    notes: list[str]
    sandbox: NotRequired[Level]


class FlaggedCheck(TypedDict):
    check: str
    detail: str


class FragileCheck(FlaggedCheck):
    cause: Literal["edge", "rounding"]


class CheckStability(TypedDict):
    fragile: list[FragileCheck]
    flaky: list[FlaggedCheck]
    order_dependent: list[FlaggedCheck]
    failing: list[str]


class AuditedCase(CheckStability):
    id: str
    path: str
    redundant: list[str]
    kills: dict[str, int] | None
    minimal: list[str] | None
    minimal_is_proven: bool


class AuditReport(TypedDict):
    format: Literal[1]
    cases: list[AuditedCase]
    notes: list[str]
    sandbox: NotRequired[Level]


class AcceptedMutant(TypedDict):
    id: str
    file: str
    line: int
    path: str
    reason: str
    added: bool


class AcceptReport(TypedDict):
    format: int
    mutants: list[AcceptedMutant]
    written: list[str]
