"""One mutant against the checks of its cases."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from faultbook.execution.jobs import Job, Program, patience_after
from faultbook.execution.observations import Observation, Run, observe
from faultbook.execution.runner import Runner
from faultbook.gate.pooling import Variant
from faultbook.mutation.mutant_result import MutantResult, Trial, detection, joined
from faultbook.mutation.plan import Plan, Route
from faultbook.mutation.subjects import Subject
from faultbook.records.builds import file_bytes

_TIMEOUTS_IN_FULL = 3
"""Under the matrix, how often a mutant gets the whole allowance before it is taken as endless."""


def _program(subject: Subject, trial: Trial) -> Program:
    """Without an entry, which each variant brings."""
    text = trial.mutant.apply(subject.sources[trial.key])
    if subject.inline:
        return replace(subject.program, source=text)
    return replace(subject.program, files={trial.key: file_bytes(trial.key, text, b"")})


def meet_cases(runner: Runner, plan: Plan, trial: Trial, matrix: bool) -> MutantResult:
    result = plan.undetected(trial.key, trial.mutant)
    visits = plan.visits(trial.key, trial.mutant)
    if not visits:
        return result
    if plan.pure:
        source = plan.subject.sources[trial.key]
        program = Program(source=trial.mutant.apply(source), like=source)
    else:
        program = _program(plan.subject, trial)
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
            result = joined(result, found)
            if not matrix:
                break
        elif len(run.observations) == len(checks):
            passed.add(route.meaning)
    return result


class _MatrixRow:
    """One mutant's killers so far. A check is named once, however many variants hold it."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._killers: set[str] = set()
        self._endless: set[str] = set()
        """The checks that timed out from fresh state."""
        self._unloadable: dict[Hashable, Run] = {}
        self._patience: int | None = _TIMEOUTS_IN_FULL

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


def _detection(variant: Variant, run: Run, matrix: bool) -> MutantResult | None:
    if not run.loaded:
        killers = list(map(variant.name, variant.checks)) if matrix else []
        return detection(run.load, f"on import: {run.load.detail}", killers)
    failed = list(filter(_kills, run.observations))
    if not failed:
        return None
    names = [variant.name(observation.check) for observation in failed]
    return detection(failed[0].outcome, f"{names[0]}: {failed[0].reason()}", names)


def _kills(observation: Observation) -> bool:
    # The repair's tests were collected, so the mutant is why these were not.
    return observation.caught or observation.outcome.kind == "uncollected"
