"""A mutation report as lines for a person."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from faultbook.mutation import stryker
from faultbook.mutation.findings import Status
from faultbook.mutation.results import UNDETECTED, score
from faultbook.reports.text import counted, lines, printable, table

_STATUSES: dict[Status, str] = {
    "Killed": "killed",
    "Timeout": "timed out",
    "Survived": "survived",
    "NoCoverage": "not reached",
    "Ignored": "equivalent",
}


def percent(value: float | None) -> str:
    """Rounded down, so that a score under a threshold never looks as if it met it."""
    return "no score" if value is None else f"{math.floor(value * 10 + 1e-9) / 10:.1f}%"


def mutant_diff(rows: Sequence[str], mutant: stryker.MutantEntry) -> tuple[str, str]:
    """The whole lines that it touches, before and after. `rows` are the source's lines."""
    start, end = mutant["location"]["start"], mutant["location"]["end"]
    before = rows[start["line"] - 1 : end["line"]]
    after = (
        before[0][: start["column"] - 1] + mutant["replacement"] + before[-1][end["column"] - 1 :]
    )
    return "\n".join(before), after


def _mutant_lines(
    key: str, rows: Sequence[str], mutant: stryker.MutantEntry, word: str
) -> Iterator[str]:
    place = f"{key}:{mutant['location']['start']['line']}"
    yield f"{click.style(printable(place), bold=True)}: {word}  {printable(mutant['id'])}"
    before, after = mutant_diff(rows, mutant)
    yield from (click.style(row, fg="red") for row in lines(before, "  - "))
    yield from (click.style(row, fg="green") for row in lines(after, "  + "))


def _file_lines(key: str, file: stryker.FileEntry, every: bool) -> Iterator[str]:
    rows = file["source"].split("\n")
    for mutant in file["mutants"]:
        status = mutant["status"]
        refuted = mutant.get("acceptedEquivalent") and status != "Ignored"
        if every or refuted or status in UNDETECTED:
            word = "accepted as equivalent, but killed" if refuted else _STATUSES[status]
            yield from _mutant_lines(key, rows, mutant, word)
            if "statusReason" in mutant:
                yield from lines(mutant["statusReason"], "  ")
    for name, place in file["staleEquivalents"].items():
        yield printable(f"{place}: the equivalent {name} matches no mutant of {key}.")
    if hardest := [each for each in file["mutants"] if each.get("subsuming")]:
        yield printable(
            f"{key}: checks that kill these {len(hardest)} mutants kill all the killed:"
        )
        for mutant in hardest:
            yield printable(f"  line {mutant['location']['start']['line']}  {mutant['id']}")


def mutation_lines(report: stryker.MutationReport, *, every: bool = False) -> Iterator[str]:
    """With `every`, detected mutants are shown too."""
    yield from (f"note: {printable(note)}" for note in report.get("notes", ()))
    rows = []
    for key, file in report["files"].items():
        yield from _file_lines(key, file, every)
        if counts := Counter(each["status"] for each in file["mutants"]):
            rows.append(
                [key, *(counts[name] for name in _STATUSES), percent(score(counts.elements()))]
            )
    if len(rows) > 1:
        yield from ["", *table(["file", *_STATUSES.values(), "score"], rows)]
    survivors = [each for each in stryker.mutants(report) if each["status"] == "Survived"]
    if unconfirmed := sum(each.get("confirmed") is False for each in survivors):
        yield (
            f"{unconfirmed:,} of {counted(len(survivors), 'survivor')} met only the tests that "
            "reach them. To run the whole suite on each, add --confirm."
        )
    yield mutation_summary(report)


def mutation_summary(report: stryker.MutationReport) -> str:
    counts = Counter(each["status"] for each in stryker.mutants(report))
    parts = ", ".join(
        f"{counts[name]:,} {word}" for name, word in _STATUSES.items() if counts[name]
    )
    text = counted(counts.total(), "mutant") + (f": {parts}" if parts else "")
    text += f"; score {percent(report['score'])}" if report["score"] is not None else "; no score"
    if stryker.under_threshold(report):
        text += f", under the {report['config']['failUnder']:g}% asked for"
    if refuted := stryker.refuted(report):
        text += f"; {counted(len(refuted), 'accepted equivalent')} killed"
    return (
        f"{click.style('FAILED', fg='red', bold=True)}  {text}"
        if stryker.exit_code(report)
        else text
    )
