"""A three-way merge of syntax trees, in which the change wins where the two collide."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.changes import (
    RunChange,
    TreeChange,
    changes,
    merged_table,
    merged_text,
)
from faultbook.syntax.merge.matching import Matching, name_of
from faultbook.syntax.merge.trees import fields, kind, shape

_FAITHFUL = 0.6
"""How much of the code that a change replaces must still be as it was."""
_NAME_FIELDS = {ast.Name: "id", ast.arg: "arg", ast.Attribute: "attr"}


class Lost(Exception):
    """The change has no place in the later code. The message says why."""


@dataclass(frozen=True)
class Merged:
    node: Any
    """It shares with the later tree every node that has not changed."""
    forced: bool
    """Whether later work was overwritten or a part was lost, so that it may be another change."""


def merge(base: ast.AST, changed: ast.AST, later: ast.AST) -> Merged:
    """`later`, with what `changed` did to `base`. Raises `Lost` if no part of that has a place."""
    merger = _Merger(base, changed, later)
    made = [merger.make(change) for change in changes(base, changed)]
    if made and not any(made):
        raise Lost("the code that it changed has been rewritten or removed")
    return Merged(merger.rebuilt(later)[0], merger.forced or not all(made))


def _parents(root: ast.AST) -> dict[int, ast.AST]:
    return {id(child): node for node in ast.walk(root) for child in ast.iter_child_nodes(node)}


def _is_clause(node: ast.AST) -> bool:
    return isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case)


class _Merger:
    def __init__(self, base: ast.AST, changed: ast.AST, later: ast.AST) -> None:
        self._base, self._changed = base, changed
        self._matching = Matching(base, later)
        self._base_parents, self._later_parents = _parents(base), _parents(later)
        self._instead: dict[int, list[ast.AST]] = {}
        self._before: dict[int, list[ast.AST]] = defaultdict(list)
        self._after: dict[int, list[ast.AST]] = defaultdict(list)
        self._opening: dict[tuple[int, str], list[ast.AST]] = defaultdict(list)
        self.forced = False

    def make(self, change: TreeChange) -> bool:
        """False if it has no place."""
        if isinstance(change, RunChange):
            done = self._replace_run(change)
            around = change.parent
            # Whatever has taken the place of those statements is about to be overwritten.
            self.forced |= not done and any(map(_is_clause, change.old))
        else:
            done = self._replace_node(change.old, change.new)
            around = self._base_parents.get(id(change.old), change.old)
        while not done:
            # The very spot is gone, so a larger part of the old code takes its place.
            if around is self._base:
                return False
            new = self._as_changed(around)
            done = new is not None and self._replace_node(around, new)
            around = self._base_parents[id(around)]
        return True

    def _as_changed(self, node: ast.AST) -> ast.AST | None:
        """The changed tree's version of a node of the base."""
        found = Matching(self._base, self._changed).later(node)
        return found if found and _is_clause(found) == _is_clause(node) else None

    def _replace_node(self, old: ast.AST, new: ast.AST) -> bool:
        target = self._matching.later(old)
        if target is None or (kind(target) is not kind(old) and not isinstance(old, ast.expr)):
            return False
        if (edited := _edited_literal(old, new, target)) is not None:
            self._instead[id(target)] = [edited]
            return True
        if not _is_clause(old) and not self._is_kept(old, target):
            return False
        self.forced |= not self._is_kept(old, target)
        self._instead[id(target)] = [self._transplant(new, [old])]
        return True

    def _replace_run(self, change: RunChange) -> bool:
        new = self._transplant_list(change.new, change.old)
        targets = [self._matching.later(each) for each in change.old]
        if not change.old:
            return self._insert(change, new)
        found = [each for each in targets if each]
        block = trees.is_block(change.field, change.siblings)
        if not found or not (block or all(map(self._is_listed, found))):
            return False
        if block and any(_is_handler(each) != _is_handler(change.old[0]) for each in found):
            return False
        pairs = zip(change.old, targets, strict=True)
        self.forced |= not all(target and self._is_kept(old, target) for old, target in pairs)
        self._instead.update({id(each): [] for each in found})
        self._instead[id(found[0])] = new
        return True

    def _insert(self, change: RunChange, new: list[ast.AST]) -> bool:
        parent = self._matching.later(change.parent)
        same_parent = parent is not None and kind(parent) is kind(change.parent)
        earlier = reversed(change.siblings[: change.start])
        for neighbours, side in (
            (earlier, self._after),
            (change.siblings[change.end :], self._before),
        ):
            for distance, neighbour in enumerate(neighbours):
                anchor = self._matching.later(neighbour)
                if anchor is None or not self._is_listed(anchor):
                    continue
                if _is_clause(anchor) or self._later_parents[id(anchor)] is parent:
                    self.forced |= distance > 1
                    side[id(anchor)] += new
                    return True
        if same_parent and not change.siblings:
            self._opening[id(parent), change.field] += new
        return same_parent and not change.siblings

    def _is_listed(self, later: ast.AST) -> bool:
        parent = self._later_parents[id(later)]
        lists = (value for _, value in ast.iter_fields(parent) if isinstance(value, list))
        parallel = isinstance(parent, ast.Dict | ast.Compare | ast.arguments)
        return not parallel and any(later in each for each in lists)

    def _is_kept(self, old: ast.AST, later: ast.AST) -> bool:
        """Whether `later` is still much the code that `old` was."""
        renamed = self._transplant(old, [])
        return trees.likeness(trees.words(renamed), trees.words(later)) >= _FAITHFUL

    def _transplant(self, new: ast.AST, replaced: Sequence[ast.AST]) -> ast.AST:
        """`new` in today's terms. What it shares with the replaced code is taken as that is now."""
        if survivor := self._survivor(new, replaced):
            return survivor
        parts: dict[str, Any] = {}
        for name, value in fields(new).items():
            if isinstance(value, list):
                parts[name] = self._transplant_list(value, replaced) or _filler(new, name)
            elif trees.is_branch(value):
                parts[name] = self._transplant(value, replaced)
        renamed = self._matching.renames.get(name_of(new) or "")
        if renamed and type(new) in _NAME_FIELDS:
            parts[_NAME_FIELDS[type(new)]] = renamed.lstrip(".")
        node: ast.AST = trees.changed(new, **parts)
        return node

    def _transplant_list(self, items: Sequence[Any], replaced: Sequence[ast.AST]) -> list[Any]:
        found = []
        for item in items:
            found.append(self._transplant(item, replaced) if trees.is_branch(item) else item)
            if isinstance(item, ast.stmt) and id(found[-1]) in self._later_parents:
                found += self._added_after(found[-1], replaced)
        return found

    def _survivor(self, new: ast.AST, replaced: Sequence[ast.AST]) -> ast.AST | None:
        if isinstance(new, ast.Constant):
            return None
        for old in (node for each in replaced for node in trees.walk(each)):
            later = self._matching.later(old) if shape(old) == shape(new) else None
            if later is None or _is_clause(later) != _is_clause(old):
                continue
            # A variable that is gone has been replaced by its value.
            if name_of(old) in self._matching.gone or self._is_kept(old, later):
                return later
        return None

    def _added_after(self, later: ast.AST, replaced: Sequence[ast.AST]) -> Iterator[ast.AST]:
        """Statements since added to a block that is being taken out of what encloses it."""
        if later in map(self._matching.later, replaced):
            return  # its block stays where it is
        for value in fields(self._later_parents[id(later)]).values():
            if isinstance(value, list) and later in value:
                for each in value[value.index(later) + 1 :]:
                    if not self._matching.is_new(each):
                        return
                    yield each

    def rebuilt(self, node: ast.AST) -> list[ast.AST]:
        """What stands in a later node's place."""
        own = self._instead.get(id(node))
        if own is None:
            own = [self._with_changed_parts(node)]
        return [*self._before.get(id(node), ()), *own, *self._after.get(id(node), ())]

    def _with_changed_parts(self, node: ast.AST) -> ast.AST:
        parts: dict[str, Any] = {}
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                items = list(self._opening.get((id(node), name), ()))
                for each in value:
                    items += self.rebuilt(each) if trees.is_branch(each) else [each]
                if items != value:
                    parts[name] = items or _filler(node, name)
            elif trees.is_branch(value) and (items := self.rebuilt(value)) != [value]:
                if len(items) != 1:
                    raise Lost("the code that it changed has been rewritten")
                parts[name] = items[0]
        if not parts:
            return node
        result: ast.AST = trees.changed(node, **parts)
        result.__dict__["original"] = node
        if isinstance(result, ast.BoolOp) and len(result.values) == 1:
            return result.values[0]
        return result


def _is_handler(node: ast.AST) -> bool:
    return isinstance(node, ast.ExceptHandler)


def _filler(parent: ast.AST, name: str) -> list[ast.AST]:
    return [ast.Pass()] if name == "body" and not isinstance(parent, ast.Module) else []


def _edited_literal(old: ast.AST, new: ast.AST, later: ast.AST) -> ast.AST | None:
    match old, new, later:
        case ast.Constant(str(base)), ast.Constant(str(wanted)), ast.Constant(str(now)):
            text = merged_text(base, wanted, now)
            return None if text is None else ast.Constant(text)
        case ast.Dict() as one, ast.Dict() as other, ast.Dict() as table:
            return merged_table(one, other, table)
    return None
