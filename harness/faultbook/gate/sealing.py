"""Writing digests into records that pass rules 1 to 4."""

from collections.abc import Iterator, Sequence

from faultbook.errors import HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.entries import CaseEntry
from faultbook.gate.evidence import examine
from faultbook.gate.rules import current_digests
from faultbook.gate.verdicts import fault_entry, judge
from faultbook.records.catalogue import Catalogue
from faultbook.records.files import locked, rewrite_file
from faultbook.records.reader import load_case
from faultbook.records.rewrite import RecordText


def seal_text(runner: Runner, record: RecordText) -> CaseEntry:
    """Runs the record as its text now stands and, if it holds, seals that text."""
    case = record.case(runner.read)
    evidence = examine(runner, case)
    entry = judge(case, evidence, seal=False)
    if not entry["problems"]:
        record.seal(current_digests(case, evidence), runner.read)
    return entry


def _seal(runner: Runner, path: str) -> tuple[CaseEntry, bytes, bytes]:
    case = None
    try:
        case = load_case(path, runner.read)
        before = runner.read(path)
        record = RecordText(before, path)
        return seal_text(runner, record), before, record.data()
    except (InputError, HarnessError) as error:
        return fault_entry(path, error, case), b"", b""


def seal_records(
    engine: Engine, catalogue: Catalogue, paths: Sequence[str]
) -> Iterator[tuple[CaseEntry, bool]]:
    """Each record's entry, and whether its file changed."""
    duplicates = {path: error for path in paths if (error := catalogue.duplicate(path))}
    yield from ((fault_entry(path, error), False) for path, error in duplicates.items())
    unique = (path for path in paths if path not in duplicates)
    for path, (entry, before, after) in engine.map(_seal, unique):
        try:
            if after != before:
                with locked(engine.project):
                    rewrite_file(engine.project.root / path, before, after)
        except InputError as error:
            yield fault_entry(path, error), False
        else:
            yield entry, after != before
