"""The search's one question: which short test tells two versions of the code apart?

`find_test` answers it for one change. `TestFinder` does for many versions, such as the surviving
mutants of a source, and shares the tests among them. Either amplifies the suite's own tests,
writes what it finds, and keeps only what it has proved under pytest.
"""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from faultbook.execution.jobs import BARE, Program
from faultbook.execution.runner import Runner
from faultbook.pytest_runner.suite import Suite
from faultbook.records.builds import file_bytes, is_python, read_text
from faultbook.search.cover import smallest_cover
from faultbook.search.scripts.campaign import Campaign
from faultbook.search.scripts.facts import TestCase
from faultbook.search.scripts.jobs import OneWorker, ScriptJobs, Workers
from faultbook.search.scripts.language import DOT, Fact
from faultbook.search.scripts.messages import Setup
from faultbook.search.scripts.seeds import Seeds, packages_of
from faultbook.search.scripts.versions import SourceIndex, Unit, Version, target_of, version_of
from faultbook.search.writing.destination import Destination, destination, stem_of
from faultbook.search.writing.naming import names_for, told_apart, unused
from faultbook.search.writing.proving import Proving
from faultbook.search.writing.rendering import TestWriter
from faultbook.secrets.masking import mask
from faultbook.values.display import one_line

_COVERING_SECONDS = 4.0  # The likeliest tests run first, so the rest of a long suite adds little.
_COVERING_SHARE = 0.25  # Of the time for many versions, where that is more.
# A set of two has the same order under one more seed half of the time, and larger ones less often.
# Each seed costs a new interpreter, so a test that is only shown gets fewer.
_HASH_SEEDS, _HASH_SEEDS_IF_SHOWN = 6, 3
_WITHHELD = "results that depend on a variable or a file that git ignores are not pinned."
_NO_WAY_IN = "no test or docstring reaches it, and no call could be made from its signature."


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
    hindrance: str | None = None
    """Why the calls that differ gave no test."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Answer:
    """Without a test, nothing is known but that none was found."""

    test: str | None = None
    """A whole file, which passes on today's code and fails on the other version."""
    path: str = ""
    """Where it does so. It may need the fixtures of that folder."""
    difference: Difference | None = None
    trials: int = 0
    differs: bool = False
    obstacle: str | None = None


def files_of(runner: Runner, sources: Mapping[str, str], version: Version) -> dict[str, bytes]:
    texts = {path: splice.apply(sources[path]) for path, splice in version.splices.items()}
    return {path: file_bytes(path, text, runner.read(path)) for path, text in texts.items()}


def find_test(
    runner: Runner, change: Mapping[str, str], tests: tuple[str, ...], seconds: float
) -> Answer:
    """`change` has the other version's text of some of today's files. Raises `SandboxError`.

    `tests` are pytest's targets, and may be none.
    """
    sources = {path: read_text(path, runner.read, python=is_python(path)) for path in change}
    code, targets = tuple(filter(is_python, change)), tests or BARE
    place = destination(runner.project, code[0], targets, blank=True)
    suite, seeds = Suite(Program(sources=code, tests=targets)), Seeds(runner, tests)
    finder = TestFinder(OneWorker(runner), suite, seeds, sources, place)
    found = finder.find_tests([version_of(sources, change)], 0, seconds, with_suite=False)
    answer = Answer(None, place.path, None, sum(found.trials.values()), bool(found.differing))
    answer.obstacle = found.obstacle or found.hindrance
    for version, test in found.killers.items():
        answer.test, answer.difference = found.data.decode(), test.kills[version]
    return answer


