"""`strengthen` over a selection: find the survivors, search each repair, and keep the results."""

import contextlib
import json
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypedDict

from faultbook.authoring.report_types import (
    MutantWitness,
    SearchedSurvivor,
    StrengthenedFile,
    StrengthenReport,
)
from faultbook.authoring.strengthen.one_repair import Strengthening, Work, strengthen_repair
from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.campaign import Settings, run_campaign
from faultbook.mutation.choices import by_id
from faultbook.mutation.mutants import Operators
from faultbook.mutation.observer import TrialCounter
from faultbook.mutation.results import DETECTED, FileResult, score
from faultbook.mutation.subjects import case_subjects
from faultbook.records.builds import Build
from faultbook.records.catalogue import Catalogue
from faultbook.records.digests import text_digest
from faultbook.records.files import locked, rewrite_file, write_file
from faultbook.records.project import CACHE, Project

SECONDS_A_REPAIR = 20.0
_WITNESSES = "witnesses.json"


class SavedWitnesses(TypedDict):
    """One repair's entry in the file of witnesses, from which the site shows them."""

    sha256: str
    witnesses: dict[str, MutantWitness]


def strengthen(
    engine: Engine,
    selectors: Sequence[str],
    *,
    write: bool,
    budget: float | None,
    seed: int,
    operators: Operators,
    progress: Callable[[int, int], None],
    mutants: Sequence[str] = (),
    checks: int = 0,
) -> StrengthenReport:
    """The report, of these `mutants` alone if any are given. Raises `BaselineError`.

    Each selected case is then filled up to so many `checks`.
    """
    project, notes = engine.project, list[str]()
    selected = set(Catalogue(project).select(selectors))
    subjects = case_subjects(engine, selectors, notes)
    settings = Settings(operators, choices=[by_id(set(mutants))] if mutants else [])
    campaign = run_campaign(engine, subjects, settings, TrialCounter(progress))
    results = {result.key: result for result in campaign if result.verdicts or not mutants}
    tried = {verdict.mutant.id for result in results.values() for verdict in result.verdicts}
    for name in mutants:
        if name not in tried:
            raise InputError(f'no mutant has the id "{name}".')
    # With no survivor, a repair may still break its `ensures`, and a check its `requires`.
    cases = [(r.key, case) for r in results.values() for case in r.subject.cases]
    promising = {key for key, c in cases if c.contract.ensures or c.contract.requires}
    promising |= {key for key, c in cases if c.path in selected and len(c.checks) < checks}
    needy = [result for result in results.values() if result.survivors or result.key in promising]
    needy.sort(key=lambda result: -len(result.survivors))
    turns = max(1, math.ceil(len(needy) / engine.jobs))
    seconds = SECONDS_A_REPAIR if budget is None else budget / turns
    works = [
        Work(
            result.key,
            Build(result.source, None if result.subject.inline else result.key),
            result.subject.cases,
            frozenset(case.id for case in result.subject.cases if case.path in selected),
            result.survivors,
            seconds,
            seed,
            checks,
        )
        for result in needy
    ]
    progress(0, len(works))
    found, written = {}, []
    for work, part in engine.map(strengthen_repair, works):
        if write:
            for path, before, after in part.updates:
                with locked(project):
                    rewrite_file(project.root / path, before, after)
                written.append(path)
        found[work.key] = part
        with locked(project):
            _remember(project, work, part.survivors)
        progress(1, 0)
    files = [_file_json(results[key], found.get(key, Strengthening())) for key in sorted(results)]
    return {"format": 1, "seed": seed, "files": files, "written": sorted(written), "notes": notes}


def _file_json(result: FileResult, part: Strengthening) -> StrengthenedFile:
    exposed = {survivor["id"] for survivor in part.survivors if survivor["status"] == "exposed"}
    after = ("Killed" if v.mutant.id in exposed else v.status for v in result.verdicts)
    counts = Counter(verdict.status for verdict in result.verdicts)
    whole = len(result.verdicts) >= result.total  # the score of a few is not the file's
    return {
        "key": result.key,
        "mutants": len(result.verdicts),
        "detected": sum(counts[status] for status in DETECTED),
        "score": score(counts.elements()) if whole else None,
        "score_with_checks": score(after) if whole else None,
        "survivors": part.survivors,
        "checks": part.checks,
        "findings": part.findings,
        "problems": part.problems,
        "notes": part.notes,
    }


def _remember(project: Project, work: Work, survivors: Sequence[SearchedSurvivor]) -> None:
    """What is known of an earlier text of the repair is dropped."""
    files: dict[str, SavedWitnesses] = {}
    known: dict[str, MutantWitness] = {}
    digest = text_digest(work.repair.source)
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):  # absent or damaged
        saved = json.loads(project.read(f"{CACHE}/{_WITNESSES}"))
        files = dict(saved["files"]) if saved["format"] == 1 else {}
        known = dict(files[work.key]["witnesses"]) if files[work.key]["sha256"] == digest else {}
    known |= {survivor["id"]: survivor["witness"] for survivor in survivors if survivor["witness"]}
    files[work.key] = {"sha256": digest, "witnesses": known}
    text = json.dumps({"format": 1, "files": files}, indent=1)
    write_file(project.cache_folder() / _WITNESSES, text.encode())
