"""For a bug that no test catches: its diff, a call that shows it, and the test that would."""

import difflib
from dataclasses import dataclass

from faultbook.errors import SandboxError
from faultbook.execution.jobs import BARE
from faultbook.execution.runner import Runner
from faultbook.history.fixes.fix import PutBack
from faultbook.history.report_types import MinedWitness
from faultbook.records.builds import build
from faultbook.search.differential import find_test
from faultbook.secrets.masking import mask
from faultbook.vcs.changes import text_or_empty


@dataclass(frozen=True)
class Hole:
    reason: str
    witness: MinedWitness | None = None


def diff(runner: Runner, bug: PutBack) -> str:
    """From today's code to the code with the bug."""
    built = build(bug.failure, bug.repair, runner.read)
    rows: list[str] = []
    for path, text in {bug.path: built.source, **built.others}.items():
        today = text_or_empty(path, runner.read).split("\n")
        rows += difflib.unified_diff(today, text.split("\n"), path, path, n=1, lineterm="")
    return "\n".join(rows)


def look_into(
    runner: Runner, bug: PutBack, budget: float, tests: tuple[str, ...] | None = None
) -> Hole:
    """Without a witness, the reason says what was tried, and nothing about the bug.

    `tests` are pytest's targets, by default those of the project's settings.
    """
    tests = (tuple(runner.project.tests) or BARE) if tests is None else tests
    built = build(bug.failure, bug.repair, runner.read)
    try:
        answer = find_test(runner, {bug.path: built.source, **built.others}, tests, budget)
    except SandboxError:
        return Hole("no call was tried, as this system has no sandbox; --no-sandbox allows it")
    if answer.test and answer.difference:
        call, today, back = answer.difference
        # The report's field holds a value bare.
        today, back = today.removeprefix("gives "), back.removeprefix("gives ")
        witness = MinedWitness(call=call, repair=today, failure=back, test=answer.test)
        witness["file"] = answer.path
        return Hole("a call shows the bug", witness)
    if answer.differs:
        why = f": {answer.obstacle.rstrip('.')}" if answer.obstacle else ""
        return Hole(f"a call differs with the bug back, but no test of that could be proved{why}")
    if answer.trials:
        return Hole(f"no call that shows the bug was found among the {answer.trials:,} tried")
    obstacle = mask(answer.obstacle or "no call gave a result to compare").rstrip(".")
    return Hole(f"the search could not call the changed code: {obstacle}")
