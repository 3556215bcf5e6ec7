"""A source that reports the blocks it runs, and how near each comparison comes to its edge."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from faultbook.syntax.parsing import Function, parse

ENTRY = "_faultbook.trial"
_STEPWISE = re.compile(r" % | // |\b(round|rint|floor|ceil|trunc|int|divmod|remainder|sign)\(")
_COMPILER = re.compile(r"jit|vectorize|stencil|cfunc|numba")
_STRICTNESS = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})


@dataclass(frozen=True)
class Focus:
    """Where another source first departs from the instrumented one."""

    block: int | None = None
    """The block that a call has to run to get there. None if any call may."""
    sites: frozenset[int] = frozenset()
    """The comparisons that bear on it."""
    edge: int | None = None
    """The one comparison that differs, if it differs only where its sides are equal."""
    stepwise: bool = False
    """It rounds or takes a remainder, and so has edges that no comparison shows."""


class Instrumented:
    def __init__(self, source: str, first: int = 0) -> None:
        """Its blocks and comparisons are numbered from `first`."""
        self._tree = parse(source)
        copy = parse(source)
        marker = Marker(first, _compiled(copy))
        twins = dict(zip(ast.walk(copy), ast.walk(self._tree), strict=True))
        marker.visit(copy)
        self._blocks = {twins[node]: number for node, number in marker.blocks.items()}
        self._sites = {twins[node]: number for node, number in marker.sites.items()}
        start = len(list(takewhile(_must_come_first, copy.body)))
        self._head = ast.unparse(ast.Module(copy.body[:start], []))
        self._body = ast.unparse(ast.Module(copy.body[start:], []))

    def source(self, entry: str, requires: str | None, fuel: int) -> str:
        """A call that runs more than `fuel` blocks is given up."""
        return self._under(f"_faultbook.watch(globals(), {entry!r}, {requires!r}, {fuel})")

    def as_import(self) -> str:
        """The source of a module that the entry calls into."""
        return self._under("")

    def _under(self, setup: str) -> str:
        recorder = "from faultbook.search.recorder import RECORDER as _faultbook"
        return f"{self._head}\n{recorder}\n{setup}\n{self._body}\n"

    def focus(self, other: str) -> Focus:
        trail = _departure(self._tree, parse(other))
        statements = [node for node, _ in trail if isinstance(node, ast.stmt)]
        if not statements:
            return Focus()
        statement = statements[-1]
        # A default value or a decorator runs at import, and reaches whoever calls the function.
        at_import = isinstance(statement, Function | ast.ClassDef)
        changed, new = trail[-1]
        # Of a compound statement only the heading counts.
        inside = getattr(statement, "test", changed) if hasattr(statement, "body") else statement
        sites = {n for node in ast.walk(inside) for n in self._numbers(node)}
        # A comparison elsewhere bears on the change if it reads a name that is assigned here.
        named = [node for node in ast.walk(inside) if isinstance(node, ast.Name)]
        names = {node.id for node in named if isinstance(node.ctx, ast.Store)}
        for node in self._sites:
            if any(isinstance(child, ast.Name) and child.id in names for child in ast.walk(node)):
                sites |= set(self._numbers(node))
        edge = None
        if {type(changed), type(new)} in _STRICTNESS and trail[-2][0] in self._sites:
            compare, changed_compare = trail[-2]
            assert isinstance(compare, ast.Compare) and isinstance(changed_compare, ast.Compare)
            kinds = zip(compare.ops, changed_compare.ops, strict=True)
            edge = self._sites[compare] + [type(a) is type(b) for a, b in kinds].index(False)
        block = None if at_import else self._blocks.get(statement)
        return Focus(block, frozenset(sites), edge, bool(_STEPWISE.search(ast.unparse(inside))))

    def _numbers(self, node: ast.AST) -> range:
        """A chain such as `a < b < c` has a site for each operator."""
        if node not in self._sites:
            return range(0)
        count = len(node.ops) if isinstance(node, ast.Compare) else 1
        return range(self._sites[node], self._sites[node] + count)


def _compiled(tree: ast.Module) -> set[ast.AST]:
    """The definitions that go to a compiler such as numba, which could not compile our reports."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    handed = {
        argument.id
        for call in calls
        for argument in call.args[:1]
        if isinstance(argument, ast.Name) and _COMPILER.search(ast.unparse(call.func))
    }
    return {
        node
        for node in ast.walk(tree)
        if isinstance(node, Function | ast.ClassDef)
        if node.name in handed or _COMPILER.search(" ".join(map(ast.unparse, node.decorator_list)))
    }


