"""Another version of a source, and which scripts can show what it changes."""

import ast
import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.search.inputs.clues import Function, parse

_BRANCHES = (ast.If, ast.While, ast.ExceptHandler)

Constant = tuple[int, object]
"""With its line."""


class Site(NamedTuple):
    """A changed place, by the lines of today's source."""

    lines: range
    function: range
    """The function around them, or else the same lines."""
    wide: bool = False
    """It can change behaviour without its own lines being run, as dropping a `yield` does."""
    hidden: bool = False
    """Its function may run where no probe sees it."""


@dataclass(frozen=True, order=True)
class Version:
    """Today's source with one stretch replaced: a mutant, a past bug, or a change undone."""

    id: str
    start: int = field(compare=False)
    end: int = field(compare=False)
    replacement: str = field(compare=False)
    sites: Sequence[Site] = field(compare=False)
    values: Sequence[object] = field(compare=False)
    """The constants in the diff, from both of its sides."""
    others: Mapping[str, bytes] = field(compare=False, default_factory=dict)
    """Further files that it changes."""
    by_hand: bool = field(compare=False, default=False)
    """A person wrote it. Unlike one mutant among hundreds, it is worth the whole budget, inputs
    of another type than the tests pass, and a test that fails only by hanging."""

    def apply(self, source: str) -> str:
        return source[: self.start] + self.replacement + source[self.end :]


def constants_of(source: str) -> list[Constant]:
    nodes = list(ast.walk(parse(source)))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    return [
        (node.lineno, node.value)
        for node in nodes
        if isinstance(node, ast.Constant) and id(node) not in docstrings
    ]


class Unit(NamedTuple):
    """An outermost function, or a statement outside any."""

    lines: range
    owner: str
    """The class that it is or lies in, if any."""
    function: str


def _units(body: Iterable[ast.stmt], owner: str = "") -> Iterator[Unit]:
    """A class comes after its members, so the first unit that holds a line is the smallest."""
    for node in body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
        lines = range(first, (node.end_lineno or first) + 1)
        if isinstance(node, ast.ClassDef):
            yield from _units(node.body, node.name)
            yield Unit(lines, node.name, "")
        else:
            if isinstance(node, ast.If | ast.Try):
                yield from _units([*node.body, *node.orelse], owner)
            yield Unit(lines, owner, node.name if isinstance(node, Function) else "")


def units_at(source: str, sites: Iterable[Site]) -> dict[Site, Unit]:
    units = list(_units(parse(source).body))
    return {site: unit for site in sites for unit in units[::-1] if site.lines[0] in unit.lines}


def _values_at(source: str, lines: Collection[int]) -> list[object]:
    """The constants on these lines, and in the module's assignments to the names on them."""
    tree, wanted = parse(source), set(lines)
    names = {x.id for x in ast.walk(tree) if isinstance(x, ast.Name) and x.lineno in lines}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in names:
                wanted.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    return [value for line, value in constants_of(source) if line in wanted]


def version_of(source: str, other: str, others: Mapping[str, bytes]) -> Version:
    """From the whole text of a version that a person wrote."""
    rows, other_rows = source.split("\n"), other.split("\n")
    ours: set[int] = set()
    theirs: set[int] = set()
    matcher = difflib.SequenceMatcher(None, rows, other_rows, autojunk=False)
    for step, start, end, other_start, other_end in matcher.get_opcodes():
        if step != "equal":
            # Lines that only the other version has are reached by way of their neighbours.
            ours.update(range(start + 1, end + 1) or (start, start + 1))
            theirs.update(range(other_start + 1, other_end + 1))
    left = {line for line in ours if 0 < line <= len(rows) and rows[line - 1].strip()}
    tree, sites = parse(source), []
    for node in ast.walk(tree):
        # Of the scripts that meet a changed condition, those that pass it are the closest.
        if isinstance(node, _BRANCHES) and left & set(range(node.lineno, node.body[0].lineno)):
            left.add(node.body[0].lineno)
    for unit in _units(tree.body):
        if changed := left.intersection(unit.lines):
            left -= changed
            is_statement = not unit.function
            lines = unit.lines if is_statement else range(min(changed), max(changed) + 1)
            sites.append(Site(lines, unit.lines, wide=True))
    values = [*_values_at(source, ours), *_values_at(other, theirs)]
    return Version("change", 0, len(source), other, sites, values, others, by_hand=True)


class SourceMap:
    """Says which lines a script has to run, if it is to show a change."""

    def __init__(self, source: str, import_lines: frozenset[int] = frozenset()) -> None:
        self._import_lines = import_lines
        self._read: dict[str, set[int]] = defaultdict(set)
        self._assigned: dict[int, set[str]] = defaultdict(set)
        for node in ast.walk(parse(source)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._assigned[node.lineno].add(node.id)
            elif isinstance(node, ast.Name | ast.Attribute):
                self._read[node.id if isinstance(node, ast.Name) else node.attr].add(node.lineno)

    def lines(self, version: Version) -> frozenset[int]:
        """A script that runs one of these may show the change. With none, any script may."""
        by_site = [self._lines(site) for site in version.sites]
        return frozenset().union(*by_site) if all(by_site) else frozenset()

    def readers(self, site: Site) -> set[int]:
        """For a constant, the lines that name it."""
        names = self._assigned[site.lines[0]] if site.function == site.lines else ()
        return {line for name in names for line in self._read[name]}.difference(site.lines)

    def _lines(self, site: Site) -> Collection[int]:
        on_import = not self._import_lines.isdisjoint(site.lines)
        if on_import and site.function == site.lines:  # a constant matters where it is read
            readers = self.readers(site)
            return readers if self._import_lines.isdisjoint(readers) else ()
        # A default is worked out on import, and matters wherever its function runs.
        return () if site.hidden else site.function if on_import or site.wide else site.lines
