"""The unchanged code under its suite: it must pass, and a traced run shows what each test runs."""

import ast
import warnings
from dataclasses import replace
from typing import TypedDict

from faultbook.errors import BaselineError, InputError
from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.timing import REPAIR_SECONDS
from faultbook.execution.worker.orders import Description, SessionOrder
from faultbook.mutation.baseline import NO_SCORE, TRACED_SLOWDOWN
from faultbook.mutation.subjects import Subject
from faultbook.records.builds import file_bytes

_LOAD_SECONDS = 5 * REPAIR_SECONDS
_SKIPPING = "\nTo leave out the tests that fail, add --failing-tests skip."
_CANARY = (
    '__import__("os").close(__import__("os").open('
    '{mark!r} + str(__import__("os").getpid()), __import__("os").O_CREAT))'
)


class Sighting(TypedDict):
    """One run of the suite on the unchanged code."""

    description: Description | None
    """None if the process died."""
    failed: list[int]
    dependencies: list[str]


class Tracks(TypedDict):
    """What the tests run."""

    traced: Sighting
    canaries: Sighting | None
    """For a suite that starts subprocesses: which sources they load."""


def session_job(subject: Subject, *, as_configured: bool, slowdown: float = 1) -> Job:
    session = SessionOrder(
        chosen=None,
        direct=(),
        uncollected=(),
        narrow=(),
        shape=None,
        seconds=(),
        other_seconds=slowdown * (subject.limits.seconds or REPAIR_SECONDS),
        as_configured=as_configured,
        keep_going=not as_configured,
        describe=True,
        canaries=None,
    )
    return Job(
        replace(subject.program, tests=subject.tests),
        (),
        load_seconds=slowdown * _LOAD_SECONDS,
        memory_mb=subject.limits.memory_mb or DEFAULT_MEMORY_MB,
        session=session,
        fork_at=None,
    )


def sighting(runner: Runner, session: SessionResult) -> Sighting:
    return {
        "description": session.description,
        "failed": sorted({each.number for each in session.failures if each.number is not None}),
        "dependencies": sorted(runner.dependencies),
    }


def run_plainly(runner: Runner, subject: Subject) -> Sighting:
    """Raises `BaselineError` unless plain pytest would pass."""
    for target in subject.tests:
        if not (runner.project.root / target.partition("::")[0]).exists():
            raise InputError("there is no such test file or folder.", target)
    session = runner.run(session_job(subject, as_configured=True)).session
    if complaint := problem(session, subject):
        named = any(each.name for each in session.failures) and not subject.cases
        raise BaselineError(complaint + (_SKIPPING if named else ""))
    return sighting(runner, session)


def problem(session: SessionResult, subject: Subject) -> str | None:
    described = session.description
    if session.passed:
        assert described
        return None if described["passes"] else f"check-not-run: every test was skipped.{NO_SCORE}"
    failure = session.failures[0]
    name, outcome = failure.name, failure.outcome
    if outcome.kind == "uncollected" and name:
        return f"{name} can't be collected:\n{outcome.detail}"
    if name:
        reason = outcome.reason
        return f'repair-fails: the unchanged code fails "{name}": {reason}{NO_SCORE}'
    if described and described["shape"] and not described["names"]:
        return f"pytest collects no tests from {', '.join(subject.tests)}."
    if not session.collected:
        return f"the tests can't be collected: {outcome.detail}"
    return f"repair-fails: the session fails on the unchanged code: {outcome.detail}{NO_SCORE}"


def track(runner: Runner, subject: Subject) -> Tracks:
    job = session_job(subject, as_configured=False, slowdown=TRACED_SLOWDOWN)
    traced = sighting(runner, runner.run(replace(job, trace=True)).session)
    description = traced["description"]
    if description and not any(each["spawned"] for each in description["footprints"]):
        return {"traced": traced, "canaries": None}
    # No tracer sees into a subprocess, so each source is made to leave a mark as it is loaded.
    folder = runner.temporary_folder
    files = {
        key: file_bytes(key, _with_canary(text, f"{folder}/canary-{number}-"), b"")
        for number, (key, text) in enumerate(subject.sources.items())
    }
    assert job.session
    job = replace(
        job, program=replace(job.program, files=files), session={**job.session, "canaries": folder}
    )
    return {"traced": traced, "canaries": sighting(runner, runner.run(job).session)}


def _with_canary(text: str, mark: str) -> str:
    """The canary comes first, since a script may never return from its last statement."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body
    except SyntaxError:  # generating its mutants reports that
        return text
    rows = text.split("\n")
    for statement in body:
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if not is_text and not is_future:
            decorators = getattr(statement, "decorator_list", [])
            first = min(node.lineno for node in [statement, *decorators])
            rows.insert(first - 1, _CANARY.format(mark=mark))
            break
    return "\n".join(rows)
