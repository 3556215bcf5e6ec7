"""Results as Stryker's mutation-testing report, and the latest ones as kept in the cache folder."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from faultbook import __version__
from faultbook.errors import ExitCode
from faultbook.gate.report import json_bytes
from faultbook.mutation.mutants import position
from faultbook.mutation.results import DETECTED, FileResult, Verdict, score, subsuming
from faultbook.records.files import write_file
from faultbook.records.project import CACHE, Project

Report = dict[str, Any]
LATEST = "mutation.json"


def _mutant(verdict: Verdict, source: str) -> dict[str, Any]:
    mutant = verdict.mutant
    start, end = (position(source, offset) for offset in (mutant.start, mutant.end))
    entry = {
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "location": {
            "start": {"line": start[0], "column": start[1]},
            "end": {"line": end[0], "column": end[1]},
        },
        "replacement": mutant.replacement,
        "status": verdict.status,
        "statusReason": verdict.reason or None,
        "killedBy": list(verdict.killed_by),
        "coveredBy": verdict.covered_by,
        "confirmed": verdict.confirmed,
        "acceptedEquivalent": verdict.accepted or None,
    }
    return {name: value for name, value in entry.items() if value is not None}


def mutation_report(results: Iterable[FileResult], fail_under: float | None = None) -> Report:
    files, tests, notes = {}, {}, list[str]()
    for result in results:
        notes += result.notes
        files[result.key] = {
            "language": "python",
            "source": result.source,
            "matrix": result.matrix,
            "mutants": [_mutant(each, result.source) for each in result.verdicts],
            "staleEquivalents": dict(result.stale),
        }
        for home, names in result.checks.items():
            tests[home] = {"tests": [{"id": name, "name": name} for name in names]}
    return finish(
        {
            "schemaVersion": "2",
            "thresholds": {"high": max(int(fail_under or 0), 90), "low": int(fail_under or 60)},
            "framework": {"name": "Faultbook", "version": __version__},
            "config": {"failUnder": fail_under},
            "files": dict(sorted(files.items())),
            "testFiles": dict(sorted(tests.items())),
            "notes": notes,
        }
    )


def mutants(report: Report) -> Iterator[dict[str, Any]]:
    return (mutant for file in report["files"].values() for mutant in file["mutants"])


def finish(report: Report) -> Report:
    """Adds what follows from the verdicts as a whole."""
    for file in report["files"].values():
        killers = {each["id"]: each["killedBy"] for each in file["mutants"]}
        hardest = subsuming(killers) if file["matrix"] else set()
        for each in file["mutants"]:
            each.pop("subsuming", None)
            each |= {"subsuming": True} if each["id"] in hardest else {}
    return report | {"score": score(each["status"] for each in mutants(report))}


def refuted(report: Report) -> list[dict[str, Any]]:
    """Accepted equivalents that a check kills."""
    return [m for m in mutants(report) if m.get("acceptedEquivalent") and m["status"] in DETECTED]


def under_threshold(report: Report) -> bool:
    if "shard" in report:  # only the merged score is judged
        return False
    threshold, reached = report["config"]["failUnder"], report["score"]
    return threshold is not None and reached is not None and reached < threshold


def exit_code(report: Report) -> ExitCode:
    return ExitCode.VIOLATED if refuted(report) or under_threshold(report) else ExitCode.OK


def latest(project: Project) -> Report | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        report: Report = json.loads(project.read(f"{CACHE}/{LATEST}"))
        if report["testFiles"] is not None and all(
            each["source"] is not None for each in report["files"].values()
        ):
            return finish(report)
    return None


def remember(project: Project, report: Report, *, whole: bool) -> None:
    """A run that is not `whole` updates only the mutants that it tried."""
    old = latest(project) or report
    files = {**old["files"], **report["files"]}
    for key, file in () if whole else report["files"].items():
        before = old["files"].get(key)
        if before and before["source"] == file["source"]:
            merged = {each["id"]: each for each in (*before["mutants"], *file["mutants"])}
            matrix = before["matrix"] and (file["matrix"] or not file["mutants"])
            files[key] = file | {"mutants": list(merged.values()), "matrix": matrix}
    files = {
        key: file | {"mutants": list(map(dict, file["mutants"]))} for key, file in files.items()
    }
    kept = report | {"files": files, "testFiles": old["testFiles"] | report["testFiles"]}
    with contextlib.suppress(OSError):  # a project that can't be written to still gets its result
        write_file(project.cache_folder() / LATEST, json_bytes(finish(kept)))
