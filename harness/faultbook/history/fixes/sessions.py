"""Whole pytest sessions, on today's code and with a bug back."""

from collections.abc import Sequence
from typing import TypedDict

from faultbook.errors import BaselineError
from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Program, SessionFailure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import REPAIR_SECONDS
from faultbook.execution.worker.messages import Description
from faultbook.pytest_runner import baseline, provenance
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.records.model import Limits


class SuiteToday(TypedDict):
    """How the suite does on today's code."""

    failing: list[str]
    description: Description
    dependencies: list[str]


def run_today(
    runner: Runner, tests: tuple[str, ...], sources: tuple[str, ...] = ()
) -> SuiteToday | None:
    """Tests may fail. None if there are none. Raises `BaselineError` if none can be run."""
    suite = Suite(Program(tests=tests, sources=sources))
    session = suite.run(runner, {}, None, Options(keep_going=True, describe=True, fork_at=None))
    described, complaint = session.description, baseline.problem(session, suite)
    if baseline.is_empty(session) and complaint != baseline.DJANGO:
        return None
    unfinished = any(failure.key is None for failure in session.failures)
    if not described or unfinished or not described["passes"]:
        raise BaselineError(complaint or "no test passes.")
    return {
        "failing": sorted({failure.name for failure in session.failures if failure.name}),
        "description": described,
        "dependencies": sorted(runner.dependencies),
    }


def new_failures(
    runner: Runner,
    change: Change,
    tests: tuple[str, ...],
    today: SuiteToday | None,
    *,
    first_only: bool = False,
) -> list[SessionFailure]:
    """Without `today`, some of them may fail on today's code too."""
    known = set(today["failing"]) if today else set()
    limits = Limits() if today else Limits(seconds=REPAIR_SECONDS, memory_mb=DEFAULT_MEMORY_MB)
    suite = Suite(Program(tests=tests), limits, today["description"] if today else None)
    options = Options(keep_going=not (today and first_only) or bool(known))
    failures = suite.run(runner, change, None, options).failures
    return [failure for failure in failures if failure.name not in known]


def require_reach(runner: Runner, paths: Sequence[str], today: SuiteToday) -> None:
    """Raises `HarnessError` if the tests run another copy of one of these files."""
    for path in paths:
        if f"file:{path}" not in today["dependencies"]:
            provenance.refuse_twin(runner.project, path, today["description"])
