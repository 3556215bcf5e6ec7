"""The search's one question: which short pytest test tells two versions of the code apart?

`find_test` answers it for one change. `TestFinder` does for many versions of one source, such as
its surviving mutants, and shares the scripts and the tests among them. Either searches, shrinks,
writes, and keeps only what it has proved under pytest.
"""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from faultbook.execution.jobs import BARE, Program
from faultbook.execution.runner import Runner
from faultbook.execution.worker.scripting.language import DOT, Script
from faultbook.pytest_runner.suite import Suite
from faultbook.records.builds import file_bytes, is_python, read_text
from faultbook.search.scripts.arguments import ArgumentPool
from faultbook.search.scripts.facts import described
from faultbook.search.scripts.running import OneWorker, ScriptRunner, Workers
from faultbook.search.scripts.searching import ScriptSearch
from faultbook.search.scripts.seeds import Seeds, packages_of, record_seeds
from faultbook.search.scripts.shrinking import Shrinker, TestCase
from faultbook.search.scripts.versions import SourceMap, Version, units_at, version_of
from faultbook.search.writing.destination import Destination, blank_destination
from faultbook.search.writing.naming import name_of_test, unused
from faultbook.search.writing.proving import Proving
from faultbook.search.writing.rendering import TestWriter
from faultbook.secrets.masking import mask
from faultbook.values.display import one_line

_RECORDING_SECONDS = 10.0  # The likeliest tests run first, so the rest of a long suite adds little.
_ENOUGH_CALLS = 4  # That reach a change: as many as the search varies value by value.
_SCRIPTS_SHARE = 2 / 3  # Of the time for one change, where there is a second source of scripts.
_MOST_DIAGNOSED = 10
_WITHHELD = "results that depend on a variable or a file that git ignores are not pinned."
_NO_WAY_IN = (
    "no public function or class was seen to reach it with arguments that can be written as "
    "source. A test or a docstring with such a call gives a start."
)


class Difference(NamedTuple):
    """What a test sees, in words for a report."""

    call: str
    today: str
    other: str


class WrittenTest(NamedTuple):
    id: str
    code: str
    kills: Mapping[Version, Difference]


@dataclass
class Findings:
    tests: Sequence[WrittenTest] = ()
    data: bytes = b""
    """The file with them in it."""
    killers: dict[Version, WrittenTest] = field(default_factory=dict)
    trials: Mapping[Version, int] = field(default_factory=dict)
    differing: frozenset[Version] = frozenset()
    """Those that were seen to differ, whether or not a test of that could be proved."""
    obstacle: str | None = None
    """Why no call could be tried."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Answer:
    """Without a test, nothing is known but that none was found."""

    test: str | None = None
    """A whole file, which passes on today's code and fails on the other version."""
    difference: Difference | None = None
    trials: int = 0
    differs: bool = False
    obstacle: str | None = None


def find_test(
    runner: Runner,
    change: Mapping[str, str],
    tests: tuple[str, ...],
    seconds: float,
    more_scripts: Callable[[float], Iterable[tuple[str, Script]]] | None = None,
) -> Answer:
    """`change` has the other version's text of some of today's files. Raises `SandboxError`.

    `tests` are pytest's targets, and may be none. Where their calls lead nowhere, `more_scripts`
    gets the rest of the time, and gives scripts to start from, each with the source that it calls.
    """
    sources = {
        path: read_text(path, runner.read, python=True) for path in change if is_python(path)
    }
    files = {path: file_bytes(path, text, runner.read(path)) for path, text in change.items()}
    packages, answer = packages_of(runner, list(sources)), Answer()
    scripts, versions = {}, {}
    for key, source in sources.items():
        scripts[key] = ScriptRunner(key, source, packages)
        if obstacle := scripts[key].import_lines(runner)[1]:
            answer.obstacle = obstacle
        else:
            versions[key] = [version_of(source, change[key], files)]
    if not versions:
        return answer
    suite = Suite(Program(sources=tuple(sources), tests=tests))
    seeds = record_seeds(runner, suite, sources, versions, _RECORDING_SECONDS, _ENOUGH_CALLS)
    suite = Suite(replace(suite.program, tests=tests or BARE))

    def is_answered(key: str, start: Seeds, seconds: float) -> bool:
        place = blank_destination(runner.project, key, suite.program.tests)
        finder = TestFinder(OneWorker(runner), suite, scripts[key], place)
        found = finder.find_tests(start, versions[key], 0, seconds, with_suite=False)
        answer.trials += sum(found.trials.values())
        answer.differs |= bool(found.differing)
        answer.obstacle = answer.obstacle or found.obstacle
        for version, test in found.killers.items():
            answer.test, answer.difference = found.data.decode(), test.kills[version]
        return bool(answer.test)

    share = seconds * (_SCRIPTS_SHARE if more_scripts else 1)
    if any(is_answered(key, seeds, share / len(versions)) for key in versions) or not more_scripts:
        return answer
    for key, script in more_scripts(seconds - share if answer.trials else seconds):
        start = replace(seeds, calls=[script], reaching={}, examples={})
        if key in versions and is_answered(key, start, 0.0):
            break
    return answer


