"""The engine's task in a campaign: a batch of mutants against their cases, and then their suite."""

import time
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from faultbook.execution.runner import Runner
from faultbook.mutation.case_testing import meet_cases
from faultbook.mutation.mutant_result import DETECTED, MutantResult, Trial, joined
from faultbook.mutation.plan import Plan
from faultbook.mutation.suite_testing import SuiteTester


class Batch(NamedTuple):
    trials: Sequence[Trial]
    """Of one plan."""
    step: Literal["screen", "confirm", "audit"]
    hints: Mapping[Trial, str]
    """The test that killed each in an earlier run."""


class BatchResult(NamedTuple):
    results: Sequence[MutantResult]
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
        if tester and batch.step == "confirm":
            results = tester.confirm(runner, batch.trials)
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
        return BatchResult(
            [results[trial] for trial in batch.trials],
            None if runner.faulted else sorted(runner.dependencies - plan.dependencies),
            sorted(set(runner.obstacles.values())),
        )

    def _meet_cases(self, runner: Runner, plan: Plan, trial: Trial) -> MutantResult:
        began = time.monotonic()
        result = meet_cases(runner, plan, trial, self._matrix)
        return result._replace(seconds=time.monotonic() - began)
