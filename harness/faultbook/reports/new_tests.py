"""The report of `strengthen` on a pytest suite, as lines for a person."""

from collections.abc import Iterator

import click

from faultbook.authoring.report_types import SearchedSurvivor, StrengthenedFile, StrengthenReport
from faultbook.reports.authoring import remark_lines
from faultbook.reports.text import counted, lines, printable
from faultbook.values.display import one_line


def _change(survivor: SearchedSurvivor) -> str:
    return printable(
        f"line {survivor['line']}: {one_line(survivor['mutated'], 90)}  [{survivor['id']}]"
    )


def _file_lines(file: StrengthenedFile) -> Iterator[str]:
    survivors, tests = {each["id"]: each for each in file["survivors"]}, file.get("tests", [])
    left = [each for each in survivors.values() if each["status"] != "exposed"]
    title = f"{printable(file['key'])}: {counted(len(survivors), 'survivor')}"
    if survivors:
        title += f", {len(survivors) - len(left)} killed by {counted(len(tests), 'new test')}"
    if survivors and file["score"] is not None:
        title += f"; logic score {file['score']:.1f}% → {file['score_with_checks']:.1f}%"
    yield click.style(title, bold=True)
    for test in tests:
        yield from (click.style(row, fg="green") for row in lines(test["code"], "  + "))
        yield from (f"    kills {_change(survivors[name])}" for name in test["kills"])
    if left:
        yield "  still surviving:"
    for survivor in left:
        yield f"    {_change(survivor)}"
        if survivor["status"] == "unstable":
            yield "      it differs, but no test of that could be proved"
        elif survivor["trials"]:
            yield f"      no difference in {counted(survivor['trials'], 'trial')}"
        else:
            yield "      no call that reaches it was tried"
    yield from remark_lines([], file["notes"], "  ")


def new_test_lines(report: StrengthenReport) -> Iterator[str]:
    for file in report["files"]:
        yield from _file_lines(file)
    yield from remark_lines([], report["notes"])
    ids = [test["id"] for file in report["files"] for test in file.get("tests", [])]
    if ids:
        paths = printable(", ".join(dict.fromkeys(each.partition("::")[0] for each in ids)))
        verb = "Added" if report["written"] else "--write adds"
        yield f"{verb} {counted(len(ids), 'test')} to {paths}."
        yield "Each pins what the code does today, so read them: a wrong value is a bug."
