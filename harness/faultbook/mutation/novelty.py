"""Telling the mutants that compile to something new from those that don't."""

import re
from collections.abc import Iterator
from types import CodeType

import libcst as cst

from faultbook.mutation.syntax import Site, Syntax

_SELF_CONTAINED = (cst.Assign, cst.AugAssign, cst.AnnAssign, cst.Expr, cst.Raise, cst.Return)
_DECLARATION = re.compile(r"\b(global|nonlocal)\b")


def _compiled(text: str) -> CodeType | None:
    try:
        return compile(text, "", "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError):
        return None


def _behaviour(code: CodeType) -> object:
    """Equal for code that differs only in where it was written."""
    constants = (_behaviour(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts)
    names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
    return code.co_code, tuple(constants), names, code.co_flags, code.co_exceptiontable


def _lines(code: CodeType) -> Iterator[int | None]:
    yield from (line for _, _, line in code.co_lines())
    for constant in code.co_consts:
        yield from _lines(constant) if isinstance(constant, CodeType) else ()


class _Part:
    """A piece of the source that compiles by itself after `opening`, and its versions so far."""

    def __init__(self, source: str, site: Site, opening: str) -> None:
        self._source, self._site, self._opening = source, site, opening
        text = source[site.start : site.end]
        self.code = _compiled(opening + text)
        self._seen = {_behaviour(self.code)} if self.code else set()

    def is_new(self, start: int, end: int, replacement: str) -> bool:
        before, after = self._source[self._site.start : start], self._source[end : self._site.end]
        code = _compiled(self._opening + before + replacement + after)
        count = len(self._seen)
        self._seen |= {_behaviour(code)} if code else set()
        return len(self._seen) > count


class Novelty:
    """Compiles as little as settles the question, since a long function has many mutants."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._units: dict[Site, tuple[_Part, set[int]]] = {}
        self._statements: dict[Site, _Part | None] = {}

    def is_new(self, site: Site, start: int, end: int, replacement: str) -> bool:
        """False too for a change that does not compile."""
        statement = site.statement
        # What a whole statement becomes may depend on its neighbours, as a last `return` does.
        whole = site is statement and replacement == "pass"
        part = None if whole else self._alone(statement)
        return (part or self._unit(site)[0]).is_new(start, end, replacement)

    def _unit(self, site: Site) -> tuple[_Part, set[int]]:
        """The outermost function or statement, with the lines that can be compiled alone."""
        lineage = list(site.lineage())[:-1]
        functions = [each for each in lineage if isinstance(each.node, cst.FunctionDef)]
        unit, syntax = functions[-1] if functions else lineage[-1], self._syntax
        if unit not in self._units:
            part = _Part(syntax.source, unit, "class _:\n" if unit.indents else "")
            offset = syntax.line(unit.start) - 1 - bool(unit.indents)
            # Dead code leaves no lines, and a declaration limits where its names may be used.
            plain = not _DECLARATION.search(syntax.source, unit.start, unit.end)
            live = _lines(part.code) if part.code and plain else ()
            self._units[unit] = part, {line + offset for line in live if line}
        return self._units[unit]

    def _alone(self, statement: Site) -> _Part | None:
        if statement not in self._statements:
            owner = statement.parent.node if statement.parent else None
            fits = (
                isinstance(statement.node, _SELF_CONTAINED)
                and isinstance(owner, cst.SimpleStatementLine)
                and len(owner.body) == 1
                and self._syntax.line(statement.start) in self._unit(statement)[1]
            )
            part = _Part(self._syntax.source, statement, "def _(): ") if fits else None
            self._statements[statement] = part if part and part.code else None
        return self._statements[statement]
