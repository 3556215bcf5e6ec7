"""A Python file, cut into the parts that an edit can change apart from each other."""

import ast
import warnings
from collections.abc import Iterator

from faultbook.execution.scheduling.dependencies import digest

OUTLINE = ""
"""The part with all that runs on import, or can be seen of a function without calling it."""
HEADER = "def "
"""Begins the name of the part that is a plain test's header. A body goes by its function's name."""
_PLAIN_DECORATORS = ("property", "staticmethod", "classmethod", "pytest.")

Function = ast.FunctionDef | ast.AsyncFunctionDef
Anchor = tuple[str, int]
"""A line as its part and its place in that, which an edit to another part leaves as they are."""


def _functions(node: ast.AST, prefix: str) -> Iterator[tuple[str, Function]]:
    """Those that are inside no other, with their qualified names."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from _functions(child, prefix)


def _is_plain_test(function: Function) -> bool:
    """Whether defining it runs nothing."""
    evaluated = [each for each in ast.walk(function.args) if isinstance(each, ast.expr)]
    evaluated += [*function.decorator_list, *filter(None, [function.returns])]
    inert = all(isinstance(each, ast.Constant) for each in evaluated)
    return inert and function.name.startswith("test")


def _yields(node: ast.AST) -> Iterator[bool]:
    """For each `yield` in it, whether it is outside all inner functions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Yield | ast.YieldFrom):
            yield True
        elif isinstance(child, Function | ast.Lambda):
            yield from (False for _ in _yields(child))
        else:
            yield from _yields(child)


class Outline:
    def __init__(self, text: str, *, has_tests: bool) -> None:
        self._rows = text.split("\n")
        self._owners = [OUTLINE] * len(self._rows)
        self._generators: list[tuple[str, list[bool]]] = []
        self.decorated: set[str] = set()
        """Functions that a decorator may compile, so that they run without being entered."""
        try:
            with warnings.catch_warnings(action="ignore"):
                functions = list(_functions(ast.parse(text), ""))
        except (SyntaxError, ValueError, RecursionError):
            functions = []
        for name, function in functions:
            self._cut(name, function, has_tests and _is_plain_test(function))
        self._lines: dict[str, list[int]] = {OUTLINE: []}
        for line, owner in enumerate(self._owners, 1):
            self._lines.setdefault(owner, []).append(line)

    def _cut(self, name: str, function: Function, is_test: bool) -> None:
        body = function.body[ast.get_docstring(function, clean=False) is not None :]
        if not body or self._rows[body[0].lineno - 1][: body[0].col_offset].strip():
            return  # it shares a line with the header or the docstring
        first = min(each.lineno for each in [body[0], *getattr(body[0], "decorator_list", ())]) - 1
        end = function.end_lineno or first
        self._owners[first:end] = [name] * (end - first)
        if any("yield" in row for row in self._rows[first:end]):
            self._generators.append((name, list(_yields(function))))
        decorators = map(ast.unparse, function.decorator_list)
        if not all(each.startswith(_PLAIN_DECORATORS) for each in decorators):
            self.decorated.add(name)
        if is_test:
            start = function.lineno - 1
            self._owners[start:first] = [HEADER + name] * (first - start)
            while start and not self._rows[start - 1].strip():
                start -= 1
                self._owners[start] = "blank lines"

    def digests(self) -> dict[str, str]:
        found = {
            part: digest([self._rows[line - 1] for line in lines])
            for part, lines in self._lines.items()
        }
        found[OUTLINE] = digest(found[OUTLINE], self._generators)
        return found

    def anchor(self, line: int) -> Anchor:
        """Raises `IndexError` or `ValueError` for a line that the file does not have."""
        part = self._owners[line - 1]
        return part, self._lines[part].index(line)

    def line(self, part: str, place: int) -> int:
        return self._lines[part][place]