@dataclass(frozen=True)
class TestFinder:
    """For versions whose tests go to one file."""

    workers: Workers
    suite: Suite
    seeds: Seeds
    sources: Mapping[str, str]
    """Today's text of the files that they change."""
    destination: Destination

    def find_tests(
        self, versions: Sequence[Version], seed: int, seconds: float, *, with_suite: bool = True
    ) -> Findings:
        """`seconds` are for the search. Shrinking and the proof are never cut short.

        `with_suite` also proves that the tests and the suite leave each other alone.
        """
        campaign, runner, began = self._campaign(versions, seed), self.workers.runner, time.time()
        examples = [self.seeds.examples(path) for path in campaign.jobs.setup.modules]
        tests = self.seeds.scripts(campaign.targets, self.destination.path)
        campaign.cover(chain(examples, tests), max(_COVERING_SECONDS, _COVERING_SHARE * seconds))
        deadline = (began if with_suite else time.time()) + seconds
        campaign.search(deadline)
        campaign.share()
        found = Findings(trials=campaign.trials, differing=frozenset(campaign.differing))
        obstacles = [
            mask(one_line(x.replace(f"{DOT}.", ".").replace(DOT, "."), 200))
            for x in campaign.obstacles
        ]
        if not campaign.trials.total() and not campaign.cases:
            found.obstacle = next(iter(obstacles), _NO_WAY_IN)
        elif campaign.differing and not campaign.cases:
            found.notes += obstacles[:1]
            found.hindrance = next(iter(obstacles), None)
        elif time.time() > deadline:
            found.notes.append("the search used up its share of the budget.")
        cases = sorted(campaign.cases.values(), key=lambda case: (case.cost, case.script))
        steady = campaign.jobs.steady(
            runner, cases, _HASH_SEEDS if with_suite else _HASH_SEEDS_IF_SHOWN
        )
        public = campaign.jobs.public(runner, steady)
        found.notes += [_WITHHELD] if len(public) < len(steady) else []
        sets = {x.script: {version.id for version in campaign.kills[x.script]} for x in public}
        chosen = [campaign.cases[script] for script in smallest_cover(sets)[0]]
        # The tests of one class stand together, and otherwise follow the source.
        chosen.sort(key=lambda x: (_class_of(x), _unit_of(x, campaign).lines.start))
        self._prove(found, chosen, campaign, with_suite)
        return found

    def _campaign(self, versions: Sequence[Version], seed: int) -> Campaign:
        project, place = self.workers.runner.project, self.destination.path
        indexes = {
            path: SourceIndex(text) for path, text in self.sources.items() if is_python(path)
        }
        targets = [target_of(version, indexes) for version in versions]
        modules = {path: self.seeds.module_name(path) for path in indexes}
        setup = Setup(
            self.sources,
            modules,
            packages_of(project, modules),
            self.seeds.arguments,
            self.seeds.recipes(place),
            units=list(dict.fromkeys(unit for target in targets for unit in target.units)),
        )
        jobs = ScriptJobs(setup, str(PurePosixPath(place).parent), self.suite.program)
        return Campaign(self.workers, jobs, targets, seed)

    def _draft(
        self, cases: Sequence[TestCase], campaign: Campaign
    ) -> tuple[list[WrittenTest], bytes]:
        names, stem = self.destination.namespace(), stem_of(next(iter(self.sources)))
        tests: list[WrittenTest] = []
        fixtures: list[str] = []
        blocks: list[str] = []
        classes: dict[object, str] = {}
        options = [names_for(x, _unit_of(x, campaign), stem, _original(x, campaign)) for x in cases]
        for case, name in zip(cases, told_apart(options, names.bound), strict=True):
            script, kills = case.script, campaign.kills[case.script]
            names.bound[name] = None
            spellings = self.seeds.spellings(script.relative, self.destination.path)
            writer = TestWriter(case, kills.values(), names, spellings)
            needed, owner = writer.fixtures(), ""
            code = writer.function(name, annotated=self.destination.annotated)
            if script.host.base:
                title = unused(f"{stem.title().replace('_', '')}Tests", names.bound, "")
                owner = classes.setdefault(_class_of(case), title)
                names.bound[owner], heading = None, writer.heading(owner)
                blocks += [heading + code] if owner == title else [f"{blocks.pop()}\n{code}"]
                code = heading + code
            else:
                blocks.append(code)
            fixtures += needed
            differences = {
                version: Difference(
                    mask(writer.calls(ours.statement)), *_described(case, ours, theirs)
                )
                for version, (ours, theirs) in kills.items()
            }
            test_id = "::".join(filter(None, [self.destination.path, owner, name]))
            tests.append(WrittenTest(test_id, "\n\n".join([*needed, code]), differences))
        packages = campaign.jobs.setup.packages
        own = [*packages, PurePosixPath(self.destination.path).parts[0]]
        return tests, self.destination.with_tests([*fixtures, *blocks], names, own)

    def _prove(
        self, found: Findings, cases: Sequence[TestCase], campaign: Campaign, with_suite: bool
    ) -> None:
        """A test that is dropped changes the file, but not what the others kill."""
        runner, proved = self.workers.runner, set[tuple[str, str]]()
        while cases:
            tests, data = self._draft(cases, campaign)
            proving, ids = Proving(self.suite, {self.destination.path: data}), [x.id for x in tests]
            killers = {version: test for test in reversed(tests) for version in test.kills}
            dropped = proving.failing_alone(self.workers, ids)
            if not dropped:
                due = {x: test for x, test in killers.items() if (x.id, test.code) not in proved}
                claims = [(x.id, due[x].id, files_of(runner, self.sources, x)) for x in due]
                killed = proving.killed(self.workers, claims)
                proved |= {(x.id, test.code) for x, test in due.items() if x.id in killed}
                killers = {x: test for x, test in killers.items() if (x.id, test.code) in proved}
                idle = set(ids) - {test.id for test in killers.values()}
                dropped = dict.fromkeys(sorted(idle), "under pytest it kills no mutant")
            if with_suite and not dropped:
                dropped = proving.failing_with_suite(runner, ids)
            if not dropped:
                found.tests, found.data, found.killers = tests, data, killers
                return
            for reason in dict.fromkeys(dropped.values()):
                names = ", ".join(x.rpartition("::")[2] for x in ids if dropped.get(x) == reason)
                found.notes.append(f"left out {names}: {reason}")
            cases = [case for case, test in zip(cases, ids, strict=True) if test not in dropped]


