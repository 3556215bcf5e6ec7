"""Noting which probes each part of a session runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from faultbook.execution.worker.counters import Counters
from faultbook.execution.worker.messages import Coverage, Scope
from faultbook.execution.worker.watching.looking import Lookout


class Meter:
    """Whatever has run since its last call belongs to the part that the next call names."""

    def __init__(self, counters: Counters, lookout: Lookout) -> None:
        self._counters, self._lookout = counters, lookout
        self._counts: dict[int, dict[int, int]] = {}
        """By test, of its first run and without its lasting fixtures."""
        self._reached: dict[int, set[int]] = {}
        self._imports: dict[str, set[int]] = {}
        self._by_fixture: dict[str, set[int]] = {}
        self._by_scope: dict[Scope, set[int]] = {"package": set(), "session": set()}
        self._held: dict[int, int] = {}
        """What the running test has run before a lasting fixture."""
        self._stateful: set[int] = set()
        self._unrepeatable: list[int] = []
        self._untried: list[int] = []
        self._opaque: set[int | None] = set()

    def _take(self) -> dict[int, int]:
        own, others = self._counters.take()
        self._stateful.update(others)
        return others | own

    def _note_looking(self, test: int | None) -> None:
        if self._lookout.take():
            self._opaque.add(test)

    def outside_tests(self, test_file: str = "") -> None:
        self._imports.setdefault(test_file, set()).update(self._take())
        self._note_looking(None)

    @contextmanager
    def lasting_fixture(self, name: str, scope: Scope) -> Iterator[None]:
        """It runs within one test, but each test that uses it sees what it made."""
        self._held = self._with_held(self._take())
        try:
            yield
        finally:
            probes = self._take()
            self._by_fixture.setdefault(name, set()).update(probes)
            self._by_scope[scope].update(probes)

    def _with_held(self, counts: dict[int, int]) -> dict[int, int]:
        held, self._held = self._held, {}
        for probe, count in held.items():
            counts[probe] = counts.get(probe, 0) + count
        return counts

    def tested(self, test: int, fixtures: Iterable[str]) -> None:
        counts = self._counts[test] = self._with_held(self._take())
        self._reached[test] = set(counts).union(*(self._by_fixture.get(x, ()) for x in fixtures))
        self._note_looking(test)

    def has_reached(self, test: int) -> bool:
        return bool(self._reached.get(test))

    def retested(self, test: int, *, passed: bool) -> None:
        counts, first = self._with_held(self._take()), self._counts[test]
        self._lookout.take()
        if not passed:
            self._unrepeatable.append(test)
        elif counts != first:
            self._stateful.update(probe for probe, _ in counts.items() ^ first.items())
            self._reached[test].update(counts)

    def not_retested(self, test: int) -> None:
        self._untried.append(test)

    def _first_run_by_untried(self) -> set[int]:
        """A cache would have been filled then, and no second run has shown whether one was."""
        untried, seen, found = set(self._untried), set[int](), set[int]()
        for test, counts in self._counts.items():
            if test in untried:
                found.update(counts.keys() - seen)
            seen.update(counts)
        return found

    def discard(self) -> None:
        self._take()
        self._lookout.take()

    def coverage(self, *, retested: bool) -> Coverage:
        tests_by_probe: dict[int, list[int]] = {}
        for test, probes in self._reached.items():
            for probe in probes:
                tests_by_probe.setdefault(probe, []).append(test)
        probes_by_tests: dict[tuple[int, ...], list[int]] = {}
        for probe, tests in tests_by_probe.items():
            probes_by_tests.setdefault(tuple(tests), []).append(probe)
        stateful = self._stateful | self._first_run_by_untried()
        return {
            "tests": [(probes, list(tests)) for tests, probes in probes_by_tests.items()],
            "imports": {file: sorted(probes) for file, probes in self._imports.items() if probes},
            "in_fixtures": {scope: sorted(probes) for scope, probes in self._by_scope.items()},
            "stateful": sorted(stateful) if retested else None,
            "untried": self._untried,
            "unrepeatable": self._unrepeatable,
            "opaque": sorted(test for test in self._opaque if test is not None),
            "opaque_start": None in self._opaque,
        }
