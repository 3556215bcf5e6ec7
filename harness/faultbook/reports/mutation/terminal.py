"""A mutation report as lines for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import click

from faultbook.mutation import stryker
from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.results import UNDETECTED
from faultbook.reports.commands import next_steps
from faultbook.reports.mutation.scores import (
    STATUS_WORDS,
    file_cards,
    mutation_summary,
    shown_status,
)
from faultbook.reports.mutation.survivors import (
    FunctionSurvivors,
    Survivor,
    Triage,
    size,
    splice_of,
)
from faultbook.reports.text import counted, lines, printable, table

MAX_SURVIVORS = 20
_MAX_OF_A_FUNCTION = 4
_MAX_ROWS = 10
"""Of each lesser list: unreached functions, files and tests."""


@dataclass(frozen=True)
class Detail:
    """How much of a report to show."""

    everything: bool = False
    other_kinds: bool = False
    each_mutant: bool = False
    """Every mutant in full, detected or not, as for `--mutant`."""

    def cap(self, most: int) -> int | None:
        return None if self.everything else most


def _heading(text: str) -> list[str]:
    return ["", click.style(text, bold=True)]


def _more(count: int, noun: str) -> list[str]:
    return [f"  … and {counted(count, f'more {noun}')}; --show-all lists them."] if count else []


def _listed(names: Sequence[str], noun: str, detail: Detail) -> list[str]:
    shown = [f"  {printable(name)}" for name in names[: detail.cap(_MAX_ROWS)]]
    return shown + _more(len(names) - len(shown), noun)


def _row(survivor: Survivor, beside: int) -> str:
    head, old, new, tail = map(printable, survivor.splice.brief())
    change = f"{head}«{click.style(old, fg='red')} → {click.style(new, fg='green')}»{tail}"
    remarks = [survivor.kind] * (survivor.kind != LOGIC)
    remarks += ["not reached"] * (not survivor.reached)
    remarks += [f"+{beside} on this line"] * bool(beside)
    name = survivor.id + (f" ({', '.join(remarks)})" if remarks else "")
    place = printable(f"  {survivor.key}:{survivor.line}")
    return f"  {place}  {change}  {click.style(printable(name), dim=True)}"


def _function_lines(groups: Sequence[FunctionSurvivors], detail: Detail) -> Iterator[str]:
    room, hidden = MAX_SURVIVORS, size(groups)
    # One function takes more than its share only where no other needs the room.
    share = max(_MAX_OF_A_FUNCTION, MAX_SURVIVORS // len(groups))
    for group in groups:
        if detail.everything:
            rows = [[survivor] for survivor in group.survivors]
        else:
            rows = group.by_line[: min(share, room)]
            room -= len(rows)
        if rows:
            name = click.style(printable(f"  {group.name}"), bold=True)
            yield f"{name}, {printable(group.reach)}" if group.reach else name
        for first, *rest in rows:
            yield _row(first, len(rest))
            hidden -= 1 + len(rest)
    yield from _more(hidden, "survivor")


def _unreached_lines(groups: Sequence[FunctionSurvivors], detail: Detail) -> list[str]:
    rows = [
        f"{group.key}:{group.first_line}  {group.name}: "
        f"{counted(len(group.survivors), 'mutant')}, on {group.place}, "
        f"such as {group.survivors[0].id}"
        for group in groups
    ]
    return _heading("Code that no test reaches") + _listed(rows, "function", detail)


def _step_lines(report: stryker.MutationReport, mutant: str) -> Iterator[str]:
    for purpose, command in next_steps(report["config"].get("arguments", ()), mutant).items():
        yield printable(f"  {purpose + ':':<25}{command}")


def _survivor_lines(report: stryker.MutationReport, detail: Detail) -> Iterator[str]:
    triage = Triage.of(report)
    shown = triage.new + triage.logic + triage.unreached
    if triage.new:
        count = counted(size(triage.new), "logic survivor")
        yield from _heading(f"{count} on changed lines, so --fail-on-new fails")
        yield from _function_lines(triage.new, detail)
    if triage.logic:
        count = counted(size(triage.logic), "logic survivor")
        yield from _heading(f"{count}, the likeliest holes first")
        yield from _function_lines(triage.logic, detail)
    if triage.unreached:
        yield from _unreached_lines(triage.unreached, detail)
    if triage.others and detail.other_kinds:
        shown += triage.others
        yield from _heading(printable(triage.other_kinds))
        yield from _function_lines(triage.others, detail)
    elif triage.others:
        yield from ["", f"{printable(triage.other_kinds)}; --show-kinds lists them."]
    if shown:
        yield from _heading("What to do with a survivor, such as the first")
        yield from _step_lines(report, shown[0].survivors[0].id)


def _mutant_lines(key: str, rows: Sequence[str], mutant: stryker.MutantEntry) -> Iterator[str]:
    word = STATUS_WORDS.get(shown_status(mutant), "not run")
    if mutant.get("acceptedEquivalent") and mutant["status"] != "Ignored":
        word = "accepted as equivalent, but killed"
    place = click.style(printable(f"{key}:{mutant['location']['start']['line']}"), bold=True)
    kind = "" if stryker.is_logic(mutant) else f" ({mutant['kind']})"
    yield f"{place}: {word}  {printable(mutant['id'] + kind)}"
    head, old, new, tail = splice_of(rows, mutant)
    yield from (click.style(row, fg="red") for row in lines(head + old + tail, "  - "))
    yield from (click.style(row, fg="green") for row in lines(head + new + tail, "  + "))
    if "statusReason" in mutant:
        yield from lines(mutant["statusReason"], "  ")


def _file_lines(report: stryker.MutationReport, key: str, detail: Detail) -> Iterator[str]:
    file = report["files"][key]
    rows = file["source"].split("\n")
    for mutant in file["mutants"]:
        refuted = mutant.get("acceptedEquivalent") and mutant["status"] != "Ignored"
        if detail.each_mutant or refuted:
            yield from _mutant_lines(key, rows, mutant)
        if detail.each_mutant and mutant["status"] in UNDETECTED:
            if mutant.get("static"):
                yield "  It is run on import."
            if tests := mutant.get("coveredBy"):
                yield "  Reached by:"
                yield from (f"  {row}" for row in _listed(tests, "test", detail))
            yield from _step_lines(report, mutant["id"])
    for name, place in file["staleEquivalents"].items():
        yield printable(f"{place}: the equivalent {name} matches no mutant of {key}.")
    if hardest := [mutant for mutant in file["mutants"] if mutant.get("subsuming")]:
        yield printable(
            f"{key}: checks that kill these {len(hardest)} mutants kill all the killed:"
        )
        for mutant in hardest:
            yield printable(f"  line {mutant['location']['start']['line']}  {mutant['id']}")


def _table_lines(report: stryker.MutationReport, detail: Detail) -> Iterator[str]:
    cards = [(key, card) for key, card in file_cards(report).items() if card.run]
    if len(cards) > 1 and report["score"] is not None:
        logic = any(card.logic_score for _, card in cards)  # a sample has none
        rows = [
            [key, *(card.statuses[x] for x in STATUS_WORDS), *[card.logic_score] * logic, card]
            for key, card in cards[: detail.cap(_MAX_ROWS)]
        ]
        yield from ["", *table(["file", *STATUS_WORDS.values(), *["logic"] * logic, "score"], rows)]
        yield from _more(len(cards) - len(rows), "file")


def _report_lines(report: stryker.MutationReport, detail: Detail) -> Iterator[str]:
    yield from (f"note: {printable(note)}" for note in report.get("notes", ()))
    if not detail.each_mutant:
        yield from _survivor_lines(report, detail)
    if remarks := [row for key in report["files"] for row in _file_lines(report, key, detail)]:
        yield from ["", *remarks]
    if skipped := report.get("skippedTests"):
        count = counted(len(skipped), "test")
        yield from _heading(f"{count} left out, as failing or flaky on the unchanged code")
        yield from _listed(skipped, "test", detail)
    yield from _table_lines(report, detail)
    yield ""
    if not detail.each_mutant:  # whoever names a mutant knows that the rest is left out
        yield from (f"partial: {printable(text)}" for text in report.get("omissions", ()))
    yield mutation_summary(report)


def mutation_text(report: stryker.MutationReport, detail: Detail) -> str:
    return "\n".join(_report_lines(report, detail)).lstrip("\n")
