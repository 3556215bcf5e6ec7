"""The tests that are still written down, but that pytest no longer lets judge the code.

A hook, a setting or a missing import can skip, deselect, ignore or xfail a test in more ways than
reading could find. So pytest is asked which tests pass at the base, and which do today.
"""

from collections import Counter

from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.messages import Description
from faultbook.history.fixes.regressions import file_of, function_of, without_parameters
from faultbook.history.review.comparison import ProjectAtBase
from faultbook.history.review.sessions import narrowed
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.vcs.changes import text_or_empty

_Session = tuple[Suite, Change]


def silenced_tests(
    engine: Engine, suite: Suite, at_base: ProjectAtBase, today: Description | None
) -> list[str]:
    """Their ids, without parameters. `today` describes the suite, if that has been run."""
    before = at_base.with_its_settings(suite)
    if not at_base.has_other_rules:
        # Only the code can then have silenced a test, by a condition under which it is skipped.
        skipped = today["skipped"] if today else []
        if not (skipped := [test for test in skipped if file_of(test) not in at_base.added]):
            return []
        names = list(map(function_of, skipped)) if all("::" in x for x in skipped) else []
        before = narrowed(before, list(map(file_of, skipped)), names)
    sessions: list[_Session] = [(before, at_base.files), *([] if today else [(suite, {})])]
    passes = {
        session[0] is before: Counter(tests)
        for session, tests in engine.map(_passing, sessions, key=_key)
    }
    lost = passes[True] - (Counter(_not_skipped(today)) if today else passes[False])
    # One that is gone from its file was removed or renamed, which reading does find.
    return [test for test in sorted(lost) if not _is_gone(test, engine, at_base)]


def _key(session: _Session) -> str:
    suite, files = session
    return digest("passing", suite.program, sorted(files.items()))


def _passing(runner: Runner, session: _Session) -> list[str]:
    suite, files = session
    ran = suite.run(runner, files, None, Options(keep_going=True, describe=True, fork_at=None))
    return _not_skipped(ran.description) if ran.description else []


def _not_skipped(session: Description) -> list[str]:
    """An entry for each case, so that a test which loses one of its cases shows too."""
    skipped = set(session["skipped"])
    return [without_parameters(name) for name in session["names"] if name not in skipped]


def _is_gone(test: str, engine: Engine, at_base: ProjectAtBase) -> bool:
    heading = f"def {function_of(test)}("
    before, now = (text_or_empty(file_of(test), x.read) for x in (at_base, engine.project))
    return heading in before and heading not in now
