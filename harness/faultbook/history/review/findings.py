"""What `review` reports. `schemas/review.schema.json` describes each field."""

import contextlib
import json
from typing import Literal, NotRequired, TypedDict

from faultbook.execution.sandbox.policy import Level
from faultbook.mutation.fingerprint import RunScope
from faultbook.records.files import write_file
from faultbook.records.project import CACHE, Project

Kind = Literal["bug-returned", "guard-lost", "untested-change", "survivor"]
KINDS: tuple[Kind, ...] = ("bug-returned", "guard-lost", "untested-change", "survivor")
"""The gravest first."""
_LATEST = "review.json"


class Finding(TypedDict):
    id: str
    kind: Kind
    blocking: bool
    file: str
    line: int
    message: str
    evidence: str
    next_step: str
    diff: NotRequired[str]
    commit: NotRequired[str]
    test: NotRequired[str]


class AcceptedFinding(TypedDict):
    id: str
    reason: str


class Counts(TypedDict):
    changes: int
    fixes: int
    mutants: int


class ReviewReport(TypedDict):
    format: Literal[1]
    base: str
    merge_base: str
    passed: bool
    problem: str | None
    findings: list[Finding]
    accepted: list[AcceptedFinding]
    looked_at: Counts
    not_looked_at: list[str]
    notes: list[str]
    sandbox: NotRequired[Level]
    scope: NotRequired[RunScope]


def remember(project: Project, findings: list[Finding]) -> None:
    """For `accept`. A project that can't be written to still gets its review."""
    places = {found["id"]: (found["kind"], found["file"], found["line"]) for found in findings}
    with contextlib.suppress(OSError):
        write_file(project.cache_folder() / _LATEST, json.dumps(places).encode())


def latest(project: Project) -> dict[str, tuple[str, str, int]]:
    """The kind, file and line of each finding of the last review, by its id."""
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        places = json.loads(project.read(f"{CACHE}/{_LATEST}")).items()
        return {name: (str(kind), str(file), int(line)) for name, (kind, file, line) in places}
    return {}
