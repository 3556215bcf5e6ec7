"""What `new` and `attempts` made: as JSON, and as lines for a person."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from faultbook.authoring.report_types import (
    AttemptsReport,
    NewReport,
    ProposedAttempt,
    ProposedEdit,
    ReportedFault,
    WitnessedCall,
)
from faultbook.records.model import Case, Edit
from faultbook.reports.text import counted, lines, printable, table
from faultbook.search.calls.baseline import RepairFault
from faultbook.search.calls.witnesses import Witness, outcome_text
from faultbook.values.plain import to_json

if TYPE_CHECKING:
    from faultbook.authoring.attempts import Proposal
    from faultbook.authoring.new.creating import Creation


def remark_lines(
    findings: Iterable[ReportedFault], notes: Iterable[str], indent: str = ""
) -> Iterator[str]:
    for finding in findings:
        text = f"{finding['call']}: the repair {finding['outcome']}"
        yield f"{indent}{click.style('finding:', fg='yellow')} {printable(text)}"
    yield from (f"{indent}note: {printable(note)}" for note in notes)


def _faults_json(faults: Iterable[RepairFault]) -> list[ReportedFault]:
    return [{"call": fault.call, "outcome": fault.outcome} for fault in faults]


def _call_json(witness: Witness) -> WitnessedCall:
    return {
        "call": witness.call.text(witness.subject.entry),
        "args": to_json(witness.call.args),
        "kwargs": to_json(witness.call.kwargs),
        "repair": outcome_text(witness.expected),
    }


def creation_json(made: "Creation") -> NewReport:
    case = made.case
    return {
        "format": 1,
        "id": made.id,
        "path": case.path if case else None,
        "trials": made.trials,
        "checks": list(case.checks) if case else [],
        "variants": len(case.variants) if case else 0,
        "cases": [{"id": x.id, "path": x.path} for x in made.cases or filter(None, [case])],
        "witnesses": [
            {**_call_json(witness), "failure": outcome_text(witness.actual)}
            for witness in made.witnesses
        ],
        "findings": _faults_json(made.findings),
        "notes": made.notes,
    }


def creation_lines(report: NewReport) -> Iterator[str]:
    if report["witnesses"]:
        rows = [
            (witness["call"], witness["repair"], witness["failure"])
            for witness in report["witnesses"]
        ]
        yield from table(("call", "repair", "failure"), rows)
    yield from remark_lines(report["findings"], report["notes"])
    if report["path"]:
        checks, variants = len(report["checks"]), report["variants"]
        yield (
            f"{click.style('verified', fg='green')}  {printable(report['path'])}: "
            f"{counted(checks, 'check')} in {counted(variants, 'variant')}, sealed"
        )
        for other in report.get("cases", [])[1:]:
            yield f"{click.style('verified', fg='green')}  {printable(other['path'])}: sealed"
    elif not report["trials"]:
        yield "No call could be tried, so nothing was written."
    else:
        yield (
            f"No difference was found between the repair and the failure in "
            f"{counted(report['trials'], 'trial')}, so nothing was written.\n"
            "An --example nearer to the bug, or a larger --budget, may find one."
        )


def _edit_json(edit: Edit) -> ProposedEdit:
    if edit.file is None:
        return {"old": edit.old, "new": edit.new}
    return {"file": edit.file, "old": edit.old, "new": edit.new}


def _proposal_json(proposal: "Proposal", written: Sequence[str]) -> ProposedAttempt:
    witness = proposal.witness
    return {
        "name": proposal.name,
        "hole": bool(witness),
        "why": proposal.why,
        "edits": [_edit_json(edit) for edit in proposal.edits],
        "mends": proposal.mends,
        "fails": proposal.fails,
        "missed_by_variants": proposal.misses,
        "witness": {**_call_json(witness), "attempt": outcome_text(witness.actual)}
        if witness
        else None,
        "written": proposal.name in written,
    }


def attempts_json(
    case: Case, found: Sequence["Proposal"], written: Sequence[str], faults: Sequence[RepairFault]
) -> AttemptsReport:
    skipped = f"{case.id} is skipped: its repair is withheld."
    return {
        "format": 1,
        "id": case.id,
        "path": case.path,
        "attempts": [_proposal_json(attempt, written) for attempt in found],
        "findings": _faults_json(faults),
        "notes": [skipped] if case.repair.withheld else [],
    }


def attempts_lines(report: AttemptsReport, *, write: bool) -> Iterator[str]:
    attempts = report["attempts"]
    for proposal in attempts:
        kind = click.style("hole", fg="red") if proposal["hole"] else "near miss"
        yield f"{kind}  {printable(proposal['name'])}"
        for edit in proposal["edits"]:
            if "file" in edit:
                yield f"    in {printable(edit['file'])}"
            yield from (*lines(edit["old"], "    - "), *lines(edit["new"], "    + "))
        if witness := proposal["witness"]:
            text = f"{witness['call']}: repair {witness['repair']}, attempt {witness['attempt']}"
            yield f"  passes every check, but not {printable(text)}"
        else:
            yield printable(
                f"  mends {', '.join(proposal['mends'])}; fails {', '.join(proposal['fails'])}"
            )
        if write and not proposal["written"]:
            yield "  not written: the record would no longer pass the gate"
    yield from remark_lines(report["findings"], report["notes"])
    holes = counted(sum(attempt["hole"] for attempt in attempts), "hole")
    count = f"{counted(len(attempts), 'attempt')}, {holes} among them"
    if not attempts:
        yield "" if report["notes"] else "No change near the fault mends a check and stays wrong."
    elif write:
        written = sum(attempt["written"] for attempt in attempts)
        yield f"{count}; {written} written to {printable(report['path'])}"
    else:
        yield f"{count}. --write adds them to the record."
