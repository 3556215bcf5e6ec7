"""Which checks catch which mutants of a file, and which of them it takes to catch all."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from faultbook.mutation.results import DETECTED, UNDETECTED, subsuming
from faultbook.reports.site.mutation_data import MutatedFile, MutationResults, ReportedMutant
from faultbook.search.cover import smallest_cover

_MAX_COLUMNS = 48  # beyond this, mutants share columns so that the table keeps its width
_MAX_ROWS = 1000
_SHADES = 5


@dataclass(frozen=True)
class Column:
    mutants: Sequence[ReportedMutant]

    @property
    def first(self) -> int:
        return self.mutants[0].start[0]

    @property
    def title(self) -> str:
        last = self.mutants[-1].start[0]
        place = f"line {last}" if last == self.first else f"lines {self.first} to {last}"
        return f"{place}, mutant {self.mutants[0].id}" if len(self.mutants) == 1 else place

    @property
    def missed(self) -> int:
        return sum(mutant.status in UNDETECTED for mutant in self.mutants)

    @property
    def unnamed(self) -> int:
        """How many were caught with no check named, as on import."""
        return sum(mutant.status in DETECTED and not mutant.killed_by for mutant in self.mutants)

    def shade(self, count: int) -> int:
        """The darkest is kept for all."""
        total = len(self.mutants)
        return _SHADES if count == total else ceil((_SHADES - 1) * count / total)


@dataclass(frozen=True)
class HeatRow:
    name: str
    counts: list[int]
    alone: int
    needed: bool


def _columns(mutants: list[ReportedMutant]) -> list[Column]:
    """One a mutant where they fit, and otherwise one for each run of lines."""
    if len(mutants) <= _MAX_COLUMNS:
        return [Column([mutant]) for mutant in mutants]
    lines = [list(group) for _, group in groupby(mutants, lambda mutant: mutant.start[0])]
    bands: dict[int, list[ReportedMutant]] = {}
    for at, line in enumerate(lines):
        bands.setdefault(at * _MAX_COLUMNS // len(lines), []).extend(line)
    return [Column(band) for band in bands.values()]


def _is_conclusive(file: MutatedFile) -> bool:
    """Whether every check has met every mutant, without which none can be called spare."""
    return file.matrix and not file.scorecard.is_cut_short and not file.standing.changes


@dataclass(frozen=True)
class Spares:
    """Of all the project's checks, which it takes to catch the mutants of all its files."""

    needed: Collection[str]
    """By id."""
    spare: Sequence[str]
    """By name."""


def project_spares(results: MutationResults) -> Spares | None:
    """None unless a whole run with the matrix still holds."""
    files, standing = [file for file in results.files if file.mutants], results.standing
    if results.total.partial or not standing.is_known or not all(map(_is_conclusive, files)):
        return None
    killers = {mutant.id: mutant.killed_by for file in files for mutant in file.mutants}
    kills: dict[str, set[str]] = {}
    for mutant in sorted(subsuming(killers)):  # checks that catch these catch all
        for test in killers[mutant]:
            kills.setdefault(test, set()).add(mutant)
    needed = set(smallest_cover(kills)[0])
    spare = sorted(name for test, name in results.tests.items() if test not in needed)
    return Spares(needed, spare) if needed else None


def short_names(names: Collection[str]) -> dict[str, str]:
    """Without the folders, or the file, that all the tests among them share."""
    files = {name.partition("::")[0] for name in names if ".py::" in name}
    folder = posixpath.commonpath([posixpath.dirname(file).lstrip("/") for file in files] or [""])
    shared = f"{min(files)}::" if len(files) == 1 else f"{folder}/"
    return {name: name.removeprefix(shared) for name in names}


class KillMatrix:
    def __init__(self, file: MutatedFile, spares: Spares | None) -> None:
        self._file, self.spares = file, spares
        scored = [mutant for mutant in file.mutants if mutant.status in (*DETECTED, *UNDETECTED)]
        self.columns = _columns(scored)
        self.missed = [column.missed for column in self.columns]
        self.unnamed = [column.unnamed for column in self.columns]
        self.conclusive = _is_conclusive(file)
        self.names = short_names(file.tests.values())
        rows = sorted(self._rows(), key=lambda row: (not row.needed, -sum(row.counts), row.name))
        self.rows, self.more_checks = rows[:_MAX_ROWS], len(rows[_MAX_ROWS:])
        self.needed = [row.name for row in rows if row.needed]
        self.spare = len(rows) - len(self.needed)

    def _rows(self) -> Iterator[HeatRow]:
        tests = self._file.tests
        counts = {test: [0] * len(self.columns) for test in tests}
        kills: dict[str, set[str]] = {test: set() for test in tests}
        alone: Counter[str] = Counter()
        for at, column in enumerate(self.columns):
            for mutant in column.mutants:
                for test in mutant.killed_by:
                    counts[test][at] += 1
                    kills[test].add(mutant.id)
                    alone[test] += len(mutant.killed_by) == 1
        if self.spares:
            needed = self.spares.needed
        else:
            needed = set(smallest_cover(kills)[0] if self.conclusive else ())
        for test, name in tests.items():
            yield HeatRow(name, counts[test], alone[test], test in needed)
