"""What has to be known before any mutant is tried: the mutants, and the baselines."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.mutation.baseline import Baseline, measure
from faultbook.mutation.mutants import Mutant, Operators
from faultbook.mutation.observer import GroundworkCounter, Observer
from faultbook.mutation.plan import Plan
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.atlas import Atlas
from faultbook.mutation.suite.evidence import unloaded_sources
from faultbook.mutation.suite.survey import Sighting, Tracks, run_plainly, track
from faultbook.records.digests import case_digest

# A lane takes a second to import mutmut, which is about what generating from this much text takes.
_CHARACTERS_A_LANE = 30_000


@dataclass(frozen=True)
class _Sources:
    texts: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class _Measurement:
    """One case, or one run of a suite. They are apart so that lanes can take them side by side."""

    owner: int
    kind: Literal["case", "plain", "tracks"]
    subject: Subject
    identity: str


@dataclass(frozen=True)
class Ground:
    """All that the trials of one subject stand on."""

    plan: Plan
    mutants: dict[str, list[Mutant]]
    dependencies: list[str]
    state: str | None
    """Stands for all of this in the cache's keys. None if nothing may be cached."""
    unloaded: Sequence[str]
    """Sources that the suite never loads."""


def _prepare(
    operators: Operators, shortcuts: bool, runner: Runner, work: _Sources | _Measurement
) -> object:
    """The engine's task for all, so that one lane generates while the others run baselines."""
    if isinstance(work, _Sources):
        return _generate(work, operators)
    if work.kind == "case":
        return measure(runner, work.subject, shortcuts)
    if work.kind == "plain":
        return run_plainly(runner, work.subject)
    return track(runner, work.subject)


def _generate(work: _Sources, operators: Operators) -> dict[str, list[Mutant]]:
    gc.disable()  # LibCST makes thousands of classes and nodes, and no garbage to speak of
    try:
        from faultbook.mutation.operators.generation import generate

        return {key: generate(text, key, operators) for key, text in work.texts}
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
        yield _Measurement(owner, "plain", part, _identity(part))
        yield _Measurement(owner, "tracks", part, _identity(part))


def _chunks(sources: dict[str, str]) -> Iterator[_Sources]:
    texts: list[tuple[str, str]] = []
    for pair in sources.items():
        if sum(len(text) for _, text in texts) > _CHARACTERS_A_LANE:
            yield _Sources(tuple(texts))
            texts = []
        texts.append(pair)
    if texts:
        yield _Sources(tuple(texts))


def lay_ground(
    engine: Engine,
    subjects: Sequence[Subject],
    operators: Operators,
    shortcuts: bool,
    observer: Observer,
) -> list[Ground]:
    """Raises `BaselineError`, or `HarnessError` if the tests would not run the mutants."""

    def key(work: _Sources | _Measurement) -> str:
        if isinstance(work, _Sources):
            return digest("mutants", operators, work)
        return digest("baseline", work.kind, shortcuts, work.identity)

    # Mutants are also kept by file, so that an edit to one does not cost those of its whole chunk.
    mutants: dict[str, list[Mutant]] = {}
    unknown: dict[str, str] = {}
    for name, text in (pair for subject in subjects for pair in subject.sources.items()):
        if (known := engine.recall(digest("mutants", operators, name, text))) is None:
            unknown[name] = text
        else:
            mutants[name] = list(map(_restored, known))
    measurements = [list(_measurements(*pair)) for pair in enumerate(subjects)]
    works: list[_Sources | _Measurement] = [*_chunks(unknown)]
    works += [each for own in measurements for each in own]
    # A traced run takes longest, so the others go beside it.
    works.sort(key=lambda work: isinstance(work, _Sources) or work.kind != "tracks")
    measured: dict[str, Any] = {}
    counter = GroundworkCounter(observer, len(works), suite=any(each.tests for each in subjects))
    engine.on_headway = counter.hear
    for work, value in engine.map(partial(_prepare, operators, shortcuts), works, key=key):
        counter.piece_done()
        if isinstance(work, _Sources):
            assert isinstance(value, dict)
            mutants |= {name: list(map(_restored, found)) for name, found in value.items()}
            for name, text in work.texts:
                engine.remember(digest("mutants", operators, name, text), value[name], ())
        else:
            measured[key(work)] = value
    engine.on_headway = None
    return [
        _ground(engine, subject, own, [measured[key(each)] for each in own], mutants, shortcuts)
        for subject, own in zip(subjects, measurements, strict=True)
    ]


def _restored(fields: Sequence[Any]) -> Mutant:
    """The cache gives lists for tuples."""
    mutant = Mutant(*fields)
    first, last = mutant.function
    return mutant._replace(function=(first, last))


def _ground(
    engine: Engine,
    subject: Subject,
    measurements: Sequence[_Measurement],
    values: Sequence[Any],
    mutants: dict[str, list[Mutant]],
    shortcuts: bool,
) -> Ground:
    baselines: Sequence[Baseline] = values[: len(subject.cases)]
    read = {each for baseline in baselines for each in baseline["dependencies"]}
    suite, unloaded = None, []
    if subject.tests:
        plain: Sighting = values[-2]
        tracks: Tracks = values[-1]
        unloaded = unloaded_sources(engine.project, subject, plain, tracks)
        suite = Atlas(subject, plain, tracks, shortcuts)
        read.update(plain["dependencies"], tracks["traced"]["dependencies"])
        read.update(f"file:{key}" for key in subject.sources)
    profiles = [profile for baseline in baselines for profile in baseline["profiles"]]
    pure = bool(baselines) and all(baseline["pure"] for baseline in baselines)
    # Checks that a trial leaves out are in its verdict too, so it depends on all that they read.
    state = engine.state(read)
    return Ground(
        Plan(subject, profiles, suite, pure=pure, shortcuts=shortcuts),
        {key: mutants[key] for key in subject.sources},
        sorted(read),
        state and digest(state, [each.identity for each in measurements]),
        [key for key in unloaded if mutants[key]],
    )
