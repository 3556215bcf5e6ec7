"""What a mutated file's page shows: its source with the survivors, and its kill matrix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.reports.commands import next_steps
from faultbook.reports.mutation.scores import Scorecard
from faultbook.reports.mutation.survivors import Splice, Survivor, Triage, reach
from faultbook.reports.site.code import Line, Row, lexed, line_html, split
from faultbook.reports.site.kill_matrix import KillMatrix, Spares
from faultbook.reports.site.mutation_data import MutatedFile, ReportedMutant

_MAX_TESTS = 10


def survivors_of(file: MutatedFile) -> Iterator[Survivor]:
    rows = file.source.split("\n")
    for mutant in file.mutants:
        if mutant.status in UNDETECTED:
            yield Survivor(
                file.key,
                mutant.id,
                mutant.start[0],
                Splice.at(rows, mutant.start, mutant.end, mutant.replacement),
                reached=mutant.status == "Survived",
                kind=mutant.kind or LOGIC,
                priority=mutant.priority,
                new=mutant.new,
                tests=[file.tests[test] for test in mutant.covered_by],
                on_import=mutant.on_import,
            )


def anchors_of(file: MutatedFile) -> dict[str, str]:
    """Each mutant's place on its file's page, by its id."""
    return {mutant.id: f"mutant-{at}" for at, mutant in enumerate(file.mutants, 1)}


@dataclass(frozen=True)
class Uncaught:
    """A mutant that no check caught: a survivor, or an accepted equivalent."""

    anchor: str
    mutant: ReportedMutant
    rows: list[Row]
    reach: str
    steps: dict[str, str]


@dataclass(frozen=True)
class SourceLine:
    number: int
    html: Markup
    detected: int
    uncaught: list[Uncaught]

    @property
    def survivors(self) -> list[Uncaught]:
        return [uncaught for uncaught in self.uncaught if uncaught.mutant.status in UNDETECTED]


class MutationView:
    def __init__(self, file: MutatedFile, score: Scorecard, spares: Spares | None) -> None:
        self.file, self.score = file, score
        self.triage, self.anchors = Triage(survivors_of(file)), anchors_of(file)
        # A mutant may start at the very end, after the last line feed.
        self._rows = [*split(file.source), ""]
        self._lexed = [*lexed(file.source, file.key), ()]
        self.uncaught = [
            self._uncaught(self.anchors[mutant.id], mutant)
            for mutant in file.mutants
            if mutant.status in (*UNDETECTED, "Ignored")
        ]
        self.matrix = KillMatrix(file, spares)

    def _uncaught(self, anchor: str, mutant: ReportedMutant) -> Uncaught:
        (first, start), (last, end) = mutant.start, mutant.end
        old = "\n".join(self._rows[first - 1 : last])
        head, tail = old[: start - 1], self._rows[last - 1][end - 1 :]
        new = head + mutant.replacement + tail
        sides = (
            ("-", old, self._lexed[first - 1 : last]),
            ("+", new, lexed(f"{new}\n", self.file.key)),
        )
        rows = []
        for sign, text, lines in sides:
            marked = _marked(text, lines, len(head), len(text) - len(tail))
            rows += [Row(sign, number, html) for number, html in enumerate(marked, first)]
        names = (self.file.tests[test] for test in mutant.covered_by)
        tests = reach(names, mutant.on_import, _MAX_TESTS)
        steps = next_steps(self.file.arguments, mutant.id) if mutant.status in UNDETECTED else {}
        return Uncaught(anchor, mutant, rows, tests, steps)

    def lines(self) -> Iterator[SourceLine]:
        detected = Counter(
            mutant.start[0] for mutant in self.file.mutants if mutant.status in DETECTED
        )
        uncaught: dict[int, list[Uncaught]] = {}
        for missed in self.uncaught:
            uncaught.setdefault(missed.mutant.start[0], []).append(missed)
        for number, line in enumerate(self._lexed, 1):
            if number < len(self._lexed) or number in uncaught:
                yield SourceLine(
                    number, line_html(line), detected[number], uncaught.get(number, [])
                )


def _marked(text: str, lines: Sequence[Line], start: int, end: int) -> Iterator[Markup]:
    """The lines of `text`, marked from offset `start` to `end`, but not in their indentation."""
    for row, line in zip(text.split("\n"), lines, strict=True):
        indent = len(row) - len(row.lstrip())
        yield line_html(line, [(max(start, indent), min(end, len(row)))])
        start, end = start - len(row) - 1, end - len(row) - 1
