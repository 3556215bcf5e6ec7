"""The unchanged code under its suite: it must pass, and probes show what each test runs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict

from faultbook.errors import BaselineError, HarnessError, InputError
from faultbook.execution.jobs import BARE, SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import Description, TestKey
from faultbook.pytest_runner.suite import Options, Suite

NO_SCORE = "\nNothing was mutated, and there is no score."
DJANGO = (
    "this is a Django project, whose tests pytest can run only with pytest-django. Install that, "
    "or Faultbook with its extra: faultbook[django]"
)
_SKIPPING = "\nTo leave out the tests that fail, add --failing-tests skip."
_PROBED = Options(keep_going=True, describe=True, retest=True, fork_at=None)
_AS_CONFIGURED = Options(as_configured=True, describe=True)


class Baseline(TypedDict):
    description: Description
    probes: list[tuple[str, tuple[int, ...]]]
    """The path and the lines of each."""
    unprobed: list[str]
    """The sources that could not be given any."""
    unmeasured: list[TestKey]
    """The tests that pass only without probes."""
    flaky: list[TestKey]
    anonymous: bool
    """Whether the suite passes only if it is not told which worker runs it."""
    dependencies: list[str]


def measure(
    runner: Runner, suite: Suite, sources: Mapping[str, str], *, may_skip: bool = True
) -> Baseline:
    """Raises `BaselineError` if plain pytest fails too, and `HarnessError` if only we do."""
    for target in suite.program.tests:
        if not (runner.project.root / target.partition("::")[0]).exists():
            raise InputError("there is no such test file or folder.", target)
    job, instrumented = runner.with_probes(suite.job({}, None, _PROBED), sources)
    probed = plain = runner.run(job).session
    flaky: list[TestKey] = []
    # Probes can't make a suite pass, so a run without them is needed only where it may differ.
    if problem(probed, suite) or not probed.description or probed.description["judged_by"]:
        plain = suite.run(runner, {}, None, _AS_CONFIGURED)
    if complaint := problem(plain, suite):
        if is_empty(plain) and suite.program.tests == BARE:
            raise InputError(complaint)
        if plain.passed or not suite.passes_apart(runner):
            is_skippable = may_skip and complaint != DJANGO and any(x.name for x in plain.failures)
            raise BaselineError(complaint + _SKIPPING * is_skippable)
        flaky = [failure.key for failure in plain.failures if failure.key]
        plain = suite.run(runner, {}, None, _AS_CONFIGURED)
        if not plain.passed and not suite.program.anonymous:
            anonymous = replace(suite, program=replace(suite.program, anonymous=True))
            return measure(runner, anonymous, sources, may_skip=may_skip)
        if not plain.passed:
            raise HarnessError(
                "the suite passes under plain pytest, but not under Faultbook, so the fault is "
                f"Faultbook's. What it saw:\n{complaint.removeprefix('repair-fails: ')}"
            )
    return {
        "description": _joined(probed, plain),
        "probes": [tuple(probe) for probe in instrumented.probes],  # type: ignore[misc]
        "unprobed": sorted(sources.keys() - instrumented.texts.keys()),
        "unmeasured": sorted({failure.key for failure in probed.failures if failure.key}),
        "flaky": flaky,
        "anonymous": suite.program.anonymous,
        "dependencies": sorted(runner.dependencies),
    }


def _joined(probed: SessionResult, plain: SessionResult) -> Description:
    """Under xdist, the plain session has seen its tests only through reports from its workers."""
    assert plain.description
    seen, judged_by = probed.description, plain.description["judged_by"]
    is_whole = seen and seen["keys"] and None not in seen["seconds"]
    if not seen or not is_whole or plain.description["keys"] not in ([], seen["keys"]):
        return plain.description
    total = max(seen["total_seconds"], plain.description["total_seconds"])
    return {**seen, "judged_by": judged_by, "total_seconds": total}


def is_empty(session: SessionResult) -> bool:
    """Whether pytest has found no test, and nothing that it could not collect."""
    described = session.description
    is_clean = session.collected and not any(failure.name for failure in session.failures)
    return bool(is_clean and described and not described["names"] and not described["passes"])


def problem(session: SessionResult, suite: Suite) -> str | None:
    """Why a described session on the unchanged code is no baseline."""
    described = session.description
    if described and described["lacks_django"] and not session.passed:
        return DJANGO
    if session.passed:
        assert described
        return None if described["passes"] else f"check-not-run: every test was skipped.{NO_SCORE}"
    failure = session.failures[0]
    name, outcome = failure.name, failure.outcome
    if outcome.kind == "uncollected" and name:
        return f"{name} can't be collected:\n{outcome.detail}"
    if name:
        return f'repair-fails: the unchanged code fails "{name}": {outcome.reason}{NO_SCORE}'
    if is_empty(session):
        if suite.program.tests == BARE:
            return (
                "there are no pytest tests here. Name a folder with --tests, or with `tests` in "
                "[tool.faultbook]."
            )
        return f"pytest collects no tests from {', '.join(suite.program.tests)}."
    if not session.collected:
        return f"the tests can't be collected: {outcome.detail}"
    return f"repair-fails: the session fails on the unchanged code: {outcome.detail}{NO_SCORE}"
