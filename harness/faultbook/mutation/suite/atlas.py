"""What is known of a suite from its runs on the unchanged code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from faultbook.execution.worker.orders import Description, Lines, Stage
from faultbook.execution.worker.watching.tracing import EVERY_LINE
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.reach import LineIndex
from faultbook.mutation.subjects import Subject
from faultbook.mutation.suite.survey import Sighting, Tracks

# A change that runs before one stage has to be in place at the stage before that.
_EARLIER: dict[str, Stage | None] = {
    "configured": None,
    "started": "configured",
    "collected": "started",
    "ended": "collected",
}


def _mentions(source: str, line: int) -> list[int]:
    """The lines that hold the name to which this line assigns."""
    rows = source.split("\n")
    assignment = re.match(r"\s*(\w+)\s*[:=]", rows[line - 1])
    if not assignment:
        return []
    name = re.compile(rf"\b{assignment[1]}\b")
    return [number for number, row in enumerate(rows, 1) if name.search(row)]


@dataclass(frozen=True)
class Reach:
    """Where in a session a mutant's change runs."""

    tests: tuple[int, ...]
    fork_at: Stage | None
    """The latest stage before it first runs; None if that is before them all."""
    outside_tests: bool
    """Whether it runs on import, in a hook or as the session ends. Every test then counts."""


class Atlas:
    """Tests go by their number in pytest's order."""

    def __init__(self, subject: Subject, plain: Sighting, tracks: Tracks, shortcuts: bool) -> None:
        assert plain["description"]
        self.subject, self.shortcuts = subject, shortcuts
        self._plain, self._tracks = plain["description"], tracks
        # Under xdist, the plain run saw its tests only through reports from other processes.
        self._serial = tracks["traced"]["description"] or self._plain
        self.shape, self.names = self._serial["shape"], self._serial["names"]
        self.judged_by = self._plain["judged_by"]
        self.load_seconds = self._plain["load_seconds"]
        self.total_seconds = self._plain["total_seconds"]
        shared = 0.0 if self.judged_by else self._plain["startup_seconds"]
        self.confirming_seconds = self.total_seconds - shared
        self.spawns = tracks["canaries"] is not None
        self.timed = frozenset(self._serial["timed"])
        self.meddler = self._serial["meddler"]
        self.direct = [each and not self.meddler for each in self._serial["direct"]]
        """Whether each test may be called without pytest. A lane may learn that one can't."""
        self.functions = {
            number: function
            for function in self._serial["functions"]
            for number in function["numbers"]
        }
        """By test, where it is found without collecting."""
        self._likely: dict[tuple[str, tuple[int, int]], tuple[int, ...]] = {}
        self._reaches: dict[frozenset[int], Reach] = {}

    @cached_property
    def seconds(self) -> list[float]:
        """What each test takes."""
        traced = self._serial["seconds"]
        plain = self._plain["seconds"] if self._plain["shape"] == self.shape else traced
        return [one or other or 0.0 for one, other in zip(plain, traced, strict=True)]

    def _runs(self) -> Iterator[tuple[Description, Sequence[int]] | None]:
        """Each run that shows what the tests ran, with its failed tests; None if it broke down."""
        for sighting in (self._tracks["traced"], self._tracks["canaries"]):
            if sighting:
                seen = sighting["description"]
                usable = self.shortcuts and seen and seen["shape"] == self.shape and seen["names"]
                yield (seen, sighting["failed"]) if seen and usable else None

    @cached_property
    def _parts(self) -> list[tuple[Lines | None, list[int], list[str]]]:
        """Each distinct set of lines, with the tests and the stages that ran it."""
        parts: list[tuple[Lines | None, list[int], list[str]]] = []
        for run in self._runs():
            if run is None:
                return [(None, [], ["configured"])]
            seen, failed = run
            first = len(parts)
            parts += [(footprint["lines"], [], []) for footprint in seen["footprints"]]
            # A test that failed when it was watched may run more when it is not.
            unknown = list(failed)
            for number, place in enumerate(seen["by_test"]):
                (unknown if place is None else parts[first + place][1]).append(number)
            for stage, place in seen["by_stage"].items():
                parts[first + place][2].append(stage)
            if unknown:
                parts.append((None, unknown, []))
        return parts

    @cached_property
    def _index(self) -> LineIndex:
        return LineIndex(lines for lines, _, _ in self._parts)

    def reach(self, key: str, mutant: Mutant) -> Reach | None:
        """None if the change never runs."""
        found = self._index.reaching(key, mutant)
        if found and found not in self._reaches:
            self._reaches[found] = self._reach(found)
        return self._reaches.get(found)

    def _tests_of(self, parts: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted({number for part in parts for number in self._parts[part][1]}))

    def likely(self, key: str, mutant: Mutant) -> tuple[int, ...]:
        """For a change that runs on import: the tests that are likeliest to notice it.

        Those run its function, or a line that mentions the name which its statement binds.
        Failing that, they run any of its file.
        """
        if (key, mutant.function) not in self._likely:
            parts = self._index.running(key, *mutant.function)
            for line in _mentions(self.subject.sources[key], mutant.function[0]):
                parts |= self._index.running(key, line, line)
            filed = (at for at, (lines, _, _) in enumerate(self._parts) if lines and key in lines)
            self._likely[key, mutant.function] = self._tests_of(parts) or self._tests_of(filed)
        return self._likely[key, mutant.function]

    def _reach(self, found: frozenset[int]) -> Reach:
        stages = {stage for part in found for stage in self._parts[part][2]}
        if not stages:
            return Reach(self._tests_of(found), "collected", outside_tests=False)
        fork_at = _EARLIER[next(stage for stage in _EARLIER if stage in stages)]
        return Reach(tuple(range(len(self.names))), fork_at, outside_tests=True)

    def is_run_by(self, key: str, test_file: str) -> bool:
        """Whether a test in that file runs any of the source."""
        return any(
            self.names[number].startswith(f"{test_file}::")
            for lines, tests, _ in self._parts
            if lines is None or key in lines
            for number in tests
        )

    def unseen_tests(self) -> list[str]:
        """Those that count as reaching all of some file, since no tracer saw what they ran."""
        parts = (
            place
            for place, (lines, _, _) in enumerate(self._parts)
            if lines is None or any(EVERY_LINE in each for each in lines.values())
        )
        return [self.names[number] for number in self._tests_of(parts)]

    def unseen_on_import(self) -> list[str]:
        """The sources of which any line may have run before the tests."""
        return [
            key
            for key in self.subject.sources
            if any(
                stages and (lines is None or EVERY_LINE in lines.get(key, ()))
                for lines, _, stages in self._parts
            )
        ]
