"""What `new` and `attempts` made: as JSON, and as lines for a person."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from faultbook.records.document import edit_document
from faultbook.reports.text import counted, lines, printable, table
from faultbook.search.witnesses import Witness, outcome_text
from faultbook.values.plain import to_json

if TYPE_CHECKING:
    from faultbook.authoring.attempts import Proposal
    from faultbook.authoring.new.creating import Creation

Report = Mapping[str, Any]


def remark_lines(report: Report, indent: str = "") -> Iterator[str]:
    for each in report.get("findings", ()):
        text = f"{each['call']}: the repair {each['outcome']}"
        yield f"{indent}{click.style('finding:', fg='yellow')} {printable(text)}"
    yield from (f"{indent}note: {printable(note)}" for note in report.get("notes", ()))


def _witness_json(witness: Witness, rival: str) -> dict[str, Any]:
    return {
        "call": witness.call.text(witness.subject.entry),
        "args": to_json(witness.call.args),
        "kwargs": to_json(witness.call.kwargs),
        "repair": outcome_text(witness.expected),
        rival: outcome_text(witness.actual),
    }


def creation_json(made: "Creation") -> Report:
    case = made.case
    return {
        "format": 1,
        "id": made.id,
        "path": case.path if case else None,
        "trials": made.trials,
        "checks": list(case.checks) if case else [],
        "variants": len(case.variants) if case else 0,
        "witnesses": [_witness_json(each, "failure") for each in made.witnesses],
        "findings": [vars(each) for each in made.findings],
        "notes": made.notes,
    }


def creation_lines(report: Report) -> Iterator[str]:
    if report["witnesses"]:
        columns = ["call", "repair", "failure"]
        yield from table(columns, [[each[c] for c in columns] for each in report["witnesses"]])
    yield from remark_lines(report)
    if report["path"]:
        checks, variants = len(report["checks"]), report["variants"]
        yield (
            f"{click.style('verified', fg='green')}  {printable(report['path'])}: "
            f"{counted(checks, 'check')} in {counted(variants, 'variant')}, sealed"
        )
    else:
        yield (
            f"No difference was found between the repair and the failure in "
            f"{counted(report['trials'], 'trial')}, so nothing was written.\n"
            "An --example nearer to the bug, or a larger --budget, may find one."
        )


def proposal_json(proposal: "Proposal", written: Sequence[str]) -> Report:
    return {
        "name": proposal.name,
        "hole": bool(proposal.witness),
        "why": proposal.why,
        "edits": [edit_document(edit) for edit in proposal.edits],
        "mends": proposal.mends,
        "fails": proposal.fails,
        "missed_by_variants": proposal.misses,
        "witness": proposal.witness and _witness_json(proposal.witness, "attempt"),
        "written": proposal.name in written,
    }


def attempts_lines(report: Report, *, write: bool) -> Iterator[str]:
    attempts = report["attempts"]
    for each in attempts:
        kind = click.style("hole", fg="red") if each["hole"] else "near miss"
        yield f"{kind}  {printable(each['name'])}"
        for edit in each["edits"]:
            yield from [f"    in {printable(edit['file'])}"] if "file" in edit else ()
            yield from (*lines(edit["old"], "    - "), *lines(edit["new"], "    + "))
        if witness := each["witness"]:
            text = f"{witness['call']}: repair {witness['repair']}, attempt {witness['attempt']}"
            yield f"  passes every check, but not {printable(text)}"
        else:
            yield printable(f"  mends {', '.join(each['mends'])}; fails {', '.join(each['fails'])}")
        if write and not each["written"]:
            yield "  not written: the record would no longer pass the gate"
    yield from remark_lines(report)
    holes = counted(sum(each["hole"] for each in attempts), "hole")
    count = f"{counted(len(attempts), 'attempt')}, {holes} among them"
    if not attempts:
        yield "No change near the fault mends a check and stays wrong." * (not report["notes"])
    elif write:
        written = sum(each["written"] for each in attempts)
        yield f"{count}; {written} written to {printable(report['path'])}"
    else:
        yield f"{count}. --write adds them to the record."
