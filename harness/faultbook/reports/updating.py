"""What `update` did, as lines for a person."""

from collections import Counter
from collections.abc import Iterator

import click

from faultbook.history.update.results import UpdateEntry, UpdateReport
from faultbook.reports.terminal import message_lines
from faultbook.reports.text import counted, lines, printable

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def update_lines(entry: UpdateEntry) -> Iterator[str]:
    """A record that needs nothing is only counted."""
    if entry["result"] == "unchanged":
        return
    status = click.style(f"{entry['result']:<9}", fg="red" if entry["problems"] else "green")
    name, title = entry["id"] or entry["path"], entry["title"] or ""
    yield f"{status} {printable(name)}  {printable(title)}".rstrip()
    for problem in entry["problems"]:
        yield from message_lines(entry["path"], problem)
    yield from (f"  {printable(change)}" for change in entry["changes"])
    for row in lines(entry["diff"]) if entry["diff"] else ():
        yield f"    {click.style(row, fg=_DIFF_COLOURS.get(row[:1]))}"


def update_summary(report: UpdateReport) -> Iterator[str]:
    counts = Counter(entry["result"] for entry in report["cases"])
    parts = ", ".join(f"{count:,} {result}" for result, count in sorted(counts.items()))
    yield f"{counted(counts.total(), 'case')}{': ' if parts else ''}{parts}"
    if counts["updated"] and not report["written"]:
        yield "Nothing was written. Add --write to save these changes."
