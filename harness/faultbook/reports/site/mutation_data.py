"""Reading a Stryker report, and the witnesses that `strengthen` found for its survivors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.mutation.stryker import MutationReport
from faultbook.records.builds import unix_lines
from faultbook.records.digests import text_digest
from faultbook.reports.mutation.scores import PASSED_OVER, Scorecard
from faultbook.reports.reading import read_json
from faultbook.reports.site.json_parts import JsonPart
from faultbook.secrets.masking import mask

_STATUSES = (*DETECTED, *UNDETECTED, "Ignored", "CompileError", "RuntimeError", "Pending")


class WitnessText(NamedTuple):
    """A call of a case's entry, and what the repair and the mutant make of it."""

    case: str
    call: str
    repair: str
    mutant: str


@dataclass(frozen=True)
class ReportedMutant:
    id: str
    operator: str
    status: str
    reason: str
    start: tuple[int, int]
    end: tuple[int, int]
    """Line and column, from 1. The end is exclusive."""
    replacement: str
    killed_by: tuple[str, ...]
    covered_by: Sequence[str] = ()
    kind: str | None = None
    """The first release's reports have none."""
    priority: int = 0
    new: bool = False


@dataclass(frozen=True)
class RunFacts:
    """What a report says of the run as a whole."""

    arguments: Sequence[str] = ()
    interval: Sequence[float] = ()
    skipped_tests: Sequence[str] = ()


@dataclass(frozen=True)
class MutatedFile:
    key: str
    source: str
    matrix: bool
    mutants: list[ReportedMutant]
    """In the order of the source."""
    tests: Mapping[str, str]
    """The name of each test that reached or killed one of them, by id."""
    total: int = 0
    """How many mutants it has, run or not."""
    run: RunFacts = RunFacts()
    outdated: bool = False
    """Whether the project's file is no longer `source`."""

    @property
    def scorecard(self) -> Scorecard:
        statuses = Counter(each.status for each in self.mutants)
        logic = Counter(each.status for each in self.mutants if each.kind == LOGIC)
        return Scorecard(statuses, logic, max(self.total, len(self.mutants)))


@dataclass(frozen=True)
class MutationResults:
    files: Sequence[MutatedFile] = ()
    failure: str = ""
    """Why the run of `--mutate` failed."""


def _position(data: JsonPart, lines: int) -> tuple[int, int]:
    line, column = data.get("line").to(int), data.get("column").to(int)
    data.require(1 <= line <= lines and column >= 1, "a place in the file's source")
    return line, column


def _mutant(data: JsonPart, lines: int) -> ReportedMutant:
    status, location = data.get("status"), data.get("location")
    status.require(status.to(str) in _STATUSES, f"one of {', '.join(_STATUSES)}")
    start, end = (_position(location.get(name), lines) for name in ("start", "end"))
    location.require(start <= end, "a range that starts before it ends")
    accepted = data.get("acceptedEquivalent", False).to(bool)
    return ReportedMutant(
        data.get("id").to(str),
        data.get("mutatorName").to(str),
        PASSED_OVER if status.to(str) == "Ignored" and not accepted else status.to(str),
        mask(data.get("statusReason", "").to(str)),
        start,
        end,
        unix_lines(data.get("replacement", "").to(str)),
        tuple(dict.fromkeys(data.get("killedBy", []).texts())),
        data.get("coveredBy", []).texts(),
        data.get("kind", "").to(str) or None,
        data.get("priority", 0).to(int),
        data.get("new", False).to(bool),
    )


def read_mutation(path: Path) -> list[MutatedFile]:
    return _files(JsonPart(read_json(path), str(path)))


def mutated_files(report: MutationReport) -> list[MutatedFile]:
    return _files(JsonPart(report, "the mutation report"))


def _files(report: JsonPart) -> list[MutatedFile]:
    names = {
        test.get("id").to(str): test.get("name").to(str)
        for _, file in report.get("testFiles", {}).members()
        for test in file.get("tests").entries()
    }
    run = RunFacts(
        report.get("config", {}).get("arguments", []).texts(),
        report.get("interval", []).interval(),
        list(map(mask, report.get("skippedTests", []).texts())),
    )
    files = [_file(key, file, names, run) for key, file in report.get("files").members()]
    return sorted(files, key=lambda each: each.key)


def _file(key: str, file: JsonPart, test_names: Mapping[str, str], run: RunFacts) -> MutatedFile:
    source = unix_lines(file.get("source").to(str))
    lines = source.count("\n") + 1
    mutants = []
    used: set[str] = set()
    for entry in file.get("mutants").entries():
        mutant = _mutant(entry, lines)
        mutants.append(mutant)
        used.update(mutant.killed_by, mutant.covered_by)
    mutants.sort(key=lambda each: each.start)
    tests = {test: mask(test_names.get(test, test)) for test in sorted(used)}
    matrix, total = file.get("matrix", False).to(bool), file.get("totalMutants", 0).to(int)
    run = replace(run, arguments=file.get("arguments", list(run.arguments)).texts())
    return MutatedFile(key, source, matrix, mutants, tests, total, run)


def read_witnesses(path: Path, files: Sequence[MutatedFile]) -> dict[str, dict[str, WitnessText]]:
    """By file key and mutant id, where they were found for the same source."""
    data = JsonPart(read_json(path), str(path))
    data.get("format").require(data.get("format").to(int) == 1, "1")
    sources = {each.key: each.source for each in files}
    found = {}
    for key, file in data.get("files").members():
        if key in sources and file.get("sha256").to(str) == text_digest(sources[key]):
            found[key] = {name: _witness(each) for name, each in file.get("witnesses").members()}
    return found


def _witness(data: JsonPart) -> WitnessText:
    return WitnessText(*(data.get(name).to(str) for name in WitnessText._fields))