def _class_of(case: TestCase) -> tuple[str, ...]:
    return case.script.host.base, *case.script.host.class_decorators


def _original(case: TestCase, campaign: Campaign) -> list[str]:
    """The statements of the test that it was made from."""
    kin = (script for script in campaign.lines if script.relative == case.script.relative)
    return list(dict.fromkeys(text for script in kin for text in script.statements))


def _unit_of(case: TestCase, campaign: Campaign) -> Unit:
    """The code in which it kills most. Of several in one change, one that the test names."""
    killed = (
        target for target in campaign.targets if target.version in campaign.kills[case.script]
    )
    counts = Counter(unit for target in killed for _, unit in target.units)
    words = set(re.findall(r"\w+", " ".join(case.script.statements)))

    def merit(unit: Unit) -> tuple[object, ...]:
        is_named = unit.owner in words, unit.function.strip("_") in words
        return counts[unit], is_named, bool(unit.function)

    return max(counts, key=merit, default=Unit(range(0), "", ""))


def _described(case: TestCase, ours: Fact, theirs: Fact | None) -> tuple[str, str]:
    """For a report, after the call. Where today's code only goes on, its value says more."""
    values = (x for x in case.facts if x.view and x.statement == ours.statement)
    shown = next(values, ours) if ours.kind == "done" else ours
    return _in_words(shown), _in_words(theirs)


def _in_words(fact: Fact | None) -> str:
    if fact is None:
        return "does not get that far"
    name, warning = fact.text.rpartition(DOT)[2], fact.warning.rpartition(DOT)[2]
    match fact.kind:
        case "value":
            text = f"gives {fact.text.replace(DOT, '.')}"
        case "done" | "long":
            text = "gives a value that has no short literal" if fact.view else "does not raise"
        case _:
            text = f"raises {name}: {fact.message}" if name else fact.message
    return mask(f"{text} and warns with {warning}" if warning else text)
