"""A source's syntax nodes, each with its exact place in the text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

import libcst as cst
from libcst._nodes.internal import CodegenState

_LAYOUT = (cst.BaseParenthesizableWhitespace, cst.TrailingWhitespace, cst.EmptyLine, cst.Newline)
_CLAUSES = (cst.BaseSmallStatement, cst.BaseCompoundStatement, cst.MatchCase, cst.ExceptHandler)
_CLAUSES_OR_STAR = (*_CLAUSES, cst.ExceptStarHandler)


_validate_concatenation = cst.ConcatenatedString._validate


def _validate_unless_template(self: cst.ConcatenatedString) -> None:
    if not isinstance(self.right, cst.TemplatedString):
        _validate_concatenation(self)


# LibCST parses and prints adjacent t-strings, but this check of its own does not expect them.
cst.ConcatenatedString._validate = _validate_unless_template  # type: ignore[method-assign]


@cache
def _is_any(kind: type, kinds: tuple[type, ...]) -> bool:
    """LibCST's classes are abstract, which makes `isinstance` several times slower than this."""
    return issubclass(kind, kinds)


class Site:
    """A node. Its span includes its own brackets and whitespace."""

    __slots__ = ("_statement", "end", "function", "indents", "node", "parent", "start")

    def __init__(self, node: cst.CSTNode, parent: Site | None, start: int, indents: list[str]):
        self.node, self.parent, self.indents = node, parent, indents
        self.start = self.end = start
        self._statement: Site | None = parent and parent._statement
        self.function: Site | None = parent and parent.function
        """The innermost one that holds it."""
        if _is_any(type(node), _CLAUSES_OR_STAR):
            self._statement = self
        if type(node) is cst.FunctionDef:
            self.function = self

    def lineage(self) -> Iterator[Site]:
        """Itself, then outwards."""
        site: Site | None = self
        while site:
            yield site
            site = site.parent

    @property
    def statement(self) -> Site:
        assert self._statement
        return self._statement


class _Recorder(CodegenState):
    """Notes where each node lands as LibCST prints it; far cheaper than its position metadata."""

    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.sites: list[Site] = []
        self._open: Site | None = None
        self._indents: list[str] = []

    def before_codegen(self, node: cst.CSTNode) -> None:
        if _is_any(type(node), _LAYOUT):
            return
        if self._indents != self.indent_tokens:
            self._indents = self.indent_tokens.copy()
        self._open = Site(node, self._open, len(self.tokens), self._indents)
        self.sites.append(self._open)

    def after_codegen(self, node: cst.CSTNode) -> None:
        if self._open and self._open.node is node:
            self._open.end = len(self.tokens)
            self._open = self._open.parent


class Syntax:
    def __init__(self, source: str) -> None:
        self.source = source
        self.module = cst.parse_module(source)
        recorder = _Recorder(self.module)
        self.module._codegen(recorder)
        self.sites = recorder.sites
        offsets = _offsets(recorder.tokens, source)
        last = len(offsets) - 1
        for site in self.sites:
            site.start, site.end = offsets[min(site.start, last)], offsets[min(site.end, last)]
        self._sites = {id(site.node): site for site in self.sites}
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

    def site(self, node: cst.CSTNode) -> Site:
        return self._sites[id(node)]

    def text(self, node: cst.CSTNode) -> str:
        site = self._sites[id(node)]
        return self.source[site.start : site.end]

    def render(self, node: cst.CSTNode, site: Site) -> str:
        """A new node, as it would be printed in place of `site`."""
        state = CodegenState(self.module.default_indent, "\n", indent_tokens=site.indents.copy())
        node._codegen(state)
        return "".join(state.tokens)

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def head(self, statement: Site) -> tuple[int, int]:
        """The span of a simple statement, or of a block's header."""
        node = statement.node
        if isinstance(node, cst.Match):
            return statement.start, self.site(node.subject).end
        body = getattr(node, "body", None)
        return statement.start, self.site(body).start if body else statement.end


def _offsets(tokens: list[str], source: str) -> list[int]:
    """Where each printed token starts. LibCST drops some whitespace, such as a form feed."""
    if "".join(tokens) == source:
        return [0, *accumulate(map(len, tokens))]
    offsets, at = [], 0
    for token in tokens:
        found = source.find(token, at)
        if found < 0 or source[at:found].strip(" \t\f\\\n" if token.strip() else " \t\f"):
            found, token = at, ""
        offsets.append(found)
        at = found + len(token)
    return [*offsets, at]
