"""A review as lines for a person."""

from collections.abc import Iterator

import click

from faultbook.history.review.findings import Finding, ReviewReport
from faultbook.reports.text import counted, lines, printable

_DIFF_ROWS = 12
_COLOURS = {"-": "red", "+": "green"}


def diff_rows(finding: Finding) -> list[str]:
    rows = finding.get("diff", "").splitlines()
    hidden = len(rows) - _DIFF_ROWS
    return rows if hidden <= 1 else [*rows[:_DIFF_ROWS], f"  … and {hidden:,} more lines"]


def details(finding: Finding) -> list[str]:
    """All but its place and its message, as plain printable lines."""
    rows = [row for text in diff_rows(finding) for row in lines(text, "  ")]
    rows += [printable(finding["evidence"]), printable(finding["next_step"])]
    test = lines(finding["test"], "  ") if "test" in finding else []
    return rows + [row.rstrip() for row in test]


def outcome(report: ReviewReport) -> str:
    blocking = sum(finding["blocking"] for finding in report["findings"])
    advice = len(report["findings"]) - blocking
    parts = [f"{counted(blocking, 'finding')} block{'s' * (blocking == 1)}"] if blocking else []
    parts += ["the tests fail"] if report["problem"] else []
    parts = parts or ["nothing blocks"]
    parts += [f"{advice:,} to consider"] if advice else []
    parts += [f"{len(report['accepted']):,} accepted"] if report["accepted"] else []
    parts += ["not all was looked at"] if report["not_looked_at"] else []
    return ", ".join(parts)


def extent(report: ReviewReport) -> str:
    counts, base = report["looked_at"], report["base"]
    if not any(counts.values()) and not report["not_looked_at"] and not report["findings"]:
        return f"No behaviour has changed since {base}."
    fixes = f"{counts['fixes']:,} past fix{'es' * (counts['fixes'] != 1)}"
    changes, mutants = counted(counts["changes"], "change"), counted(counts["mutants"], "mutant")
    return f"Tried {changes}, {fixes} and {mutants} against {base}."


def review_lines(report: ReviewReport) -> Iterator[str]:
    for finding in report["findings"]:
        word, colour = ("blocks", "red") if finding["blocking"] else ("advice", "yellow")
        place = printable(f"{finding['file']}:{finding['line']}")
        yield f"{click.style(word, fg=colour, bold=True)}  {finding['kind']}  {place}"
        yield f"  {printable(finding['message'])}"
        count = len(diff_rows(finding))
        for at, row in enumerate(details(finding)):
            marked = _COLOURS.get(row[2:3]) if at < count else None
            yield click.style(f"  {row}".rstrip(), fg=marked)
        yield ""
    if report["problem"]:
        yield from lines(f"error: {report['problem']}")
    yield from (printable(f"not looked at: {what}") for what in report["not_looked_at"])
    yield from (printable(f"note: {note}") for note in report["notes"])
    word, colour = ("PASSED", "green") if report["passed"] else ("FAILED", "red")
    verdict = click.style(word, fg=colour, bold=True)
    yield f"{verdict}  {outcome(report)}. {printable(extent(report))}"
