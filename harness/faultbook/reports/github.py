"""The gate's results as GitHub Actions shows them. Outside it, nothing is written."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from faultbook.gate.entries import GateEntry, ProblemEntry
from faultbook.gate.report import CheckReport
from faultbook.gate.verdicts import exit_code
from faultbook.reports.github_commands import (
    Annotation,
    active,
    announce,
    markdown,
)
from faultbook.reports.junit import failure_text
from faultbook.reports.terminal import entry_name, summary
from faultbook.reports.text import lines

_MAX_DETAIL = 8000  # so that one record can't use up the summary


def announce_check(report: CheckReport, root: Path, *, err: bool = True) -> None:
    """An error on the line of each problem, and a step summary."""
    if active():
        announce(_problems(report), _check_summary(report), root, err)


def _failing(report: CheckReport) -> Iterator[GateEntry]:
    entries: Iterable[GateEntry] = chain(report.cases(), report.mutants) if report.exit_code else ()
    return (entry for entry in entries if exit_code(entry["verdict"], locked=report.locked))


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
