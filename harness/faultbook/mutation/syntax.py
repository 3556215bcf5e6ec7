"""A source's syntax nodes, each with its exact place in the text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import libcst as cst
from libcst._nodes.internal import CodegenState

_LAYOUT = (cst.BaseParenthesizableWhitespace, cst.TrailingWhitespace, cst.EmptyLine, cst.Newline)
_CLAUSES = (cst.BaseSmallStatement, cst.BaseCompoundStatement, cst.MatchCase, cst.ExceptHandler)
_CLAUSES_OR_STAR = (*_CLAUSES, cst.ExceptStarHandler)


class Site:
    """A node. Its span includes its own brackets and whitespace."""

    __slots__ = ("end", "indents", "node", "parent", "start")

    def __init__(self, node: cst.CSTNode, parent: Site | None, start: int, indents: list[str]):
        self.node, self.parent, self.indents = node, parent, indents
        self.start = self.end = start

    def lineage(self) -> Iterator[Site]:
        """Itself, then outwards."""
        site: Site | None = self
        while site:
            yield site
            site = site.parent

    @property
    def statement(self) -> Site:
        return next(each for each in self.lineage() if isinstance(each.node, _CLAUSES_OR_STAR))

    @property
    def function(self) -> Site | None:
        return next((s for s in self.lineage() if isinstance(s.node, cst.FunctionDef)), None)


class _Recorder(CodegenState):
    """Notes where each node lands as LibCST prints it; far cheaper than its position metadata."""

    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.sites: list[Site] = []
        self._open: Site | None = None

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._open = Site(node, self._open, len(self.tokens), self.indent_tokens.copy())
        self.sites.append(self._open)

    def after_codegen(self, node: cst.CSTNode) -> None:
        assert self._open
        self._open.end = len(self.tokens)
        self._open = self._open.parent


class Syntax:
    def __init__(self, source: str) -> None:
        self.source = source
        self.module = cst.parse_module(source)
        recorder = _Recorder(self.module)
        self.module._codegen(recorder)
        offsets = _offsets(recorder.tokens, source)
        layout: dict[type, bool] = {}
        self.sites = []
        for site in recorder.sites:
            site.start, site.end = (
                offsets[min(at, len(offsets) - 1)] for at in (site.start, site.end)
            )
            kind = type(site.node)
            if not layout.setdefault(kind, issubclass(kind, _LAYOUT)):
                self.sites.append(site)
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
