"""From a splice of text to the nodes that it changes."""

import ast
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from faultbook.mutation.kinds.tree import SourceTree
from faultbook.mutation.mutants import Mutant

_LONGEST = 2000
"""A node of more bytes than this is not parsed again, which keeps the work on a table linear."""


class TreeChange(NamedTuple):
    old: ast.AST
    """The smallest node that holds the whole change."""
    new: ast.AST | None = None
    """None if it is an argument that is dropped, or if that is not known."""
    dropped: bool = False
    moved: Sequence[ast.AST] = ()
    """The other arguments that now have a different place in the call."""


class _Placed(NamedTuple):
    start: int
    end: int
    node: ast.AST


class ChangeFinder:
    """It counts in bytes of UTF-8, as `ast` does."""

    def __init__(self, source: str, tree: SourceTree) -> None:
        self._module, self._bytes = tree.module, source.encode()
        self._offsets: Sequence[int] = range(len(source) + 1)
        if not source.isascii():
            self._offsets = [0, *accumulate(len(character.encode()) for character in source)]
        self._lines = [0, 0, *accumulate(map(len, self._bytes.splitlines(keepends=True)))]
        self._children: dict[ast.AST, list[_Placed]] = {}

    def change(self, mutant: Mutant) -> TreeChange:
        start, end = self._offsets[mutant.start], self._offsets[mutant.end]
        around = list(self._around(start, end))
        # From the inside out, the first node whose changed text still parses is compared with it.
        for first, last, node in reversed(around):
            if last - first > _LONGEST or (isinstance(node, ast.stmt) and hasattr(node, "body")):
                break
            before, after = self._bytes[first:start].decode(), self._bytes[end:last].decode()
            if new := _parsed(before + mutant.replacement + after, like=node):
                return _narrowest(node, new)
        node = around[-1].node if around else self._module
        # Only the brackets of a condition lie outside it.
        return TreeChange(node.test if isinstance(node, ast.If | ast.While) else node)

    def _around(self, start: int, end: int) -> Iterator[_Placed]:
        node: ast.AST = self._module
        while not isinstance(node, ast.JoinedStr):  # places inside one are unreliable before 3.12
            if node not in self._children:
                self._children[node] = sorted(self._placed(node), key=lambda child: child.start)
            children = self._children[node]
            index = bisect_right(children, start, key=lambda child: child.start) - 1
            if index < 0 or children[index].end < end:
                return
            yield children[index]
            node = children[index].node

    def _placed(self, node: ast.AST) -> Iterator[_Placed]:
        child: Any
        for child in ast.iter_child_nodes(node):
            if hasattr(child, "lineno"):
                start = self._lines[child.lineno] + child.col_offset
                yield _Placed(start, self._lines[child.end_lineno] + child.end_col_offset, child)
            elif child._fields:
                yield from self._placed(child)


def _parsed(text: str, like: ast.AST) -> ast.AST | None:
    try:
        if isinstance(like, ast.stmt):
            return ast.parse(text).body[0]
        if isinstance(like, ast.expr) and text.strip() and not text.rstrip().endswith(","):
            return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, IndexError):
        pass
    return None


def same(one: object, other: object) -> bool:
    if type(one) is not type(other):
        return isinstance(one, ast.expr_context)
    if isinstance(one, ast.AST):
        return all(same(getattr(one, name), getattr(other, name)) for name in one._fields)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one == other


def _narrowest(old: ast.AST, new: ast.AST) -> TreeChange:
    if type(old) is not type(new):
        return TreeChange(old, new)
    before, after = list(ast.iter_child_nodes(old)), list(ast.iter_child_nodes(new))
    differing = [pair for pair in zip(before, after, strict=False) if not same(*pair)]
    if isinstance(old, ast.Call) and not (differing and differing[0][0] is old.func):
        if len(after) == len(before) - 1:
            gone = differing[0][0] if differing else before[-1]
            later = before[before.index(gone) + 1 : len(old.args) + 1]
            return TreeChange(gone, dropped=True, moved=later)
        if len(differing) == 2:
            return TreeChange(*differing[0], moved=[differing[1][0]])
    if len(before) == len(after) and len(differing) == 1:
        renamed = any(getattr(old, name, 0) != getattr(new, name, 0) for name in ("arg", "attr"))
        if not renamed and differing[0][0]._fields:  # an operator has none, and no place
            return _narrowest(*differing[0])
    return TreeChange(old, new)
