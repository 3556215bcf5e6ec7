"""`audit`: which checks can't be trusted, and which add nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from faultbook.authoring.audit.stability import audit_stability
from faultbook.authoring.cover import smallest_cover
from faultbook.errors import BaselineError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.evidence import examine
from faultbook.mutation.campaign import Settings, run_campaign
from faultbook.mutation.results import FileResult
from faultbook.mutation.subjects import case_subjects
from faultbook.records.catalogue import Catalogue
from faultbook.records.reader import load_case


def _audit_case(repeats: int, runner: Runner, path: str) -> dict[str, Any]:
    """The engine's task. `catches` has what each check catches among the record's own bugs."""
    case = load_case(path, runner.read)
    flags, failing = audit_stability(runner, case, repeats)
    catches: dict[str, list[str]] = {label: [] for label in case.checks}
    for name, runs in examine(runner, case).runs.items() if not failing else ():
        for each in (each for run in runs.values() for each in run.observations):
            if each.caught and name not in (*catches[each.check.label], "repair"):
                catches[each.check.label].append(name)
    return {"id": case.id, "path": path, **flags, "failing": failing, "catches": catches}


def _add_kills(entry: dict[str, Any], catches: dict[str, list[str]], result: FileResult) -> None:
    kills: dict[str, set[Hashable]] = {label: set(names) for label, names in catches.items()}
    labels = {f"{entry['id']}: {label}": label for label in kills}
    for verdict in result.verdicts:
        for name in verdict.killed_by:
            if name in labels:
                kills[labels[name]].add(("mutant", verdict.mutant.id))
    # Where there is a choice, a check that was flagged is the one to go.
    flagged = {each["check"] for kind in ("fragile", "order_dependent") for each in entry[kind]}
    cover, proven = smallest_cover({x: kills[x] for x in sorted(kills, key=flagged.__contains__)})
    entry["kills"] = {label: len(each) for label, each in kills.items()}
    entry["redundant"] = [
        label
        for label, own in kills.items()
        if own <= set().union(*(each for other, each in kills.items() if other != label))
    ]
    entry["minimal"] = [label for label in kills if label in cover]
    entry["minimal_is_proven"] = proven


def audit(
    engine: Engine, selectors: Sequence[str], repeats: int, progress: Callable[[int, int], None]
) -> dict[str, Any]:
    catalogue, notes, paths = Catalogue(engine.project), [], []
    for case in catalogue.cases(selectors):
        if case.repair.withheld:
            notes.append(f"{case.id} is skipped: its repair is withheld.")
        else:
            paths.append(case.path)
    # Reads each repair, so that a missing file is reported as the user's to mend.
    subjects = list(case_subjects(engine, selectors))
    progress(0, len(paths))
    entries: dict[str, dict[str, Any]] = {}
    catches = {}
    unmeasured = {"kills": None, "minimal": None, "minimal_is_proven": False}
    for _, entry in engine.map(partial(_audit_case, repeats), paths):
        catches[entry["id"]] = entry.pop("catches")
        entries[entry["id"]] = entry | {"redundant": []} | unmeasured
        progress(1, 0)
    sound = {name for name, each in entries.items() if not each["failing"] and not each["flaky"]}
    notes += [
        f"the kills of {name} are not counted, since its repair does not always pass."
        for name in sorted(entries.keys() - sound)
    ]
    for subject in subjects:
        cases = [case for case in subject.cases if case.id in sound]
        own = [replace(subject, cases=cases, tests=())] if cases else []
        try:
            for result in run_campaign(engine, own, Settings(matrix=True), progress):
                for case in cases:
                    _add_kills(entries[case.id], catches[case.id], result)
        except BaselineError as error:  # too rarely flaky for the repeats to show
            notes.append(str(error).partition("\n")[0])
    return {"format": 1, "cases": [entries[name] for name in sorted(entries)], "notes": notes}