def _must_come_first(node: ast.stmt) -> bool:
    return _is_docstring(node) or getattr(node, "module", None) == "__future__"


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _departure(one: ast.AST, other: ast.AST) -> list[tuple[ast.AST, ast.AST]]:
    """The pairs of nodes from the root down to the smallest that holds every difference."""
    trail = [(one, other)]
    while type(one) is type(other):
        ours, theirs = list(ast.iter_child_nodes(one)), list(ast.iter_child_nodes(other))
        if len(ours) != len(theirs):
            break
        differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if not _same(a, b)]
        if len(differing) != 1:
            break
        one, other = differing[0]
        trail.append((one, other))
    return trail


def _same(one: object, other: object) -> bool:
    if isinstance(one, ast.AST) and type(one) is type(other):
        return all(_same(getattr(one, name), getattr(other, name)) for name in one._fields)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other


def _report(method: str, number: int, *values: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_faultbook", ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(number), *values], [])


def _members(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Constant(str(text)):
            return [ast.Constant(letter) for letter in text[:64]]
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return [item for item in items if isinstance(item, ast.Constant)]
    return []


class Marker(ast.NodeTransformer):
    """Operands are wrapped and left in place, so that the code does just what it did."""

    def __init__(self, first: int, spared: set[ast.AST]) -> None:
        self._spared = spared
        self.blocks: dict[ast.AST, int] = {}
        self.sites: dict[ast.expr, int] = {}
        self._count, self._in_function = first, False

    def _next(self, count: int = 1) -> int:
        self._count += count
        return self._count - count

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if node in self._spared:
            return node
        outer = self._in_function
        self._in_function = outer or isinstance(node, Function)
        super().generic_visit(node)
        for name in ("body", "orelse", "finalbody"):
            body = getattr(node, name, None)
            if self._in_function and isinstance(body, list) and body:
                setattr(node, name, list(self._marked(body)))
        self._in_function = outer
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _report("block", self._next()))
        return node

    def _marked(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        number = None
        for statement in body:
            if number is None and not _is_docstring(statement):
                number = self._next()
                yield ast.Expr(_report("block", number))
            if number is not None:
                self.blocks[statement] = number
            yield statement
            # What follows a branch or a loop may not be reached.
            number = None if hasattr(statement, "body") else number

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        first = self.sites[node] = self._next(len(node.ops))
        if any(
            isinstance(operator, ast.In | ast.NotIn | ast.Is | ast.IsNot) for operator in node.ops
        ):
            if members := _members(node.comparators[0]):
                node.left = _report("member", first, node.left, ast.Tuple(members, ast.Load()))
            return _report("truth", first, node)
        node.left = _report("left", first, node.left)
        for at, operand in enumerate(node.comparators):
            operand = _report("right", first + at, operand)
            more = at + 1 < len(node.ops)
            node.comparators[at] = _report("left", first + at + 1, operand) if more else operand
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        node.values[1:] = map(self._entered, node.values[1:])
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        node.body, node.orelse = self._entered(node.body), self._entered(node.orelse)
        return node

    def _entered(self, node: ast.expr) -> ast.expr:
        """An operand that may be skipped is a block too."""
        return ast.BoolOp(ast.And(), [_report("block", self._next()), node])

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        plain = len(node.args) == 2 and not any(isinstance(a, ast.Starred) for a in node.args)
        if plain and isinstance(node.func, ast.Name) and node.func.id in ("min", "max"):
            site = self.sites[node] = self._next()
            node.args = [_report("left", site, node.args[0]), _report("right", site, node.args[1])]
        return node
