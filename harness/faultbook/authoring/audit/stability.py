"""Checks whose outcome moves with rounding, from run to run, or with their order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from faultbook.authoring.report_types import CheckStability, FlaggedCheck, FragileCheck
from faultbook.authoring.subjects import subject_of
from faultbook.errors import BaselineError
from faultbook.execution.observations import Observation, observe, program
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.settling import settled
from faultbook.records.checks.steps import ObjectStep, StepsAction
from faultbook.records.model import Action, Case, Check
from faultbook.search.calls.trials import SearchSubject
from faultbook.search.calls.witnesses import PORTABLE, is_steady, outcome_phrase
from faultbook.search.inputs.calls import Call
from faultbook.search.variation.parts import Path, parts, walk
from faultbook.values.display import show

_MAX_NUDGED = 64


class _Nudge(NamedTuple):
    """A check with one number moved to the next float."""

    check: Check
    place: str
    old: float
    new: float


class _Audit:
    def __init__(self, runner: Runner, case: Case, repeats: int) -> None:
        self.bench, self.case, self.repeats = Bench(runner, case), case, repeats
        self.repair = self.bench.build(case.repair)
        self.program = program(self.repair, self.repair, case.contract.entry, runner.read)
        self.checks = {c.label: c for checks in self.bench.variants.values() for c in checks}
        self.flaky: dict[str, str] = {}
        """What was first seen of each such check, by its label. So is `order_dependent`."""
        self.order_dependent: dict[str, str] = {}

    def run(self, checks: Sequence[Check]) -> Sequence[Observation]:
        run = observe(self.bench.runner, self.bench.timing.job(self.program, checks), checks)
        if not run.loaded:
            raise BaselineError(f"the repair of {self.case.id} does not load: {run.load.detail}")
        return run.observations

    def flagged(self, check: Check) -> bool:
        return check.label in self.flaky or check.label in self.order_dependent

    def varying(self, checks: Sequence[Check], where: str, times: int) -> list[bool]:
        """Whether each passed in the first run. Flags those that did otherwise in another."""
        runs = [self.run(checks) for _ in range(times)]
        for seen in zip(*runs, strict=True):
            if 0 < (passed := sum(observation.passed for observation in seen)) < times:
                detail = f"it passed {passed} of {times} runs {where}"
                self.flaky.setdefault(seen[0].check.label, detail)
        return [observation.passed for observation in runs[0]]

    def orders(self) -> list[Check]:
        """Flags flaky and order-dependent checks, and gives those that fail where they stand."""
        failing = []
        for number, checks in self.bench.variants.items():
            held = self.varying(checks, f"of variant {number}", self.repeats)
            failing += [check for check, ok in zip(checks, held, strict=True) if not ok]
        orders = [([check], "alone") for check in self.checks.values()]
        orders += [(c[::-1], f"with variant {n} reversed") for n, c in self.bench.variants.items()]
        for checks, where in orders:
            usual = [check not in failing for check in checks]
            first = [observation.passed for observation in self.run(checks)]
            if first == usual:
                continue
            # Only a change that repeats is the order's doing.
            again = self.varying(checks, where, self.repeats)
            for check, was, once, passed in zip(checks, usual, first, again, strict=True):
                if once != passed:
                    self.flaky.setdefault(check.label, f"it both passed and failed {where}")
                elif was != passed and not self.flagged(check):
                    here, there = ("passes", "fails") if was else ("fails", "passes")
                    self.order_dependent[check.label] = f"it {here} in place, but {there} {where}"
        return failing

    def fragility(self, check: Check, subject: SearchSubject | None) -> FragileCheck | None:
        """The nudges run in one batch, for speed. One counts only if it also fails alone."""
        # Settled anew, so that a condition sees the moved number too.
        nudges = [
            nudge._replace(check=settled(nudge.check, self.case.contract))
            for nudge in _nudges(self.case.checks[check.label], subject)
        ]
        base, *seen = self.run([check, *(nudge.check for nudge in nudges)])
        flips = [
            (is_steady(base.outcome, observed.outcome, PORTABLE), nudge)
            for nudge, observed in zip(nudges, seen, strict=True)
            if base.passed and not observed.passed and not _is_excused(nudge, base, observed)
        ]
        # A jump in the result matters more than a change in its last digits, so it comes first.
        for slight, nudge in sorted(flips, key=lambda flip: flip[0])[:3]:
            if not (alone := self.run([nudge.check])[0]).passed:
                detail = (
                    f"with {nudge.place} at {nudge.new!r} for {nudge.old!r}, "
                    f"the repair {outcome_phrase(alone.outcome)}"
                )
                return FragileCheck(
                    check=check.label, detail=detail, cause="rounding" if slight else "edge"
                )
        return None


def _nudges(check: Check, subject: SearchSubject | None) -> Iterator[_Nudge]:
    """Only the domain knows whether a whole number stands for a real one, and only for a call."""
    action = check.action
    steps = action.steps if isinstance(action, StepsAction) else ()
    calls = [Call.of(check.args, check.kwargs), *(Call.of(s.args, s.kwargs) for s in steps)]
    if subject and not steps:
        reals = [(0, *real) for real in subject.domain.reals(calls[0])]
    else:
        nodes = ((number, *node) for number, call in enumerate(calls) for node in call.nodes)
        reals = [node for node in nodes if type(node[2]) is float and math.isfinite(node[2])]
    for number, path, old in reals[:: len(reals) // _MAX_NUDGED + 1]:
        place = _place(calls[number], path) + (f" of step {number}" if number else "")
        for towards in (-math.inf, math.inf):
            new = math.nextafter(old, towards)
            moved = _with_call(check, steps, number, calls[number].changed({path: new}))
            yield _Nudge(replace(check, action=moved), place, old, new)


def _with_call(check: Check, steps: Sequence[ObjectStep], number: int, call: Call) -> Action:
    """The action with other arguments for the step of this number, or with 0 for the entry."""
    if not steps:
        return CallAction(call.args, call.kwargs)
    if not number:
        return StepsAction(call.args, call.kwargs, tuple(steps))
    moved = replace(steps[number - 1], args=call.args, kwargs=call.kwargs)
    return StepsAction(check.args, check.kwargs, (*steps[: number - 1], moved, *steps[number:]))


def _is_excused(nudge: _Nudge, base: Observation, observed: Observation) -> bool:
    # A whole number may be meant as one, and then a float is simply the wrong type.
    if type(nudge.old) is int and "TypeError" in observed.outcome.classes:
        return True
    # A message that quotes the argument changes with it, and no rounding is to blame.
    return (
        is_steady(base.outcome, observed.outcome, PORTABLE)
        and repr(nudge.new) in repr(observed.outcome.value)
        and any(type(part) is str for _, part in walk(base.outcome.value))
    )


def _place(call: Call, path: Path) -> str:
    text = f"args[{path[0]}]" if type(path[0]) is int else path[0]
    value = call.data[path[0]]
    for index in path[1:]:
        items = parts(value)
        text += f"[{show(items[index - index % 2], 30) if type(value) is dict else index}]"
        value = items[index]
    return str(text)


def _listed(details: dict[str, str]) -> list[FlaggedCheck]:
    return [{"check": label, "detail": detail} for label, detail in details.items()]


def audit_stability(runner: Runner, case: Case, repeats: int) -> CheckStability:
    audit = _Audit(runner, case, repeats)
    failing = audit.orders()
    fragile = []
    subject = subject_of(runner, audit.repair, case)
    for check in audit.checks.values():
        if not check.action.only_calls or audit.flagged(check) or check in failing:
            continue
        if found := audit.fragility(check, subject):
            fragile.append(found)
    return {
        "fragile": fragile,
        "flaky": _listed(audit.flaky),
        "order_dependent": _listed(audit.order_dependent),
        "failing": list(dict.fromkeys(c.label for c in failing if c.label not in audit.flaky)),
    }
