"""Where the search starts: the calls that the suite and the docstrings make."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Step
from faultbook.execution.runner import Runner
from faultbook.execution.worker.scripting.language import RecordRequest, Script, Vocabulary
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.pytest_runner.suite import Suite
from faultbook.search.scripts.versions import Site, SourceMap, Version, units_at
from faultbook.secrets.masking import holds_secret, mask_value

_RECORDER = "faultbook.execution.worker.scripting.recording"
_LAST_TEST_SECONDS = 60.0  # A test that has begun when the time is up may still finish.
_SECONDS = 5.0
_SHORTEST_WORD = 3  # "do" and "is" are in the ids of most tests.


@dataclass
class Seeds:
    calls: list[Script] = field(default_factory=list)
    """The suite's."""
    reaching: dict[str, list[Script]] = field(default_factory=dict)
    """Those of them that ran a changed function. This and the next two are by source."""
    examples: dict[str, list[Script]] = field(default_factory=dict)
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def packages_of(runner: Runner, keys: Sequence[str]) -> tuple[str, ...]:
    """The top-level names under which the tests may import the sources."""
    roots, names = declared_roots(runner.project), set()
    for key in keys:
        module, base, _ = locate(runner.project, key, roots)
        path = PurePosixPath(key).with_suffix("")
        names |= {module.partition(".")[0], path.parts[0], path.relative_to(base).parts[0]}
    return tuple(sorted(names))


def _scripts(recorded: list[list[str]]) -> list[Script]:
    """Without those that pass a secret, which varying would make hard to recognise."""
    return [tuple(lines) for lines in recorded if not holds_secret(lines)]


def record_seeds(
    runner: Runner,
    suite: Suite,
    sources: Mapping[str, str],
    versions: Mapping[str, Sequence[Version]],
    seconds: float,
    enough: int | None = None,
) -> Seeds:
    """Runs the suite once, or as much of it as fits into the time. `versions` are by source.

    The tests that are named after the changed code run first. If they give `enough` calls that
    reach each source, the others are left out.
    """
    packages, roots = packages_of(runner, list(versions)), declared_roots(runner.project)
    focus: dict[str, list[int]] = {}
    words = {PurePosixPath(key).stem.strip("_") for key in versions}
    for key in versions:
        sites = [site for version in versions[key] for site in version.sites]
        readers = set[int]().union(*map(SourceMap(sources[key]).readers, sites))
        sites += [Site(range(line, line + 1), range(line, line + 1)) for line in readers]
        focus[key] = sorted({line for site in sites for line in site.function})
        for unit in units_at(sources[key], sites).values():
            words |= {unit.owner.lower(), *unit.function.lower().split("_")}
    telling = sorted(word for word in words if len(word) >= _SHORTEST_WORD)
    whole_suite = RecordRequest("tests", packages, "", "", seconds, focus, telling, enough)
    requests = [whole_suite] if suite.program.tests else []
    for key in versions:
        module = locate(runner.project, key, roots)[0]
        requests.append(RecordRequest("vocabulary", packages, key, module))
        requests.append(RecordRequest("examples", packages, key, module))
    program = replace(
        suite.program,
        entry=f"{_RECORDER}:record",
        pytest_args=("-p", _RECORDER, *suite.program.pytest_args),
    )
    steps = [
        Step(tuple(request), seconds + _LAST_TEST_SECONDS if request.seconds else _SECONDS, "entry")
        for request in requests
    ]
    memory = suite.limits.memory_mb or DEFAULT_MEMORY_MB
    result, seeds = runner.run(Job(program, steps, memory_mb=memory, fork_at=None)), Seeds()
    for request, outcome in zip(requests, result.outcomes, strict=True):
        if not outcome or outcome.kind != "returned":
            what = f"the {request.part} of {request.source or 'the suite'}"
            seeds.notes.append(f"{what} could not be recorded: {(outcome or result.load).reason}")
        elif request.part == "vocabulary":
            seeds.vocabularies[request.source] = mask_value(json.loads(outcome.value))
        elif request.part == "examples":
            seeds.examples[request.source] = _scripts(json.loads(outcome.value))
        else:
            calls, reaching = json.loads(outcome.value)
            seeds.calls = _scripts(calls)
            seeds.reaching = {key: _scripts(scripts) for key, scripts in reaching.items()}
    return seeds
