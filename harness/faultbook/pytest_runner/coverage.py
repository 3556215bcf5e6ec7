"""The coverage map: which parts of a session run which lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import decode_source
from typing import NamedTuple

from faultbook.execution.jobs import SessionResult
from faultbook.execution.runner import Runner
from faultbook.execution.worker.messages import Coverage, Scope, TestKey
from faultbook.pytest_runner.suite import Change, Options, Suite


class Reach(NamedTuple):
    """Where in a session some lines run."""

    tests: tuple[TestKey, ...] = ()
    """In the suite's order."""
    imports: tuple[str, ...] = ()
    """The test files in whose collection they run, and "" for anywhere else outside the tests."""
    in_fixtures: Scope | None = None
    stateful: bool = False
    """What they did in one test may be kept for another."""

    @property
    def is_reached(self) -> bool:
        return bool(self.tests or self.imports)

    @property
    def is_swappable(self) -> bool:
        """Whether swapping a change in for one test shows that test all that the change does."""
        return not (self.imports or self.in_fixtures or self.stateful)


class CoverageMap:
    def __init__(
        self,
        keys: Sequence[TestKey],
        coverage: Coverage,
        probes: Sequence[tuple[str, Sequence[int]]],
        unprobed: Collection[str],
        unmeasured: Collection[TestKey] = (),
    ) -> None:
        """The last three are as in a `Baseline`."""
        self._keys, self._coverage, self._places, self._unprobed = keys, coverage, probes, unprobed
        self.unrepeatable = frozenset(keys[test] for test in coverage["unrepeatable"])
        self.untried = frozenset(keys[test] for test in coverage["untried"])
        """It is not known whether these can be repeated, or keep what they work out."""
        unseen = {*unmeasured, *(keys[test] for test in coverage["opaque"])}
        self.opaque = tuple(test for test in keys if test in unseen)
        """The tests that may notice a change to code which they were not seen to run."""
        self.opaque_start = coverage["opaque_start"]
        self._in_fixtures = {scope: frozenset(x) for scope, x in coverage["in_fixtures"].items()}
        self._stateful = None if coverage["stateful"] is None else frozenset(coverage["stateful"])
        self._reaches: dict[tuple[frozenset[int], tuple[str, ...], Scope | None, bool], Reach] = {}

    @cached_property
    def _probes(self) -> dict[str, dict[int, list[int]]]:
        """By path and line."""
        found: dict[str, dict[int, list[int]]] = {}
        for probe, (path, lines) in enumerate(self._places):
            for line in lines:
                found.setdefault(path, {}).setdefault(line, []).append(probe)
        return found

    @cached_property
    def _groups(self) -> dict[int, int]:
        """By probe, the place of its tests in the coverage."""
        groups = enumerate(self._coverage["tests"])
        return {probe: group for group, (probes, _) in groups for probe in probes}

    @cached_property
    def _imports(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for file, probes in self._coverage["imports"].items():
            for probe in probes:
                found[probe].append(file)
        return dict(found)

    def reach(self, path: str, lines: Iterable[int]) -> Reach:
        if path in self._unprobed:
            return Reach(tuple(self._keys), ("",), stateful=True)
        by_line = self._probes.get(path, {})
        probes = {probe for line in lines for probe in by_line.get(line, ())}
        groups = frozenset(self._groups[probe] for probe in probes if probe in self._groups)
        imports = tuple(sorted({file for probe in probes for file in self._imports.get(probe, ())}))
        scopes: tuple[Scope, ...] = ("session", "package")
        in_fixtures = next((x for x in scopes if not self._in_fixtures[x].isdisjoint(probes)), None)
        stateful = self._stateful is None or not self._stateful.isdisjoint(probes)
        key = (groups, imports, in_fixtures, stateful)
        if key not in self._reaches:  # most lines share theirs with others
            tests = sorted({test for group in groups for test in self._coverage["tests"][group][1]})
            self._reaches[key] = Reach(tuple(self._keys[test] for test in tests), *key[1:])
        return self._reaches[key]

    def file_reach(self, path: str) -> Reach:
        return self.reach(path, self._probes.get(path, ()))


def run_with_probes(
    runner: Runner,
    suite: Suite,
    change: Change,
    tests: Sequence[TestKey] | None,
    options: Options,
    lines: Mapping[str, Collection[int]],
) -> tuple[SessionResult, CoverageMap | None]:
    """As `Suite.run`, with a map of these lines of the changed files, if the session ends."""
    texts = {path: decode_source(change[path]) for path in lines}
    job = suite.job(change, tests, replace(options, describe=True))
    job, probed = runner.with_probes(job, texts, lines)
    session = runner.run(job).session
    if not session.description or not (coverage := session.description["coverage"]):
        return session, None
    unprobed = texts.keys() - probed.texts.keys()
    return session, CoverageMap(session.description["keys"], coverage, probed.probes, unprobed)
