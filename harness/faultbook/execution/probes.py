"""The instrumenter: it gives each statement a probe, which counts how often the statement runs.

The probes are written into the text, so they count in every thread and subprocess and on every
Python, at a small part of a tracer's cost. `worker/counters.py` reads them.
"""

import ast
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from faultbook.execution.worker.counters import NAME, attachment

_IDLE = (ast.Pass, ast.Global, ast.Nonlocal)


class Probe(NamedTuple):
    path: str
    lines: tuple[int, ...]
    """Those of its statement, less the blocks inside it."""


@dataclass(frozen=True)
class Instrumented:
    texts: dict[str, str]
    """By path. One that can't be parsed is left out, and so nothing is known of its lines."""
    probes: list[Probe]
    """In the order of their counters."""

    def lines(self, counters: Iterable[int]) -> dict[str, list[int]]:
        """Of the statements that have these counters, by path."""
        found: dict[str, set[int]] = {}
        for path, lines in map(self.probes.__getitem__, counters):
            found.setdefault(path, set()).update(lines)
        return {path: sorted(lines) for path, lines in found.items()}


def instrument(
    sources: Mapping[str, str],
    counters_file: str | None,
    only: Mapping[str, Collection[int]] | None = None,
) -> Instrumented:
    """`counters_file` is where other processes find the counters. None if only one needs them.

    With `only`, just the statements on these lines of each source need a probe.
    """
    texts: dict[str, str] = {}
    probes: list[Probe] = []
    opening = attachment(counters_file) if counters_file else None
    for path, text in sources.items():
        try:
            with warnings.catch_warnings(action="ignore"):
                inserter = _Inserter(path, text, len(probes), opening, only[path] if only else None)
                probed = inserter.text()
                compile(probed, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        texts[path] = probed
        probes += inserter.probes
    return Instrumented(texts, probes)


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for name in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, name, None), list) and block:
            yield block
    for clause in [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]:
        yield clause.body


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])


def _own_lines(node: ast.stmt) -> list[int]:
    """All of a simple statement. Else its header, and those of its `except` and `case` clauses."""
    if not (block := next(_blocks(node), None)):
        return list(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    headers = [(_first_line(node), block)]
    headers += [(clause.lineno, clause.body) for clause in getattr(node, "handlers", ())]
    headers += [(clause.pattern.lineno, clause.body) for clause in getattr(node, "cases", ())]
    return [
        x for first, body in headers for x in range(first, max(first + 1, _first_line(body[0])))
    ]


def _does_nothing(node: ast.stmt) -> bool:
    """Docstrings and future imports have to stay first, and libraries look for empty bodies."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
    return is_constant or is_future or isinstance(node, _IDLE)


class _Inserter:
    def __init__(
        self,
        path: str,
        text: str,
        first_number: int,
        opening: str | None,
        only: Collection[int] | None,
    ) -> None:
        self.probes: list[Probe] = []
        self._only = None if only is None else frozenset(only)
        self._path, self._first_number, self._opening = path, first_number, opening
        self._rows = [row.encode() for row in text.split("\n")]  # the tree's columns are in bytes
        self._insertions: list[tuple[int, int, str]] = []
        tree = ast.parse(text)
        self._block(tree.body)
        rows = (
            self._rows
            if only is None
            else (row for n, row in enumerate(self._rows, 1) if n in only)
        )
        if any(b"lambda" in row for row in rows):
            self._lambdas(tree)

    def _lambdas(self, tree: ast.Module) -> None:
        """A lambda's body runs later than its statement, and in other tests."""
        in_texts = {
            part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)
            for part in ast.walk(node)
        }  # fmt: skip
        for node in ast.walk(tree):
            if isinstance(node, ast.Lambda) and node not in in_texts:
                self._wrap(node.body, node.lineno)

    def _counter(self, lines: Iterable[int]) -> int:
        self.probes.append(Probe(self._path, tuple(lines)))
        return self._first_number + len(self.probes) - 1

    def _block(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            if self._needs_probe(node):
                self._statement(node)
            for block in _blocks(node):
                self._block(block)

    def _needs_probe(self, node: ast.stmt) -> bool:
        if self._only is None or self._opening:
            return not _does_nothing(node)
        # A `pass` that is asked for stands where a mutant has deleted a statement.
        is_chosen = not self._only.isdisjoint(_own_lines(node))
        return is_chosen and (isinstance(node, ast.Pass) or not _does_nothing(node))

    def _statement(self, node: ast.stmt) -> None:
        first, row = _first_line(node), self._rows[node.lineno - 1]
        if isinstance(node, ast.If) and row.startswith(b"elif", node.col_offset):
            self._wrap(node.test, first)
            return
        code = f"{NAME}[{self._counter(_own_lines(node))}] += 1"
        if self._opening:
            code, self._opening = f"{self._opening}; {code}", None
        if any(_blocks(node)):  # no statement may stand before it on its line
            self._insertions.append((first, 0, f"{row[: node.col_offset].decode()}{code}\n"))
        else:
            self._insertions.append((node.lineno, node.col_offset, f"{code}; "))

    def _wrap(self, node: ast.expr, first: int) -> None:
        assert node.end_lineno and node.end_col_offset is not None
        number = self._counter(range(first, node.end_lineno + 1))
        count = f"{NAME}.__setitem__({number}, {NAME}[{number}] + 1)"
        self._insertions.append((node.lineno, node.col_offset, f"({count} or ("))
        self._insertions.append((node.end_lineno, node.end_col_offset, "))"))

    def text(self) -> str:
        rows = list(self._rows)
        for line, column, code in sorted(self._insertions, reverse=True):
            row = rows[line - 1]
            rows[line - 1] = row[:column] + code.encode() + row[column:]
        return b"\n".join(rows).decode()
