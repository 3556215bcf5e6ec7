"""For a bug that no test catches: its diff, a call that shows it, and the test that would."""

import builtins
import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faultbook.authoring.fixes.fix import Fix, PutBack
from faultbook.authoring.new import commits
from faultbook.authoring.new.creating import NewCaseOptions, find_witness
from faultbook.authoring.new.pairs import Pair
from faultbook.authoring.report_types import MinedWitness
from faultbook.errors import InputError
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.records.builds import build
from faultbook.search.inputs.calls import is_long
from faultbook.search.witnesses import Grade, Witness, outcome_text
from faultbook.values.display import show
from faultbook.vcs.changes import text_or_empty

_WHOLE = 10_000
"""A width at which no value of a witness is cut."""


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
    trials = 0
    for pair in pairs:
        seeded = replace(pair, tests=[*pair.tests, *_tests_that_call(runner, pair)])
        try:
            made = find_witness(runner, seeded, NewCaseOptions("", budget=budget / len(pairs)))
        except InputError:  # no input was found for it
            continue
        trials += made.trials
        for witness in made.witnesses:
            if witness.grade != Grade.UNSTABLE:
                return Hole("a call shows the bug", _described(runner, fix, pair, witness))
    if trials:
        return Hole(f"no difference was found in {trials:,} calls, so it may change no behaviour")
    return Hole("no difference was found, as the search could not call the changed code")


def _tests_that_call(runner: Runner, pair: Pair) -> Iterator[str]:
    name = pair.entry.rpartition(":")[2]
    for path in filter(is_test_module, project_files(runner.project)):
        if f"{name}(" in (text := text_or_empty(path, runner.project.read)):
            yield text


def _described(runner: Runner, fix: Fix, pair: Pair, witness: Witness) -> MinedWitness:
    module, _, name = pair.entry.rpartition(":")
    assert pair.repair.file
    module = module or locate(runner.project, pair.repair.file, declared_roots(runner.project))[0]
    body = [call.text(name, _WHOLE) for call, _ in witness.before]
    body += _assertion(witness, name)
    imports = ["import pytest", ""] if any("pytest." in row for row in body) else []
    imports.append(f"from {module} import {name}")
    test = [*imports, "", "", f"def test_{name.strip('_')}_after_{fix.id[:7]}():"]
    return {
        "call": witness.call.text(name),
        "repair": outcome_text(witness.expected),
        "failure": outcome_text(witness.actual),
        "test": "\n".join([*test, *(f"    {row}" for row in body)]) + "\n",
    }


def _assertion(witness: Witness, name: str) -> Sequence[str]:
    call, expected = witness.call.text(name, _WHOLE), witness.expected
    if expected.kind == "raised":
        error = next(each for each in expected.classes if each in vars(builtins))
        return [f"with pytest.raises({error}):", f"    {call}"]
    value = show(expected.value, _WHOLE)
    if expected.value is None or isinstance(expected.value, bool):
        return [f"assert {call} is {value}"]
    if isinstance(expected.value, float) and is_long(expected.value):
        return [f"assert {call} == pytest.approx({value})"]
    return [f"assert {call} == {value}"]
