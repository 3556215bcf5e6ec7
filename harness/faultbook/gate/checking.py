"""The gate over a selection of records and named mutants."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.scheduling.shards import WHOLE, Shard, Stamp
from faultbook.gate.entries import CaseEntry, GateEntry, NamedEntry
from faultbook.gate.named import NamedJob, unreadable_entry, verify_named
from faultbook.gate.pooling import records_by_file
from faultbook.gate.report import CheckReport
from faultbook.gate.verdicts import fault_entry, verify
from faultbook.records.catalogue import Catalogue
from faultbook.records.named import MutantSet, load_mutant_set
from faultbook.records.project import Project


class Selection:
    """Named mutants are gated with the whole catalogue, or where their file or folder is named."""

    def __init__(
        self,
        catalogue: Catalogue,
        selectors: Sequence[str],
        shard: Shard | None = None,
        *,
        required: bool = True,
    ) -> None:
        self.catalogue, self.shard, self.required = catalogue, shard, required
        project = catalogue.project
        everything = list(project.documents("mutants"))
        self.mutant_sets, for_cases = _split_selectors(project, selectors, everything)
        if not selectors:
            self.mutant_sets = everything
        only_mutants = selectors and not for_cases
        required = required and not self.mutant_sets
        self.whole = [] if only_mutants else catalogue.select(for_cases, required=required)
        self.records = (shard or WHOLE).take(self.whole)


def _split_selectors(
    project: Project, selectors: Sequence[str], mutant_sets: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The files of named mutants that the selectors name, and the selectors that name cases."""
    named, for_cases = [], []
    for selector in selectors:
        places = (selector, project.root / selector)
        path = next((project.relative(place) for place in places if os.path.exists(place)), None)
        inside = [file for file in mutant_sets if path == "." or f"{file}/".startswith(f"{path}/")]
        named += inside
        if not inside or path == ".":
            for_cases.append(selector)
    return list(dict.fromkeys(named)), for_cases


def check_catalogue(
    engine: Engine, selection: Selection, report: CheckReport
) -> Iterator[GateEntry]:
    """Fills the report. Yields each case's entry in order, then each named mutant's."""
    shard = selection.shard
    stamp = shard and Stamp(engine, shard, "check", locked=report.locked)
    yield from _gate_cases(engine, selection, report)
    named = _named(engine, selection)
    if selection.required and not selection.whole and not named:
        raise InputError("there is nothing to check: no case and no named mutant is selected.")
    for entry in _gate_named(engine, selection, (shard or WHOLE).take(named)):
        report.add_mutant(entry)
        yield entry
    report.python, report.sandbox = engine.python_version, engine.level
    if stamp:
        chosen = (selection.whole, selection.mutant_sets)
        report.shard = stamp.finish(chosen, len(selection.whole) + len(named))


def _gate_cases(engine: Engine, selection: Selection, report: CheckReport) -> Iterator[CaseEntry]:
    """Executors finish in any order, so an entry waits until those before it are out."""
    runnable = []
    for path in selection.records:
        if error := selection.catalogue.duplicate(path):
            report.add(fault_entry(path, error))
        else:
            runnable.append(path)
    due = deque(selection.records)
    task = partial(verify, locked=report.locked)
    for path, entry in engine.map(task, runnable, key=lambda path: f"check {report.locked} {path}"):
        report.add(entry)
        while due and due[0] in report:
            ready = due.popleft()
            yield entry if ready == path else report.entry(ready)
    yield from map(report.entry, due)


def _named(engine: Engine, selection: Selection) -> list[NamedEntry | tuple[MutantSet, str]]:
    """The entries of the files that can't be read, then the mutants of the others."""
    faults, sets = [], []
    for path in selection.mutant_sets:
        try:
            sets.append(load_mutant_set(path, engine.project.read))
        except InputError as error:
            faults.append(unreadable_entry(path, error))
    return [*faults, *((mutant_set, name) for mutant_set in sets for name in mutant_set.mutants)]


def _gate_named(
    engine: Engine, selection: Selection, named: Sequence[NamedEntry | tuple[MutantSet, str]]
) -> Iterator[NamedEntry]:
    yield from (item for item in named if not isinstance(item, tuple))
    if mutants := [item for item in named if isinstance(item, tuple)]:
        owners = records_by_file(engine, selection.catalogue.ids)
        jobs = [
            NamedJob(mutant_set.path, name, tuple(owners.get(mutant_set.file, ())))
            for mutant_set, name in mutants
        ]
        entries = dict(engine.map(verify_named, jobs, key=repr))
        yield from (entries[job] for job in jobs)
