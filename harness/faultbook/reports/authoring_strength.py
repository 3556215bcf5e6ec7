"""The reports of `strengthen` and `audit` as lines for a person."""

from collections.abc import Iterator

import click

from faultbook.reports.authoring import Report, remark_lines
from faultbook.reports.text import counted, printable

_FLAGS = {"fragile": "fragile", "flaky": "flaky", "order_dependent": "order-dependent"}


def _short(code: str) -> str:
    flat = " ".join(code.split())
    return printable(flat if len(flat) <= 110 else f"{flat[:109]}…")


def _survivor_lines(survivor: Report, ending: str) -> Iterator[str]:
    code, name = _short(survivor["mutated"]), printable(survivor["id"])
    yield f"    line {survivor['line']}: {code}  [{name}]"
    yield f"      {printable(ending)}"


def _file_lines(file: Report) -> Iterator[str]:
    survivors = {each["id"]: each for each in file["survivors"]}
    exposed = sum(each["status"] == "exposed" for each in survivors.values())
    title = f"{printable(file['key'])}: {counted(len(survivors), 'survivor')}"
    if survivors:
        title += (
            f", {exposed} exposed by {counted(len(file['checks']), 'new check')}; "
            f"score {file['score']:.1f}% → {file['score_with_checks']:.1f}%"
        )
    yield click.style(title, bold=True)
    for check in file["checks"]:
        text = printable(f"{check['case']}  {check['yaml']}")
        yield f"  {click.style('+', fg='green')} {text}"
        for survivor in map(survivors.__getitem__, check["kills"]):
            yield from _survivor_lines(survivor, f"the mutant: {survivor['witness']['mutant']}")
    left = [each for each in survivors.values() if each["status"] != "exposed"]
    yield from ["  still surviving:"] if left else ()
    for survivor in left:
        ending = f"no witness in {counted(survivor['trials'], 'trial')}"
        if witness := survivor["witness"]:
            ending = f"differs on {witness['call']}, but too unstably for a check"
        yield from _survivor_lines(survivor, ending)
    yield from (f"  {click.style('problem:', fg='red')} {printable(p)}" for p in file["problems"])
    yield from remark_lines(file, "  ")


def strengthen_lines(report: Report, *, write: bool) -> Iterator[str]:
    for file in report["files"]:
        yield from _file_lines(file)
    yield from remark_lines(report)
    checks = sum(len(file["checks"]) for file in report["files"])
    if report["written"]:
        yield f"Added checks to {counted(len(report['written']), 'record')}, and sealed again."
    elif checks and not write:
        yield f"--write adds {counted(checks, 'check')}. Each pins what the repair does today."


def audit_lines(report: Report) -> Iterator[str]:
    for case in report["cases"]:
        yield click.style(printable(case["id"]), bold=True)
        for kind, word in _FLAGS.items():
            for each in case[kind]:
                advice = "; give it a tolerance" * (each.get("cause") == "rounding")
                text = printable(f"{each['check']}: {each['detail']}{advice}")
                yield f"  {click.style(word, fg='yellow')}  {text}"
        yield from (
            f"  {click.style('failing', fg='red')}  {printable(x)}" for x in case["failing"]
        )
        if case["redundant"]:
            yield f"  no kill of their own: {printable(', '.join(case['redundant']))}"
        if case["minimal"] is not None:
            name = "smallest set" if case["minimal_is_proven"] else "smallest set found"
            size = f"{len(case['minimal'])} of {len(case['kills'])}"
            yield f"  {name} with every kill ({size}): {printable(', '.join(case['minimal']))}"
    yield from remark_lines(report)
    counts = (f"{sum(len(c[kind]) for c in report['cases'])} {w}" for kind, w in _FLAGS.items())
    yield f"{counted(len(report['cases']), 'case')}; checks: {', '.join(counts)}"
