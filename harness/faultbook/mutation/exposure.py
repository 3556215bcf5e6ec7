"""Checking that no mutant of a pool was kept from its tests by another.

A survivor may turn a feature off, or skip a branch, and a mutant in there then passes tests that
would kill it. So a pool runs with a probe at each of its mutants. A test that came there on the
unchanged code, and no longer does, has said nothing of that mutant.
"""

from collections.abc import Collection, Sequence

from faultbook.execution.jobs import SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import TestKey
from faultbook.mutation.mutant_result import Trial
from faultbook.mutation.mutants import position
from faultbook.mutation.suite_plan import SuitePlan
from faultbook.mutation.suite_testing import change_of, keys_of
from faultbook.pytest_runner.coverage import run_with_probes
from faultbook.pytest_runner.suite import Options

Missed = dict[Trial, frozenset[TestKey]]
"""The tests that passed without coming to a mutant."""


def run_watched(
    runner: Runner,
    plan: SuitePlan,
    trials: Sequence[Trial],
    watched: Collection[Trial],
    tests: Sequence[TestKey] | None,
    options: Options,
) -> tuple[SessionResult, Missed]:
    change = change_of(plan.sources, trials)
    if not watched or not plan.coverage or not plan.is_measured:
        return plan.suite.run(runner, change, tests, options), {}
    growth = _growth(plan, trials)
    lines = {trial: plan.felt_at(trial.key, trial.mutant) for trial in watched}
    moved = {trial: _moved(lines[trial], growth[trial.key]) for trial in watched}
    probed: dict[str, set[int]] = {}
    for trial in watched:
        probed.setdefault(trial.key, set()).update(moved[trial])
    session, coverage = run_with_probes(runner, plan.suite, change, tests, options, probed)
    if not coverage:  # it was cut short, and so is run again
        return session, {}
    passed = set(plan.names if tests is None else tests).difference(keys_of(session.failures))
    passed -= plan.suite.forgiven
    missed: Missed = {}
    for trial in watched:
        before = plan.coverage.reach(trial.key, lines[trial])
        now = coverage.reach(trial.key, moved[trial])
        # Every test comes after an import.
        is_skipped = tests is None and trial.mutant.in_function and before.imports
        owed = passed if is_skipped and not now.imports else passed.intersection(before.tests)
        missed[trial] = frozenset(owed.difference(now.tests))
    return session, missed


def _growth(plan: SuitePlan, trials: Sequence[Trial]) -> dict[str, list[tuple[int, int, int]]]:
    """By file, the first and last line of each mutant that adds or drops lines, and how many."""
    growth: dict[str, list[tuple[int, int, int]]] = {trial.key: [] for trial in trials}
    for _, key, mutant in trials:
        source = plan.sources[key]
        if added := mutant.replacement.count("\n") - source.count("\n", mutant.start, mutant.end):
            first, last = (position(source, offset)[0] for offset in (mutant.start, mutant.end))
            growth[key].append((first, last, added))
    return growth


def _moved(lines: Sequence[int], growth: Sequence[tuple[int, int, int]]) -> list[int]:
    """Their places in the changed file. One inside a mutant goes to that mutant's first line."""
    return [
        line
        + sum(
            added if line >= last else first - line for first, last, added in growth if line > first
        )
        for line in lines
    ]
