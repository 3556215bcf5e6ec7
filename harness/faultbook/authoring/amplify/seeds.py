"""Where the search starts: the calls that the suite and the docstrings make."""

import json
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Step
from faultbook.execution.runner import Runner
from faultbook.execution.worker.scripting.language import Errand, Script, Vocabulary
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.mutation.subjects import Subject
from faultbook.secrets.masking import holds_secret, mask_value

_RECORDER = "faultbook.execution.worker.scripting.recording"
_LAST_TEST_SECONDS = 60.0
_SECONDS = 5.0


@dataclass
class Seeds:
    packages: tuple[str, ...]
    """The top-level names under which the tests may import the sources."""
    calls: list[Script] = field(default_factory=list)
    examples: dict[str, list[Script]] = field(default_factory=dict)
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    """These two are by source."""
    notes: list[str] = field(default_factory=list)


def _packages(runner: Runner, keys: list[str]) -> tuple[str, ...]:
    roots, names = declared_roots(runner.project), set()
    for key in keys:
        module, base, _ = locate(runner.project, key, roots)
        path = PurePosixPath(key).with_suffix("")
        names |= {module.partition(".")[0], path.parts[0], path.relative_to(base).parts[0]}
    return tuple(sorted(names))


def _scripts(recorded: str) -> list[Script]:
    """Without those that pass a secret, which varying would make hard to recognise."""
    return [tuple(lines) for lines in json.loads(recorded) if not holds_secret(lines)]


def record_seeds(runner: Runner, subject: Subject, keys: list[str], seconds: float) -> Seeds:
    """Runs the suite once, or as much of it as fits into the time."""
    seeds = Seeds(_packages(runner, keys))
    errands = [Errand("tests", seeds.packages, seconds=seconds)]
    errands += [Errand("vocabulary", seeds.packages, key) for key in keys]
    errands += [Errand("examples", seeds.packages, key) for key in keys]
    program = replace(
        subject.program,
        entry=f"{_RECORDER}:record",
        tests=subject.tests,
        pytest_args=("-p", _RECORDER, *subject.program.pytest_args),
    )
    steps = [
        Step(tuple(each), seconds + _LAST_TEST_SECONDS if each.seconds else _SECONDS, "entry")
        for each in errands
    ]
    memory = subject.limits.memory_mb or DEFAULT_MEMORY_MB
    result = runner.run(Job(program, steps, memory_mb=memory, fork_at=None))
    for errand, outcome in zip(errands, result.outcomes, strict=True):
        if not outcome or outcome.kind != "returned":
            what = f"the {errand.part} of {errand.source or 'the suite'}"
            seeds.notes.append(f"{what} could not be recorded: {(outcome or result.load).reason}")
        elif errand.part == "vocabulary":
            seeds.vocabularies[errand.source] = mask_value(json.loads(outcome.value))
        elif errand.part == "examples":
            seeds.examples[errand.source] = _scripts(outcome.value)
        else:
            seeds.calls = _scripts(outcome.value)
    return seeds
