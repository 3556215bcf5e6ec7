"""A sequence of steps as one call, whose outcome is that of its last step."""

from dataclasses import replace

from faultbook.execution.jobs import Outcome
from faultbook.records.checks.call import pack
from faultbook.records.checks.expectations import ExpectedException, ExpectedPass, ExpectedValue
from faultbook.records.checks.settling import settled
from faultbook.records.checks.steps import ExpectedSteps
from faultbook.records.model import EXACT, Check, Contract, Expectation
from faultbook.search.inputs.calls import Call
from faultbook.search.recorder import STEPS
from faultbook.values.demands import step_answers


def for_recorder(call: Call) -> bytes:
    if not call.moves:
        return call.packed
    steps = [[s.verb, s.name, s.args, s.kwargs] for s in (move.step for move in call.moves)]
    return pack(call.args, {**call.kwargs, STEPS: steps})


def keep_last_step(outcome: Outcome) -> None:
    """Its `errors` still say which steps raised."""
    if outcome.kind == "returned":
        last = step_answers(outcome.value, outcome.errors)[-1]
        outcome.kind = "raised" if last.classes else "returned"
        outcome.value, outcome.classes, outcome.detail = last.value, last.classes, last.detail


def expectation(call: Call, outcome: Outcome) -> Expectation:
    """The steps before the last only prepare the object, so their results are not pinned."""
    raised = outcome.kind == "raised"
    last = ExpectedException(outcome.classes[0]) if raised else ExpectedValue(outcome.value)
    if not call.moves:
        return last
    earlier = [
        ExpectedException(outcome.errors[at][0][0]) if at in outcome.errors else ExpectedPass()
        for at in range(len(call.moves) - 1)
    ]
    return ExpectedSteps((*earlier, last))


def breach(contract: Contract, call: Call, outcome: Outcome) -> str | None:
    """Why the gate would hold a returned value against the contract's `ensures`."""
    asked: Expectation = ExpectedPass()
    if call.moves:
        call, asked = call.followed_by(call.moves[-1:]), ExpectedSteps((asked,))
        outcome = replace(outcome, value=[outcome.value], errors={})
    unmet = settled(Check("", call.action, asked), contract).expectation.unmet(outcome, EXACT)
    return str(unmet.why) if unmet else None
