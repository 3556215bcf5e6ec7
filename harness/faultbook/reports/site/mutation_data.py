"""Reading a Stryker report, and the witnesses that `strengthen` found for its survivors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.mutation.scope import Scope, Scopes, is_scope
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
    run: int = 0
    on_import: bool = False


@dataclass(frozen=True)
class Standing:
    """What some results are worth today."""

    scopes: Scopes = ()
    """Of the runs that they are from, the latest first."""
    omissions: Sequence[str] = ()
    changes: Sequence[str] = ()
    """The files that have changed since."""
    renewal: str = ""
    completion: str = ""
    """The command for a whole run."""

    @property
    def is_known(self) -> bool:
        return all(self.scopes)

    @property
    def is_of_one_state(self) -> bool:
        """Whether all the runs saw the same project, so that it once had their joint score."""
        states = [scope and (scope["digests"], scope["packages"]) for scope in self.scopes]
        return all(state == states[0] for state in states)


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
    arguments: Sequence[str] = ()
    superseded: bool = False
    """Whether its other mutants' results were of an earlier text."""
    edited: bool = False
    """Whether the project's file is no longer `source`."""
    standing: Standing = Standing()

    @property
    def runs(self) -> set[int]:
        unjudged = (PASSED_OVER, "Pending")
        return {mutant.run for mutant in self.mutants if mutant.status not in unjudged}

    @property
    def scorecard(self) -> Scorecard:
        statuses = Counter(mutant.status for mutant in self.mutants)
        logic = Counter(mutant.status for mutant in self.mutants if mutant.kind == LOGIC)
        total = max(self.total, len(self.mutants))
        return Scorecard(statuses, logic, total, narrowed=bool(self.standing.omissions))


@dataclass(frozen=True)
class MutationResults:
    files: Sequence[MutatedFile] = ()
    scopes: Scopes = (None,)
    """By a mutant's `run`."""
    sampled: bool = False
    left_out: Mapping[str, str] = field(default_factory=dict)
    skipped_tests: Sequence[str] = ()
    tests: Mapping[str, str] = field(default_factory=dict)
    """The name of every test that was not skipped, by id."""
    failure: str = ""
    """Why the run of `--mutate` failed."""
    standing: Standing = Standing()

    @cached_property
    def total(self) -> Scorecard:
        cards = (file.scorecard for file in self.files)
        return Scorecard.joined(cards, sampled=self.sampled, narrowed=bool(self.standing.omissions))

    def scorecard(self, file: MutatedFile) -> Scorecard:
        return replace(file.scorecard, sampled=self.sampled, too_few=self.total.too_few)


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
        data.get("run", 0).to(int),
        data.get("static", False).to(bool),
    )


def read_mutation(path: Path) -> MutationResults:
    return _results(JsonPart(read_json(path), str(path)))


def results_of(report: MutationReport) -> MutationResults:
    return _results(JsonPart(report, "the mutation report"))


def _scope(data: JsonPart) -> Scope | None:
    if data.absent:
        return None
    scope = data.to(dict)
    data.require(is_scope(scope), "the scope of a run")
    return cast(Scope, scope)


def _results(report: JsonPart) -> MutationResults:
    homes = report.get("testFiles", {}).members()
    tests = {test.get("id").to(str): test for _, x in homes for test in x.get("tests").entries()}
    names = {key: mask(test.get("name").to(str)) for key, test in tests.items()}
    skipped = {key for key, test in tests.items() if test.get("skipped", False).to(bool)}
    config, earlier = report.get("config", {}), report.get("earlierScopes", [])
    scopes = list(map(_scope, [report.get("scope"), *earlier.entries()]))
    arguments = config.get("arguments", []).texts()
    files = [_file(key, file, names, arguments) for key, file in report.get("files").members()]
    runs = {run for file in files for run in file.runs}
    earlier.require(runs <= {*range(len(scopes))}, "a list with the scope of each mutant's run")
    return MutationResults(
        sorted(files, key=lambda file: file.key),
        scopes,
        config.get("sampled", False).to(bool),
        {key: mask(cause.to(str)) for key, cause in report.get("leftOut", {}).members()},
        list(map(mask, report.get("skippedTests", []).texts())),
        {key: name for key, name in names.items() if key not in skipped},
    )


def _file(
    key: str, file: JsonPart, test_names: Mapping[str, str], arguments: list[str]
) -> MutatedFile:
    source = unix_lines(file.get("source").to(str))
    lines = source.count("\n") + 1
    mutants = []
    used: set[str] = set()
    for entry in file.get("mutants").entries():
        mutant = _mutant(entry, lines)
        mutants.append(mutant)
        used.update(mutant.killed_by, mutant.covered_by)
    mutants.sort(key=lambda mutant: mutant.start)
    tests = {test: test_names.get(test) or mask(test) for test in sorted(used)}
    matrix, total = file.get("matrix", False).to(bool), file.get("totalMutants", 0).to(int)
    arguments = file.get("arguments", arguments).texts()
    superseded = file.get("superseded", False).to(bool)
    return MutatedFile(key, source, matrix, mutants, tests, total, arguments, superseded)


def read_witnesses(path: Path, files: Sequence[MutatedFile]) -> dict[str, dict[str, WitnessText]]:
    """By file key and mutant id, where they were found for the same source."""
    data = JsonPart(read_json(path), str(path))
    data.get("format").require(data.get("format").to(int) == 1, "1")
    sources = {file.key: file.source for file in files}
    found = {}
    for key, file in data.get("files").members():
        if key in sources and file.get("sha256").to(str) == text_digest(sources[key]):
            found[key] = {name: _witness(entry) for name, entry in file.get("witnesses").members()}
    return found


def _witness(data: JsonPart) -> WitnessText:
    return WitnessText(*(data.get(name).to(str) for name in WitnessText._fields))
