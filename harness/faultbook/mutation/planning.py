"""What has to be known before any mutant is tried: the mutants, and the baselines."""

import gc
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypedDict

from faultbook.errors import HarnessError, InputError
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.tree import is_test
from faultbook.mutation.baseline import Baseline, measure
from faultbook.mutation.mutants import Mutant, Operators
from faultbook.mutation.observer import BaselineCounter, Observer
from faultbook.mutation.plan import Plan
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite_plan import SuitePlan
from faultbook.pytest_runner import baseline as suite_baseline
from faultbook.pytest_runner import provenance
from faultbook.records.digests import case_digest
from faultbook.records.project import Project

# An executor takes a second to import mutmut, and about as long to mutate this much text.
_CHARACTERS_PER_EXECUTOR = 30_000


@dataclass(frozen=True)
class _Sources:
    texts: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class _Measurement:
    """One case, or a suite. They are apart so that executors can take them side by side."""

    owner: int
    kind: Literal["case", "suite"]
    subject: Subject
    identity: str
    may_skip: bool = False
    """Whether `--failing-tests` applies."""


class _Refusal(TypedDict):
    """Why a source can't be parsed."""

    message: str
    line: int | None


@dataclass(frozen=True)
class Prepared:
    """All that the trials of one subject stand on."""

    plan: Plan
    mutants: dict[str, list[Mutant]]
    left_out: dict[str, str]
    """Why each of these sources can't be mutated."""
    unloaded: frozenset[str]
    """Sources that the suite never loads."""


def _prepare(
    operators: Operators, shortcuts: bool, runner: Runner, work: _Sources | _Measurement
) -> object:
    """The engine's task for all, so that one executor generates while the others run baselines."""
    if isinstance(work, _Sources):
        return {key: _generate(text, key, operators) for key, text in work.texts}
    if work.kind == "case":
        return measure(runner, work.subject, shortcuts)
    subject = work.subject
    return suite_baseline.measure(runner, subject.suite, subject.sources, may_skip=work.may_skip)


def _generate(text: str, key: str, operators: Operators) -> list[Mutant] | _Refusal:
    gc.disable()  # LibCST makes thousands of classes and nodes, and no garbage to speak of
    try:
        from faultbook.mutation.operators.generation import generate

        return generate(text, key, operators)
    except InputError as error:
        return {"message": error.message, "line": error.line}
    finally:
        gc.enable()


def _identity(subject: Subject) -> str:
    cases = [(case_digest(case), list(map(repr, case.checks.values()))) for case in subject.cases]
    return digest(subject.sources, subject.program, cases, subject.tests, subject.limits)


def _measurements(owner: int, subject: Subject) -> Iterator[_Measurement]:
    bare = replace(subject, cases=(), tests=(), equivalent={})
    for case in subject.cases:
        part = replace(bare, cases=[case])
        yield _Measurement(owner, "case", part, _identity(part))
    if subject.tests:
        part = replace(bare, tests=subject.tests)
        yield _Measurement(owner, "suite", part, _identity(part), may_skip=not subject.cases)


def _chunks(sources: dict[str, str]) -> Iterator[_Sources]:
    texts: list[tuple[str, str]] = []
    for pair in sources.items():
        if sum(len(text) for _, text in texts) > _CHARACTERS_PER_EXECUTOR:
            yield _Sources(tuple(texts))
            texts = []
        texts.append(pair)
    if texts:
        yield _Sources(tuple(texts))


def prepare(
    engine: Engine,
    subjects: Sequence[Subject],
    operators: Operators,
    shortcuts: bool,
    observer: Observer,
) -> list[Prepared]:
    """Raises `BaselineError`, or `HarnessError` if the tests would not run the mutants."""

    def key(work: _Sources | _Measurement) -> str:
        if isinstance(work, _Sources):
            return digest("mutants", operators, work)
        return digest("baseline", work.kind, shortcuts, work.identity)

    # Mutants are also kept by file, so that an edit to one does not cost those of its whole chunk.
    mutants: dict[str, Any] = {}
    unknown: dict[str, str] = {}
    for name, text in (pair for subject in subjects for pair in subject.sources.items()):
        if (known := engine.recall(digest("mutants", operators, name, text))) is None:
            unknown[name] = text
        else:
            mutants[name] = known
    measurements = [list(_measurements(*pair)) for pair in enumerate(subjects)]
    works: list[_Sources | _Measurement] = [*_chunks(unknown)]
    works += [work for own in measurements for work in own]
    # A suite takes longest, so the others go beside it.
    works.sort(key=lambda work: isinstance(work, _Sources) or work.kind != "suite")
    measured: dict[str, Any] = {}
    counter = BaselineCounter(
        observer, len(works), suite=any(subject.tests for subject in subjects)
    )
    engine.on_progress = counter.hear
    for work, value in engine.map(partial(_prepare, operators, shortcuts), works, key=key):
        counter.piece_done()
        if isinstance(work, _Sources):
            assert isinstance(value, dict)
            mutants |= value
            for name, text in work.texts:
                engine.remember(digest("mutants", operators, name, text), value[name], ())
        else:
            measured[key(work)] = value
    engine.on_progress = None
    return [
        _prepared(engine, subject, own, [measured[key(work)] for work in own], mutants, shortcuts)
        for subject, own in zip(subjects, measurements, strict=True)
    ]


