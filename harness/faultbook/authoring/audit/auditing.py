"""`audit`: which checks can't be trusted, and which add nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from faultbook.authoring.audit.stability import audit_stability
from faultbook.authoring.report_types import AuditedCase, AuditReport
from faultbook.errors import BaselineError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.evidence import examine
from faultbook.mutation.campaign import Settings, run_campaign
from faultbook.mutation.observer import TrialCounter
from faultbook.mutation.results import FileResult
from faultbook.mutation.subjects import case_subjects
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Case
from faultbook.records.reader import load_case
from faultbook.search.cover import smallest_cover


class _CaseAudit(NamedTuple):
    entry: AuditedCase
    """Its kills are yet to be counted."""
    catches: dict[str, set[str]]
    """By label, which of the record's own bugs the check catches."""


def _catches(runner: Runner, case: Case) -> dict[str, set[str]]:
    catches: dict[str, set[str]] = {label: set() for label in case.checks}
    for name, runs in examine(runner, case).runs.items():
        for observed in (observation for run in runs.values() for observation in run.observations):
            if observed.caught and name != "repair":
                catches[observed.check.label].add(name)
    return catches


def _audit_case(repeats: int, runner: Runner, path: str) -> _CaseAudit:
    """The engine's task."""
    case = load_case(path, runner.read)
    entry: AuditedCase = {
        "id": case.id,
        "path": path,
        **audit_stability(runner, case, repeats),
        "redundant": [],
        "kills": None,
        "minimal": None,
        "minimal_is_proven": False,
    }
    return _CaseAudit(entry, {} if entry["failing"] else _catches(runner, case))


def _add_kills(audited: _CaseAudit, result: FileResult) -> None:
    entry, catches = audited
    kills: dict[str, set[Hashable]] = {label: set(names) for label, names in catches.items()}
    labels = {f"{entry['id']}: {label}": label for label in kills}
    for verdict in result.verdicts:
        for name in verdict.killed_by:
            if name in labels:
                kills[labels[name]].add(("mutant", verdict.mutant.id))
    # Where there is a choice, a check that was flagged is the one to go.
    flagged = {finding["check"] for finding in (*entry["fragile"], *entry["order_dependent"])}
    preferred = sorted(kills, key=lambda label: label in flagged)
    cover, proven = smallest_cover({label: kills[label] for label in preferred})
    entry["kills"] = {label: len(killed) for label, killed in kills.items()}
    entry["redundant"] = [
        label
        for label, own in kills.items()
        if own <= set().union(*(killed for other, killed in kills.items() if other != label))
    ]
    entry["minimal"] = [label for label in kills if label in cover]
    entry["minimal_is_proven"] = proven


def audit(
    engine: Engine, selectors: Sequence[str], repeats: int, progress: Callable[[int, int], None]
) -> AuditReport:
    catalogue, notes, paths = Catalogue(engine.project), [], []
    for case in catalogue.cases(selectors):
        if case.repair.withheld:
            notes.append(f"{case.id} is skipped: its repair is withheld.")
        else:
            paths.append(case.path)
    # Reads each repair, so that a missing file is reported as the user's to mend.
    subjects = list(case_subjects(engine, selectors))
    progress(0, len(paths))
    entries, sound = {}, {}
    for _, audited in engine.map(partial(_audit_case, repeats), paths):
        entry = audited.entry
        entries[entry["id"]] = entry
        if not entry["failing"] and not entry["flaky"]:
            sound[entry["id"]] = audited
        progress(1, 0)
    for name in sorted(entries.keys() - sound.keys()):
        notes.append(f"the kills of {name} are not counted, since its repair does not always pass.")
    for subject in subjects:
        cases = [case for case in subject.cases if case.id in sound]
        own = [replace(subject, cases=cases, tests=())] if cases else []
        try:
            for result in run_campaign(engine, own, Settings(matrix=True), TrialCounter(progress)):
                for case in cases:
                    _add_kills(sound[case.id], result)
        except BaselineError as error:  # too rarely flaky for the repeats to show
            notes.append(str(error).partition("\n")[0])
    return {"format": 1, "cases": [entries[name] for name in sorted(entries)], "notes": notes}
