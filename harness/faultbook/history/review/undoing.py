"""A change undone, as a mutant: so it is tried, controlled and confirmed as any mutant is.

New names stay. A test that fails only for want of one would prove nothing about the logic.
"""

import ast
import copy
import difflib
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from faultbook.execution.scheduling.dependencies import digest
from faultbook.history.review.definitions import (
    BLOCKS,
    NAME,
    Clause,
    Definition,
    Tokens,
    extent,
    first_line,
    own_lines,
)
from faultbook.history.review.diff import Diff, Edit, shown
from faultbook.mutation.kinds.tree import defaults
from faultbook.mutation.mutants import Mutant
from faultbook.syntax.merge import scopes, trees
from faultbook.syntax.merge.merging import Lost
from faultbook.syntax.merge.units import Unit

_NAMING_FIELDS = {ast.Name: "id", ast.Attribute: "attr", ast.keyword: "arg", ast.arg: "arg"}


class Undoing(NamedTuple):
    mutant: Mutant
    line: int
    diff: str
    """What the change did there."""


class _Variant(NamedTuple):
    """A node or a block of the new code, with one clause as it was."""

    code: Any
    old: range
    new: range
    """The lines of that clause, on each side. An empty range still says where it would be."""


def tripwire(definition: Definition, statement: Any) -> Mutant:
    """Any test that runs the statement meets an error in its place."""
    start, end = definition.module.span(statement)
    line, lines = statement.lineno, definition.lines
    return Mutant(
        f"{definition.name}:tripwire:{line}",
        "tripwire",
        start,
        end,
        "raise SystemError",
        line,
        line,
        (lines.start, lines.stop - 1),
        wide=False,
        hidden=False,
    )


