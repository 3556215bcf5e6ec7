"""The lines of which no test is asked."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from faultbook.history.review.definitions import Module, extent, first_line, own_lines
from faultbook.mutation.kinds import idioms
from faultbook.syntax.merge.scopes import bound
from faultbook.syntax.parsing import last_name

_PRAGMA = re.compile(r"#.*\bpragma:? *no ?(?:cover|mutate)\b(?! +(?:start|end))", re.IGNORECASE)
_REGION = re.compile(r"#.*\bpragma: *no mutate +(start|end)\b")
_NOT_INSTALLED = {"ImportError", "ModuleNotFoundError", "PackageNotFoundError"}
_IMPORTED_FLAG = re.compile(r"(?:HAS|HAVE)_[A-Z\d_]+|[A-Z]+_(?:[GL]TE?_|V)[\d_]+|[A-Z]+_\d\d")
"""As in `HAS_YAML`, `PYDANTIC_V2` and `DJANGO_50`. Only the name tells, in another module."""
_IMPOSSIBLE = ("AssertionError", "NotImplementedError", "assert_never")
_EXITS = (ast.Return, ast.Raise)


def _clauses(module: Module) -> Iterator[Any]:
    kinds = ast.stmt | ast.ExceptHandler | ast.match_case
    return (node for node in module.tree.parents if isinstance(node, kinds))


def waived_lines(module: Module, patterns: Sequence[str]) -> set[int]:
    """Those that the project has excused from coverage or from mutation."""
    marked, lines, in_region = set(), set(), False
    for number, row in enumerate(module.rows, 1):
        if _PRAGMA.search(row):
            marked.add(number)
        if region := _REGION.search(row):
            in_region = region[1] == "start"
        if in_region or any(re.search(pattern, row) for pattern in patterns):
            lines.add(number)
    for node in _clauses(module) if marked else ():
        # A pragma on an `if` or a `try` covers its own block, and one on an `else` the other.
        block = node.body if isinstance(node, ast.If | ast.Try | ast.For | ast.While) else [node]
        if not marked.isdisjoint(own_lines(node)):
            lines.update(range(first_line(node), extent(block[-1]).stop))
        if other := getattr(node, "orelse", None):
            above = range(first_line(other[0]) - 1, extent(block[-1])[-1], -1)
            if (
                next((x for x in above if module.rows[x - 1].lstrip().startswith("else")), 0)
                in marked
            ):
                lines.update(range(first_line(other[0]), extent(other[-1]).stop))
    return lines


def lines_for_elsewhere(module: Module) -> set[int]:
    """Those that may be unable to run here: they are for another system, or for no case at all."""
    lines: set[int] = set()
    questions: set[int] = set()
    flags = _flags(module)
    for node in _clauses(module):
        match node:
            case ast.If(test) if any(_is_guard(x) or last_name(x) in flags for x in ast.walk(test)):
                # The question itself can be asked on any system.
                questions.update(() if node.lineno in lines else own_lines(node))
                # What follows a guard that leaves the function is its other branch.
                leaves = isinstance(node.body[-1], _EXITS) and any(module.tree.scopes(node))
                last: Any = module.tree.parents[node] if leaves else node
                lines.update(range(node.lineno, extent(last).stop))
            case ast.ExceptHandler(ast.expr() as caught):
                lines.update(extent(node) if _is_for_imports(caught) else ())
            case ast.Raise(ast.expr() as error) | ast.Expr(error) | ast.Return(ast.expr() as error):
                lines.update(extent(node) if last_name(error) in _IMPOSSIBLE else ())
            case ast.Assert(ast.Constant(False)):
                lines.update(extent(node))
    branches = lines - questions
    for found in module.definitions if lines else ():
        reads = module.tree.reads.get((module.tree.module, found.own_name), [])
        uses = [node.lineno for node in (*reads, *module.tree.attribute_reads[found.own_name])]
        if found.is_function and uses and lines.issuperset(uses):
            lines.update(found.lines)
            branches.update(found.lines)
    return branches


def _flags(module: Module) -> set[str]:
    """The names that say whether a library, or a release of one, is installed."""
    flags = set(filter(_IMPORTED_FLAG.fullmatch, module.imports))
    for statement in module.tree.module.body:
        match statement:
            case ast.Try(handlers=handlers):
                blocks = (x.body for x in handlers if x.type and _is_for_imports(x.type))
                settings = (x for block in blocks for x in block if isinstance(x, ast.Assign))
                flags.update(*(bound(x) for x in settings if isinstance(x.value, ast.Constant)))
            case ast.Assign(value=value) if idioms.tests_platform(value):
                flags |= bound(statement)
    return flags


def _is_for_imports(caught: ast.expr) -> bool:
    return not _NOT_INSTALLED.isdisjoint(map(last_name, ast.walk(caught)))


def _is_guard(node: ast.AST) -> bool:
    return idioms.tests_platform(node) or last_name(node) == "TYPE_CHECKING" or _is_main(node)


def _is_main(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value == "__main__"
