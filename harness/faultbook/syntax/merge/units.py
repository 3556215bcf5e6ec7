"""The parts of a module that are followed one by one: functions, classes and the module itself."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from faultbook.syntax.merge.trees import Function, likeness, outline, tree_of, words

_SAME_NAME = 0.3
_OTHER_NAME = 0.72
"""How alike two bodies must be for one to be taken for the other."""
_MARGIN = 0.03


@dataclass(frozen=True, eq=False)
class Unit:
    path: str
    name: str
    """Such as `Class.method`. The module's is empty, and a property's setter has a suffix."""
    node: Function | ast.ClassDef | ast.Module
    source: str
    """Of the whole file."""

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, Function)

    @property
    def own_name(self) -> str:
        return self.name.rpartition(".")[2]

    @cached_property
    def text(self) -> str:
        node = self.node
        if isinstance(node, ast.Module):
            return self.source
        first = min(each.lineno for each in [node, *node.decorator_list])
        return "\n".join(_rows(self.source)[first - 1 : node.end_lineno])

    @cached_property
    def words(self) -> list[str]:
        return words(self.node)

    @cached_property
    def outline(self) -> list[str]:
        return outline(self.node)


@lru_cache(maxsize=16)
def _rows(source: str) -> list[str]:
    return source.split("\n")


@lru_cache(maxsize=64)
def units_of(path: str, source: str) -> list[Unit]:
    """The module comes first. A nested function is a part of the function around it."""
    tree = tree_of(source)
    found = {"": Unit(path, "", tree, source)}
    for name, node in _definitions(tree, ""):
        found[name] = Unit(path, name, node, source)  # the last one of a name counts, as in Python
    return list(found.values())


def _definitions(
    scope: ast.Module | ast.ClassDef, prefix: str
) -> Iterator[tuple[str, Function | ast.ClassDef]]:
    for node in scope.body:
        if isinstance(node, Function | ast.ClassDef):
            yield prefix + defined_name(node), node
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node, f"{prefix}{node.name}.")


def defined_name(node: Function | ast.ClassDef) -> str:
    for decorator in node.decorator_list:
        if isinstance(decorator, ast.Attribute) and decorator.attr in ("setter", "deleter"):
            return f"{node.name} {decorator.attr}"
    return node.name


def counterpart(unit: Unit, candidates: Sequence[Unit]) -> Unit | None:
    """The one of the same name, or else the one whose code is clearly the most alike."""
    fitting = [each for each in candidates if type(each.node) is type(unit.node)]
    named = [each for each in fitting if each.name == unit.name]
    if len(named) == 1 or not unit.name:
        return named[0] if named else None
    return most_alike(unit, named or fitting)


def most_alike(unit: Unit, candidates: Sequence[Unit]) -> Unit | None:
    """None if no candidate is alike enough, or two are equally so."""
    own = Counter(unit.words)
    scores = []
    for each in candidates:
        least = _SAME_NAME if each.own_name == unit.own_name else _OTHER_NAME
        shared = 2 * (own & Counter(each.words)).total() / (own.total() + len(each.words))
        if shared >= least / 2:  # a quick bound, since aligning two bodies is slow
            score = (likeness(unit.words, each.words) + likeness(unit.outline, each.outline)) / 2
            scores += [(score - least, each)] if score >= least else []
    scores.sort(key=lambda pair: -pair[0])
    if not scores or (len(scores) > 1 and scores[0][0] - scores[1][0] < _MARGIN):
        return None
    return scores[0][1]
