"""One mutant against its checks."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from faultbook.execution.jobs import Job, Program, patience_after
from faultbook.execution.observations import Observation, Run, observe
from faultbook.execution.runner import Runner
from faultbook.gate.pooling import Variant
from faultbook.mutation.findings import Basis, Finding, detection
from faultbook.mutation.limits import TIMEOUTS_IN_FULL
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.plan import Plan, Route
from faultbook.mutation.results import DETECTED
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.ladder import Ladder
from faultbook.records.builds import file_bytes


class Trial(NamedTuple):
    plan: int
    key: str
    mutant: Mutant


Party = tuple[Trial, ...]
"""Mutants of one plan that are put in place together."""


def mutant_program(subject: Subject, party: Party) -> Program:
    """Without an entry, which each variant brings."""
    texts: dict[str, str] = {}
    for trial in sorted(party, key=lambda each: -each.mutant.start):
        texts[trial.key] = trial.mutant.apply(texts.get(trial.key, subject.sources[trial.key]))
    if subject.inline:
        return replace(subject.program, source=texts[party[0].key])
    files = {key: file_bytes(key, text, b"") for key, text in texts.items()}
    return replace(subject.program, files=files)


class Assignment(NamedTuple):
    party: Party
    basis: Basis
    """The least that a survivor's finding is to rest on. Only "whole" takes several mutants."""


class Examiner:
    """The engine's task. Each lane keeps its copy, and with it what its ladders have learnt."""

    def __init__(self, plans: Sequence[Plan], matrix: bool) -> None:
        self._plans, self._matrix = plans, matrix
        self._ladders = [plan.suite and Ladder(plan.suite, matrix) for plan in plans]

    def __call__(self, runner: Runner, work: Assignment) -> list[Finding]:
        if work.basis == "whole":
            return self._confirm(runner, work.party)
        began, (trial,) = time.monotonic(), work.party
        plan, ladder = self._plans[trial.plan], self._ladders[trial.plan]
        finding = _meet_cases(runner, plan, trial, self._matrix)
        if ladder and (self._matrix or finding.status not in DETECTED):
            program, calling = mutant_program(plan.subject, work.party), work.basis == "calls"
            later = ladder.climb(runner, program, trial.key, trial.mutant, calling=calling)
            finding = _joined(finding, later)
        obstacles = sorted(set(runner.obstacles.values()))
        return [finding._replace(seconds=time.monotonic() - began, obstacles=obstacles)]

    def _confirm(self, runner: Runner, party: Party) -> list[Finding]:
        """A party that fails is halved, until each failure is that of a mutant alone."""
        plan, ladder = self._plans[party[0].plan], self._ladders[party[0].plan]
        assert plan.suite and ladder
        reaches = [plan.suite.reach(trial.key, trial.mutant) for trial in party]
        finding = ladder.confirm(runner, mutant_program(plan.subject, party), reaches)
        if len(party) == 1 or finding.status not in DETECTED:
            return [finding] * len(party)
        half = len(party) // 2
        return self._confirm(runner, party[:half]) + self._confirm(runner, party[half:])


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
        program = mutant_program(plan.subject, (trial,))
    passed, row = set(), _MatrixRow(runner) if matrix and plan.shortcuts else None
    for visit in visits:
        route = visit.route
        if route.meaning in passed:
            continue
        job = replace(visit.job(program), pure=plan.pure)
        checks = route.variant.checks
        run = row.observe(route, job) if row else observe(runner, job, checks, fail_fast=not matrix)
        if run is None:
            continue
        if found := _detection(route.variant, run, matrix):
            finding = _joined(finding, found)
            if not matrix:
                break
        elif len(run.observations) == len(checks):
            passed.add(route.meaning)
    return finding


class _MatrixRow:
    """One mutant's killers so far. A check is named once, however many variants hold it."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._killers: set[str] = set()
        self._endless: set[str] = set()
        """The checks that timed out from fresh state."""
        self._unloadable: dict[Hashable, Run] = {}
        self._patience: int | None = TIMEOUTS_IN_FULL

    def observe(self, route: Route, job: Job) -> Run | None:
        """Runs the part of the variant that may name a further killer. None if no part may."""
        variant = route.variant
        names = list(map(variant.name, variant.checks))
        if self._killers.issuperset(names):
            return None
        # Tests share fixtures, so those of a variant stay together.
        part = slice(None) if route.has_tests else self._open_part(names)
        job = replace(job, steps=job.steps[part], patience=self._patience)
        loading = (variant.entry, job.program.tests, repr(variant.limits))
        run = self._unloadable.get(loading) or observe(self._runner, job, variant.checks[part])
        if not run.loaded:
            self._unloadable[loading] = run
        fresh = True
        for name, step, seen in zip(names[part], job.steps, run.observations, strict=False):
            self._patience = patience_after(self._patience, step, seen.outcome)
            if _kills(seen):
                self._killers.add(name)
            timed_out = seen.outcome.kind == "timeout"
            if timed_out and fresh and not route.has_tests:
                self._endless.add(name)
            fresh = timed_out  # the next check then has a new process
        return run

    def _open_part(self, names: Sequence[str]) -> slice:
        """An endless first check would leave the rest to a new process anyway."""
        first = next(at for at, name in enumerate(names) if name not in self._endless)
        last = max(at for at, name in enumerate(names) if name not in self._killers)
        return slice(first, last + 1)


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
