"""One mutant against its checks."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from faultbook.execution.jobs import Program
from faultbook.execution.observations import Observation, Run, observe
from faultbook.execution.runner import Runner
from faultbook.gate.pooling import Variant
from faultbook.mutation.findings import Finding, detection
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.plan import Plan
from faultbook.mutation.results import DETECTED
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.ladder import Ladder
from faultbook.records.builds import file_bytes


class Trial(NamedTuple):
    plan: int
    key: str
    mutant: Mutant
    whole: bool = False
    """Import the mutant afresh and run the whole suite, with no shortcut."""


def mutant_program(subject: Subject, key: str, mutant: Mutant) -> Program:
    """Without an entry, which each variant brings."""
    text = mutant.apply(subject.sources[key])
    if subject.inline:
        return replace(subject.program, source=text)
    return replace(subject.program, files={key: file_bytes(key, text, b"")})


def try_mutant(plans: Sequence[Plan], matrix: bool, runner: Runner, trial: Trial) -> Finding:
    """The engine's task."""
    began, plan = time.monotonic(), plans[trial.plan]
    finding = _meet_cases(runner, plan, trial, matrix)
    if plan.suite and (matrix or finding.status not in DETECTED):
        program = mutant_program(plan.subject, trial.key, trial.mutant)
        ladder = Ladder(runner, plan.suite, program, matrix)
        reach = plan.suite.reach(trial.key, trial.mutant)
        later = ladder.confirm(reach) if trial.whole else ladder.climb(reach)
        finding = _joined(finding, later)
    return finding._replace(seconds=time.monotonic() - began)


def _joined(first: Finding, later: Finding) -> Finding:
    if first.status not in DETECTED:
        return later
    return first._replace(killed_by=list(dict.fromkeys([*first.killed_by, *later.killed_by])))


def _meet_cases(runner: Runner, plan: Plan, trial: Trial, matrix: bool) -> Finding:
    finding = Finding("Survived")
    visits = plan.visits(trial.key, trial.mutant)
    if not visits:
        return finding
    if plan.pure:
        source = plan.subject.sources[trial.key]
        program = Program(source=trial.mutant.apply(source), like=source)
    else:
        program = mutant_program(plan.subject, trial.key, trial.mutant)
    passed = set()
    for visit in visits:
        route = visit.route
        if route.meaning in passed:
            continue
        job = replace(visit.job(program), pure=plan.pure)
        run = observe(runner, job, route.variant.checks, fail_fast=not matrix)
        if found := _detection(route.variant, run, matrix):
            finding = _joined(finding, found)
            if not matrix:
                break
        else:
            passed.add(route.meaning)
    return finding


def _detection(variant: Variant, run: Run, matrix: bool) -> Finding | None:
    if not run.loaded:
        killers = list(map(variant.name, variant.checks)) if matrix else []
        return detection(run.load, f"on import: {run.load.detail}", killers)
    failed = list(filter(_kills, run.observations))
    if not failed:
        return None
    names = [variant.name(each.check) for each in failed]
    return detection(failed[0].outcome, f"{names[0]}: {failed[0].reason()}", names)


def _kills(observation: Observation) -> bool:
    # The repair's tests were collected, so the mutant is why these were not.
    return observation.caught or observation.outcome.kind == "uncollected"
