"""The gate over a selection of records and named mutants."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from faultbook.errors import InputError
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.scheduling.shards import WHOLE, Shard, Stamp
from faultbook.gate.named import NamedJob, named_entry, verify_named
from faultbook.gate.pooling import records_by_file
from faultbook.gate.report import CheckReport
from faultbook.gate.verdicts import Entry, fault_entry, fault_fields, verify
from faultbook.records.catalogue import Catalogue
from faultbook.records.named import MutantSet, load_mutant_set


class Selection:
    """Named mutants are gated with the whole catalogue, or where their file or folder is named."""

    def __init__(
        self, catalogue: Catalogue, selectors: Sequence[str], shard: Shard | None = None
    ) -> None:
        self.catalogue, self.shard = catalogue, shard
        project = catalogue.project
        everything = list(project.documents("mutants"))
        self.mutant_sets = [] if selectors else everything
        rest = []
        for selector in selectors:
            places = (selector, project.root / selector)
            path = next((project.relative(each) for each in places if os.path.exists(each)), None)
            inside = [
                each for each in everything if path == "." or f"{each}/".startswith(f"{path}/")
            ]
            self.mutant_sets += [each for each in inside if each not in self.mutant_sets]
            if not inside or path == ".":
                rest.append(selector)
        only_mutants = selectors and not rest
        self.whole = [] if only_mutants else catalogue.select(rest, required=not self.mutant_sets)
        self.records = (shard or WHOLE).take(self.whole)


def check_catalogue(engine: Engine, selection: Selection, report: CheckReport) -> Iterator[Entry]:
    """Fills the report. Yields each case's entry in order, then each named mutant's."""
    shard = selection.shard
    stamp = shard and Stamp(engine, shard, "check", locked=report.locked)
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
            yield entry if (ready := due.popleft()) == path else report.entry(ready)
    yield from map(report.entry, due)
    named = _named(engine, selection)
    if not selection.whole and not named:
        raise InputError("there is nothing to check: no case and no named mutant is selected.")
    for entry in _gate_named(engine, selection, (shard or WHOLE).take(named)):
        report.add_mutant(entry)
        yield entry
    if stamp:
        chosen = (selection.whole, selection.mutant_sets)
        report.shard = stamp.finish(chosen, len(selection.whole) + len(named))


def _named(engine: Engine, selection: Selection) -> list[Entry | tuple[MutantSet, str]]:
    """The entries of the files that can't be read, then the mutants of the others."""
    faults, sets = [], []
    for path in selection.mutant_sets:
        try:
            sets.append(load_mutant_set(path, engine.project.read))
        except InputError as error:
            faults.append(named_entry(path, None) | fault_fields(error, path))
    return [*faults, *((each, name) for each in sets for name in each.mutants)]


def _gate_named(
    engine: Engine, selection: Selection, named: Sequence[Entry | tuple[MutantSet, str]]
) -> Iterator[Entry]:
    yield from (each for each in named if isinstance(each, dict))
    if mutants := [each for each in named if isinstance(each, tuple)]:
        owners = records_by_file(engine, selection.catalogue.ids)
        jobs = [
            NamedJob(each.path, name, tuple(owners.get(each.file, ()))) for each, name in mutants
        ]
        entries = dict(engine.map(verify_named, jobs, key=repr))
        yield from (entries[job] for job in jobs)
