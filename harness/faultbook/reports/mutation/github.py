"""A mutation report as GitHub Actions shows it. Outside it, nothing is written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import click

from faultbook.errors import InputError
from faultbook.mutation.stryker import MutationReport
from faultbook.records.index import record_ids
from faultbook.records.parts import read_document
from faultbook.records.project import Project, find_project
from faultbook.reports.commands import next_steps
from faultbook.reports.github_commands import Annotation, active, announce, markdown
from faultbook.reports.mutation.scores import file_cards, mutation_summary
from faultbook.reports.mutation.survivors import (
    FunctionSurvivors,
    Survivor,
    Triage,
    reach,
    size,
)
from faultbook.reports.text import counted

_MAX_ON_A_LINE = 5


def announce_mutation(report: MutationReport, root: Path, *, err: bool = True) -> None:
    """Annotations on the lines with logic survivors, and a step summary.

    The runner reads commands from both streams. `err` keeps them off standard output.
    """
    if active():
        triage, project = Triage.of(report), find_project(root)
        annotations = _in_records(_annotations(report, triage), project)
        announce(annotations, _summary(report, triage), project.root, err)


def _annotations(report: MutationReport, triage: Triage) -> Iterator[Annotation]:
    arguments = report["config"].get("arguments", ())
    for line in _likeliest_lines(triage.new):
        title = f"{counted(len(line), 'surviving mutant')} on a changed line"
        yield Annotation("error", title, _message(line, arguments), line[0].key, line[0].line)
    for line in _likeliest_lines(triage.logic):
        title = counted(len(line), "surviving mutant")
        yield Annotation("warning", title, _message(line, arguments), line[0].key, line[0].line)
    for group in triage.unreached:
        count = counted(len(group.survivors), "mutant")
        message = f"No test reaches {count} of {group.name}, on {group.place}."
        yield Annotation(
            "warning", "Code that no test reaches", message, group.key, group.first_line
        )


def _likeliest_lines(groups: Sequence[FunctionSurvivors]) -> list[list[Survivor]]:
    lines = (line for group in groups for line in group.by_line)
    return sorted(lines, key=lambda line: -line[0].priority)


def _message(line: Sequence[Survivor], arguments: Sequence[str]) -> str:
    rows = [
        f"Mutant {survivor.id} {'survives' if survivor.reached else 'is reached by no test'}: "
        f"{survivor.splice.brief()}"
        for survivor in line[:_MAX_ON_A_LINE]
    ]
    if tests := reach(line[0].tests, line[0].on_import):
        rows.append(f"It is {tests}.")
    steps = next_steps(arguments, line[0].id)
    return "\n".join([*rows, *(f"{purpose}: {command}" for purpose, command in steps.items())])


def _in_records(annotations: Iterator[Annotation], project: Project) -> Iterator[Annotation]:
    """Those of an inline repair move to its record."""
    records = {f"{name}/repair.py": path for path, name in record_ids(project).items() if name}
    lines_of = cache(lambda path: _record_lines(project, path))
    for annotation in annotations:
        record = records.get(annotation.path or "")
        places = lines_of(record) if record else None
        yield (
            replace(annotation, path=record, line=places.get(annotation.line or 0, places[0]))
            if places
            else annotation
        )


def _record_lines(project: Project, path: str) -> dict[int, int] | None:
    """The record's line for each line of its inline repair; for 0, where that starts."""
    try:
        repair = read_document(path, project.read).named("a record")["repair"][1]
        node = repair.named("repair")["source"][1]
        source, rows = node.text("source"), project.read(path).splitlines()
    except (InputError, OSError, KeyError):
        return None
    # Only a literal block holds the source line for line.
    pairs = enumerate(zip(source.encode().splitlines(), rows[node.line :], strict=False), 1)
    same = {at: node.line + at for at, (one, other) in pairs if one.strip() == other.strip()}
    return {0: node.line, **same}


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _header(*names: str) -> str:
    return f"{_row(*names)}\n{_row(*['---'] * len(names))}"


def _code(text: object) -> str:
    return f"<code>{markdown(text)}</code>"


def _survivor_table(groups: Sequence[FunctionSurvivors]) -> Iterator[str]:
    yield _header("function", "place", "change", "mutant", "tests")
    for group in groups:
        for first, *rest in group.by_line:
            name = _code(first.id) + (f" and {len(rest)} more on this line" if rest else "")
            place = markdown(f"{first.key}:{first.line}")
            tests = reach(first.tests, first.on_import, 1) if first.reached else "not reached"
            change = _code(first.splice.brief())
            yield _row(markdown(group.name), place, change, name, markdown(tests))


def _folded(title: str, blocks: Iterator[str]) -> list[str]:
    return [f"\n<details><summary>{markdown(title)}</summary>\n", *blocks, "\n</details>"]


def _logic(triage: Triage) -> Iterator[str]:
    if triage.logic:
        yield f"\n### {counted(size(triage.logic), 'logic survivor')}\n"
        yield from _survivor_table(triage.logic)
    if triage.unreached:
        yield f"\n### Code that no test reaches\n\n{_header('function', 'place', 'mutants')}"
    for group in triage.unreached:
        yield _row(
            markdown(group.name), markdown(f"{group.key}, {group.place}"), len(group.survivors)
        )


def _scores(report: MutationReport) -> Iterator[str]:
    yield "\n### Scores\n"
    yield _header("file", "score", "logic score", "detected", "survived", "not reached", "accepted")
    for key, card in file_cards(report).items():
        if card.run:
            counts = (card.statuses[name] for name in ("Survived", "NoCoverage", "Ignored"))
            yield _row(markdown(key), card, card.logic_score, card.detected, *counts)


def _summary(report: MutationReport, triage: Triage) -> Iterator[str]:
    yield f"\n## Faultbook mutation\n\n{markdown(click.unstyle(mutation_summary(report)))}"
    if omissions := report.get("omissions"):
        yield "\nThe score is partial.\n"
        yield from (f"- {markdown(text)}" for text in omissions)
    if triage.new:
        yield f"\n### {counted(size(triage.new), 'logic survivor')} on changed lines\n"
        yield from _survivor_table(triage.new)
    yield from _logic(triage)
    if triage.others:
        yield from _folded(triage.other_kinds, _survivor_table(triage.others))
    if groups := triage.new + triage.logic + triage.unreached + triage.others:
        yield "\n### What to do with a survivor, such as the first\n"
        steps = next_steps(report["config"].get("arguments", ()), groups[0].survivors[0].id)
        yield from (f"- {purpose}: {_code(command)}" for purpose, command in steps.items())
    if skipped := report.get("skippedTests"):
        title = f"{counted(len(skipped), 'test')} left out, as failing or flaky"
        yield from _folded(title, (f"- {_code(test)}" for test in skipped))
    yield from _scores(report)