def _restored(fields: Sequence[Any]) -> Mutant:
    """The cache gives lists for tuples."""
    mutant = Mutant(*fields)
    first, last = mutant.function
    return mutant._replace(function=(first, last))


def _prepared(
    engine: Engine,
    subject: Subject,
    measurements: Sequence[_Measurement],
    values: Sequence[Any],
    generated: dict[str, Any],
    shortcuts: bool,
) -> Prepared:
    baselines: Sequence[Baseline] = values[: len(subject.cases)]
    read = {dependency for value in values for dependency in value["dependencies"]}
    keys, suite = list(subject.sources), None
    left_out: dict[str, str] = {}
    unloaded: frozenset[str] = frozenset()
    if subject.tests:
        suite = _suite_plan(engine.project, subject, values[-1], shortcuts)
        test_modules = set(suite.description["test_modules"])
        if not subject.cases and not (keys := [key for key in keys if key not in test_modules]):
            raise InputError("pytest collects these Python files as tests, so none is mutated.")
        unloaded, left_out = _unloaded(engine.project, subject, suite, keys, read)
        read.update(f"file:{key}" for key in subject.sources)
    for key in keys:
        if isinstance(refusal := generated[key], dict):
            if len(keys) == 1:
                raise InputError(refusal["message"], key, refusal["line"])
            left_out[key] = f"line {refusal['line']}: " * bool(refusal["line"]) + refusal["message"]
    # Checks that a trial leaves out are in its verdict too, so it depends on all that they read.
    state = engine.state(read)
    plan = Plan(
        subject,
        [profile for baseline in baselines for profile in baseline["profiles"]],
        suite,
        pure=bool(baselines) and all(baseline["pure"] for baseline in baselines),
        shortcuts=shortcuts,
        dependencies=frozenset(read),
        state=state and digest(state, [measurement.identity for measurement in measurements]),
    )
    mutants = {key: [] if key in left_out else list(map(_restored, generated[key])) for key in keys}
    return Prepared(plan, mutants, left_out, frozenset(key for key in unloaded if mutants[key]))


def _suite_plan(
    project: Project, subject: Subject, baseline: suite_baseline.Baseline, shortcuts: bool
) -> SuitePlan:
    suite = replace(
        subject.suite,
        program=replace(subject.suite.program, anonymous=baseline["anonymous"]),
        measured=baseline["description"],
    )
    texts = {
        path: project.read(path).decode(errors="replace")
        for path in baseline["description"]["test_modules"]
        if (project.root / path).is_file()
    }
    plan = SuitePlan(subject, suite, baseline, texts, shortcuts)
    plan.forgive(baseline["flaky"])
    return plan


def _unloaded(
    project: Project, subject: Subject, suite: SuitePlan, keys: Sequence[str], read: set[str]
) -> tuple[frozenset[str], dict[str, str]]:
    """The sources that no test loads, and why some never can be. Raises `HarnessError`."""
    description, seen = suite.description, suite.seen
    sought = (name.removeprefix("file:") for name in read if name.startswith("file:"))
    files = {path for path in sought if (project.root / path).exists()}
    opened = {provenance.real_path(project, path) for path in files if path.endswith(".py")}
    unrun = [key for key in keys if not seen or not seen.file_reach(key).is_reached]
    shadowed = {}
    for key in unrun:
        if cause := provenance.shadowed(project, key, description):
            shadowed[key] = f"{cause} to test its source."
        else:
            provenance.refuse_twin(project, key, description)
    if len(shadowed) == len(keys):
        raise HarnessError(f"{keys[0]} can't be mutated: {shadowed[keys[0]]}")
    own = (path for path in files - {*keys} if path.endswith(".py") and not os.path.isabs(path))
    loads_only_tests = all(is_test(path) or path in description["test_modules"] for path in own)
    if len(unrun) == len(keys) and loads_only_tests and not subject.cases:
        raise HarnessError(
            f"the tests load none of the project's code, not even {keys[0]}. "
            f"Either they do not use it, or they run another copy of it. {provenance.REMEDY}"
        )
    unloaded = (key for key in unrun if provenance.real_path(project, key) not in opened)
    return frozenset(unloaded), shadowed
