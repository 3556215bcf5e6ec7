"""Checks whose outcome moves with rounding, from run to run, or with their order."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from faultbook.authoring.strengthen.strengthening import calls_of
from faultbook.errors import BaselineError
from faultbook.execution.observations import Observation, observe, program
from faultbook.execution.runner import Runner
from faultbook.gate.evidence import Bench
from faultbook.records.checks.call import CallAction
from faultbook.records.model import Case, Check
from faultbook.search.inputs.calls import Call, Path, parts, walk
from faultbook.search.trials import SearchSubject
from faultbook.search.witnesses import PORTABLE, is_steady, outcome_phrase
from faultbook.values.display import show

_MAX_NUDGED = 64

Flags = dict[str, list[dict[str, Any]]]


class _Audit:
    def __init__(self, runner: Runner, case: Case, repeats: int) -> None:
        self.bench, self.case, self.repeats = Bench(runner, case), case, repeats
        self.repair = self.bench.build(case.repair)
        self.program = program(self.repair, self.repair, case.contract.entry, runner.read)
        self.checks = {c.label: c for checks in self.bench.variants.values() for c in checks}
        self.flags: Flags = {"fragile": [], "flaky": [], "order_dependent": []}

    def run(self, checks: Sequence[Check]) -> Sequence[Observation]:
        run = observe(self.bench.runner, self.bench.timing.job(self.program, checks), checks)
        if not run.loaded:
            raise BaselineError(f"the repair of {self.case.id} does not load: {run.load.detail}")
        return run.observations

    def flag(self, kind: str, check: Check, detail: str, **more: object) -> None:
        if all(each["check"] != check.label for each in self.flags[kind]):
            self.flags[kind].append({"check": check.label, "detail": detail, **more})

    def flagged(self, check: Check) -> bool:
        return any(each["check"] == check.label for found in self.flags.values() for each in found)

    def varying(self, checks: Sequence[Check], where: str, times: int) -> list[bool]:
        """Whether each passed in the first run. Flags those that did otherwise in another."""
        runs = [self.run(checks) for _ in range(times)]
        for seen in zip(*runs, strict=True):
            if 0 < (passed := sum(each.passed for each in seen)) < times:
                self.flag("flaky", seen[0].check, f"it passed {passed} of {times} runs {where}")
        return [each.passed for each in runs[0]]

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
            first = [each.passed for each in self.run(checks)]
            if first == usual:
                continue
            # Only a change that repeats is the order's doing.
            again = self.varying(checks, where, self.repeats)
            for check, was, once, passed in zip(checks, usual, first, again, strict=True):
                if once != passed:
                    self.flag("flaky", check, f"it both passed and failed {where}")
                elif was != passed and not self.flagged(check):
                    here, there = ("passes", "fails") if was else ("fails", "passes")
                    self.flag("order_dependent", check, f"it {here} in place, but {there} {where}")
        return failing

    def nudges(self, check: Check, subject: SearchSubject) -> None:
        call = Call.of_check(check)
        reals = subject.domain.reals(call)
        moves = [
            (path, value, math.nextafter(value, towards))
            for path, value in reals[:: len(reals) // _MAX_NUDGED + 1]
            for towards in (-math.inf, math.inf)
        ]
        calls = [call.changed({path: new}) for path, _, new in moves]
        nudged = [replace(check, action=CallAction(each.args, each.kwargs)) for each in calls]
        base, *seen = self.run([check, *nudged])
        flips = []
        for move, moved, observed in zip(moves, nudged, seen, strict=True):
            # A whole number may be meant as one, and then a float is simply the wrong type.
            mistyped = type(move[1]) is int and "TypeError" in observed.outcome.classes
            if base.passed and not observed.passed and not mistyped:
                slight = is_steady(base.outcome, observed.outcome, PORTABLE)
                # A message that quotes the argument changes with it, and no rounding is to blame.
                if not (
                    slight and repr(move[2]) in repr(observed.outcome.value) and _has_text(base)
                ):
                    flips.append((slight, move, moved))
        for slight, (path, old, new), moved in sorted(flips, key=lambda each: each[0])[:3]:
            if not (alone := self.run([moved])[0]).passed:
                detail = (
                    f"with {_place(call, path)} at {new!r} for {old!r}, the repair "
                    f"{outcome_phrase(alone.outcome)}"
                )
                self.flag("fragile", check, detail, cause="rounding" if slight else "edge")
                return


def _has_text(observation: Observation) -> bool:
    return any(type(each) is str for _, each in walk(observation.outcome.value))


def _place(call: Call, path: Path) -> str:
    text = f"args[{path[0]}]" if type(path[0]) is int else path[0]
    value = call.data[path[0]]
    for index in path[1:]:
        items = parts(value)
        text += f"[{show(items[index - index % 2], 30) if type(value) is dict else index}]"
        value = items[index]
    return str(text)


def audit_stability(runner: Runner, case: Case, repeats: int) -> tuple[Flags, list[str]]:
    """The flagged checks by kind, and the labels of those that the repair fails."""
    audit = _Audit(runner, case, repeats)
    failing = audit.orders()
    if known := calls_of([case]):
        subject = SearchSubject(runner, audit.repair, case.contract, known, path=case.path)
        for check in audit.checks.values():
            if check.action.is_plain_call and not (audit.flagged(check) or check in failing):
                audit.nudges(check, subject)
    flaky = {each["check"] for each in audit.flags["flaky"]}
    return audit.flags, list(dict.fromkeys(c.label for c in failing if c.label not in flaky))
