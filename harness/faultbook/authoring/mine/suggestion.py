"""The test that would catch a bug which the suite lets through."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from faultbook.authoring.new.creating import NewCaseOptions, find_witness
from faultbook.authoring.new.pairs import Pair
from faultbook.errors import InputError, SandboxError
from faultbook.execution.runner import Runner
from faultbook.execution.worker.scripting.language import DOT, PHRASES, Script
from faultbook.execution.worker.scripting.spelling import Speller, Unspellable
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.records.builds import Build
from faultbook.search.differential import Answer, find_test
from faultbook.search.inputs.calls import Call
from faultbook.search.witnesses import Grade, Witness
from faultbook.values.plain import Array, Recipe
from faultbook.vcs.changes import text_or_empty


def suggest_test(
    runner: Runner, bug: Build, entries: Sequence[Pair], tests: tuple[str, ...], budget: float
) -> Answer:
    """It starts from the suite's calls. Raises `SandboxError`.

    Where those lead nowhere, arguments for the changed `entries` are made from their types and
    steered towards the change, and a call that differs is shrunk, written and proved the same way.
    """
    assert bug.path
    home, trials, obstacles = bug.path, [], []

    def typed_calls(seconds: float) -> Iterator[tuple[str, Script]]:
        for pair in entries:
            seeded = replace(pair, tests=[*pair.tests, *_tests_that_call(runner, pair)])
            try:
                made = find_witness(
                    runner, seeded, NewCaseOptions("", budget=seconds / len(entries))
                )
            except SandboxError:
                raise
            except InputError as error:
                obstacles.append(error.message.partition(". ")[0])
                continue
            trials.append(made.trials)
            for witness in made.witnesses:
                if witness.grade != Grade.UNSTABLE and (script := _script(runner, home, witness)):
                    yield home, script

    answer = find_test(runner, {home: bug.source, **bug.others}, tests, budget, typed_calls)
    obstacle = answer.obstacle or next(iter(obstacles), None)
    return replace(answer, trials=answer.trials + sum(trials), obstacle=obstacle)


def _tests_that_call(runner: Runner, pair: Pair) -> Iterator[str]:
    name = pair.entry.rpartition(":")[2].partition(".")[0]
    for path in filter(is_test_module, project_files(runner.project)):
        if f"{name}(" in (text := text_or_empty(path, runner.project.read)):
            yield text


def _script(runner: Runner, path: str, witness: Witness) -> Script | None:
    """None if an argument can't be written as source."""
    module, _, name = witness.subject.entry.rpartition(":")
    module = module or locate(runner.project, path, declared_roots(runner.project))[0]
    speller = Speller([], [])

    def callee(entry: str) -> str:
        home, _, member = entry.rpartition(":")
        return f"{(home or module).replace('.', DOT)}{DOT}{member}"

    def spell_object(value: Any) -> str:
        if type(value) is Array:
            value = Recipe("numpy:array", [value.data])
        if type(value) is not Recipe:
            raise Unspellable
        return f"{callee(value.entry)}({arguments(Call.of(value.args, value.kwargs))})"

    def arguments(call: Call) -> str:
        given = [speller.spell(value, spell_object) for value in call.args]
        given += [f"{key}={speller.spell(x, spell_object)}" for key, x in call.kwargs.items()]
        return ", ".join(given)

    lines = []
    with contextlib.suppress(Unspellable):
        for number, call in enumerate([*(call for call, _ in witness.before), witness.call]):
            variable, made = f"v{number}", f"{callee(name)}({arguments(call.start)})"
            lines.append(f"{variable} = {made}" if call.moves else made)
            for member, given in call.moves:
                if member in PHRASES:
                    operands = [
                        arguments(Call.of([value])) for value in (given.args if given else ())
                    ]
                    lines.append(PHRASES[member].format(variable, *operands))
                else:
                    lines.append(
                        f"{variable}.{member}" + (f"({arguments(given)})" if given else "")
                    )
        return tuple(lines)
    return None
