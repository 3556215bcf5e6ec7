"""The difference between two trees, as the smallest nodes and runs that take each other's place."""

import ast
import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.matching import align, clause_score, part_score
from faultbook.syntax.merge.trees import fields, kind, shape

# In these, one list's items go with another's, so neither can change its length alone.
_PARALLEL = (ast.arguments, ast.Dict, ast.Compare, ast.JoinedStr, ast.MatchMapping, ast.MatchClass)


@dataclass(frozen=True)
class NodeChange:
    old: ast.AST
    new: ast.AST


@dataclass(frozen=True)
class RunChange:
    """In one of the parent's lists, the items from `start` to `end` give way to `new`."""

    parent: ast.AST
    field: str
    start: int
    end: int
    new: Sequence[ast.AST]

    @property
    def siblings(self) -> list[ast.AST]:
        found: list[ast.AST] = fields(self.parent)[self.field]
        return found

    @property
    def old(self) -> list[ast.AST]:
        return self.siblings[self.start : self.end]


TreeChange = NodeChange | RunChange


def changes(old: ast.AST, new: ast.AST) -> list[TreeChange]:
    if shape(old) == shape(new):
        return []
    old, new = trees.uncast(old), trees.uncast(new)
    if kind(old) is not kind(new) or _wraps(old, new) or _wraps(new, old):
        return [NodeChange(old, new)]
    found: list[TreeChange] = []
    theirs = fields(new)
    for name, value in fields(old).items():
        inner = _in_field(old, name, value, theirs[name])
        if inner is None:
            return [NodeChange(old, new)]
        found += inner
    return found


def _wraps(outer: ast.AST, inner: ast.AST) -> bool:
    return isinstance(outer, ast.expr) and shape(inner) in map(shape, trees.walk(outer))


def _in_field(parent: ast.AST, name: str, old: Any, new: Any) -> list[TreeChange] | None:
    """None if the parent itself has to be replaced."""
    if shape(old) == shape(new):
        return []
    if not isinstance(old, list):
        return changes(old, new) if trees.is_branch(old) and trees.is_branch(new) else None
    if not all(map(trees.is_branch, [*old, *new])):
        return None
    if not isinstance(parent, _PARALLEL):
        return list(_in_list(parent, name, old, new))
    if len(old) != len(new):
        return None
    return [change for pair in zip(old, new, strict=True) for change in changes(*pair)]


def _in_list(
    parent: ast.AST, name: str, old: list[ast.AST], new: list[ast.AST]
) -> Iterator[TreeChange]:
    block = trees.is_block(name, old)
    score = clause_score if block else part_score
    pairs = align(old, new, shape, lambda a, b: score(a, b) if kind(a) is kind(b) else 0.0)
    start = their_start = 0
    for one, other in [*pairs, (None, None)]:
        end = len(old) if one is None else old.index(one)
        their_end = len(new) if other is None else new.index(other)
        if not block and end - start == their_end - their_start == 1:
            yield from changes(old[start], new[their_start])
        elif end > start or their_end > their_start:
            yield RunChange(parent, name, start, end, new[their_start:their_end])
        if one is not None and other is not None:
            yield from changes(one, other)
        start, their_start = end + 1, their_end + 1


def merged_text(base: str, changed: str, later: str) -> str | None:
    """`later` with what `changed` did to `base`, as for a pattern that both have edited."""
    kept = difflib.SequenceMatcher(None, base, later, autojunk=False).get_matching_blocks()
    steps = difflib.SequenceMatcher(None, base, changed, autojunk=False).get_opcodes()
    for step, start, end, first, last in reversed(steps):
        if step == "equal":
            continue
        # The characters on both sides must have been kept too, or the place is not certain.
        left, right = max(start - 1, 0), min(end + 1, len(base))
        home = next((each for each in kept if each.a <= left and right <= each.a + each.size), None)
        if home is None:
            return None
        shift = home.b - home.a
        later = later[: start + shift] + changed[first:last] + later[end + shift :]
    return later


def merged_table(base: ast.Dict, changed: ast.Dict, later: ast.Dict) -> ast.Dict | None:
    """`later` with the rows that `changed` added, dropped or altered. Later rows stay."""
    if not all(isinstance(key, ast.Constant) for x in (base, changed, later) for key in x.keys):
        return None
    before, after, rows = (
        {shape(key): (key, value) for key, value in zip(each.keys, each.values, strict=True)}
        for each in (base, changed, later)
    )
    for key in before.keys() - after.keys():
        rows.pop(key, None)
    for key, row in after.items():
        if key not in before or shape(before[key][1]) != shape(row[1]):
            rows[key] = row
    return ast.Dict([key for key, _ in rows.values()], [value for _, value in rows.values()])
