"""A module's definitions, as what they do.

Two versions of a definition have the same tokens unless they may behave differently. Layout,
comments, docstrings, hints, logging, the names of locals and the way of importing leave no token.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from faultbook.mutation.kinds import idioms
from faultbook.mutation.kinds.purposes import Purposes
from faultbook.mutation.kinds.tree import SourceTree
from faultbook.syntax.merge import trees
from faultbook.syntax.merge.trees import Function
from faultbook.syntax.merge.units import defined_name
from faultbook.syntax.parsing import last_name

Tokens = tuple[str, ...]
LOCAL, NAME, VALUE = "$", "@", "="
"""How the token of a local variable, of any other name, and of a constant or operator starts."""
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_HINTS = ("override", "final", "no_type_check", "runtime_checkable", "Generic", "Protocol")
_NAMING_FIELDS = ("name", "arg", "attr", "rest")
_DUNDER = re.compile(r"__\w+__")


class Clause(NamedTuple):
    """A simple statement, or the header of a block."""

    node: Any
    place: str
    """The kinds of block that it lies in."""
    tokens: Tokens

    @property
    def lines(self) -> range:
        return own_lines(self.node)

    @property
    def content(self) -> set[str]:
        return {token for token in self.tokens if token[0] in (NAME, VALUE)}


def first_line(node: Any) -> int:
    start = node.pattern if isinstance(node, ast.match_case) else node
    return int(min(part.lineno for part in [start, *getattr(node, "decorator_list", ())]))


def extent(node: Any) -> range:
    """Its lines, with its decorators."""
    last: Any = node.body[-1] if isinstance(node, ast.match_case) else node
    return range(first_line(node), last.end_lineno + 1)


def own_lines(node: Any) -> range:
    """Without those of the blocks inside it."""
    first, block = first_line(node), getattr(node, "body", getattr(node, "cases", None))
    return range(first, max(first + 1, first_line(block[0])) if block else node.end_lineno + 1)


def is_dunder(name: str) -> bool:
    return bool(_DUNDER.fullmatch(name))


class Module:
    def __init__(self, path: str, source: str, own: frozenset[str] = frozenset()) -> None:
        """`own` has the names of the project's modules and packages. Raises `SyntaxError`."""
        self.path, self.source, self._own = path, source, own | {""}
        self.rows = source.split("\n")
        with warnings.catch_warnings(action="ignore"):
            self.tree = SourceTree(source)
        self.purposes = Purposes(self.tree)

    @cached_property
    def definitions(self) -> list["Definition"]:
        return list(self._definitions(self.tree.module.body, ""))

    def _definitions(self, block: Sequence[Any], prefix: str) -> Iterator["Definition"]:
        for node in self.effective(block):
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    if "overload" not in map(last_name, node.decorator_list):
                        yield Definition(self, prefix + defined_name(node), node)
                case ast.ClassDef(name):
                    yield Definition(self, prefix + name, node)
                    yield from self._definitions(node.body, f"{prefix}{name}.")
                case ast.If() | ast.Try() | ast.ExceptHandler():
                    for name in BLOCKS:
                        yield from self._definitions(getattr(node, name, ()), prefix)
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                    if prefix or not is_dunder(name):  # not the module's version, or `__all__`
                        yield Definition(self, prefix + name, node)
                case _:
                    yield Definition(self, prefix, node)

    def effective(self, block: Sequence[Any]) -> Iterator[Any]:
        """The statements of a block that bear on behaviour."""
        for node in block:
            if isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING":
                yield from self.effective(node.orelse)
            elif isinstance(node, ast.Try) and self._only_logs(node):
                yield from self.effective([*node.body, *node.orelse])
            elif not self._is_inert(node):
                yield node

    def _is_inert(self, node: ast.AST) -> bool:
        if trees.is_idle(node) or isinstance(node, ast.Import | ast.ImportFrom):
            return True
        is_parsed = node in self.tree.parents and isinstance(node, ast.stmt)
        return is_parsed and self.purposes.of(node) in (idioms.LOGGING, idioms.TYPING)

    def _only_logs(self, node: ast.Try) -> bool:
        """Whether each handler passes the error on as it came."""
        bodies = ([*self.effective(handler.body)] for handler in node.handlers)
        passes_on = all(
            len(body) == 1 and isinstance(body[0], ast.Raise) and not body[0].exc for body in bodies
        )
        return passes_on and not any(self.effective(node.finalbody))

    @cached_property
    def imports(self) -> dict[str, list[str]]:
        """What each imported name stands for."""
        found: dict[str, list[str]] = {}
        for node in ast.walk(self.tree.module):
            if isinstance(node, ast.Import):
                found |= {x.asname: x.name.split(".") for x in node.names if x.asname}
                tops = (x.name.partition(".")[0] for x in node.names if not x.asname)
                found |= {top: [top] for top in tops}
            elif isinstance(node, ast.ImportFrom):
                origin = [""] if node.level else (node.module or "").split(".")
                found |= {x.asname or x.name: [*origin, x.name] for x in node.names}
        return found

    def resolved(self, parts: list[str]) -> list[str]:
        """A dotted name, however it was imported, and wherever in the project it is defined."""
        if parts[0] in self.imports:
            parts = [*self.imports[parts[0]], *parts[1:]]
            while parts[1:] and parts[0] in self._own:
                del parts[0]
        return parts

    @cached_property
    def _starts(self) -> list[int]:
        return [0, 0, *accumulate(len(row) + 1 for row in self.rows)]

    def offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        return self._starts[line] + len(self.rows[line - 1].encode()[:column].decode())

    def span(self, node: Any) -> tuple[int, int]:
        """With its decorators."""
        start = self.offset(first_line(node), node.col_offset)
        return start, self.offset(node.end_lineno, node.end_col_offset)

    def text(self, lines: range) -> str:
        return textwrap.dedent("\n".join(self.rows[lines.start - 1 : lines.stop - 1]))


