"""Results as GitHub Actions shows them. Outside it, nothing is written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from faultbook.errors import InputError
from faultbook.gate.entries import GateEntry, ProblemEntry
from faultbook.gate.report import CheckReport
from faultbook.gate.verdicts import exit_code
from faultbook.records.index import record_ids
from faultbook.records.parts import read_document
from faultbook.records.project import Project, find_project
from faultbook.reports.github_commands import (
    MAX_ANNOTATIONS,
    Annotation,
    active,
    append_summary,
    commands,
    markdown,
)
from faultbook.reports.junit import failure_text
from faultbook.reports.terminal import entry_name, summary
from faultbook.reports.text import counted, lines
from faultbook.values.display import shorten

_UNDETECTED = {"Survived": "survives", "NoCoverage": "is reached by no check"}
_MAX_DETAIL = 8000
_MAX_CODE = 200

Report = Mapping[str, Any]


def _announce(
    annotations: Iterable[Annotation], blocks: Iterable[str], root: Path, err: bool
) -> None:
    pending = iter(annotations)
    shown = list(islice(pending, MAX_ANNOTATIONS))
    if hidden := sum(1 for _ in pending):
        message = f"GitHub has no room for {hidden:,} more. See the step's summary or its log."
        shown.append(Annotation("notice", "Faultbook", message))
    for line in commands(shown, root):
        click.echo(line, err=err)
    try:
        append_summary(blocks)
    except OSError as error:  # the verdict stands without it
        click.echo(f"warning: the step summary can't be written: {error.strerror}.", err=True)


def announce_check(report: CheckReport, root: Path, *, err: bool = True) -> None:
    """An error on the line of each problem, and a step summary."""
    if active():
        _announce(_problems(report), _check_summary(report), root, err)


def _failing(report: CheckReport) -> Iterator[GateEntry]:
    entries: Iterable[GateEntry] = chain(report.cases(), report.mutants) if report.exit_code else ()
    return (each for each in entries if exit_code(each["verdict"], locked=report.locked))


def _relapses_first(report: CheckReport) -> Iterator[GateEntry]:
    for relapsed in (True, False):
        for entry in _failing(report):
            if any("relapse" in problem for problem in entry["problems"]) == relapsed:
                yield entry


def _problems(report: CheckReport) -> Iterator[Annotation]:
    """Every record's first problem comes first, so that one record can't take all the room."""
    for entry in _relapses_first(report):
        yield _annotation(entry, entry["problems"][:1])
    for entry in _failing(report):
        for problem in entry["problems"][1:]:
            yield _annotation(entry, [problem])


def _annotation(entry: GateEntry, problems: list[ProblemEntry]) -> Annotation:
    """Of one problem; or of none, for an unproven case."""
    alone = entry.copy()
    alone["problems"] = problems
    kind = problems[0]["code"] if problems else entry["verdict"]
    line = problems[0].get("line", 1) if problems else 1
    title = f"{kind}: {entry_name(entry)}"
    relapse = problems[0].get("relapse") if problems else None
    if relapse and relapse["file"]:
        # On the code, where a pull request shows it beside the change that brought the bug back.
        title = f"A known bug is back: {entry.get('title')} ({entry_name(entry)})"
        return Annotation("error", title, failure_text(alone), relapse["file"], relapse["line"])
    return Annotation("error", title, failure_text(alone), entry["path"], line)


def _check_summary(report: CheckReport) -> Iterator[str]:
    yield f"\n## Faultbook gate\n\n{markdown(click.unstyle(summary(report)))}\n"
    for entry in _relapses_first(report):
        heading = f"{entry['verdict']}: {entry_name(entry)} {entry.get('title') or ''}"
        detail = "\n".join(map(markdown, lines(failure_text(entry)[:_MAX_DETAIL])))
        yield f"### {markdown(heading[:500].strip())}\n\n<pre>{detail}</pre>\n"


def announce_mutation(report: Report, root: Path | None = None, *, err: bool = True) -> None:
    """A warning on each line with survivors, and a step summary, from a Stryker report.

    The runner reads commands from both streams. `err` keeps them off standard output.
    """
    if active():
        project = find_project(root or report.get("projectRoot"))
        _announce(_survivors(report, project), _mutation_summary(report), project.root, err)


def _undetected(file: Report) -> Iterator[tuple[int, Report, str, str]]:
    """Each such mutant in line order, after its line and before its old and new text."""
    rows = file["source"].split("\n")
    found = [each for each in file["mutants"] if each["status"] in _UNDETECTED]
    for mutant in sorted(found, key=lambda each: each["location"]["start"]["line"]):
        start, end = mutant["location"]["start"], mutant["location"]["end"]
        span = rows[start["line"] - 1 : end["line"]] or [""]
        span[-1] = span[-1][: end["column"] - 1]
        texts = "\n".join(span)[start["column"] - 1 :], mutant.get("replacement", "")
        old, new = (" ".join(map(str.strip, text.split("\n"))) for text in texts)
        yield start["line"], mutant, shorten(old, _MAX_CODE), shorten(new, _MAX_CODE)


def _survivors(report: Report, project: Project) -> Iterator[Annotation]:
    records = {f"{name}/repair.py": path for path, name in record_ids(project).items() if name}
    for key, file in report["files"].items():
        by_line: dict[int, list[str]] = {}
        for line, mutant, old, new in _undetected(file):
            fate = _UNDETECTED[mutant["status"]]
            text = f"Mutant {mutant['id']} {fate}: {old} → {new or '(nothing)'}"
            by_line.setdefault(line, []).append(text)
        places = _record_lines(project, records[key]) if by_line and key in records else None
        for line, texts in by_line.items():
            title = counted(len(texts), "surviving mutant")
            place = (records[key], places.get(line, places[0])) if places else (key, line)
            yield Annotation("warning", title, "\n".join(texts), *place)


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


def _score_row(name: str, statuses: Counter[str]) -> str:
    detected = statuses["Killed"] + statuses["Timeout"]
    total = detected + statuses["Survived"] + statuses["NoCoverage"]
    # Rounded down, so that 100% means no survivor.
    score = f"{1000 * detected // total / 10:.1f}%" if total else "none"
    counts = (detected, statuses["Survived"], statuses["NoCoverage"], statuses["Ignored"])
    return f"| {name} | {score} | {' | '.join(f'{count:,}' for count in counts)} |"


def _mutation_summary(report: Report) -> Iterator[str]:
    files = report["files"]
    statuses = {key: Counter(m["status"] for m in file["mutants"]) for key, file in files.items()}
    yield (
        "\n## Faultbook mutation\n\n| file | score | detected | survived | not reached | accepted |"
        "\n| --- | ---: | ---: | ---: | ---: | ---: |"
    )
    if len(files) != 1:
        yield _score_row("**all**", sum(statuses.values(), Counter()))
    yield from (_score_row(markdown(key), counts) for key, counts in statuses.items())
    for key, file in files.items():
        for at, (line, mutant, old, new) in enumerate(_undetected(file)):
            if not at:
                yield (
                    f"\n### Survivors in {markdown(key)}\n\n"
                    "| line | mutant | status | original | changed to |\n"
                    "| ---: | --- | --- | --- | --- |"
                )
            code = (f"<code>{markdown(text)}</code>" if text else "" for text in (old, new))
            yield f"| {line} | {markdown(mutant['id'])} | {mutant['status']} | {' | '.join(code)} |"
