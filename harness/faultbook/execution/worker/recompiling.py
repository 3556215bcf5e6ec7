"""Compiling a changed source again, and only the function or class that changed.

A large module takes longer to compile than most tests take to run.
"""

from __future__ import annotations
import __future__

import ast
import warnings
from collections.abc import Iterator, Sequence
from itertools import accumulate
from types import CodeType
from typing import NamedTuple

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def children(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for child in children(code):
        yield from within(child)


def _by_place(module: CodeType) -> dict[tuple[int, str], CodeType]:
    return {(code.co_firstlineno, code.co_name): code for code in within(module)}


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


class _Unit(NamedTuple):
    """A function or class, which can be compiled by itself. The numbers are offsets."""

    start: int
    body: int
    end: int
    headers: str
    """Those of the classes around it."""
    code: CodeType


class Source:
    def __init__(self, text: str, file: str) -> None:
        self.text, self._file = text, file
        self._starts = [0, *accumulate(len(row) + 1 for row in text.split("\n"))]
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
            self.module: CodeType = compile(text, file, "exec", dont_inherit=True, optimize=0)
        self._places = _by_place(self.module)
        self._units = list(self._find_units(tree.body, ""))

    def _find_units(self, body: list[ast.stmt], headers: str) -> Iterator[_Unit]:
        """A class comes after its methods."""
        for node in body:
            if not isinstance(node, _Definition) or getattr(node, "type_params", None):
                continue
            first, inner = _first_line(node), _first_line(node.body[0])
            if isinstance(node, ast.ClassDef):
                indent = self.text[self._starts[node.lineno - 1] :][: node.col_offset]
                yield from self._find_units(node.body, f"{headers}{indent}class {node.name}:\n")
            has_own_line = not self.text[self._starts[inner - 1] :][
                : node.body[0].col_offset
            ].strip()
            if has_own_line and (code := self._places.get((first, node.name))):
                start, end = self._starts[first - 1], self._starts[node.end_lineno or 0] - 1
                yield _Unit(start, self._starts[inner - 1], end, headers, code)

    def recompile(self, text: str, closures: Sequence[CodeType] = ()) -> tuple[CodeType, CodeType]:
        """The old and new code of the one body that changed, or else of the whole module.

        The successors of `closures` keep their free variables. Raises `SyntaxError`, also for a
        warning: only an import would show whether the suite's filters let that pass.
        """
        flags = self.module.co_flags & __future__.annotations.compiler_flag
        same = _common_start(self.text, text)
        for start, body, end, headers, old in self._units:
            if body <= same <= end and text.endswith(self.text[end:]):
                padding = "\n" * (old.co_firstlineno - 1 - headers.count("\n"))
                part = headers + padding + text[start : end + len(text) - len(self.text)]
                if self._is_one_definition(part, depth=headers.count("\n")):
                    new = _by_place(self._compile(part, flags, closures))
                    return old, new[old.co_firstlineno, old.co_name]
        return self.module, self._compile(text, 0, closures)

    @staticmethod
    def _is_one_definition(part: str, depth: int) -> bool:
        """An edit at the end of a body may as well have added a statement after it."""
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(part).body
        for _ in range(depth):
            body = body[0].body if len(body) == 1 and isinstance(body[0], ast.ClassDef) else []
        return len(body) == 1

    def changed_module(self, text: str) -> CodeType:
        """As good as what `compile` makes of this text. Raises as `recompile` does."""
        if text == self.text:
            return self.module
        old, new = self.recompile(text)
        moves_lines = text.count("\n") != self.text.count("\n")
        if old is not self.module and (moves_lines or old.co_freevars != new.co_freevars):
            return self._compile(text, 0, ())
        return _replaced(self.module, old, new)

    def _compile(self, text: str, flags: int, closures: Sequence[CodeType]) -> CodeType:
        with warnings.catch_warnings(action="error"):
            source = _keeping_free_variables(text, closures) if closures else text
            code: CodeType = compile(source, self._file, "exec", flags, True, 0)
        return code


def _common_start(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:  # halving, since a loop over the characters is far slower
        middle = (low + high + 1) // 2
        low, high = (middle, high) if other.startswith(one[:middle]) else (low, middle - 1)
    return low


def _replaced(code: CodeType, old: CodeType, new: CodeType) -> CodeType:
    if code is old:
        return new
    if not any(inner is old for inner in within(code)):
        return code
    constants = (_replaced(x, old, new) if isinstance(x, CodeType) else x for x in code.co_consts)
    return code.replace(co_consts=tuple(constants))


def _keeping_free_variables(text: str, closures: Sequence[CodeType]) -> ast.Module:
    """The functions that succeed `closures` name their free variables, whether used or not."""
    kept = {(code.co_firstlineno, code.co_name): code.co_freevars for code in closures}
    tree = ast.parse(text)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for name in kept.get((_first_line(node), node.name), ()):
                node.body += ast.parse(f"if False: {name}").body
    return tree
