"""The reports of `strengthen` and `audit` as lines for a person."""

from collections.abc import Iterator

import click

from faultbook.authoring.report_types import (
    AuditedCase,
    AuditReport,
    SearchedSurvivor,
    StrengthenedFile,
    StrengthenReport,
)
from faultbook.reports.authoring import remark_lines
from faultbook.reports.text import counted, printable
from faultbook.values.display import one_line


def _survivor_lines(survivor: SearchedSurvivor) -> Iterator[str]:
    code, name = printable(one_line(survivor["mutated"], 110)), printable(survivor["id"])
    yield f"    line {survivor['line']}: {code}  [{name}]"
    if "obstacle" in survivor:
        ending = f"not tried: {survivor['obstacle']}"
    elif not (witness := survivor["witness"]):
        ending = f"no witness in {counted(survivor['trials'], 'trial')}"
    elif survivor["status"] == "exposed":
        ending = f"the mutant: {witness['mutant']}"
    else:
        ending = f"differs on {witness['call']}, but too unstably for a check"
    yield f"      {printable(ending)}"


def _file_lines(file: StrengthenedFile) -> Iterator[str]:
    survivors = {survivor["id"]: survivor for survivor in file["survivors"]}
    exposed = sum(survivor["status"] == "exposed" for survivor in survivors.values())
    title = f"{printable(file['key'])}: {counted(len(survivors), 'survivor')}"
    killers = sum(bool(check["kills"]) for check in file["checks"])
    if survivors:
        title += f", {exposed} exposed by {counted(killers, 'new check')}"
    if survivors and file["score"] is not None:
        title += f"; score {file['score']:.1f}% → {file['score_with_checks']:.1f}%"
    if others := len(file["checks"]) - killers:
        title += f"; {counted(others, 'further check')}"
    yield click.style(title, bold=True)
    for check in file["checks"]:
        text = printable(f"{check['case']}  {check['yaml']}")
        yield f"  {click.style('+', fg='green')} {text}"
        if ways := "; ".join(check.get("beyond", ())):
            mark = click.style("beyond the examples:", fg="yellow")
            yield f"    {mark} {printable(ways)}. Keep it only if the contract allows that."
        for name in check["kills"]:
            yield from _survivor_lines(survivors[name])
    if left := [survivor for survivor in survivors.values() if survivor["status"] != "exposed"]:
        yield "  still surviving:"
    for survivor in left:
        yield from _survivor_lines(survivor)
    yield from (f"  {click.style('problem:', fg='red')} {printable(p)}" for p in file["problems"])
    yield from remark_lines(file["findings"], file["notes"], "  ")


def strengthen_lines(report: StrengthenReport, *, write: bool) -> Iterator[str]:
    for file in report["files"]:
        yield from _file_lines(file)
    yield from remark_lines([], report["notes"])
    checks = sum(len(file["checks"]) for file in report["files"])
    if report["written"]:
        yield f"Added checks to {counted(len(report['written']), 'record')}, and sealed again."
    elif checks and not write:
        yield f"--write adds {counted(checks, 'check')}. Each pins what the repair does today."


def _flags(case: AuditedCase) -> Iterator[tuple[str, str]]:
    """The word for each flagged check, and what was seen."""
    for fragile in case["fragile"]:
        advice = "; give it a tolerance" if fragile["cause"] == "rounding" else ""
        yield "fragile", f"{fragile['check']}: {fragile['detail']}{advice}"
    for word, flagged in (("flaky", case["flaky"]), ("order-dependent", case["order_dependent"])):
        for finding in flagged:
            yield word, f"{finding['check']}: {finding['detail']}"


def audit_lines(report: AuditReport) -> Iterator[str]:
    counts = {"fragile": 0, "flaky": 0, "order-dependent": 0}
    for case in report["cases"]:
        yield click.style(printable(case["id"]), bold=True)
        for word, text in _flags(case):
            counts[word] += 1
            yield f"  {click.style(word, fg='yellow')}  {printable(text)}"
        for label in case["failing"]:
            yield f"  {click.style('failing', fg='red')}  {printable(label)}"
        if case["redundant"]:
            yield f"  no kill of their own: {printable(', '.join(case['redundant']))}"
        if case["minimal"] is not None and case["kills"] is not None:
            name = "smallest set" if case["minimal_is_proven"] else "smallest set found"
            size = f"{len(case['minimal'])} of {len(case['kills'])}"
            yield f"  {name} with every kill ({size}): {printable(', '.join(case['minimal']))}"
    yield from remark_lines([], report["notes"])
    totals = ", ".join(f"{count} {word}" for word, count in counts.items())
    yield f"{counted(len(report['cases']), 'case')}; checks: {totals}"
