"""Which of a suite's tests a mutant meets first, and in which order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from faultbook.errors import BaselineError
from faultbook.execution.worker.messages import TestKey
from faultbook.mutation.mentions import Mentions
from faultbook.mutation.mutants import Mutant, position
from faultbook.mutation.subjects import Subject
from faultbook.pytest_runner.baseline import Baseline
from faultbook.pytest_runner.coverage import CoverageMap, Reach
from faultbook.pytest_runner.suite import Suite

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ASSIGNMENT = re.compile(r"\s*(?:def |class )?(\w+)")
_STRING = re.compile(r"""(["'])(.+?)\1""")
_PLACEHOLDER = re.compile(r"{[^}]*}|%[(\w)]+|\\.")
_TELLING_MENTIONS, _TRIED_MENTIONS = 30, 2
"""A text that more tests have says little about which one checks it."""
_START_SECONDS = 0.15
_LEAST_SECONDS = 0.0005
"""What pytest itself spends on a test."""


def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORD.findall(name))


def _file(test: TestKey) -> str:
    return test.partition("::")[0]


class SuitePlan:
    def __init__(
        self,
        subject: Subject,
        suite: Suite,
        baseline: Baseline,
        test_texts: Mapping[str, str],
        shortcuts: bool,
    ) -> None:
        self.sources, self.suite = subject.sources, suite
        self.description = description = baseline["description"]
        probing = baseline["probes"], baseline["unprobed"], baseline["unmeasured"]
        seen = description["coverage"]
        self.seen = CoverageMap(description["keys"], seen, *probing) if seen else None
        self.coverage = self.seen if shortcuts else None
        """None where every mutant meets the whole suite, by itself."""
        self.dependent: set[TestKey] = set()
        """The tests that were found to be more lenient in the suite's order than alone."""
        self.favoured: set[TestKey] = set()
        """The tests that came with the code, and so are its likeliest killers."""
        self.is_measured = not baseline["unmeasured"]
        self.names = dict(zip(description["keys"], description["names"], strict=True))
        self.skipped = frozenset(description["skipped"])
        self._mentions = Mentions(test_texts, self.names)
        self._rows = {key: text.split("\n") for key, text in self.sources.items()}
        self._ranked: dict[tuple[str, tuple[TestKey, ...]], tuple[TestKey, ...]] = {}
        self._likely: dict[tuple[str, int], tuple[TestKey, ...]] = {}

    @cached_property
    def line_starts(self) -> dict[str, list[int]]:
        """By source, the offset of each line, and of its end."""
        return {
            key: [0, *accumulate(len(row) + 1 for row in rows)] for key, rows in self._rows.items()
        }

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
        if self.names and self.names.keys() <= self.suite.forgiven:
            raise BaselineError(
                f'"{next(iter(self.names.values()))}" is flaky: it fails at times on the unchanged '
                "code. No other test is left, so there is no score."
            )
        self._ranked, self._likely = {}, {}

    def reach(self, key: str, mutant: Mutant) -> Reach:
        if not self.coverage:
            return self._everywhere
        reach = self.coverage.reach(key, range(mutant.first_line, mutant.last_line + 1))
        if mutant.wide or (mutant.hidden and not reach.is_reached):
            # The function's header is among these lines, so whatever defined it counts too.
            return self.coverage.reach(key, range(mutant.function[0], mutant.function[1] + 1))
        return reach

    def shown_reach(self, key: str, mutant: Mutant) -> Reach:
        """For reports. `reach` also allows for a compiled copy of a function that probes do see."""
        function = range(mutant.function[0], mutant.function[1] + 1)
        if mutant.hidden and self.coverage and self.coverage.reach(key, function).tests:
            mutant = mutant._replace(hidden=False)
        return self.reach(key, mutant)

    def covering(self, key: str, mutant: Mutant) -> list[str]:
        """The names of the tests that run the change."""
        names = (self.names[test] for test in self.shown_reach(key, mutant).tests)
        return [name for name in names if name not in self.skipped]

    def runs_on_import(self, key: str, mutant: Mutant) -> bool:
        return bool(self.coverage and self.shown_reach(key, mutant).imports)

    def is_run_by(self, key: str, test_file: str) -> bool:
        """Whether a test in that file runs any of the source."""
        reach = self.coverage.file_reach(key) if self.coverage else self._everywhere
        opaque = self.coverage.opaque if self.coverage else ()
        return test_file in map(_file, (*reach.tests, *opaque))

    def debt(self, tests: Collection[TestKey]) -> Sequence[TestKey] | None:
        """These in the suite's order; or None, for the whole suite, if that costs little more."""
        return [x for x in self.names if x in tests] if 2 * len(tests) < len(self.names) else None

    def cost(self, test: TestKey) -> float:
        return max(self.suite.seconds.get(test, 0.0), _LEAST_SECONDS)

    @cached_property
    def start_seconds(self) -> float:
        """About what a fresh process takes before its first test."""
        return _START_SECONDS + max(self.description["fixtures"].values(), default=0.0)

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
            self._ranked[scope, tests] = self._rank(tests, scope.split("."))
        ranked = self._ranked[scope, tests]
        quoting = [test for test in self._quoting(key, mutant) if test in ranked][:_TRIED_MENTIONS]
        return tuple(dict.fromkeys([*quoting, *ranked])) if quoting else ranked

    def _quoting(self, key: str, mutant: Mutant) -> list[TestKey]:
        """The tests that have a text from the changed line, such as a message, the rarest first."""
        row = self._rows[key][position(self.sources[key], mutant.start)[0] - 1]
        pieces = (max(_PLACEHOLDER.split(text), key=len) for _, text in _STRING.findall(row))
        groups = [self._mentions.of(piece.strip()) for piece in pieces if piece.strip()]
        names = mutant.id.partition(":")[0].split(".")
        return [
            test
            for tests in sorted(groups, key=len)
            if 0 < len({test.partition("#")[0] for test in tests}) <= _TELLING_MENTIONS
            for test in self._rank(tests, names)[:_TRIED_MENTIONS]
        ]

    def _rank(self, tests: Sequence[TestKey], names: Sequence[str]) -> tuple[TestKey, ...]:
        """A test that is named after the code, or names it, mostly checks it. A further case of
        one test, and a further test of one file, are less likely to show something new."""
        cases, neighbours, price = Counter[str](), Counter[str](), {}
        words = _words(" ".join(names))
        naming = Counter(test for name in names if name for test in self._mentions.of(name))
        naming.update(dict.fromkeys(self.favoured, 5))
        worth = {x: 4 ** (len(words & self._test_words[x]) + naming[x]) for x in tests}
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
            statement = self._rows[key][mutant.first_line - 1]
            name = found[1] if (found := _ASSIGNMENT.match(statement)) else ""
            ranked = self._rank(tests, [*mutant.id.partition(":")[0].split("."), name])
            near = tuple(test for test in ranked if _file(test) == _file(ranked[0]))
            self._likely[key, mutant.first_line] = near
        likely = self._likely[key, mutant.first_line]
        return tuple(dict.fromkeys([*self._quoting(key, mutant), *likely]))

    def _naming(self, key: str, line: int) -> list[int]:
        """The lines of a source that have the name which this one defines."""
        rows = self._rows[key]
        if not (named := _ASSIGNMENT.match(rows[line - 1])):
            return []
        name = re.compile(rf"\b{named[1]}\b")
        return [
            number for number, row in enumerate(rows, 1) if named[1] in row and name.search(row)
        ]

    def felt_at(self, key: str, mutant: Mutant) -> Sequence[int]:
        """The lines at which a test meets it: its own, or those that use a default or a name."""
        assert self.coverage
        if mutant.in_function:
            return range(mutant.first_line, mutant.last_line + 1)
        function = range(mutant.function[0], mutant.function[1] + 1)
        return (
            function if self.coverage.reach(key, function).tests else self._naming(key, function[0])
        )

    def _candidates(self, key: str, mutant: Mutant) -> Iterator[Sequence[TestKey]]:
        """The tests of its function, of lines with its name, of its importers, of its file."""
        assert self.coverage
        first, last = mutant.function
        yield self.coverage.reach(key, range(first, last + 1)).tests
        yield self.coverage.reach(key, self._naming(key, first)).tests
        if mutant.in_function:
            files = self.reach(key, mutant).imports
            yield [test for file in files for test in self.tests_by_file.get(file, ())]
        yield self.coverage.file_reach(key).tests
        yield tuple(self.names)
