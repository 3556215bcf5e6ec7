"""A recorded case as something to search."""

from collections.abc import Sequence

from faultbook.execution.runner import Runner
from faultbook.records.builds import Build
from faultbook.records.model import Case
from faultbook.search.calls.trials import SearchSubject
from faultbook.search.calls.witnesses import BEYOND
from faultbook.search.inputs.calls import Call


def _calls_of(cases: Sequence[Case]) -> list[Call]:
    """Checks that expect a refusal show what lies outside the domain, so they don't shape it.

    Nor do generated ones that go beyond the examples, or each run would go further than the last.
    """
    checks = [c for case in cases for c in case.checks.values() if c.action.only_calls]
    bugs = {label for case in cases for label in case.failure.caught_by}
    ventures = {c.label for c in checks if c.origin and BEYOND in c.label} - bugs
    examples = [c for c in checks if not c.raises and c.label not in ventures]
    return [Call.of_check(check) for check in examples or checks]


def subject_of(
    runner: Runner, repair: Build, case: Case, lenders: Sequence[Case] = ()
) -> SearchSubject | None:
    """It starts from the calls of `lenders`, or else the case's own. None if there are no calls."""
    known = _calls_of(lenders or [case])
    if not known:
        return None
    return SearchSubject(runner, repair, case.contract, known, limits=case.limits, path=case.path)
