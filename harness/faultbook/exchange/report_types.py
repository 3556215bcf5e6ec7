"""The JSON that import, export, split and grade write. `schemas/` describes each field."""

from typing import Any, Literal, NotRequired, TypedDict

from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling.shards import ShardStamp

PLANTED = "its bug was planted, and the record is verified and sealed."
DraftKind = Literal["case", "mutants", "file"]
ImportStatus = Literal["wrote", "replaced", "unchanged", "kept"]
ExportTier = Literal["open", "full"]


class ImportedFile(TypedDict):
    kind: DraftKind
    id: str | None
    path: str
    status: ImportStatus
    notes: list[str]


class SkippedPart(TypedDict):
    file: str
    line: int | None
    what: str
    reason: str


class ImportReport(TypedDict):
    format: Literal[1]
    imported: list[ImportedFile]
    skipped: list[SkippedPart]
    sandbox: NotRequired[Level]


class ExportedProgram(TypedDict):
    implementation: str
    variant: int
    path: str
    exit_code: Literal[0, 1]
    sha256: str


class ExportedCase(TypedDict):
    id: str
    digest: str
    programs: list[ExportedProgram]
    files: dict[str, str]
    notes: list[str]


class SkippedCase(TypedDict):
    id: str
    reason: str


class ExportReport(TypedDict):
    """Without `warnings`, it is the export's manifest."""

    format: Literal[1]
    faultbook: str
    tier: ExportTier
    python: str
    recorded_at: str
    cases: list[ExportedCase]
    skipped: list[SkippedCase]
    warnings: NotRequired[list[str]]
    sandbox: NotRequired[Level]


class ExportRow(TypedDict):
    """Every column is text and never null, so that a loader infers one type for all rows."""

    id: str
    title: str
    family: str
    evaluation_group: str
    symptom: str
    root_cause: str
    why_it_matters: str
    scope: str
    statement: str
    entry: str
    repair: str
    failure: str
    attempts: str
    changed_files: str
    checks: str
    tolerances: str
    variants: str
    digest: str
    verdict: str
    tier: ExportTier
    path: str
    record: str
    files: str


class SweRow(TypedDict):
    instance_id: str
    repo: str
    base_commit: str
    patch: str
    test_patch: str
    problem_statement: str
    FAIL_TO_PASS: list[str]
    PASS_TO_PASS: list[str]
    # Always written. Earlier exports lack them.
    case_id: NotRequired[str]
    version: NotRequired[str]
    image: NotRequired[str]
    eval_script: NotRequired[str]
    log_parser: NotRequired[str]
    eval_type: NotRequired[str]


class SplitReport(TypedDict):
    format: Literal[1]
    seed: int
    ratios: dict[str, float]
    shares: dict[str, float]
    splits: dict[str, list[str]]
    groups: list[list[str]]
    notes: list[str]


class Judgement(TypedDict):
    """What is cached of a candidate, wherever it stands in a file."""

    passed: bool
    failed: list[str]
    loaded: bool
    behaves_as: str | None
    reason: str | None


class GradedSample(Judgement):
    id: str
    line: int
    passed_original: NotRequired[bool]
    extra: NotRequired[dict[str, Any]]
    group: NotRequired[str]


class CandidateCounts(TypedDict):
    candidates: int
    passed: int


class Catches(TypedDict):
    caught: int
    alone: int


class GradedGroup(CandidateCounts):
    cases: int
    pass_at_k: dict[str, float]


class GradeSummary(TypedDict):
    pass_at_k: dict[str, float]
    cases: dict[str, CandidateCounts]
    notes: list[str]
    caught_by: NotRequired[dict[str, dict[str, Catches]]]
    pass_at_k_original: NotRequired[dict[str, float]]
    by: NotRequired[str]
    groups: NotRequired[dict[str, GradedGroup]]


class GradeReport(GradeSummary):
    format: Literal[1]
    python: str
    recorded_at: str
    sandbox: bool
    sandbox_level: NotRequired[Level]
    results: list[GradedSample]
    skipped: NotRequired[dict[str, int]]
    shard: NotRequired[ShardStamp]
