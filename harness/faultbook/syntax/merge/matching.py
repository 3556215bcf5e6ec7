"""Which node of a later tree each node of an earlier one has become, and what was renamed."""

import ast
import difflib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence

from faultbook.syntax.merge import trees
from faultbook.syntax.merge.trees import fields, kind, likeness, shape, words

Pairs = list[tuple[ast.AST, ast.AST]]
Score = Callable[[ast.AST, ast.AST], float]

_ALIKE = 0.5
_MOST_COMPARISONS = 4000


def align(
    old: Sequence[ast.AST], new: Sequence[ast.AST], key: Callable[[ast.AST], Hashable], score: Score
) -> Pairs:
    """In order: first those with equal keys, and between them those that are most alike."""
    matcher = difflib.SequenceMatcher(None, [*map(key, old)], [*map(key, new)], autojunk=False)
    pairs: Pairs = []
    for step, a, b, c, d in matcher.get_opcodes():
        if step == "equal":
            pairs += zip(old[a:b], new[c:d], strict=True)
        elif step == "replace" and (b - a) * (d - c) <= _MOST_COMPARISONS:
            pairs += _best_in_order(old[a:b], new[c:d], score)
    return pairs


def _best_in_order(old: Sequence[ast.AST], new: Sequence[ast.AST], score: Score) -> Pairs:
    """The pairing with the greatest total score, by the table of a longest common subsequence."""
    above: list[tuple[float, Pairs]] = [(0.0, [])] * (len(new) + 1)
    for one in old:
        row = above[:1]
        for at, other in enumerate(new):
            options = [above[at + 1], row[at]]
            if (points := score(one, other)) >= _ALIKE:
                options.append((above[at][0] + points, [*above[at][1], (one, other)]))
            row.append(max(options, key=lambda option: option[0]))
        above = row
    return above[-1][1]


def _header(node: ast.AST) -> tuple[str, ...]:
    return tuple(words(node, blocks=False))


def _bound(node: ast.AST) -> object:
    """What a definition or an assignment binds."""
    if isinstance(node, trees.Function | ast.ClassDef):
        return node.name
    return shape(fields(node)["targets"]) if kind(node) is ast.Assign else None


def clause_score(old: ast.AST, new: ast.AST) -> float:
    """Two `return` statements, or assignments to one name, pair however much else has changed."""
    alike = likeness(_header(old), _header(new))
    if kind(old) is not kind(new):
        return alike * 0.8
    structure = likeness(trees.outline(old, blocks=False), trees.outline(new, blocks=False))
    score = (2 * alike + structure) / 3
    if isinstance(old, ast.Return | ast.Raise) or (_bound(old) and _bound(old) == _bound(new)):
        return max(score, _ALIKE) + score / 4
    if isinstance(old, ast.If | ast.While | ast.For):
        inside = likeness(words(old)[:200], words(new)[:200])
        return max(score, inside)
    return score


def part_score(old: ast.AST, new: ast.AST) -> float:
    if isinstance(old, ast.keyword | ast.arg) and isinstance(new, ast.keyword | ast.arg):
        return 1.0 if old.arg == new.arg else _ALIKE
    alike = likeness(words(old)[:200], words(new)[:200])
    return max(alike, _ALIKE) if kind(old) is kind(new) else alike


class Matching:
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._later: dict[int, ast.AST] = {}
        self._taken: set[int] = set()
        self._votes: Counter[tuple[str, str]] = Counter()
        self._pair(old, new)
        # Statements are aligned as one flat row, so that it does not matter what now encloses them.
        earlier, later = _clauses(old), _clauses(new)
        for pair in align(earlier, later, _header, clause_score):
            self._pair(*pair)
        self._pair_moved(earlier, later)
        uses, present = Counter(names(old)), set(names(new))
        self.gone = uses.keys() - present
        """Names that the later tree lacks. An attribute's starts with a dot."""
        self.renames: dict[str, str] = {}
        for (before, after), votes in self._votes.most_common():
            fresh = after not in uses and after not in self.renames.values()
            if before in self.gone and fresh and 2 * votes >= uses[before]:
                self.renames.setdefault(before, after)

    def later(self, node: ast.AST) -> ast.AST | None:
        return self._later.get(id(node))

    def is_new(self, later: ast.AST) -> bool:
        return id(later) not in self._taken

    def _pair_moved(self, earlier: Sequence[ast.AST], later: Sequence[ast.AST]) -> None:
        spare = [each for each in later if self.is_new(each)]
        for node in earlier:
            if not self.later(node):
                same = [each for each in spare if _header(each) == _header(node)]
                if len(same) == 1:
                    self._pair(node, same[0])
                    spare.remove(same[0])

    def _pair(self, old: ast.AST, new: ast.AST) -> None:
        """With all that their headers hold."""
        new = _unwrapped(old, trees.uncast(new))
        self._later[id(old)] = new
        self._taken.add(id(new))
        if trees.uncast(old) is not old:
            self._pair(trees.uncast(old), new)
            return
        if kind(old) is not kind(new):
            self._pair_survivors(old, new)
            return
        if (before := name_of(old)) and (after := name_of(new)):
            self._votes[before, after] += 1
        theirs = fields(new)
        for name, value in fields(old).items():
            if isinstance(value, list) and not trees.is_block(name, value):
                ours, others = ([*filter(trees.is_branch, each)] for each in (value, theirs[name]))
                lone = len(ours) == len(others) == 1
                pairs = [(ours[0], others[0])] if lone else align(ours, others, shape, part_score)
                for pair in pairs:
                    self._pair(*pair)
            elif trees.is_branch(value) and trees.is_branch(theirs[name]):
                self._pair(value, theirs[name])
        self._pair_survivors(old, new)

    def _pair_survivors(self, old: ast.AST, new: ast.AST) -> None:
        """Parts that have kept their code, but not their place."""
        for child in trees.children(old, blocks=False):
            if not self.later(child):
                if found := _only_copy(child, new):
                    self._pair(child, found)
                else:
                    self._pair_survivors(child, new)


def _clauses(root: ast.AST) -> list[ast.AST]:
    """A module's or a class's own functions are followed apart, so only their headers count."""
    if isinstance(root, trees.Function):
        return trees.clauses(root)
    found = []
    for node in fields(root)["body"]:
        apart = isinstance(node, trees.Function | ast.ClassDef)
        found += [node] if apart else [node, *trees.clauses(node)]
    return found


def _only_copy(old: ast.AST, within: ast.AST) -> ast.AST | None:
    copies = [each for each in trees.walk(within, blocks=False) if shape(each) == shape(old)]
    return copies[0] if len(copies) == 1 else None


def _unwrapped(old: ast.AST, new: ast.AST) -> ast.AST:
    """The part of `new` that is `old`, if later work has only built something around it."""
    if not isinstance(old, ast.expr) or shape(old) == shape(new):
        return new
    if copy := _only_copy(old, new):
        return copy
    own = words(old)[:200]
    inner = [each for each in trees.walk(new) if kind(each) is kind(old)][:20]
    best = max([new, *inner], key=lambda each: likeness(own, words(each)[:200]))
    return best if likeness(own, words(best)[:200]) > 0.7 else new


def name_of(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ExceptHandler(_, name):
            return name
        case ast.Attribute(_, name):
            return f".{name}"
    return None


def names(root: ast.AST) -> Iterator[str]:
    return filter(None, map(name_of, trees.walk(root)))
