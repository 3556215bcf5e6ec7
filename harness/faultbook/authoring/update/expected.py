"""Taking the repair's results as the expected ones, after an intended change."""

from collections.abc import Iterator
from dataclasses import replace

from faultbook.execution.observations import Observation
from faultbook.gate.evidence import Evidence
from faultbook.gate.rules import ROT, Problem, title
from faultbook.records.checks.expectations import ExpectedException, ExpectedValue
from faultbook.records.model import Case, Expectation
from faultbook.records.writer import flow_yaml


def with_new_results(case: Case, evidence: Evidence) -> Case:
    """A check whose result can't be taken stays as it is, and so goes on failing."""
    checks = dict(case.checks)
    for run in evidence.runs.get("repair", {}).values():
        for each in run.observations:
            if each.caught and (expectation := _expectation(each)):
                label = each.check.label
                checks[label] = replace(case.checks[label], expectation=expectation)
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
            if label in wrong and check.expectation.accepts(wrong[label], case.tolerance(check)):
                message = (
                    f'"{label}" would expect the very result for which it caught {title(bad.name)}.'
                )
                yield Problem("not-caught", message, check.line)


def _expectation(observed: Observation) -> Expectation | None:
    check, outcome = observed.check, observed.outcome
    stated = isinstance(check.expectation, ExpectedValue | ExpectedException)
    if not (stated and check.action.is_plain_call):
        return None
    if outcome.kind == "raised":
        # These say that the call no longer fits the code, which nobody intends.
        unfit = any(name in ROT for name in outcome.classes)
        return None if unfit else ExpectedException(outcome.classes[0])
    if outcome.kind != "returned":
        return None
    try:
        flow_yaml(outcome.value)
    except ValueError:
        return None
    return ExpectedValue(outcome.value)
