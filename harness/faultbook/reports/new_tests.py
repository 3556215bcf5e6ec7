"""The report of `strengthen` on a pytest suite, as lines for a person. It fits on a screen."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from faultbook.authoring.report_types import SearchedSurvivor, StrengthenedFile, StrengthenReport
from faultbook.reports.text import counted, lines, printable
from faultbook.values.display import one_line


class _Room(NamedTuple):
    """How much of each part is shown."""

    test_rows: int
    kills_a_test: int
    files: int
    survivors: int
    notes: int


_SCREEN = _Room(test_rows=22, kills_a_test=2, files=4, survivors=4, notes=3)  # under 50 rows
_ALL = _Room(*[sys.maxsize] * len(_Room._fields))
_CODE_WIDTH = 70

Located = tuple[str, SearchedSurvivor]
"""With the path of its source."""


def _change(path: str, survivor: SearchedSurvivor) -> str:
    code = one_line(survivor["mutated"], _CODE_WIDTH)
    return printable(f"{path}:{survivor['line']}: {code}  [{survivor['id']}]")


def _more(total: int, shown: int, noun: str) -> Iterator[str]:
    if total > shown:
        yield f"… and {counted(total - shown, f'more {noun}')}, which --verbose shows"


def _test_lines(report: StrengthenReport, killed: Sequence[Located], room: _Room) -> Iterator[str]:
    """Those that kill most come first."""
    kills = defaultdict(list)
    for path, survivor in killed:
        kills[survivor["check"]].append(_change(path, survivor))
    tests = [test for file in report["files"] for test in file.get("tests", [])]
    used = shown = 0
    for test in sorted(tests, key=lambda test: -len(kills[test["id"]])):
        changes = kills[test["id"]]
        rows = [click.style(row, fg="green") for row in lines(test["code"], "  + ")]
        rows += [f"    kills {change}" for change in changes[: room.kills_a_test]]
        if len(changes) > room.kills_a_test:
            rows[-1] += f" and {len(changes) - room.kills_a_test:,} more"
        if shown and used + len(rows) > room.test_rows:
            break
        used, shown = used + len(rows), shown + 1
        yield from rows
    yield from _more(len(tests), shown, "test")


def _file_line(file: StrengthenedFile) -> str:
    survivors = file["survivors"]
    killers = [survivor["check"] for survivor in survivors if survivor["status"] == "exposed"]
    text = f"{printable(file['key'])}: {counted(len(survivors), 'survivor')}"
    if survivors:
        text += f", {len(killers)} killed by {counted(len(set(killers)), 'new test')}"
    if survivors and file["score"] is not None:
        text += f"; logic score {file['score']:.1f}% → {file['score_with_checks']:.1f}%"
    return text


def _survivor_lines(left: Sequence[Located], room: _Room) -> Iterator[str]:
    """Those that are known to differ come first: they are holes for certain."""
    yield from ["Still surviving:"] if left else ()
    ranked = sorted(left, key=lambda pair: pair[1]["status"] != "unstable")
    for path, survivor in ranked[: room.survivors]:
        yield f"  {_change(path, survivor)}"
        if survivor["status"] == "unstable":
            yield "    it differs, but no test of that could be proved"
        elif survivor["trials"]:
            yield f"    no call that shows it was found among the {survivor['trials']:,} tried"
        else:
            yield "    no call that reaches it was tried"
    yield from _more(len(left), room.survivors, "survivor")


def new_test_lines(report: StrengthenReport, *, verbose: bool = False) -> Iterator[str]:
    room, files = _ALL if verbose else _SCREEN, report["files"]
    survivors = [(file["key"], survivor) for file in files for survivor in file["survivors"]]
    killed = [pair for pair in survivors if pair[1]["status"] == "exposed"]
    ids = [test["id"] for file in files for test in file.get("tests", [])]
    if ids:
        tests = f"{counted(len(ids), 'new test')} kill{'s' * (len(ids) == 1)}"
        title = f"{tests} {len(killed):,} of {counted(len(survivors), 'survivor')}:"
    else:
        title = f"{counted(len(survivors), 'survivor')}, and no new test."
    yield click.style(title, bold=True)
    yield from _test_lines(report, killed, room)
    yield from map(_file_line, sorted(files, key=lambda x: -len(x["survivors"]))[: room.files])
    yield from _more(len(files), room.files, "file")
    yield from _survivor_lines([x for x in survivors if x[1]["status"] != "exposed"], room)
    notes = report["notes"] + [f"{file['key']}: {x}" for file in files for x in file["notes"]]
    yield from (f"note: {printable(note)}" for note in notes[: room.notes])
    yield from _more(len(notes), room.notes, "note")
    if ids:
        paths = printable(", ".join(dict.fromkeys(test.partition("::")[0] for test in ids)))
        verb = "Added" if report["written"] else "--write adds"
        yield f"{verb} {counted(len(ids), 'test')} to {paths}."
        yield "Each pins what the code does today, so read them: a wrong value is a bug."
