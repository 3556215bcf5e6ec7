"""Whole pytest sessions, on today's code and with a bug back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypedDict

from faultbook.errors import BaselineError
from faultbook.execution.jobs import Program, SessionFailure
from faultbook.execution.runner import Runner
from faultbook.execution.timing import FACTOR, LOAD_FLOOR_SECONDS
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite import evidence, survey


class SuiteToday(TypedDict):
    """How the suite does on today's code."""

    failing: list[str]
    test_seconds: float
    load_seconds: float
    """The two limits for a session with a bug back."""
    sighting: survey.Sighting


def run_today(runner: Runner, tests: tuple[str, ...], sources: tuple[str, ...] = ()) -> SuiteToday:
    """Tests may fail. Raises `BaselineError` if none can be run."""
    subject = Subject({}, Program(sources=sources), tests=tests)
    session = runner.run(survey.session_job(subject, as_configured=False)).session
    described = session.description
    unfinished = any(each.number is None for each in session.failures)
    if not described or unfinished or not described["passes"]:
        raise BaselineError(survey.problem(session, subject) or "no test passes.")
    slowest = max(each or 0.0 for each in described["seconds"])
    sighting = survey.sighting(runner, session)
    # What stays is what `require_reach` asks, so that each task is sent little.
    sighting["description"] = {
        **described,
        "names": [],
        "seconds": [],
        "direct": [],
        "functions": [],
        "by_test": [],
    }
    return {
        "failing": sorted({each.name for each in session.failures if each.name}),
        "test_seconds": max(LOAD_FLOOR_SECONDS, FACTOR * slowest),
        "load_seconds": max(2 * LOAD_FLOOR_SECONDS, FACTOR * described["load_seconds"]),
        "sighting": sighting,
    }


def new_failures(
    runner: Runner,
    files: Mapping[str, bytes],
    tests: tuple[str, ...],
    today: SuiteToday | None,
    *,
    first_only: bool = False,
) -> list[SessionFailure]:
    """With these files replaced. Without `today`, some of them may fail on today's code too."""
    subject = Subject({}, Program(files=files), tests=tests)
    job = survey.session_job(subject, as_configured=False)
    assert job.session
    order = job.session.copy()
    order["describe"] = False
    if today:
        order["other_seconds"] = today["test_seconds"]
        order["keep_going"] = bool(today["failing"]) or not first_only
        job = replace(job, load_seconds=today["load_seconds"])
    failures = runner.run(replace(job, session=order, fork_at="configured")).session.failures
    known = set(today["failing"]) if today else set()
    return [each for each in failures if each.name not in known]


def require_reach(runner: Runner, paths: Sequence[str], today: SuiteToday) -> None:
    """Raises `HarnessError` if the tests run another copy of one of these files."""
    sighting = today["sighting"]
    assert sighting["description"]
    for path in paths:
        if f"file:{path}" not in sighting["dependencies"]:
            evidence.refuse_twin(runner.project, path, sighting["description"])
