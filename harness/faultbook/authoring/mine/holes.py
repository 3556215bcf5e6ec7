"""For a bug that no test catches: its diff, a call that shows it, and the test that would."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from faultbook.authoring.fixes.fix import Fix, PutBack
from faultbook.authoring.mine.suggestion import test_source
from faultbook.authoring.new import commits
from faultbook.authoring.new.creating import NewCaseOptions, find_witness
from faultbook.authoring.new.pairs import Pair
from faultbook.authoring.report_types import MinedWitness
from faultbook.errors import InputError, SandboxError
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.records.builds import build
from faultbook.search.witnesses import Grade, Witness, outcome_text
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


def look_into(runner: Runner, fix: Fix, bug: PutBack, budget: float) -> Hole:
    pairs = commits.changed_entries(runner.project, fix, bug)
    if not pairs:
        return Hole("no difference was sought, as the change lies in no function or method")
    trials, obstacle = 0, "no call gave a result to compare"
    for pair in pairs:
        seeded = replace(pair, tests=[*pair.tests, *_tests_that_call(runner, pair)])
        try:
            made = find_witness(runner, seeded, NewCaseOptions("", budget=budget / len(pairs)))
        except SandboxError:
            return Hole("no call was tried, as this system has no sandbox; --no-sandbox allows it")
        except InputError as error:
            obstacle = error.message.partition(". ")[0].rstrip(".")
            continue
        trials += made.trials
        for witness in made.witnesses:
            if witness.grade != Grade.UNSTABLE:
                return Hole("a call shows the bug", _described(runner, fix, pair, witness))
    if trials:
        calls = "1 call" if trials == 1 else f"{trials:,} calls"
        return Hole(f"no difference was found in {calls}, so it may change no behaviour")
    return Hole(f"the search could not call the changed code: {obstacle}")


def _tests_that_call(runner: Runner, pair: Pair) -> Iterator[str]:
    name = pair.entry.rpartition(":")[2].partition(".")[0]
    for path in filter(is_test_module, project_files(runner.project)):
        if f"{name}(" in (text := text_or_empty(path, runner.project.read)):
            yield text


def _described(runner: Runner, fix: Fix, pair: Pair, witness: Witness) -> MinedWitness:
    module, _, name = witness.subject.entry.rpartition(":")
    assert pair.repair.file
    module = module or locate(runner.project, pair.repair.file, declared_roots(runner.project))[0]
    return {
        "call": witness.call.text(name),
        "repair": outcome_text(witness.expected),
        "failure": outcome_text(witness.actual),
        "test": test_source(witness, module, name, fix.id[:7]),
    }
