"""One mutant against its checks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import is_
from typing import Any, NamedTuple

from faultbook.execution.jobs import Job, Outcome, Program
from faultbook.execution.observations import Observation, Run, observe
from faultbook.execution.runner import Runner
from faultbook.gate.pooling import Variant
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.plan import REST, Plan, Route
from faultbook.mutation.subjects import Subject
from faultbook.records.builds import file_bytes
from faultbook.records.model import Check

_MAX_REASON = 300


class Trial(NamedTuple):
    plan: int
    key: str
    mutant: Mutant


def mutant_program(subject: Subject, key: str, mutant: Mutant) -> Program:
    """Without an entry, which each variant brings."""
    text = mutant.apply(subject.sources[key])
    if subject.inline:
        return replace(subject.program, source=text)
    return replace(subject.program, files={key: file_bytes(key, text, b"")})


def try_mutant(plans: Sequence[Plan], matrix: bool, runner: Runner, trial: Trial) -> list[Any]:
    """The engine's task. Gives the status, its reason, and the checks that kill the mutant."""
    first: tuple[Outcome, str] | None = None
    killers: dict[str, None] = {}
    for variant, run in _Runs(runner, plans[trial.plan], trial, matrix):
        failed = list(filter(_kills, run.observations))
        if not run.loaded:
            first = first or (run.load, f"on import: {run.load.detail}")
            killers |= dict.fromkeys(map(variant.name, variant.checks if matrix else ()))
        elif failed:
            one = failed[0]
            first = first or (one.outcome, f"{variant.name(one.check)}: {one.reason()}")
            killers |= {variant.name(each.check): None for each in failed if each.check is not REST}
        if first and not matrix:
            break
    if not first:
        return ["Survived", "", []]
    status = "Timeout" if first[0].kind == "timeout" else "Killed"
    return [status, first[1][:_MAX_REASON], list(killers)]


def _kills(observation: Observation) -> bool:
    # The repair's tests were collected, so the mutant is why these were not.
    return observation.caught or observation.outcome.kind == "uncollected"


class _Runs:
    """The mutant's run on each variant that is not already known to pass."""

    def __init__(self, runner: Runner, plan: Plan, trial: Trial, matrix: bool) -> None:
        self.runner, self.pure, self.matrix = runner, plan.pure, matrix
        self.repair = plan.subject.program
        self.routes = plan.reaching(trial.key, trial.mutant)
        if plan.pure:
            source = plan.subject.sources[trial.key]
            self.program = Program(source=trial.mutant.apply(source), like=source)
        else:
            self.program = mutant_program(plan.subject, trial.key, trial.mutant)
        self._settled: set[object] = set()
        self._screened: set[Route] = set()

    def __iter__(self) -> Iterator[tuple[Variant, Run]]:
        passed = set()
        for place, (route, reach) in enumerate(self.routes):
            if place and not self.pure and not route.has_tests and route not in self._screened:
                # Most mutants die early, so the screen reaches further as this one holds out.
                self._screen(self.routes[place : 6 * place + 6])
            skippable = route.skippable(reach, self._settled)
            whole = tuple(route.meanings) if len(self.routes) > 1 else None
            if skippable != route.everything and whole not in passed:
                job, checks = route.job(self.program, reach, skippable)
                run = self._observe(job, checks)
                if not self.pure and not self._is_fair(route, job, run):
                    run = self._observe(*route.job(self.program, reach, 0))
                passed |= {whole} if run.passed else set()
                yield route.variant, run

    def _observe(self, job: Job, checks: Sequence[Check]) -> Run:
        return observe(self.runner, replace(job, pure=self.pure), checks, fail_fast=not self.matrix)

    def _is_fair(self, route: Route, job: Job, run: Run) -> bool:
        """False if the mutant may have failed only for want of a check that was skipped."""
        taken = [each.check for each in run.observations]
        whole = all(map(is_, taken, route.variant.checks))
        if whole or not any(map(_kills, run.observations)):
            return True
        labels = tuple(check.label for check in taken)
        if labels not in route.sufficient:
            named = zip(route.variant.checks, route.steps["run"], strict=True)
            steps = {check.label: step for check, step in named}
            repair = replace(self.repair, entry=job.program.entry, tests=job.program.tests)
            control = replace(job, program=repair, steps=[steps[label] for label in labels])
            again = observe(self.runner, control, taken, fail_fast=True)
            route.sufficient[labels] = again.loaded and not any(map(_kills, again.observations))
            for end in range(1, len(labels)) if route.sufficient[labels] else ():
                route.sufficient[labels[:end]] = True
        return route.sufficient[labels]

    def _screen(self, routes: Sequence[tuple[Route, int]]) -> None:
        """Runs the distinct checks of several variants in one process, while state stays fresh.

        This can only show that checks pass. A failure counts once its own variant repeats it.
        """
        lead = routes[0][0]
        kin = (lead.variant.entry, lead.variant.limits, False)
        alike = [
            (r, n) for r, n in routes if (r.variant.entry, r.variant.limits, r.has_tests) == kin
        ]
        self._screened.update(route for route, _ in alike)
        wanted = {
            route.meanings[at]: (route.variant.checks[at], route.steps["watch"][at])
            for route, reach in alike
            for at in route.opening()
            if reach >> at & 1 and route.meanings[at] not in self._settled
        }
        if len(alike) < 2 or not wanted:
            return
        checks, steps = zip(*wanted.values(), strict=True)
        run = self._observe(
            replace(lead.job(self.program, 0, 0)[0], steps=steps, raising_fails=False), checks
        )
        for meaning, each in zip(wanted, run.observations, strict=False):
            if not each.outcome.inert:
                break
            self._settled |= {meaning} if each.passed else set()
