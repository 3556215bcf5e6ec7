"""Results as Stryker's mutation-testing report, and the latest ones as kept in the cache folder."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Literal, NotRequired, TypedDict

from faultbook import __version__
from faultbook.errors import ExitCode
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling.shards import ShardStamp
from faultbook.mutation.mutant_result import Status
from faultbook.mutation.mutants import LOGIC, position
from faultbook.mutation.results import (
    DETECTED,
    UNDETECTED,
    FileResult,
    Verdict,
    interval,
    score,
    subsuming,
)
from faultbook.mutation.scope import Scope, is_scope, narrowings, omissions, uncovered
from faultbook.records.project import CACHE, Project

LATEST = "mutation.json"
LEAST_SAMPLE = 10
"""With fewer verdicts, the interval of a sample's score can span over half of all scores."""


class Position(TypedDict):
    line: int
    column: int


class Location(TypedDict):
    start: Position
    end: Position


class MutantEntry(TypedDict):
    id: str
    mutatorName: str
    location: Location
    replacement: str
    kind: NotRequired[str]
    priority: NotRequired[int]
    new: NotRequired[Literal[True]]
    status: Status
    statusReason: NotRequired[str]
    killedBy: list[str]
    coveredBy: NotRequired[list[str]]
    static: NotRequired[Literal[True]]
    confirmed: NotRequired[bool]
    acceptedEquivalent: NotRequired[Literal[True]]
    subsuming: NotRequired[Literal[True]]
    run: NotRequired[int]


class FileEntry(TypedDict):
    language: Literal["python"]
    source: str
    matrix: bool
    mutants: list[MutantEntry]
    staleEquivalents: dict[str, str]
    totalMutants: NotRequired[int]
    score: NotRequired[float | None]
    interval: NotRequired[list[float]]
    superseded: NotRequired[Literal[True]]
    arguments: NotRequired[list[str]]


class CheckName(TypedDict):
    id: str
    name: str
    skipped: NotRequired[Literal[True]]


class CheckNames(TypedDict):
    tests: list[CheckName]


class Thresholds(TypedDict):
    high: int
    low: int


class Framework(TypedDict):
    name: str
    version: str


class MutationConfig(TypedDict):
    failUnder: float | None
    failOnNew: NotRequired[bool]
    sampled: NotRequired[bool]
    arguments: NotRequired[list[str]]


class MutationReport(TypedDict):
    schemaVersion: Literal["2"]
    thresholds: Thresholds
    framework: Framework
    config: MutationConfig
    files: dict[str, FileEntry]
    testFiles: dict[str, CheckNames]
    score: float | None
    logicScore: NotRequired[float | None]
    partial: NotRequired[bool]
    omissions: NotRequired[list[str]]
    scope: NotRequired[Scope]
    earlierScopes: NotRequired[list[Scope | None]]
    interval: NotRequired[list[float]]
    skippedTests: NotRequired[list[str]]
    leftOut: NotRequired[dict[str, str]]
    notes: list[str]
    shard: NotRequired[ShardStamp]
    sandbox: NotRequired[Level]


def _position(source: str, offset: int) -> Position:
    line, column = position(source, offset)
    return {"line": line, "column": column}


def _mutant(verdict: Verdict, source: str) -> MutantEntry:
    mutant = verdict.mutant
    entry: MutantEntry = {
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "location": {
            "start": _position(source, mutant.start),
            "end": _position(source, mutant.end),
        },
        "replacement": mutant.replacement,
        "kind": mutant.kind,
        "priority": mutant.priority,
        "status": verdict.status,
        "killedBy": list(verdict.killed_by),
    }
    if verdict.reason:
        entry["statusReason"] = verdict.reason
    if verdict.covered_by is not None:
        entry["coveredBy"] = list(verdict.covered_by)
    if verdict.on_import:
        entry["static"] = True
    if verdict.status in UNDETECTED:
        entry["confirmed"] = True
    if verdict.accepted:
        entry["acceptedEquivalent"] = True
    return entry


def _check(name: str, skipped: bool) -> CheckName:
    return {"id": name, "name": name, "skipped": True} if skipped else {"id": name, "name": name}


def mutation_report(
    results: Iterable[FileResult], fail_under: float | None = None
) -> MutationReport:
    files: dict[str, FileEntry] = {}
    tests: dict[str, CheckNames] = {}
    notes: list[str] = []
    left_out: dict[str, str] = {}
    listed: object = None
    for result in results:
        notes += result.notes
        if result.left_out:
            left_out[result.key] = result.left_out
            continue
        files[result.key] = {
            "language": "python",
            "source": result.source,
            "matrix": result.matrix,
            "mutants": [_mutant(verdict, result.source) for verdict in result.verdicts],
            "staleEquivalents": dict(result.stale),
            "totalMutants": result.total,
        }
        if result.checks is not listed:  # the files of one suite share theirs
            listed = result.checks
            skipped = set(result.session["skipped"] if result.session else ())
            for home, names in result.checks.items():
                tests[home] = {"tests": [_check(name, name in skipped) for name in names]}
    return finish(
        {
            "schemaVersion": "2",
            "thresholds": {"high": max(int(fail_under or 0), 90), "low": int(fail_under or 60)},
            "framework": {"name": "Faultbook", "version": __version__},
            "config": {"failUnder": fail_under},
            "files": dict(sorted(files.items())),
            "testFiles": dict(sorted(tests.items())),
            "score": None,
            "leftOut": left_out,
            "notes": list(dict.fromkeys(notes)),
        }
    )


