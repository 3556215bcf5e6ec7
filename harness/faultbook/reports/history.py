"""What `mine` found, as lines for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from faultbook.history.report_types import MinedCommit, MineReport
from faultbook.reports.text import counted, lines, printable, table
from faultbook.values.display import shorten

_SUBJECT = 60
_DIFF_ROWS = 24
_TABLE_ROWS = 15
_COLOURS = {"-": "red", "+": "green"}


def _diff_lines(diff: str) -> Iterator[str]:
    rows, file = [], ""
    for row in diff.split("\n"):
        if row.startswith("+++ "):
            file = row[4:]
        elif row.startswith("@@ "):
            rows.append(f"{file}:{row.split()[1].lstrip('-').partition(',')[0]}")
        elif not row.startswith("--- "):
            rows.append(row)
    for row in rows[:_DIFF_ROWS]:
        yield click.style(lines(row, "    ")[0], fg=_COLOURS.get(row[:1]))
    if len(rows) > _DIFF_ROWS:
        yield f"    … and {counted(len(rows) - _DIFF_ROWS, 'more line')}, which --json gives"


def _hole_lines(entry: MinedCommit) -> Iterator[str]:
    witness = entry["witness"]
    status = click.style("unguarded", fg="red" if witness else "yellow")
    yield f"{status}  {entry['commit'][:7]}  {printable(entry['subject'])}"
    yield from _diff_lines(entry["diff"] or "")
    if witness:
        today, back = witness["repair"], witness["failure"]
        yield printable(f"  {witness['call']}: {today} today, and {back} with the bug back.")
        yield "  This test would catch it:"
        yield from (row.rstrip() for row in lines(witness["test"], "    "))
    else:
        yield printable(f"  The tests pass, and {entry['reason']}.")
    yield ""


def _detail(entry: MinedCommit) -> str:
    if not entry["caught_by"]:
        return shorten(entry["reason"] or "", _SUBJECT)
    first, *others = entry["caught_by"]
    tests = first.rpartition("::")[2] + (f" and {len(others)} more" if others else "")
    return f"{entry['case']}: {tests}" if entry["case"] else tests


def _table_lines(entries: Sequence[MinedCommit], *, verbose: bool) -> Iterator[str]:
    shown = entries if verbose else entries[:_TABLE_ROWS]
    rows = [
        (entry["status"], entry["commit"][:7], shorten(entry["subject"], _SUBJECT), _detail(entry))
        for entry in shown
    ]
    if rows:
        yield from table(("status", "commit", "subject", "caught by, or why not"), rows)
    if len(shown) < len(entries):
        yield f"… and {len(entries) - len(shown):,} more, which --verbose shows"


def mine_lines(report: MineReport, *, write: bool, verbose: bool) -> Iterator[str]:
    def having(*statuses: str) -> list[MinedCommit]:
        return [
            entry for status in statuses for entry in report["commits"] if entry["status"] == status
        ]

    holes = sorted(having("unguarded"), key=lambda hole: ("elsewhere" in hole, not hole["witness"]))
    for entry in holes:
        yield from _hole_lines(entry)
    others = having("guarded", "gone", "skipped") if verbose else having("guarded", "gone")
    yield from _table_lines(others, verbose=verbose)
    yield from (f"note: {printable(note)}" for note in report["notes"])
    counts = Counter(entry["status"] for entry in report["commits"])
    shown = sum(bool(hole["witness"]) for hole in holes)
    yield (
        f"{counted(len(report['commits']), 'commit')}: {counts['unguarded']} unguarded"
        + (f" ({shown} with a call that shows the bug)" if holes else "")
        + f", {counts['guarded']} guarded, {counts['gone']} gone, {counts['skipped']} skipped"
    )
    if write:
        yield f"{counted(len(report['written']), 'record')} written to cases/"
    elif any(not entry["case"] for entry in having("guarded")):
        yield "--write makes a record of each guarded bug."
