"""The mutants that no test detects, in the order in which they are worth reading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from faultbook.mutation import stryker
from faultbook.mutation.mutants import LOGIC
from faultbook.mutation.results import UNDETECTED
from faultbook.reports.text import counted

_MAX_CONTEXT = 32
_MAX_CODE = 48
_MAX_TESTS = 2
_MAX_SPANS = 4


class Splice(NamedTuple):
    """A mutant's change, between the rest of the lines that it touches."""

    head: str
    old: str
    new: str
    tail: str

    @classmethod
    def at(
        cls, rows: Sequence[str], start: tuple[int, int], end: tuple[int, int], new: str
    ) -> "Splice":
        """`start` and `end` are a line and a column, from 1."""
        text = "\n".join(rows[start[0] - 1 : end[0]])
        head, tail = text[: start[1] - 1], rows[end[0] - 1][end[1] - 1 :]
        return cls(head, text[len(head) : len(text) - len(tail)], new, tail)

    def brief(self) -> "Splice":
        """Short enough for one row."""
        head, old, new, tail = (re.sub(r"\s*\n\s*", " ", part) for part in self)
        if max(len(old), len(new)) > _MAX_CODE:  # what they share would crowd out the difference
            start = _shared_start(old, new)
            old, new = old.removeprefix(start), new.removeprefix(start)
            end = _shared_start(old[::-1], new[::-1])[::-1]
            head, old, new = head + start, old.removesuffix(end), new.removesuffix(end)
            tail = end + tail
        if not new:  # the spaces around what is deleted read better outside the marks
            head, tail = head + " " * old.startswith(" "), " " * old.endswith(" ") + tail
            old = old.strip()
        head, tail = (
            _cut(head.lstrip()[::-1], _MAX_CONTEXT)[::-1],
            _cut(tail.rstrip(), _MAX_CONTEXT),
        )
        return Splice(head, _ends(old) or "(nothing)", _ends(new) or "(nothing)", tail)

    def __str__(self) -> str:
        return f"{self.head}«{self.old} → {self.new}»{self.tail}"


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _ends(code: str) -> str:
    half = _MAX_CODE // 2
    return code if len(code) <= _MAX_CODE else f"{code[:half]}…{code[1 - half :]}"


def _shared_start(one: str, other: str) -> str:
    """Of whole words."""
    pairs = zip(*(re.findall(r"\w+|\W", text) for text in (one, other)), strict=False)
    return "".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def splice_of(rows: Sequence[str], mutant: stryker.MutantEntry) -> Splice:
    start, end = mutant["location"]["start"], mutant["location"]["end"]
    places = (start["line"], start["column"]), (end["line"], end["column"])
    return Splice.at(rows, *places, mutant["replacement"])


@dataclass(frozen=True)
class Survivor:
    key: str
    id: str
    line: int
    splice: Splice
    reached: bool
    kind: str
    priority: int
    new: bool
    tests: Sequence[str]
    """Those that reach it."""
    on_import: bool

    @property
    def function(self) -> str:
        return self.id.partition(":")[0]


def file_survivors(key: str, file: stryker.FileEntry) -> Iterator[Survivor]:
    rows = file["source"].split("\n")
    for mutant in file["mutants"]:
        if mutant["status"] in UNDETECTED:
            yield Survivor(
                key,
                mutant["id"],
                mutant["location"]["start"]["line"],
                splice_of(rows, mutant),
                reached=mutant["status"] == "Survived",
                kind=mutant.get("kind", LOGIC),
                priority=mutant.get("priority", 0),
                new=mutant.get("new", False),
                tests=mutant.get("coveredBy", ()),
                on_import=mutant.get("static", False),
            )


@dataclass(frozen=True)
class FunctionSurvivors:
    """Those of one function, the likeliest hole first."""

    survivors: list[Survivor]

    @property
    def key(self) -> str:
        return self.survivors[0].key

    @property
    def name(self) -> str:
        return self.survivors[0].function

    @property
    def first_line(self) -> int:
        return min(survivor.line for survivor in self.survivors)

    @property
    def by_line(self) -> list[list[Survivor]]:
        """A test that kills one mutant of a line mostly kills the rest, so one speaks for all."""
        lines: dict[int, list[Survivor]] = {}
        for survivor in self.survivors:
            lines.setdefault(survivor.line, []).append(survivor)
        return list(lines.values())

    @property
    def place(self) -> str:
        """As in `lines 3-5, 9`."""
        lines = {survivor.line for survivor in self.survivors}
        starts = sorted(line for line in lines if line - 1 not in lines)
        ends = sorted(line for line in lines if line + 1 not in lines)
        spans = [
            f"{start}-{end}" if start < end else str(start)
            for start, end in zip(starts, ends, strict=True)
        ]
        more = ", …" if spans[_MAX_SPANS:] else ""
        return f"line{'s' * (len(lines) > 1)} {', '.join(spans[:_MAX_SPANS])}{more}"

    @property
    def reach(self) -> str:
        tests = (test for survivor in self.survivors for test in survivor.tests)
        return reach(tests, any(survivor.on_import for survivor in self.survivors))


def reach(tests: Iterable[str], on_import: bool, most: int = _MAX_TESTS) -> str:
    """As in `reached by a and 3 more`. A test with many parameters counts once."""
    uses = Counter(test.partition("[")[0] if "::" in test else test for test in tests)
    names = [name for name, _ in uses.most_common(most)]
    more = f" and {len(uses) - most:,} more" if len(uses) > most else ""
    ways = ["run on import"] * on_import + [f"reached by {', '.join(names)}{more}"] * bool(names)
    return " and ".join(ways)


def by_function(survivors: Iterable[Survivor]) -> list[FunctionSurvivors]:
    groups: dict[tuple[str, str], list[Survivor]] = {}
    for survivor in sorted(
        survivors, key=lambda survivor: (-survivor.priority, survivor.key, survivor.line)
    ):
        groups.setdefault((survivor.key, survivor.function), []).append(survivor)
    return [FunctionSurvivors(group) for group in groups.values()]


class Triage:
    """Each undetected mutant is in one of the four lists."""

    def __init__(self, survivors: Iterable[Survivor]) -> None:
        every = list(survivors)
        logic = [survivor for survivor in every if survivor.kind == LOGIC]
        old = [survivor for survivor in logic if not survivor.new]
        self.new = by_function(survivor for survivor in logic if survivor.new)
        """Those for which `--fail-on-new` fails, reached or not."""
        self.logic = by_function(survivor for survivor in old if survivor.reached)
        self.unreached = by_function(survivor for survivor in old if not survivor.reached)
        self.unreached.sort(key=lambda group: -len(group.survivors))
        self.others = by_function(survivor for survivor in every if survivor.kind != LOGIC)

    @classmethod
    def of(cls, report: stryker.MutationReport) -> "Triage":
        files = report["files"].items()
        return cls(survivor for key, file in files for survivor in file_survivors(key, file))

    @property
    def other_kinds(self) -> str:
        """As in `5 survivors of other kinds (3 message, 2 typing)`."""
        others = [survivor for group in self.others for survivor in group.survivors]
        kinds = Counter(survivor.kind for survivor in others)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        if unreached := sum(not survivor.reached for survivor in others):
            counts += f"; {unreached:,} of them not reached"
        return f"{counted(kinds.total(), 'survivor')} of other kinds ({counts})"


def size(groups: Iterable[FunctionSurvivors]) -> int:
    return sum(len(group.survivors) for group in groups)
