"""`strengthen --checks`: filling a case with the calls that differ most in kind."""

from collections.abc import Iterator
from dataclasses import replace

from faultbook.authoring.additions import free_name
from faultbook.authoring.strengthen.placing import Placing
from faultbook.records.model import Case, Check, Tolerance
from faultbook.search.examining.exam import Exam
from faultbook.search.inputs.calls import Call, is_long
from faultbook.search.rounds import SearchGround
from faultbook.search.witnesses import BEYOND, PORTABLE, as_check

_SPARE = 40
"""Calls that may prove unfit for a check before the filling gives up."""


def fill(placing: Placing, ground: SearchGround, exam: Exam, case: Case, size: int) -> list[Check]:
    """The new checks, which are fewer than asked for if the calls run out."""
    case = placing.cases.get(case.id, case)
    return placing.spread(case, _checks(placing, ground, exam, case, size), size)


def _checks(
    placing: Placing, ground: SearchGround, exam: Exam, case: Case, size: int
) -> Iterator[Check]:
    subject, taken = ground.subject, set(placing.labels)
    asked = [Call.of_check(each) for each in case.checks.values() if each.action.only_calls]
    for _, (trial, kind) in zip(range(size + _SPARE), exam.questions(asked), strict=False):
        outcome, steady = ground.examiner.settle(trial) or (None, False)
        if outcome and steady:
            beyond = f", {BEYOND}" if subject.domain.novelties(trial.call) else ""
            taken.add(label := free_name(kind + beyond, taken))
            check = as_check(label, trial.call, outcome)
            exact = subject.tolerance == Tolerance() and is_long(outcome.value)
            yield replace(check, tolerance=PORTABLE) if exact else check
