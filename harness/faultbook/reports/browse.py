"""A case as `list` and `show` present it."""

import difflib
from collections.abc import Iterator
from typing import TypedDict

import click

from faultbook.records.builds import BuildError, build
from faultbook.records.model import PROSE, Case, Check, Implementation, Reader
from faultbook.reports.text import lines, printable, table


class ListEntry(TypedDict):
    id: str
    path: str
    title: str
    family: str
    evaluation_group: str | None
    checks: int
    variants: int
    attempts: int
    sealed: bool


class ListDocument(TypedDict):
    """`list --json`"""

    format: int
    cases: list[ListEntry]


def listing_entry(case: Case) -> ListEntry:
    return {
        "id": case.id,
        "path": case.path,
        "title": case.title,
        "family": case.family,
        "evaluation_group": case.evaluation_group,
        "checks": len(case.checks),
        "variants": len(case.variants),
        "attempts": len(case.attempts),
        "sealed": case.digests is not None,
    }


def diff_lines(before: str, after: str, context: int = 1) -> Iterator[str]:
    """A unified diff without its file header."""
    rows = difflib.unified_diff(before.split("\n"), after.split("\n"), lineterm="", n=context)
    for row in list(rows)[2:]:
        yield click.style(printable(row.expandtabs(4)), fg={"-": "red", "+": "green"}.get(row[0]))


def _heading(text: str) -> list[str]:
    return ["", click.style(printable(text), bold=True)]


def _check_row(case: Case, check: Check) -> list[str]:
    given, expected = check.action.describe(100)[:100], check.expectation.describe(60)
    numbers = (
        str(number) for number, labels in enumerate(case.variants, 1) if check.label in labels
    )
    return [check.label, given, expected, " ".join(numbers)]


def case_lines(case: Case, read: Reader) -> Iterator[str]:
    yield click.style(printable(f"{case.id}  {case.title}"), bold=True)
    yield printable(f"{case.family}; {case.path}; {'sealed' if case.digests else 'unsealed'}")
    for name in PROSE:
        if text := getattr(case, name):
            yield from _heading(name.replace("_", " ").capitalize()) + lines(text, "  ")
    yield from _heading(f"Contract of {case.contract.entry}" if case.contract.entry else "Contract")
    yield from lines(case.contract.statement, "  ")
    if case.contract.ensures:
        yield from lines(f"ensures {case.contract.ensures}", "  ")
    if case.contract.unordered:
        yield "  The order of a result's items does not count."
    yield from _heading("Checks")
    rows = [_check_row(case, check) for check in case.checks.values()]
    yield from table(["check", "input", "expected", "variants"], rows, "  ")
    yield from _heading("Repair")
    yield from lines(case.repair.file or case.repair.source or "withheld", "  ")
    for bad in case.bad:
        yield from _heading("Failure" if bad is case.failure else f"Attempt {bad.name}")
        if bad.why:
            yield from lines(bad.why, "  ")
        yield from (f"  {row}" for row in _change(case, bad, read))


def _change(case: Case, bad: Implementation, read: Reader) -> Iterator[str]:
    if bad.edits:
        for edit in bad.edits:
            if edit.file:
                yield printable(f"in {edit.file}:")
            yield from (click.style(row, fg="red") for row in lines(edit.old, "- "))
            yield from (click.style(row, fg="green") for row in lines(edit.new, "+ "))
    elif case.repair.withheld:
        yield from lines(bad.source)
    else:
        try:
            repair, built = (build(version, case.repair, read) for version in (case.repair, bad))
            yield from diff_lines(repair.source, built.source)
        except BuildError as error:
            yield printable(error)
