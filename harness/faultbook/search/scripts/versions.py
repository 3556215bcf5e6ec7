"""Another version of the code, and which lines a script has to run to show what it changes."""

import ast
import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.search.syntax import lines_of
from faultbook.syntax.parsing import Function, parse

_BRANCHES = (ast.If, ast.While, ast.ExceptHandler)

Line = tuple[str, int]
"""With the path of its source."""


class Site(NamedTuple):
    """A changed place, by the lines of today's source."""

    path: str
    lines: Sequence[int]
    wide: bool = False
    """It can change behaviour without its own lines being run, as dropping a `yield` does."""


class Splice(NamedTuple):
    start: int
    end: int
    replacement: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.replacement + source[self.end :]


@dataclass(frozen=True, order=True)
class Version:
    """Today's code with some stretches replaced: a mutant, a past bug, or a change undone."""

    id: str
    splices: Mapping[str, Splice] = field(compare=False)
    """By path."""
    sites: Sequence[Site] = field(compare=False)
    by_hand: bool = field(compare=False, default=False)
    """A person wrote it. Unlike one mutant among hundreds, it is worth the whole budget, inputs
    of another type than the tests pass, and a test that fails only by hanging."""


class Unit(NamedTuple):
    """An outermost function, or a statement outside any."""

    lines: range
    owner: str
    """The class that it is or lies in, if any."""
    function: str


class Target(NamedTuple):
    """What the search knows of a version before it runs anything."""

    version: Version
    units: Sequence[tuple[str, Unit]]
    """The changed functions, and those that read a changed constant, each with its path."""
    needed: frozenset[Line]
    """A script that runs one of these may show the change. With none, any script may."""
    changed: frozenset[Line]
    values: Sequence[object]
    """The constants in the diff. Those that only one side has come first."""
    words: frozenset[str]
    """The names in the diff."""


def _units(body: Iterable[ast.stmt], owner: str = "") -> Iterator[Unit]:
    """A class comes after its members, so the first unit that holds a line is the smallest."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _units(node.body, node.name)
            yield Unit(lines_of(node), node.name, "")
        else:
            if isinstance(node, ast.If | ast.Try):
                yield from _units([*node.body, *node.orelse], owner)
            yield Unit(lines_of(node), owner, node.name if isinstance(node, Function) else "")


def _changed_rows(source: str, other: str) -> tuple[set[int], set[int]]:
    """Of each text. Lines that only the other has are reached by way of their neighbours."""
    rows, other_rows = source.split("\n"), other.split("\n")
    ours: set[int] = set()
    theirs: set[int] = set()
    matcher = difflib.SequenceMatcher(None, rows, other_rows, autojunk=False)
    for step, start, end, other_start, other_end in matcher.get_opcodes():
        if step != "equal":
            ours.update(range(start + 1, end + 1) or (start, start + 1))
            theirs.update(range(other_start + 1, other_end + 1))
    return {line for line in ours if 0 < line <= len(rows) and rows[line - 1].strip()}, theirs


def version_of(sources: Mapping[str, str], others: Mapping[str, str]) -> Version:
    """From the whole texts of a version that a person wrote. Both are by path."""
    splices = {path: Splice(0, len(sources[path]), text) for path, text in others.items()}
    sites = [
        Site(path, sorted(_changed_rows(sources[path], text)[0]), wide=True)
        for path, text in others.items()
        if path.endswith(".py")
    ]
    return Version("change", splices, sites, by_hand=True)


class SourceIndex:
    """One source's names and constants, by line."""

    def __init__(self, source: str) -> None:
        self.source, tree = source, parse(source)
        self.units = list(_units(tree.body))
        self.constants: dict[int, list[object]] = defaultdict(list)
        self.names: dict[int, set[str]] = defaultdict(set)
        self._assigned: dict[int, set[str]] = defaultdict(set)
        self._read: dict[str, set[int]] = defaultdict(set)
        self._guarded: dict[int, int] = {}
        """By the line of a condition, the first of its branch."""
        self._visit(tree)

    def _visit(self, node: ast.AST, in_message: bool = False) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                return
            case ast.Constant(value) if not (in_message and isinstance(value, str)):
                self.constants[node.lineno].append(value)
            case ast.Name(name, ast.Store()):
                self._assigned[node.lineno].add(name)
            case ast.Name(name) | ast.Attribute(attr=name):
                self._read[name].add(node.lineno)
                self.names[node.lineno].add(name)
            case ast.keyword(str(name)) | ast.arg(name):
                self.names[node.lineno].add(name)
        if isinstance(node, _BRANCHES):
            first = node.body[0].lineno
            self._guarded |= dict.fromkeys(range(node.lineno, first), first)
        for child in ast.iter_child_nodes(node):
            self._visit(child, in_message or isinstance(node, ast.Raise))

    def unit_at(self, line: int) -> Unit | None:
        return next((unit for unit in self.units if line in unit.lines), None)

    def with_branches(self, lines: Collection[int]) -> set[int]:
        """Of the scripts that meet a changed condition, those that pass it are the closest."""
        return {*lines, *(self._guarded[line] for line in lines if line in self._guarded)}

    def readers(self, unit: Unit) -> set[int]:
        """The lines in functions that name what a statement assigns, or a constant made of it."""
        found: set[int] = set()
        waiting, seen = [unit], {unit}
        while waiting:
            names = set[str]().union(*(self._assigned[line] for line in waiting.pop().lines))
            for line in set[int]().union(*(self._read[name] for name in names)):
                if (reader := self.unit_at(line)) and reader.function:
                    found.add(line)
                elif reader and reader not in seen:
                    seen.add(reader)
                    waiting.append(reader)
        return found

    def values_at(self, lines: Collection[int]) -> list[object]:
        """The constants on these lines, and in the module's assignments to the names on them."""
        names, wanted = set[str]().union(*(self.names[line] for line in lines)), set(lines)
        for unit in self.units:
            if not unit.function and self._assigned[unit.lines[0]] & names:
                wanted.update(unit.lines)
        return [value for line in sorted(wanted) for value in self.constants[line]]


