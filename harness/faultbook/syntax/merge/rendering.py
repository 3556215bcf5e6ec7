"""A changed tree as text, with as much as possible of the text that it came from."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.changes import merged_text
from faultbook.syntax.merge.trees import shape
from faultbook.syntax.merge.units import Unit, units_of
from faultbook.syntax.parsing import parse

_SINGLE_QUOTED = re.compile(r"'([^'\\]*)'")


@dataclass(frozen=True)
class _Splice:
    start: int
    end: int
    text: str


class _Unfit(Exception):
    """The change can't be written inside this node, so the node around it is written anew."""


def rendered(unit: Unit, node: ast.AST) -> str | None:
    """The unit's file with `node` in the unit's place. None if no text was found that means it."""
    # An expression written in place may lack its brackets. A whole statement never does.
    for within_lines in (True, False):
        text = unit.source
        try:
            splices = _Renderer(unit, within_lines).splices(unit.node, node)
        except _Unfit:
            continue
        splices.sort(key=lambda each: (each.start, each.end))
        for each in reversed(splices):
            text = text[: each.start] + each.text + text[each.end :]
        written = (each for each in units_of(unit.path, text) if each.name == unit.name)
        if any(shape(each.node) == shape(node) for each in written):
            return text
    return None


class _Renderer:
    def __init__(self, unit: Unit, within_lines: bool) -> None:
        self._source, self._within_lines = unit.source, within_lines
        self._rows = unit.source.split("\n")
        self._starts = [0, *accumulate(len(row) + 1 for row in self._rows)]
        self._own = {id(node) for node in ast.walk(unit.node)}

    def splices(self, old: ast.AST, new: ast.AST) -> list[_Splice]:
        """`old` is a node of the source, and `new` what a merge has made of it."""
        if old is new:
            return []
        if new.__dict__.get("original") is old:
            try:
                return self._inside(old, new)
            except _Unfit:
                pass
        if isinstance(old, ast.stmt | ast.ExceptHandler):
            return [self._statements([old], [new])]
        if not self._within_lines or not isinstance(old, ast.expr | ast.keyword | ast.arg):
            raise _Unfit
        return [_Splice(*self._span(old), self._expression(old, new))]

    def _inside(self, old: ast.AST, new: ast.AST) -> list[_Splice]:
        if isinstance(old, ast.JoinedStr):  # before Python 3.12, its parts have no true places
            raise _Unfit
        found: list[_Splice] = []
        for name, ours in ast.iter_fields(old):
            theirs = getattr(new, name)
            if ours == theirs:
                continue
            if ours is None or theirs is None:
                raise _Unfit
            if isinstance(ours, ast.arguments) and "original" not in theirs.__dict__:
                found.append(self._signature(old, theirs))
            elif not isinstance(ours, list):
                found += self.splices(ours, theirs)
            elif trees.is_block(name, ours):
                found += self._block(old, name, theirs)
            elif len(ours) == len(theirs):
                found += [x for pair in zip(ours, theirs, strict=True) for x in self.splices(*pair)]
            else:
                found.append(self._items(ours, theirs))
        return found

    def _signature(self, function: ast.AST, new: ast.arguments) -> _Splice:
        if not isinstance(function, trees.Function):
            raise _Unfit
        start = self._source.index("(", self._span(function)[0]) + 1
        parts = (each for each in ast.walk(function.args) if hasattr(each, "lineno"))
        last = max((self._span(each)[1] for each in parts), default=start)
        return _Splice(start, self._source.index(")", last), self._unparsed(new))

    def _unparsed(self, node: ast.AST) -> str:
        text = ast.unparse(node)
        if self._within_lines and self._source.count('"') > self._source.count("'"):
            return text if '"' in text else _SINGLE_QUOTED.sub(r'"\1"', text)
        return text

    def _items(self, old: list[Any], new: list[Any]) -> _Splice:
        """For items that are only taken out of a list in brackets, which keeps its layout."""
        gone = [each for each in old if each not in new]
        if (
            not self._within_lines
            or not new
            or new != [each for each in old if each not in gone[:1]]
        ):
            raise _Unfit
        if not all(isinstance(each, ast.expr | ast.keyword) for each in old):
            raise _Unfit
        at = old.index(gone[0])
        if at == len(old) - 1:
            return _Splice(self._span(old[at - 1])[1], self._span(old[at])[1], "")
        return _Splice(self._span(old[at])[0], self._span(old[at + 1])[0], "")

    def _block(self, parent: ast.AST, name: str, new: list[Any]) -> Iterator[_Splice]:
        old = getattr(parent, name)
        if not old or not new:
            raise _Unfit
        start, fresh = 0, list[ast.AST]()
        for each in [*new, None]:
            original: Any = each and each.__dict__.get("original", each)
            if each is not None and original not in old[start:]:
                fresh.append(each)
                continue
            end = len(old) if each is None else old.index(original)
            if start < end:
                yield self._statements(old[start:end], fresh)
            elif fresh:
                if not self._starts_its_line(old[0]):
                    raise _Unfit
                at = self._lines(old[start - 1])[1] if start else self._lines(old[0])[0]
                yield _Splice(at, at, self._text(fresh, self._margin(old[0])))
            if each is not None:
                yield from self.splices(original, each)
            start, fresh = end + 1, []

    def _statements(self, old: Sequence[Any], new: Sequence[ast.AST]) -> _Splice:
        if not self._starts_its_line(old[0]):
            raise _Unfit
        text = self._text(new, self._margin(old[0]))
        return _Splice(self._lines(old[0])[0], self._lines(old[-1])[1], text)

    def _text(self, statements: Sequence[ast.AST], margin: str) -> str:
        pieces = []
        for each in statements:
            own = self._own_text(each) if id(each) in self._own else None
            written = own or self._unparsed(each)
            if "\t" in margin:
                written = _with_tabs(written)
            indented = textwrap.indent(written.strip("\n"), margin)
            pieces.append(indented + "\n")
        return "".join(pieces)

    def _own_text(self, node: Any) -> str | None:
        """Its lines from the left edge, unless moving them would change a string."""
        start, end = self._lines(node)
        strings = (each for each in trees.walk(node) if isinstance(each, ast.Constant))
        if not self._starts_its_line(node) or any(x.lineno != x.end_lineno for x in strings):
            return None
        return textwrap.dedent(self._source[start:end])

    def _expression(self, old: ast.AST, new: ast.AST) -> str:
        start, end = self._span(old)
        match old, new:
            case ast.Constant(str(before)), ast.Constant(str(after)):
                literal = merged_text(before, after, self._source[start:end])
                match parse(f"({literal})").body:
                    case [ast.Expr(ast.Constant(value))] if literal and value == after:
                        return literal
        if id(new) in self._own and not isinstance(new, ast.GeneratorExp):
            text = self._source[slice(*self._span(new))]
            if "\n" not in text:
                return text
        return self._unparsed(new)

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        return self._starts[line - 1] + len(self._rows[line - 1].encode()[:column].decode())

    def _span(self, node: Any) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def _lines(self, node: Any) -> tuple[int, int]:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        return self._starts[first - 1], min(self._starts[node.end_lineno], len(self._source))

    def _margin(self, node: Any) -> str:
        return self._source[self._starts[node.lineno - 1] : self._span(node)[0]]

    def _starts_its_line(self, node: Any) -> bool:
        """An `elif` does not: it is the tail of the `if` before it."""
        if not hasattr(node, "lineno") or self._margin(node).strip():
            return False
        return not (
            isinstance(node, ast.If) and self._source.startswith("elif", self._span(node)[0])
        )


def _with_tabs(text: str) -> str:
    rows = ((row, row.lstrip(" ")) for row in text.split("\n"))
    return "\n".join("\t" * ((len(row) - len(rest)) // 4) + rest for row, rest in rows)
