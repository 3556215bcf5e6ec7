"""A `Case` as the plain mapping that its record spells out. Absent fields stay absent."""

from typing import Any

from faultbook.records.model import (
    FORMAT,
    PROSE,
    Case,
    Check,
    Contract,
    Digests,
    Edit,
    Implementation,
    Tolerance,
)


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def tolerance_document(tolerance: Tolerance | None) -> dict[str, float] | None:
    return _given(abs=tolerance.abs or None, rel=tolerance.rel or None) if tolerance else None


def contract_document(contract: Contract) -> dict[str, Any]:
    return _given(
        statement=contract.statement,
        entry=contract.entry,
        tolerance=tolerance_document(contract.tolerance),
        inputs=contract.inputs,
        requires=contract.requires,
        ensures=contract.ensures,
        unordered=contract.unordered or None,
    )


def check_document(check: Check) -> dict[str, Any]:
    shared = _given(tolerance=tolerance_document(check.tolerance), origin=check.origin)
    action, expectation = check.action.document(), check.expectation.document()
    document = action | expectation | shared
    if "steps" in action:  # each is written with its own expectation
        pairs = zip(action["steps"], expectation["steps"], strict=True)
        document["steps"] = [step | expected for step, expected in pairs]
    return document


def edit_document(edit: Edit) -> dict[str, Any]:
    return _given(file=edit.file, old=edit.old, new=edit.new, all=edit.all or None)


def implementation_document(implementation: Implementation) -> dict[str, Any]:
    return _given(
        why=implementation.why,
        withheld=implementation.withheld or None,
        file=implementation.file,
        source=implementation.source,
        edits=[edit_document(edit) for edit in implementation.edits] or None,
        caught_by=list(implementation.caught_by) or None,
        raises=implementation.raises,
    )


def digests_document(digests: Digests) -> dict[str, Any]:
    attempts = dict(digests.implementations)
    repair, failure = attempts.pop("repair", None), attempts.pop("failure", None)
    return _given(case=digests.case, repair=repair, failure=failure, attempts=attempts)


def case_document(case: Case) -> dict[str, Any]:
    """With a shared contract written out."""
    attempts = {name: implementation_document(attempt) for name, attempt in case.attempts.items()}
    return _given(
        format=FORMAT,
        id=case.id,
        title=case.title,
        family=case.family,
        **{name: getattr(case, name) for name in PROSE},
        origin=dict(case.origin) if case.origin else None,
        contract=contract_document(case.contract),
        limits=_given(seconds=case.limits.seconds, memory_mb=case.limits.memory_mb) or None,
        checks={label: check_document(check) for label, check in case.checks.items()},
        variants=[list(labels) for labels in case.written_variants or ()] or None,
        repair=implementation_document(case.repair),
        failure=implementation_document(case.failure),
        attempts=attempts or None,
        digests=digests_document(case.digests) if case.digests else None,
    )
