"""Looking for a call that shows what a change does, and making sure of it."""

import re
from dataclasses import dataclass
from typing import TypedDict

from faultbook.execution.runner import Runner
from faultbook.history.fixes.fix import PutBack
from faultbook.history.mine.holes import look_into
from faultbook.history.report_types import MinedWitness
from faultbook.history.review.sessions import as_change, is_misfit, witness_failure
from faultbook.mutation.mutants import Mutant
from faultbook.pytest_runner.suite import Change
from faultbook.records.model import Edit
from faultbook.syntax.differences import applied, edits_between
from faultbook.vcs.changes import text_or_empty

SEARCH_SECONDS = 2.0
_VERB = re.compile(r"(does not|runs out|crashes)\b")


@dataclass(frozen=True)
class Question:
    path: str
    mutant: Mutant
    functions: tuple[str, ...]
    """Those of the file through which it may show."""
    tests: tuple[str, ...]
    """Those from whose calls the search starts."""


class Answer(TypedDict):
    witness: MinedWitness | None
    reason: str
    """Why there is none."""


def gives(outcome: str) -> str:
    """One side of a witness, as it follows its call in a sentence."""
    outcome, warns, warning = outcome.partition(" and warns with ")
    if outcome.startswith("raises "):
        outcome = f"raises `{outcome.removeprefix('raises ')}`"
    elif not _VERB.match(outcome):
        outcome = f"gives {outcome}" if outcome.startswith("a value ") else f"gives `{outcome}`"
    return outcome + warns + warning


def find_call(base: Change, runner: Runner, question: Question) -> Answer:
    """The engine's task. `base` has the base's contents of what has changed."""
    path, mutant = question.path, question.mutant
    source = text_or_empty(path, runner.read)
    undone = mutant.apply(source)
    edits: tuple[Edit, ...] | None = (Edit(source[mutant.start : mutant.end], mutant.replacement),)
    if applied(edits or (), source, python=True) != undone:
        edits = edits_between(source, undone)
    if not edits:
        return {"witness": None, "reason": "no call was tried"}
    bug = PutBack(path, edits, False, [(path, name) for name in question.functions])
    hole = look_into(runner, bug, SEARCH_SECONDS, question.tests)
    if not hole.witness:
        # `mine` speaks of a bug, which the base need not have.
        reason = hole.reason.replace("the bug back", "it undone").replace("the bug", "a difference")
        return {"witness": None, "reason": reason}
    doubt = _doubt(runner, base, question, hole.witness, as_change({path: undone}))
    return {"witness": None if doubt else hole.witness, "reason": doubt or ""}


def _doubt(
    runner: Runner, base: Change, question: Question, witness: MinedWitness, undone: Change
) -> str | None:
    """Code with one part undone has never existed, so the base itself must differ too."""
    if is_misfit(witness["repair"]):
        return "the only difference found is on a call that the code does not seem to take"
    errors = [re.match(r"raises [\w.]+", witness[side]) for side in ("repair", "failure")]
    if errors[0] and errors[1] and errors[0][0] == errors[1][0]:
        return "the only difference found is in the wording of an error"
    path = question.path
    if witness_failure(runner, witness, path, {}) is not None:
        return "a difference was seen, but did not repeat under pytest"
    if (without := witness_failure(runner, witness, path, undone)) is None:
        return "a difference was seen, but did not repeat under pytest"
    if question.mutant.operator != "undo":
        return None
    before = witness_failure(runner, witness, path, base)
    if before is None or (is_misfit(without) and before != without):
        return "the only difference found is made up for by the rest of the change"
    return None
