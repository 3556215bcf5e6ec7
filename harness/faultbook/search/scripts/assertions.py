"""Taking the expected values out of a test, and cutting it into one script for each check."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from faultbook.search.scripts.language import DOT
from faultbook.search.syntax import Definition, binds, free_names, parsed, reads

_EXPECTING = re.compile(r"raises|warns|deprecated_call|assert\w+|subTest")
"""Blocks and calls that say what is to happen, by the last part of their names."""
_MOCK_CHECKS = re.compile(r"assert_(not_|any_|has_)?(call|await)\w*")
_PREDICATES = ("isinstance", "issubclass", "approx")
_WRITTEN = frozenset({"set", "frozenset", "float", "dict", "list", "str", "int", "bytes"})
_MOST_WHOLE = 20  # Statements. A longer test is too slow to vary, and its parts stand for it.

Marked = tuple[str, bool]
"""A statement, and whether it was or holds a check."""


def _last_name(node: ast.expr) -> str:
    match node:
        case ast.Attribute(attr=name) | ast.Name(name):
            return name.rpartition(DOT)[2]
    return ""


class AssertionRemover:
    """Each check gives way to the expressions that it looked at."""

    def __init__(self, literals: Collection[str]) -> None:
        """`literals` are the variables that only hold written values."""
        self._literals = literals

    def _is_written(self, node: ast.expr) -> bool:
        """Whether it takes nothing from the test, as `Decimal("1.5")` or `expected`."""
        names = (name.id for name in free_names([node]))
        return all(DOT in name or name in self._literals or name in _WRITTEN for name in names)

    def _actual(self, operands: Sequence[ast.expr]) -> list[ast.expr]:
        found = [operand for operand in operands if not self._is_written(operand)]
        # In `f(1) == 2` nothing comes from the test, and the call is what is checked.
        called = (x for x in operands if any(isinstance(y, ast.Call) for y in ast.walk(x)))
        return found or [next((x for x in called if not self._is_approx(x)), operands[0])]

    def _is_approx(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Call) and _last_name(node.func) == "approx"

    def _looked_at(self, claim: ast.expr) -> list[ast.expr]:
        match claim:
            case ast.UnaryOp(ast.Not(), inner):
                return self._looked_at(inner)
            case ast.BoolOp(ast.And(), parts):
                return [found for part in parts for found in self._looked_at(part)]
            case ast.Call(function, [inner, *_]) if _last_name(function) in _PREDICATES:
                return [inner]
            case ast.Compare(left, operators, others):
                actual = self._actual([left, *others])
                # The operator of one of the project's classes may be the very thing tested.
                is_plain = isinstance(operators[0], ast.Eq | ast.Is | ast.IsNot)
                has_approx = any(map(self._is_approx, [left, *others]))
                keeps = (len(actual) > 1 or not is_plain) and not has_approx
                return [actual[0], claim] if keeps else actual[:1]
        return [claim]

    def _of_check(self, node: ast.stmt) -> list[ast.expr] | None:
        """None if it is no check."""
        match node:
            case ast.Assert(claim):
                return self._looked_at(claim)
            case ast.Expr(ast.Call(ast.Attribute(mock, name))) if _MOCK_CHECKS.fullmatch(name):
                views = ["call_count", "call_args.args", "call_args.kwargs"]
                return [ast.Attribute(mock, view) for view in views[: 3 if "with" in name else 1]]
            case ast.Expr(ast.Call(function, args, keywords)):
                name = _last_name(function)
                if name == "fail":
                    return []
                if not _EXPECTING.fullmatch(name) or not args:
                    return None
                if re.search("(?i)raises|warns", name):
                    rest = args[2:] if name.endswith(("Regex", "Message")) else args[1:]
                    return [ast.Call(rest[0], rest[1:], keywords)] if rest else []
                # A helper of the test's own has been inlined, and makes calls that matter.
                is_helper = isinstance(function, ast.Name) and DOT not in function.id
                return None if is_helper else self._actual(args[:2])[:1]
        return None

    def strip(self, body: Sequence[ast.stmt]) -> list[tuple[ast.stmt, bool]]:
        """Each statement that is left, and whether it was or holds a check."""
        found: list[tuple[ast.stmt, bool]] = []
        for node in body:
            if (expressions := self._of_check(node)) is not None:
                found += [(ast.Expr(expression), True) for expression in expressions]
            elif isinstance(node, ast.With | ast.AsyncWith):
                found += self._strip_with(node)
            elif isinstance(node, Definition):
                found.append((node, False))
            elif not isinstance(node, ast.Pass | ast.Return) and not _is_docstring(node):
                found.append((node, self._strip_blocks(node)))
        return found

    def _strip_with(self, node: ast.With | ast.AsyncWith) -> list[tuple[ast.stmt, bool]]:
        items = [item for item in node.items if not _is_expectation(item.context_expr)]
        inner = self.strip(node.body)
        if not items:
            return [*inner[:-1], *((last, True) for last, _ in inner[-1:])]
        is_check = items != node.items or any(is_check for _, is_check in inner)
        node.items, node.body = items, [statement for statement, _ in inner] or [ast.Pass()]
        return [(node, is_check)]

    def _strip_blocks(self, node: Any) -> bool:
        is_check = False
        for holder in [node, *getattr(node, "handlers", ())]:
            for name in ("body", "orelse", "finalbody"):
                if block := getattr(holder, name, None):
                    inner = self.strip(block)
                    setattr(holder, name, [statement for statement, _ in inner] or [ast.Pass()])
                    is_check |= any(is_check for _, is_check in inner)
        return is_check


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_expectation(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and bool(_EXPECTING.fullmatch(_last_name(node.func)))


def _makes_calls(statement: str) -> bool:
    node = parsed(statement)
    is_inert = isinstance(node, Definition) and not node.decorator_list
    return not is_inert and any(isinstance(part, ast.Call) for part in ast.walk(node))


def _slice(earlier: Sequence[Marked], checks: Sequence[str]) -> tuple[str, ...]:
    """A call may change anything, so it is dropped only if its variables are set anew later."""
    kept, needed = list(checks), set[str]().union(*map(reads, checks))
    rebound = set[str]().union(*map(binds, checks)) - needed
    for statement, is_check in reversed(earlier):
        bound, read = binds(statement), reads(statement)
        # A class can be named by a text, as in a registry.
        is_class = isinstance(parsed(statement), ast.ClassDef)
        is_named = is_class and any(f"'{x}'" in text for x in bound - rebound for text in kept)
        is_stale = bound <= rebound if bound else not read.isdisjoint(rebound)
        if (
            bound & needed
            or is_named
            or (_makes_calls(statement) and not is_check and not is_stale)
        ):
            kept.insert(0, statement)
            needed = (needed - bound) | read
            rebound = (rebound | bound) - needed
    return tuple(kept)


def slices(statements: Sequence[Marked]) -> Iterator[tuple[str, ...]]:
    """One for each check, with the later ones that only read attributes; and then the whole.

    A short script has few literals, so varying it soon comes to the one that matters.
    """
    groups: list[list[int]] = []
    for index, (statement, is_check) in enumerate(statements):
        if is_check and groups and groups[-1][-1] == index - 1 and not _makes_calls(statement):
            groups[-1].append(index)
        elif is_check:
            groups.append([index])
    for group in groups:
        yield _slice(statements[: group[0]], [statements[index][0] for index in group])
    if statements and (not groups or (groups[1:] and len(statements) <= _MOST_WHOLE)):
        texts = [text for text, _ in statements]
        read = set[str]().union(*map(reads, texts))
        yield tuple(x for x in texts if _makes_calls(x) or not binds(x) or binds(x) & read)
