"""Telling the mutants that compile to something new from those that don't."""

import ast
import dis
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType

import libcst as cst

from faultbook.mutation.operators.syntax import Site, Syntax

_SELF_CONTAINED = (cst.Assign, cst.AugAssign, cst.AnnAssign, cst.Expr, cst.Raise, cst.Return)
_DECLARATION = re.compile(r"\b(global|nonlocal)\b")
_DISPLAYS = (cst.List, cst.Tuple, cst.Set, cst.Dict)
_TABLE_CHARACTERS = 300
"""A list, tuple, set or dict of more than this is compiled a row at a time."""
_LOADS = re.compile(
    b"%s*[%s]" % (re.escape(bytes([dis.EXTENDED_ARG])), re.escape(bytes(dis.hasconst)))
)
"""Among a function's opcodes, one that loads a constant, with those that widen its index."""
# If putting this in a row changes the compiled code, then the row is compiled.
_PROBE = "'a value that no table holds'"


def _compiled(text: str) -> CodeType | None:
    try:
        return compile(text, "", "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError):
        return None


def _behaviour(code: CodeType) -> object:
    """Equal for code that differs only in where it was written."""
    # Constants count where they are loaded: the compiler leaves some that it has folded behind.
    steps, constants = bytearray(code.co_code), []
    # An instruction is two bytes, its opcode and its argument.
    for load in _LOADS.finditer(steps[::2]):
        arguments = slice(2 * load.start() + 1, 2 * load.end(), 2)
        value = code.co_consts[int.from_bytes(steps[arguments])]
        constants.append(_behaviour(value) if isinstance(value, CodeType) else repr(value))
        steps[arguments] = bytes(len(load[0]))
    names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
    return steps, constants, names, code.co_flags, code.co_exceptiontable


def _lines(code: CodeType) -> Iterator[int | None]:
    yield from (line for _, _, line in code.co_lines())
    for constant in code.co_consts:
        yield from _lines(constant) if isinstance(constant, CodeType) else ()


def _digest(code: CodeType) -> bytes:
    return hashlib.sha256(repr(_behaviour(code)).encode()).digest()[:16]


def _literal(text: str) -> object:
    """Raises ValueError unless it is a value that a constant set could hold."""
    try:
        (value,) = ast.literal_eval(f"{{{text}\n}}")
    except (SyntaxError, TypeError) as error:
        raise ValueError(text) from error
    return value


class _Part:
    """A piece of the source that compiles by itself in `frame`, and its versions so far."""

    __slots__ = ("_frame", "_seen", "_site", "_source")

    def __init__(self, source: str, site: Site, frame: str) -> None:
        self._source, self._site, self._frame = source, site, frame
        code = self.original()
        self._seen = {_digest(code)} if code else set()

    @property
    def compiles(self) -> bool:
        return bool(self._seen)

    def original(self) -> CodeType | None:
        return _compiled(self._frame % self._source[self._site.start : self._site.end])

    def _changed(self, start: int, end: int, replacement: str) -> str:
        before, after = self._source[self._site.start : start], self._source[end : self._site.end]
        return before + replacement + after

    def unseen(self, start: int, end: int, replacement: str) -> bytes | None:
        """The digest of this version, if it compiles and is like none so far."""
        code = _compiled(self._frame % self._changed(start, end, replacement))
        digest = _digest(code) if code else None
        return None if digest in self._seen else digest

    def is_new(self, start: int, end: int, replacement: str) -> bool:
        digest = self.unseen(start, end, replacement)
        if digest:
            self._seen.add(digest)
        return digest is not None


class _Member(_Part):
    """A row of a constant set. Whichever other member it turns into, the same set is left."""

    __slots__ = ("_members", "_merged")

    def __init__(self, source: str, site: Site, frame: str, members: Counter[object]) -> None:
        super().__init__(source, site, frame)
        self._members, self._merged = members, False

    def is_new(self, start: int, end: int, replacement: str) -> bool:
        if not super().is_new(start, end, replacement):
            return False
        try:
            if _literal(self._changed(start, end, replacement)) not in self._members:
                return True
        except ValueError:
            return True
        first, self._merged = not self._merged, True
        return first


class Novelty:
    """Compiles as little as settles the question: a long function or table has many mutants."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._units: dict[Site, tuple[_Part, set[int]]] = {}
        self._statements: dict[Site, _Part | None] = {}
        self._tables: set[Site] = set()
        self._rows: dict[Site, _Part] = {}

    def is_new(self, site: Site, start: int, end: int, replacement: str) -> bool:
        """False too for a change that does not compile."""
        # What a whole statement becomes may depend on its neighbours, as a last `return` does.
        whole = site is site.statement and replacement == "pass"
        part = self._unit(site)[0] if whole else self._smallest(site)
        return part.is_new(start, end, replacement)

    def _smallest(self, site: Site) -> _Part:
        """The row, statement or unit around a site."""
        for inner, outer in pairwise(site.lineage()):
            if type(outer.node) in _DISPLAYS and outer.end - outer.start > _TABLE_CHARACTERS:
                if outer not in self._tables:
                    self._tables.add(outer)
                    self._divide(outer)
                if inner in self._rows:
                    return self._rows[inner]
        return self._alone(site.statement) or self._unit(site)[0]

    def _divide(self, table: Site) -> None:
        """Makes a part of each row whose versions can be told apart without the other rows."""
        node, source = table.node, self._syntax.source
        assert isinstance(node, _DISPLAYS)
        rows = [self._syntax.site(element) for element in node.elements]
        if not rows or not self._is_kept(table, rows):
            return
        frame = "def _(): return {\n%s\n}" if type(node) is cst.Dict else "def _(): return [\n%s\n]"
        members = self._members(rows) if isinstance(node, cst.Set) else None
        counts = Counter(members)
        for index, row in enumerate(rows):
            if members is None:
                part = _Part(source, row, frame)
            elif counts[members[index]] == 1:
                part = _Member(source, row, frame, counts)
            else:
                continue  # a set holds it once, so its versions may equal those of its twin
            if part.compiles:
                self._rows[row] = part

    def _is_kept(self, table: Site, rows: list[Site]) -> bool:
        """Whether its rows reach the compiled code. Those of `(1, 2)[0]` or dead code don't."""
        around = self._smallest(table)
        probe = f"{_PROBE}: 0," if isinstance(table.node, cst.Dict) else f"{_PROBE},"
        return all(around.unseen(row.start, row.end, probe) for row in (rows[0], rows[-1]))

    def _members(self, rows: list[Site]) -> list[object] | None:
        """The values of a set's rows, if they are all literals."""
        try:
            return [_literal(self._syntax.text(row.node)) for row in rows]
        except ValueError:
            return None

    def _unit(self, site: Site) -> tuple[_Part, set[int]]:
        """The outermost function or statement, with the lines that can be compiled alone."""
        lineage = list(site.lineage())[:-1]
        functions = [outer for outer in lineage if isinstance(outer.node, cst.FunctionDef)]
        unit, syntax = functions[-1] if functions else lineage[-1], self._syntax
        if unit not in self._units:
            # A method's text is indented, so it compiles only inside some block.
            part = _Part(syntax.source, unit, "class _:\n%s" if unit.indents else "%s")
            offset = syntax.line(unit.start) - 1 - bool(unit.indents)
            # Dead code leaves no lines, and a declaration limits where its names may be used.
            plain = not _DECLARATION.search(syntax.source, unit.start, unit.end)
            code = part.original() if plain else None
            live = _lines(code) if code else ()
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
            part = _Part(self._syntax.source, statement, "def _(): %s") if fits else None
            self._statements[statement] = part if part and part.compiles else None
        return self._statements[statement]
