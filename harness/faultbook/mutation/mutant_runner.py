"""The engine's task in a campaign: a batch of mutants against their cases, and then their suite."""

import time
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from faultbook.execution.runner import Runner
from faultbook.mutation.case_testing import meet_cases
from faultbook.mutation.confirming import Confirmer
from faultbook.mutation.mutant_result import DETECTED, MutantResult, Trial, joined
from faultbook.mutation.plan import Plan
from faultbook.mutation.pooling import Pool
from faultbook.mutation.suite_testing import SuiteTester


class Batch(NamedTuple):
    trials: Sequence[Trial]
    """Of one plan."""
    step: Pool | Literal["screen", "audit"]
    hints: Mapping[Trial, str] = {}
    """The test that killed each in an earlier run."""
    read: Sequence[str] | None = ()
    """The dependencies of the steps that led to this one."""


class BatchResult(NamedTuple):
    results: Sequence[MutantResult]
    following: Sequence[Pool]
    """The pools in which those that are still pending are to be confirmed."""
    dependencies: Sequence[str] | None
    """Beyond the baseline's. None if the results must not be cached."""
    obstacles: Sequence[str]
    """Why the worker can't fork pytest where it would like to."""


class MutantRunner:
    """Each worker keeps its copy, and with it what its testers have learnt."""

    def __init__(self, plans: Sequence[Plan], matrix: bool) -> None:
        self._plans, self._matrix = plans, matrix
        self._testers = [plan.suite and SuiteTester(plan.suite, matrix) for plan in plans]

    def __call__(self, runner: Runner, batch: Batch) -> BatchResult:
        plan, tester = self._plans[batch.trials[0].plan], self._testers[batch.trials[0].plan]
        following: Sequence[Pool] = ()
        if tester and isinstance(batch.step, Pool):
            began = time.monotonic()
            found, following = Confirmer(tester).step(runner, batch.step)
            seconds, pending = (
                (time.monotonic() - began) / len(batch.trials),
                MutantResult("Pending"),
            )
            results = {x: found.get(x, pending)._replace(seconds=seconds) for x in batch.trials}
        elif tester and batch.step == "audit":
            results = {trial: tester.audit(runner, trial) for trial in batch.trials}
        else:
            results = {trial: self._meet_cases(runner, plan, trial) for trial in batch.trials}
            if tester and plan.suite:
                open_ = [x for x in results if self._matrix or results[x].status not in DETECTED]
                reached = [x for x in open_ if plan.suite.reach(x.key, x.mutant).is_reached]
                later = tester.screen(runner, reached, batch.hints)
                for trial in open_:
                    results[trial] = joined(
                        results[trial], later.get(trial) or plan.unreached(trial)
                    )
        read = runner.dependencies - plan.dependencies
        return BatchResult(
            [results[trial] for trial in batch.trials],
            following,
            None if runner.faulted or batch.read is None else sorted(read.union(batch.read)),
            sorted(set(runner.obstacles.values())),
        )

    def _meet_cases(self, runner: Runner, plan: Plan, trial: Trial) -> MutantResult:
        began = time.monotonic()
        result = meet_cases(runner, plan, trial, self._matrix)
        return result._replace(seconds=time.monotonic() - began)