class Undoer:
    def __init__(self, edit: Edit, diff: Diff) -> None:
        assert edit.old
        self._edit, self._old, self._new, self._diff = edit, edit.old, edit.new, diff

    def whole(self) -> Undoing | None:
        """None if the old code can't stand in the new module."""
        old, new = self._transplant(self._old.node), self._new.node
        if isinstance(new, ast.ClassDef):
            node = _with(old, name=new.name, body=new.body)
        elif isinstance(new, ast.AnnAssign | ast.Assign):
            node = _with(new, value=old.value)
        elif self._new.is_function:
            # The docstring may hold the change's own test.
            body = [*_docstring(new), *old.body[len(_docstring(old)) :]] or [ast.Pass()]
            arguments = _arguments(old.args, new.args)
            node = _with(old, name=new.name, args=arguments, returns=new.returns, body=body)
        else:
            node = old
        hunks = self._edit.hunks
        before = [line for hunk in hunks for line in _spanned(hunk.old)]
        after = [line for hunk in hunks for line in _spanned(hunk.new)]
        mutant = self._mutant(node)
        return mutant and Undoing(mutant, self._edit.line, self._shown(before, after))

    def clauses(self) -> list[Undoing]:
        """Each part of a function's change by itself, if there are several."""
        variants = list(self._in_blocks(self._old.node, self._new.node)) * self._new.is_function
        old_defaults = _with(self._new.node, args=self._arguments_as_they_were())
        if self._new.is_function and ast.dump(old_defaults.args) != ast.dump(self._new.node.args):
            variants.append(
                _Variant(old_defaults, *map(own_lines, (self._old.node, self._new.node)))
            )
        found = [
            Undoing(mutant, min(new.start, self._new.lines[-1]), self._shown(old, new))
            for node, old, new in (variants if variants[1:] else ())
            if (mutant := self._mutant(node))
        ]
        return sorted(found, key=lambda undoing: undoing.line)

    def _arguments_as_they_were(self) -> Any:
        if not self._new.is_function:
            return None
        return _arguments(self._transplant(self._old.node.args), self._new.node.args)

    def _shown(self, old: Sequence[int], new: Sequence[int]) -> str:
        before = "\n".join(self._old.module.rows[line - 1] for line in dict.fromkeys(old))
        return shown(before, "\n".join(self._new.module.rows[x - 1] for x in dict.fromkeys(new)))

    def _variants(self, old: Any, new: Any) -> Iterator[_Variant]:
        if self._was(old, blocks=False) != self._new.tokens(new, blocks=False):
            blocks = {name: getattr(new, name) for name in BLOCKS if hasattr(new, name)}
            yield _Variant(_with(self._transplant(old), **blocks), own_lines(old), own_lines(new))
        yield from self._in_blocks(old, new)

    def _in_blocks(self, old: Any, new: Any) -> Iterator[_Variant]:
        for name in BLOCKS:
            before, after = getattr(old, name, []), getattr(new, name, [])
            for block, *lines in self._in_block(before, after, first_line(new)):
                filler = [ast.Pass()] * (name == "body")
                yield _Variant(_with(new, **{name: block or filler}), *lines)

    def _in_block(self, old: list[Any], new: list[Any], line: int) -> Iterator[_Variant]:
        old = [node for node in old if any(self._old.module.effective([node]))]
        places = [at for at, node in enumerate(new) if any(self._new.module.effective([node]))]
        ours, theirs = list(map(self._was, old)), [self._new.tokens(new[at]) for at in places]
        steps = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        for step, a, b, c, d in steps:
            if step == "equal":
                continue
            before, spots = old[a:b], places[c:d]
            if list(map(type, before)) == [type(new[at]) for at in spots]:
                for node, at in zip(before, spots, strict=True):
                    for changed, *lines in self._variants(node, new[at]):
                        yield _Variant([*new[:at], changed, *new[at + 1 :]], *lines)
                continue
            start = places[c] if c < len(places) else len(new)
            end = spots[-1] + 1 if spots else start
            block = [*new[:start], *map(self._transplant, before), *new[end:]]
            near = first_line(new[min(start, len(new) - 1)]) if new else line
            yield _Variant(block, _lines(before, near), _lines(new[start:end], near))

    def _was(self, old: ast.AST, *, blocks: bool = True) -> Tokens:
        return self._diff.renamed(self._old.tokens(old, blocks=blocks))

    def _transplant(self, old: Any) -> Any:
        """A copy with today's names, and without hints, which may need names that are gone."""
        node = copy.deepcopy(old)
        for part in ast.walk(node):
            field = _NAMING_FIELDS.get(type(part))
            if field and (name := self._diff.renames.get(f"{NAME}{getattr(part, field)}")):
                setattr(part, field, name.removeprefix(NAME))
            if isinstance(part, ast.arg):
                part.annotation = None
            elif isinstance(part, trees.Function):
                part.returns = None
        return node

    def _mutant(self, node: Any) -> Mutant | None:
        new, module = self._new, self._new.module
        start, end = module.span(new.node)
        row = module.rows[new.lines.start - 1]
        margin = row[: len(row) - len(row.lstrip())]
        text = textwrap.indent(ast.unparse(ast.fix_missing_locations(node)), margin).lstrip()
        unit = Unit(new.path, new.name, new.node, module.source)
        try:
            lost = scopes.definitions_for(node, unit, self._old.module.tree.module)
        except Lost:
            return None
        if lost:  # imports and helpers that the change has removed
            top = module.span([*module.tree.lineage(new.node)][-2])[0]
            start, text = top, "\n".join([*lost, module.source[top:start] + text])
        if not _compiles(module.source[:start] + text + module.source[end:]):
            return None
        in_body = new.is_function and not lost and _header(node) == _header(new.node)
        return Mutant(
            f"{new.name}:undo:{digest(start, text)[:8]}",
            "undo",
            start,
            end,
            text,
            first_line(new.node.body[0]) if in_body else new.lines.start,
            new.lines[-1],
            (new.lines.start, new.lines[-1]),
            wide=False,
            hidden=True,  # so the suite is asked, even if no probe was seen to run
            in_function=in_body,
        )


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _spanned(clauses: Sequence[Clause]) -> range:
    """With any `else` between them."""
    return range(clauses[0].lines.start, clauses[-1].lines.stop) if clauses else range(0)


def _lines(nodes: Sequence[Any], otherwise: int) -> range:
    if not nodes:
        return range(otherwise, otherwise)
    return range(first_line(nodes[0]), extent(nodes[-1]).stop)


def _docstring(function: Any) -> list[ast.stmt]:
    return function.body[:1] if ast.get_docstring(function) is not None else []


def _header(function: Any) -> str:
    return ast.dump(_with(function, body=[]))


def _names(arguments: ast.arguments) -> list[str]:
    return [node.arg for node in ast.iter_child_nodes(arguments) if isinstance(node, ast.arg)]


def _arguments(old: ast.arguments, new: ast.arguments) -> ast.arguments:
    """The new parameters with the old defaults, if the old body can do with those."""
    if [name for name in _names(new) if name in _names(old)] != _names(old):
        return old
    earlier: Mapping[str, ast.expr] = {arg.arg: value for arg, value in defaults(old).items()}
    values = {value: earlier.get(arg.arg, value) for arg, value in defaults(new).items()}
    keyword = [value and values[value] for value in new.kw_defaults]
    kept: ast.arguments = _with(
        new, defaults=[values[x] for x in new.defaults], kw_defaults=keyword
    )
    return kept


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True