@dataclass(frozen=True)
class TestFinder:
    """For one source, whose tests go to one file."""

    workers: Workers
    suite: Suite
    source: ScriptRunner
    destination: Destination

    def find_tests(
        self,
        seeds: Seeds,
        versions: Sequence[Version],
        seed: int,
        seconds: float,
        *,
        with_suite: bool = True,
    ) -> Findings:
        """`seconds` are for the search. Shrinking and the proof are never cut short.

        `with_suite` also proves that the tests and the suite leave each other alone.
        """
        key, deadline = self.source.key, time.monotonic() + seconds
        import_lines, obstacle = self.source.import_lines(self.workers.runner)
        if obstacle or key not in seeds.vocabularies:
            return Findings(obstacle=obstacle or next(iter(seeds.notes)))
        pool = ArgumentPool(seeds.vocabularies[key])
        lines = SourceMap(self.source.source, import_lines)
        search = ScriptSearch(self.workers, self.source, lines, pool, seed)
        first = [*seeds.reaching.get(key, ()), *seeds.examples.get(key, ())]
        search.run(first, seeds.calls, versions, deadline)
        found = Findings(trials=search.trials, differing=frozenset(search.leads))
        if not search.trials.total():
            found.obstacle = self._why_no_call(first, search, pool)
        elif time.monotonic() > deadline:
            found.notes.append("the search used up its share of the budget.")
        shrinker = Shrinker(self.workers, self.source, lines, search)
        cases = shrinker.test_cases()
        found.notes += [_WITHHELD] if shrinker.withheld else []
        cases.sort(key=lambda case: (min(version.start for version in case.kills), case.script))
        self._prove(found, cases, pool, with_suite)
        return found

    def _why_no_call(self, first: list[Script], search: ScriptSearch, pool: ArgumentPool) -> str:
        own = pool.vocabulary["own"]
        scripts = [script for script in search.edits if any(name in script[0] for name in own)]
        scripts.sort(key=search.edits.__getitem__)  # the suite's own calls say the most
        for script in [*first, *scripts][:_MOST_DIAGNOSED]:
            if obstacle := self.source.obstacle(self.workers.runner, script):
                return f"`{one_line('; '.join(script).replace(DOT, '.'), 100)}` {obstacle}"
        return _NO_WAY_IN

    def _draft(
        self, cases: Sequence[TestCase], pool: ArgumentPool
    ) -> tuple[list[WrittenTest], bytes]:
        names, tests = self.destination.namespace(), []
        sites = {
            case.script: [x for version in case.kills for x in version.sites] for case in cases
        }
        units = units_at(self.source.source, chain.from_iterable(sites.values()))
        for case in cases:
            functions = {units[site].function for site in sites[case.script] if site in units}
            name = unused(name_of_test(case, pool, functions), names.bound)
            names.bound[name] = None
            writer = TestWriter(case, names, pool)
            code = writer.function(name, annotated=self.destination.annotated)
            kills = {
                version: Difference(
                    mask(writer.calls(ours.line)), described(ours), described(theirs)
                )
                for version, (ours, theirs) in case.kills.items()
            }
            tests.append(WrittenTest(f"{self.destination.path}::{name}", code, kills))
        codes = [test.code for test in tests]
        return tests, self.destination.with_tests(codes, names, self.source.packages)

    def _prove(
        self, found: Findings, cases: Sequence[TestCase], pool: ArgumentPool, with_suite: bool
    ) -> None:
        """A test that is dropped changes the file, so the rest are proved again."""
        while cases:
            tests, data = self._draft(cases, pool)
            proving, ids = Proving(self.suite, {self.destination.path: data}), [x.id for x in tests]
            killers = {version: test for test in reversed(tests) for version in test.kills}
            dropped = proving.failing_alone(self.workers, ids)
            if not dropped:
                claims = [(x.id, test.id, self.source.files(x)) for x, test in killers.items()]
                killed = proving.killed(self.workers, claims)
                killers = {
                    version: test for version, test in killers.items() if version.id in killed
                }
                idle = set(ids) - {test.id for test in killers.values()}
                dropped = dict.fromkeys(sorted(idle), "under pytest it kills no mutant")
            if with_suite and not dropped:
                dropped = proving.failing_with_suite(self.workers.runner, ids)
            if not dropped:
                found.tests, found.data, found.killers = tests, data, killers
                return
            for reason in dict.fromkeys(dropped.values()):
                names = ", ".join(x.partition("::")[2] for x in ids if dropped.get(x) == reason)
                found.notes.append(f"left out {names}: {reason}")
            cases = [case for case, test in zip(cases, ids, strict=True) if test not in dropped]
