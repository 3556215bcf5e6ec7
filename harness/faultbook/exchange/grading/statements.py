"""The Python statements that stand in a text, among prose, fences and tags."""

import ast
import codeop
import re
import symtable
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_CLAUSE = re.compile(r"\s*((else|finally)\s*:|(elif|except)\b)")
_HEADER = re.compile(r"\s*((async +)?def +\w+ *[(\[]|class +\w+ *[(\[:])")
# Marks that share a line with code. They count only where the line is no Python as it stands.
_OPENER = re.compile(r"(```\w*|<\w+>|\[\w+\]|[|｜]>) *(?=(async def|def|class|import|from) |@)")
_CLOSER = re.compile(r"(?m)```|~~~|</\w+>|\[/\w+\]|<[|｜]|<\w+>$")
_MAX_CLOSERS = 20  # a mark costs a compilation, and a long string may hold thousands
# An open bracket is followed to the end of the text, and no job's limit covers this reading.
_MAX_REREAD = 2_000_000


@dataclass(frozen=True, eq=False)
class Statement:
    """One at the top level, or several that share a line."""

    text: str
    tree: ast.Module
    line: int
    block: int
    """Statements that no prose or fence parts have the same."""
    binds: frozenset[str]
    mentions: frozenset[str]
    """The global names that it uses, also inside its functions."""
    evaluates: frozenset[str]
    """Those that it uses as the module loads."""

    @property
    def is_definition(self) -> bool:
        first = self.tree.body[0]
        return isinstance(first, _DEFINITIONS) or (
            isinstance(first, ast.Assign) and isinstance(first.value, ast.Lambda)
        )

    @property
    def is_import(self) -> bool:
        return all(isinstance(node, ast.Import | ast.ImportFrom) for node in self.tree.body)

    @property
    def is_main_guard(self) -> bool:
        return _is_main_guard(self.tree.body[0])


def _is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), _, []):
            return True
    return False


def compiles(source: str) -> bool:
    try:
        compile(source, "", "exec", dont_inherit=True)
    except _NOT_PYTHON:
        return False
    return True


def read_statements(text: str) -> Iterator[Statement]:
    """A definition is taken whole or not at all, since half of a broken one might pass."""
    lines, start, block, margin, reread = text.split("\n"), 0, 0, "", 0
    while (start := _next_code(lines, start)) < len(lines) and reread < _MAX_REREAD:
        if margin != (margin := _margin(lines[start])):
            block += 1
        end = _end(lines, start, margin)
        whole = "\n".join(line.removeprefix(margin) for line in lines[start:end])
        code = _before_closer(whole)
        if code and (statement := _statement(code, start, block)):
            yield statement
        if code != whole:
            block += 1
        if code:
            start += code.count("\n") + 1
            continue
        reread += len(whole) if end > start + 1 else 0
        if opener := _OPENER.search(lines[start]):
            reread += len(lines[start])
            lines[start] = lines[start][opener.end() :]
            continue
        is_broken = _HEADER.match(lines[start])
        start = _next_code(lines, start + 1)
        while is_broken and start < len(lines) and len(_margin(lines[start])) > len(margin):
            start = _next_code(lines, start + 1)


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _next_code(lines: list[str], start: int) -> int:
    """The first line from `start` on that is neither blank nor a comment."""
    filled = (at for at in range(start, len(lines)) if lines[at].strip()[:1] not in ("", "#"))
    return next(filled, len(lines))


def _end(lines: list[str], start: int, margin: str) -> int:
    """The line after the statement that starts here, if one does."""
    try:
        codeop.compile_command(lines[start].removeprefix(margin), symbol="exec")
    except _NOT_PYTHON:  # prose, in which a bracket or a quote opens nothing
        return start + 1
    end = logical_start = start

    def readline() -> str:
        nonlocal end
        if end == len(lines):
            return ""
        end += 1
        return lines[end - 1].removeprefix(margin) + "\n"

    with suppress(tokenize.TokenError, *_NOT_PYTHON):
        for token in tokenize.generate_tokens(readline):
            if token.type != tokenize.NEWLINE:
                continue
            decorates = lines[logical_start].lstrip().startswith("@")
            logical_start = _next_code(lines, start + token.start[0])
            following = lines[logical_start] if logical_start < len(lines) else ""
            deeper = len(_margin(following)) - len(margin)
            if not (decorates or deeper > 0 or (deeper == 0 and _CLAUSE.match(following))):
                return start + token.start[0]
    return end


def _before_closer(text: str) -> str:
    """All of the text, or what comes before a mark that ends the code. Empty if neither is code."""
    cuts = [len(text), *(mark.start() for mark in islice(_CLOSER.finditer(text), _MAX_CLOSERS))]
    return next((text[:cut] for cut in cuts if compiles(text[:cut])), "")


def _statement(text: str, line: int, block: int) -> Statement | None:
    tree = ast.parse(text)
    if all(map(_is_prose, tree.body)):
        return None
    table = symtable.symtable(text, "", "exec")
    symbols = table.get_symbols()
    binds = {
        symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()
    }
    evaluates = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    mentions, scopes = set(evaluates), table.get_children()
    for scope in scopes:
        scopes += scope.get_children()
        # A class's body may read a global name before it binds its own.
        in_class = isinstance(scope, symtable.Class)
        mentions.update(
            symbol.get_name()
            for symbol in scope.get_symbols()
            if symbol.is_global() or (in_class and symbol.is_referenced())
        )
    first = tree.body[0]
    return Statement(
        text,
        tree,
        line,
        block,
        frozenset(() if _is_main_guard(first) else binds),
        frozenset(mentions),
        frozenset(evaluates if isinstance(first, _DEFINITIONS) else mentions),
    )


def _is_prose(node: ast.stmt) -> bool:
    """Python accepts `Solution`, `[PYTHON]` and `Time: O(n)`."""
    if isinstance(node, ast.AnnAssign):
        return node.value is None
    return isinstance(node, ast.Expr) and not any(isinstance(x, ast.Call) for x in ast.walk(node))
