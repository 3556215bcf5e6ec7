"""A recorded case as something to search."""

from collections.abc import Sequence

from faultbook.execution.runner import Runner
from faultbook.records.builds import Build
from faultbook.records.model import Case
from faultbook.search.inputs.calls import Call
from faultbook.search.trials import SearchSubject


def _calls_of(cases: Sequence[Case]) -> list[Call]:
    """Checks that expect a refusal show what lies outside the domain, so they don't shape it."""
    checks = [c for case in cases for c in case.checks.values() if c.action.is_plain_call]
    return [Call.of_check(check) for check in [c for c in checks if not c.raises] or checks]


def subject_of(
    runner: Runner, repair: Build, case: Case, lenders: Sequence[Case] = ()
) -> SearchSubject | None:
    """It starts from the calls of `lenders`, or else the case's own. None if there are no calls."""
    known = _calls_of(lenders or [case])
    if not known:
        return None
    return SearchSubject(runner, repair, case.contract, known, limits=case.limits, path=case.path)