def _other_side(index: SourceIndex, splice: Splice, by_hand: bool) -> tuple[list[object], set[str]]:
    """Its constants and names. A mutant's are those of its few characters."""
    if by_hand:
        other = SourceIndex(splice.replacement)
        lines = _changed_rows(index.source, splice.replacement)[1]
        return other.values_at(lines), set[str]().union(*(other.names[line] for line in lines))
    other = SourceIndex(f"_ = ({splice.replacement})")
    return other.values_at([1]), set(re.findall(r"\w+", splice.replacement))


def target_of(version: Version, indexes: Mapping[str, SourceIndex]) -> Target:
    units: dict[tuple[str, Unit], None] = {}
    needed: set[Line] = set()
    changed: set[Line] = set()
    values: list[object] = []
    words: set[str] = set()
    is_anywhere = False
    for site in version.sites:
        path, index = site.path, indexes[site.path]
        lines, reach = index.with_branches(site.lines), set[int]()
        for unit in dict.fromkeys(filter(None, map(index.unit_at, site.lines))):
            units[path, unit] = None
            if unit.function:
                # A default is worked out on import, and matters wherever its function runs.
                reach.update(unit.lines if site.wide else site.lines)
            elif readers := index.readers(unit):
                units |= {(path, x): None for x in map(index.unit_at, sorted(readers)) if x}
                reach |= readers
                lines |= readers
            else:
                is_anywhere |= not version.by_hand
                # Other modules read it, and most likely where they use the methods beside it.
                for method in (
                    x for x in index.units if x.function and x.owner == unit.owner != ""
                ):
                    units[path, method] = None
        needed |= {(path, line) for line in reach}
        changed |= {(path, line) for line in lines}
        ours = index.values_at(site.lines)
        theirs, their_words = _other_side(index, version.splices[path], version.by_hand)
        shared = set(map(repr, ours)) & set(map(repr, theirs))
        values += sorted([*ours, *theirs], key=lambda value: repr(value) in shared)
        words = words.union(their_words, *(index.names[line] for line in site.lines))
    distinct = list({repr(value): value for value in values if value is not ...}.values())
    reached = frozenset(() if is_anywhere else needed)
    return Target(version, list(units), reached, frozenset(changed), distinct, frozenset(words))
