"""Taking the repair's results as the expected ones, after an intended change."""

import operator
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import cast

from faultbook.execution.observations import Observation
from faultbook.gate.evidence import Evidence
from faultbook.gate.rules import ROT, Problem, title
from faultbook.records.checks.expectations import (
    ExpectedCondition,
    ExpectedException,
    ExpectedValue,
)
from faultbook.records.checks.settling import settled
from faultbook.records.checks.steps import ExpectedSteps
from faultbook.records.model import EXACT, Case, Expectation, Tolerance
from faultbook.records.writer import flow_yaml
from faultbook.secrets.masking import holds_secret
from faultbook.values.demands import Answer, Demand, first_unmet, step_answers

_KEPT = ("ensures", "contract", "step")
_MESSAGE_WIDTH = 200


def with_new_results(case: Case, evidence: Evidence) -> Case:
    """A check whose result can't be taken stays as it is, and so goes on failing."""
    checks = dict(case.checks)
    for run in evidence.runs.get("repair", {}).values():
        for each in run.observations:
            if each.caught:
                check = case.checks[each.check.label]
                expectation = _expectation(check.expectation, each)
                checks[check.label] = replace(check, expectation=expectation)
    return replace(case, checks=checks)


def known_wrong_results(case: Case, then: Evidence) -> Iterator[Problem]:
    """The checks that would now accept what a bad version gave when the record was sealed.

    Running today's bad version can't show this: its edit lies on top of the new code, and so
    may differ from a repair that has the old bug in other words.
    """
    for bad in case.bad:
        runs = then.runs.get(bad.name, {}).values()
        wrong = {x.check.label: x.outcome for run in runs for x in run.observations if x.caught}
        for label, check in case.checks.items():
            expectation = settled(check, case.contract).expectation
            if label in wrong and expectation.accepts(wrong[label], case.tolerance(check)):
                message = (
                    f'"{label}" would expect the very result for which it caught {title(bad.name)}.'
                )
                yield Problem("not-caught", message, check.line)


def _expectation(written: Expectation, observed: Observation) -> Expectation:
    """`written` itself, if nothing in it is to change."""
    check, outcome = observed.check, observed.outcome
    tolerance = check.tolerance or EXACT
    if not check.action.only_calls:
        return written
    # An `ensures` states intent, which no result can replace.
    demands = [
        cast(Demand, {name: part for name, part in each.items() if name not in _KEPT})
        for each in check.expectation.demands()
    ]
    if not isinstance(written, ExpectedSteps):
        answer = Answer(outcome.kind, outcome.value, outcome.classes, message=outcome.message)
        return _renewed(written, demands[0], answer, tolerance)
    if outcome.kind != "returned":
        return written
    triples = zip(
        written.expectations, demands, step_answers(outcome.value, outcome.errors), strict=True
    )
    renewed = tuple(_renewed(*triple, tolerance) for triple in triples)
    is_same = all(map(operator.is_, renewed, written.expectations))
    return written if is_same else replace(written, expectations=renewed)


def _renewed(old: Expectation, demand: Demand, answer: Answer, tolerance: Tolerance) -> Expectation:
    if not first_unmet([demand], answer, {}, {}, asdict(tolerance)):
        return old
    if isinstance(old, ExpectedCondition) and old.beside:
        beside = _renewed(old.beside, demand, answer, tolerance)
        changed = isinstance(beside, ExpectedValue) and beside is not old.beside
        return ExpectedCondition(old.condition, cast(ExpectedValue, beside)) if changed else old
    if not isinstance(old, ExpectedValue | ExpectedException):
        return old
    if holds_secret([answer.value, answer.message if "message" in demand else ""]):
        return old
    # These errors say that the call no longer fits the code, which nobody intends.
    if answer.kind == "raised" and not any(name in ROT for name in answer.classes):
        text = answer.message.strip().partition("\n")[0][:_MESSAGE_WIDTH]
        pattern = re.escape(text).replace("\\ ", " ") if "message" in demand and text else None
        return ExpectedException(answer.classes[0], pattern)
    if answer.kind != "returned":
        return old
    try:
        flow_yaml(answer.value)
    except ValueError:
        return old
    return ExpectedValue(answer.value, old.unordered if isinstance(old, ExpectedValue) else None)