def mutants(report: MutationReport) -> Iterator[MutantEntry]:
    return (mutant for file in report["files"].values() for mutant in file["mutants"])


def finish(report: MutationReport) -> MutationReport:
    """Fills in what follows from the verdicts as a whole."""
    for file in report["files"].values():
        killers = {mutant["id"]: mutant["killedBy"] for mutant in file["mutants"]}
        hardest = subsuming(killers) if file["matrix"] else set()
        for mutant in file["mutants"]:
            mutant.pop("subsuming", None)
            if mutant["id"] in hardest:
                mutant["subsuming"] = True
    counting = sum(mutant["status"] in DETECTED + UNDETECTED for mutant in mutants(report))
    sampled = report.get("config", {}).get("sampled", False)
    has_score = not sampled or counting >= LEAST_SAMPLE
    files = list(report["files"].values())
    scored: list[tuple[MutationReport | FileEntry, list[FileEntry]]] = [(report, files)]
    for part, own in [*scored, *((file, [file]) for file in files)]:
        listed = [mutant for file in own for mutant in file["mutants"]]
        statuses = [mutant["status"] for mutant in listed if has_verdict(mutant)]
        part["score"] = score(statuses) if has_score else None
        part.pop("interval", None)
        if sampled and part["score"] is not None:
            total = sum(file.get("totalMutants", 0) for file in own)
            part["interval"] = list(interval(statuses, total - sum(map(is_passed_over, listed))))
    logic = score(mutant["status"] for mutant in mutants(report) if is_logic(mutant))
    report["logicScore"] = logic if has_score else None
    report["omissions"] = _omissions(report)
    report["partial"] = bool(report["omissions"]) or any(map(is_partial, files))
    return report


def scopes(report: MutationReport) -> list[Scope | None]:
    """By a mutant's `run`."""
    return [report.get("scope"), *report.get("earlierScopes", ())]


def scopes_in_use(report: MutationReport) -> list[Scope | None]:
    runs = {mutant.get("run", 0) for mutant in mutants(report) if has_verdict(mutant)}
    return [scopes(report)[run] for run in sorted(runs or {0})]


def is_narrowed(report: MutationReport) -> bool:
    """Whether tests or operators were left out, which makes every file's score partial."""
    return any(narrowings(scopes_in_use(report)))


def _omissions(report: MutationReport) -> list[str]:
    files, left_out = report["files"], report.get("leftOut", {})
    omitted = report["scope"]["omitted"] if "scope" in report else ()
    unmutated = uncovered(scopes(report), omitted) - {*files, *left_out}
    for key, file in files.items():
        if file.get("totalMutants") and not any(map(has_verdict, file["mutants"])):
            unmutated.add(key)
    return omissions(scopes_in_use(report), unmutated, left_out)


def is_logic(mutant: MutantEntry) -> bool:
    """A stored report may have no kinds."""
    return mutant.get("kind", LOGIC) == LOGIC


def is_passed_over(mutant: MutantEntry) -> bool:
    """Whether `--focus` left it out."""
    return mutant["status"] == "Ignored" and not mutant.get("acceptedEquivalent")


def has_verdict(mutant: MutantEntry) -> bool:
    return mutant["status"] != "Pending" and not is_passed_over(mutant)


def is_partial(file: FileEntry) -> bool:
    """Whether some of its mutants were not run, so that their score is not the file's."""
    listed = file["mutants"]
    return len(listed) < file.get("totalMutants", 0) or not all(map(has_verdict, listed))


def new_survivors(report: MutationReport) -> list[MutantEntry]:
    """Those for which `--fail-on-new` fails."""
    undetected = (mutant for mutant in mutants(report) if mutant["status"] in UNDETECTED)
    return [mutant for mutant in undetected if mutant.get("new") and is_logic(mutant)]


def refuted(report: MutationReport) -> list[MutantEntry]:
    """Accepted equivalents that a check kills."""
    return [m for m in mutants(report) if m.get("acceptedEquivalent") and m["status"] in DETECTED]


def under_threshold(report: MutationReport) -> bool:
    if "shard" in report:  # only the merged score is judged
        return False
    threshold, reached = report["config"]["failUnder"], report["score"]
    if threshold and reached is None:  # a sample that was too small must not pass for good
        return bool(report["config"].get("sampled"))
    return threshold is not None and reached is not None and reached < threshold


def exit_code(report: MutationReport) -> ExitCode:
    failed = refuted(report) or under_threshold(report) or new_survivors(report)
    return ExitCode.VIOLATED if failed else ExitCode.OK


def latest(project: Project) -> MutationReport | None:
    """None if there is none, or if it is damaged."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        report: MutationReport = json.loads(project.read(f"{CACHE}/{LATEST}"))
        has_texts = all(isinstance(file["source"], str) for file in report["files"].values())
        has_scopes = all(scope is None or is_scope(scope) for scope in scopes(report))
        runs = range(len(scopes(report)))
        has_scopes &= all(mutant.get("run", 0) in runs for mutant in mutants(report))
        if isinstance(report["testFiles"], dict) and has_texts and has_scopes:
            return finish(report)
    return None
