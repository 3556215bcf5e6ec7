"""Which of a suite's tests a mutant meets first, and in which order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from faultbook.execution.worker.orders import TestKey
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.subjects import Subject
from faultbook.pytest_runner.baseline import Baseline
from faultbook.pytest_runner.coverage import CoverageMap, Reach
from faultbook.pytest_runner.suite import Suite

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ASSIGNMENT = re.compile(r"\s*(?:def |class )?(\w+)")
_LEAST_SECONDS = 0.0005
"""What pytest itself spends on a test."""


def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORD.findall(name))


def _file(test: TestKey) -> str:
    return test.partition("::")[0]


class SuitePlan:
    def __init__(self, subject: Subject, suite: Suite, baseline: Baseline, shortcuts: bool) -> None:
        self.sources, self.suite = subject.sources, suite
        self.description = description = baseline["description"]
        seen = description["coverage"]
        self.seen = CoverageMap(baseline, seen) if seen else None
        self.coverage = self.seen if shortcuts else None
        """None where every mutant meets the whole suite, by itself."""
        self.dependent: set[TestKey] = set()
        """The tests that were found to be more lenient in the suite's order than alone."""
        self.is_measured = not baseline["unmeasured"]
        self.names = dict(zip(description["keys"], description["names"], strict=True))
        self._ranked: dict[tuple[str, tuple[TestKey, ...]], tuple[TestKey, ...]] = {}
        self._likely: dict[tuple[str, int], tuple[TestKey, ...]] = {}

    @cached_property
    def _everywhere(self) -> Reach:
        return Reach(tuple(self.names), ("",), stateful=True)

    @cached_property
    def _test_words(self) -> dict[TestKey, frozenset[str]]:
        return {test: _words(test.partition("#")[0]) for test in self.names}

    @cached_property
    def tests_by_file(self) -> dict[str, list[TestKey]]:
        found: dict[str, list[TestKey]] = {}
        for test in self.names:
            found.setdefault(_file(test), []).append(test)
        return found

    def forgive(self, flaky: Iterable[TestKey]) -> None:
        """They kill nothing from now on."""
        self.suite = replace(self.suite, forgiven=self.suite.forgiven.union(flaky))
        self._ranked, self._likely = {}, {}

    def reach(self, key: str, mutant: Mutant) -> Reach:
        if not self.coverage:
            return self._everywhere
        reach = self.coverage.reach(key, range(mutant.first_line, mutant.last_line + 1))
        if mutant.wide or (mutant.hidden and not reach.is_reached):
            # The function's header is among these lines, so whatever defined it counts too.
            return self.coverage.reach(key, range(mutant.function[0], mutant.function[1] + 1))
        return reach

    def covering(self, key: str, mutant: Mutant) -> list[str]:
        """The names of the tests that run the change. Every test comes after an import."""
        reach = self.reach(key, mutant)
        return [self.names[test] for test in (self.names if reach.imports else reach.tests)]

    def is_run_by(self, key: str, test_file: str) -> bool:
        """Whether a test in that file runs any of the source."""
        reach = self.coverage.file_reach(key) if self.coverage else self._everywhere
        opaque = self.coverage.opaque if self.coverage else ()
        return test_file in map(_file, (*reach.tests, *opaque))

    def cost(self, test: TestKey) -> float:
        return max(self.suite.seconds.get(test, 0.0), _LEAST_SECONDS)

    def fitting(self, tests: Iterable[TestKey], seconds: float) -> int:
        """How many of them, from the first on, run in this time. At least one does."""
        count = 0
        for count, spent in enumerate(accumulate(map(self.cost, tests)), 1):
            if spent > seconds:
                return max(count - 1, 1)
        return count

    def ranked(self, key: str, mutant: Mutant) -> tuple[TestKey, ...]:
        """The tests that run it, those likeliest to kill it soon first."""
        scope, tests = mutant.id.partition(":")[0], self.reach(key, mutant).tests
        if (scope, tests) not in self._ranked:
            self._ranked[scope, tests] = self._rank(tests, _words(scope))
        return self._ranked[scope, tests]

    def _rank(self, tests: Sequence[TestKey], words: frozenset[str]) -> tuple[TestKey, ...]:
        """A test that is named after the code mostly checks it. A further case of one test, and
        a further test of one file, are less likely to show something new."""
        assert self.coverage
        cases, neighbours, price = Counter[str](), Counter[str](), {}
        worth = {test: 4 ** len(words & self._test_words[test]) for test in tests}
        for test in sorted(tests, key=lambda test: self.cost(test) / worth[test]):
            function, file = test.partition("#")[0], _file(test)
            cases[function] += 1
            neighbours[file] += cases[function] == 1
            price[test] = self.cost(test) * cases[function] * neighbours[file] ** 0.5 / worth[test]
        usable = (test for test in tests if test not in self.suite.forgiven)
        return tuple(sorted(usable, key=price.__getitem__))

    def likely(self, key: str, mutant: Mutant) -> tuple[TestKey, ...]:
        """For a change that no test runs: some tests of one file, since each costs an import."""
        if (key, mutant.first_line) not in self._likely:
            tests = next(filter(None, self._candidates(key, mutant)), ())
            statement = self.sources[key].split("\n")[mutant.first_line - 1]
            name = found[1] if (found := _ASSIGNMENT.match(statement)) else ""
            ranked = self._rank(tests, _words(f"{mutant.id.partition(':')[0]} {name}"))
            near = tuple(test for test in ranked if _file(test) == _file(ranked[0]))
            self._likely[key, mutant.first_line] = near
        return self._likely[key, mutant.first_line]

    def _candidates(self, key: str, mutant: Mutant) -> Iterator[Sequence[TestKey]]:
        """The tests of its function, of lines with its name, of its importers, of its file."""
        assert self.coverage
        first, last = mutant.function
        yield self.coverage.reach(key, range(first, last + 1)).tests
        rows = self.sources[key].split("\n")
        if named := _ASSIGNMENT.match(rows[first - 1]):
            name = re.compile(rf"\b{named[1]}\b")
            lines = (number for number, row in enumerate(rows, 1) if name.search(row))
            yield self.coverage.reach(key, lines).tests
        if mutant.in_function:
            files = self.reach(key, mutant).imports
            yield [test for file in files for test in self.tests_by_file.get(file, ())]
        yield self.coverage.file_reach(key).tests
        yield tuple(self.names)
