"""`strengthen --checks`: filling a case with the calls that differ most in kind."""

from collections.abc import Iterator
from dataclasses import replace

from faultbook.authoring.additions import free_name
from faultbook.authoring.strengthen.placing import Placing
from faultbook.execution.jobs import Outcome
from faultbook.records.model import Case, Check, Tolerance
from faultbook.search.calls.witnesses import BEYOND, PORTABLE, Candidate, Grade, as_check, differs
from faultbook.search.examining.exam import Exam
from faultbook.search.inputs.calls import Call
from faultbook.search.variation.parts import is_long

_SPARE = 40
"""Calls that may prove unfit for a check before the filling gives up."""


def vet(exam: Exam, candidate: Candidate) -> None:
    """Swaps a witness that a correct program might fail for one of the exam's calls.

    If none exposes the candidate, a large call stays, but one that is answered by accident goes.
    """
    subject, witness = exam.baseline.subject, candidate.witness
    if not witness or witness.subject is not subject:
        return
    accident = exam.is_accident(witness.trial)
    if not accident and not exam.is_oversized(witness.call):
        return
    trials = exam.trials

    def exposes(at: int, outcome: Outcome) -> bool:
        return differs(trials[at].outcome, outcome, subject.tolerance)

    outcomes = subject.replay(candidate.build, trials, exposes) if trials else []
    first = next((trials[at] for at, x in enumerate(outcomes) if x and exposes(at, x)), None)
    better = exam.baseline.oracle.confirm(candidate, first) if first else None
    if better and better.grade < Grade.UNSTABLE:
        candidate.witness = better
    elif accident:
        candidate.witness = None


def fill(placing: Placing, exam: Exam, case: Case, size: int) -> list[Check]:
    """The new checks, which are fewer than asked for if the calls run out."""
    case = placing.cases.get(case.id, case)
    if len(case.checks) >= size:
        return []
    return placing.spread(case, _checks(placing, exam, case, size), size)


def _checks(placing: Placing, exam: Exam, case: Case, size: int) -> Iterator[Check]:
    subject, taken = exam.baseline.subject, set(placing.labels)
    asked = [Call.of_check(check) for check in case.checks.values() if check.action.only_calls]
    for _, (trial, kind) in zip(range(size + _SPARE), exam.questions(asked), strict=False):
        outcome, steady = exam.baseline.oracle.settle(trial) or (None, False)
        if outcome and steady:
            beyond = f", {BEYOND}" if subject.domain.novelties(trial.call) else ""
            taken.add(label := free_name(kind + beyond, taken, ", no. "))
            check = as_check(label, trial.call, outcome)
            exact = subject.tolerance == Tolerance() and is_long(outcome.value)
            yield replace(check, tolerance=PORTABLE) if exact else check