@dataclass(frozen=True, eq=False)
class Definition:
    """A function, a constant, the header of a class, or another statement outside any function."""

    module: Module
    name: str
    """Such as `Class.method`. It is empty, or ends in a dot, for a statement that has none."""
    node: Any

    @property
    def path(self) -> str:
        return self.module.path

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2].partition(" ")[0]

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, Function)

    @property
    def lines(self) -> range:
        return own_lines(self.node) if isinstance(self.node, ast.ClassDef) else extent(self.node)

    @cached_property
    def text(self) -> str:
        return self.module.text(self.lines)

    @cached_property
    def code(self) -> Tokens:
        """With its locals numbered in the order in which they come."""
        numbers: dict[str, int] = {}
        return tuple(
            f"{LOCAL}{numbers.setdefault(token, len(numbers))}" if token[0] == LOCAL else token
            for token in self.tokens(self.node, blocks=not isinstance(self.node, ast.ClassDef))
        )

    @cached_property
    def clauses(self) -> list[Clause]:
        return list(self._clauses(self.node, ""))

    def _clauses(self, node: ast.AST, place: str) -> Iterator[Clause]:
        yield Clause(node, place, self.tokens(node, blocks=False))
        for name in () if isinstance(self.node, ast.ClassDef) else BLOCKS:
            for inner in self.module.effective(getattr(node, name, ())):
                yield from self._clauses(inner, f"{place}.{name}")

    @cached_property
    def _locals(self) -> set[str]:
        found, shared = set(), set()
        for node in ast.walk(self.node):
            match node:
                case ast.Global(names):
                    shared.update(names)
                case (
                    ast.arg(name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name))
                ):
                    found.add(name)
                case ast.comprehension(target):
                    found.update(x.id for x in ast.walk(target) if isinstance(x, ast.Name))
                case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                    if self.is_function and node is not self.node:
                        found.add(name)
        return found - shared

    def tokens(self, node: ast.AST, *, blocks: bool = True) -> Tokens:
        """Of a part of it."""
        found: list[str] = []
        self._write(node, found, blocks)
        return tuple(found)

    def _write(self, node: Any, found: list[str], blocks: bool = True) -> None:
        node = trees.uncast(node)
        if parts := _dotted(node):
            is_local = parts[0] in self._locals
            first, *rest = parts if is_local else self.module.resolved(parts)
            found += [(LOCAL if is_local else NAME) + first, *(NAME + part for part in rest), ")"]
        elif isinstance(node, ast.Constant):
            found.append(VALUE + repr(node.value))
        elif isinstance(node, ast.operator | ast.unaryop | ast.cmpop | ast.boolop):
            found.append(VALUE + type(node).__name__)
        elif isinstance(node, ast.Compare) and idioms.tests_platform(node):
            found.append("Guard")
        else:
            found.append(trees.kind(node).__name__)
            for name, value in trees.fields(node).items():
                if not trees.is_block(name, value):
                    self._write_field(node, name, value, found)
                elif blocks:
                    for statement in self.module.effective(value):
                        self._write(statement, found)
                found.append(")")

    def _write_field(self, node: ast.AST, name: str, value: Any, found: list[str]) -> None:
        for item in value if isinstance(value, list) else [value]:
            if name in ("decorator_list", "bases"):
                if last_name(item) not in _HINTS:
                    self._write(item.value if isinstance(item, ast.Subscript) else item, found)
            elif isinstance(item, ast.AST):
                self._write(item, found)
            elif name not in _NAMING_FIELDS or item is None:
                found.append(repr(item))
            elif isinstance(node, ast.keyword | ast.Attribute):
                found.append(NAME + item)
            elif node is not self.node and not self._is_only_logged(node):
                found.append((LOCAL if item in self._locals else NAME) + item)
            else:
                found.append(repr(None))

    def _is_only_logged(self, node: ast.AST) -> bool:
        """Of the name in `except … as`."""
        if not isinstance(node, ast.ExceptHandler):
            return False
        inside = (x for statement in self.module.effective(node.body) for x in ast.walk(statement))
        return not any(isinstance(part, ast.Name) and part.id == node.name for part in inside)


def _dotted(node: ast.AST) -> list[str]:
    """`a.b.c` as its parts. Empty for any other expression."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.insert(0, node.attr)
        node = node.value
    return [node.id, *parts] if isinstance(node, ast.Name) else []
