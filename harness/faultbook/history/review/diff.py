"""What a change does to the definitions of some modules. A move or a renaming does nothing."""

import ast
import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from faultbook.history.review.definitions import (
    LOCAL,
    NAME,
    Clause,
    Definition,
    Module,
    Tokens,
    is_dunder,
)
from faultbook.syntax.merge import trees

_ALIKE, _ALIKE_NAMESAKES = 0.8, 0.5
"""How much two definitions must share for one to be taken as a later form of the other."""
_TELLING_WORDS = 16
"""Shorter ones are alike by chance."""


class Hunk(NamedTuple):
    old: Sequence[Clause]
    new: Sequence[Clause]
    line: int
    """In the new text."""


@dataclass(frozen=True, eq=False)
class Edit:
    """A definition that is new, or that may now behave differently."""

    old: Definition | None
    new: Definition
    hunks: Sequence[Hunk]

    @property
    def line(self) -> int:
        return self.hunks[0].line

    @property
    def title(self) -> str:
        name = self.new.name.partition(" ")[0]
        return f"`{name.rstrip('.')}`" if name else "the module"


def words(code: Tokens) -> list[str]:
    """Without the structure, and with all locals alike."""
    return [LOCAL if token[0] == LOCAL else token for token in code if token not in (")", "None")]


def bag(definitions: Iterable[Definition | None]) -> Counter[str]:
    return Counter(word for found in definitions if found for word in words(found.code))


def shown(old: str, new: str) -> str:
    """The rows that differ, marked as in a diff."""
    rows = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:]
    rows = [row for row in rows if not row.startswith("@@") and row[1:].strip()]
    margin = min((len(row[1:]) - len(row[1:].lstrip()) for row in rows), default=0)
    return "\n".join(f"{row[0]} {row[1 + margin :]}" for row in rows)


class Diff:
    def __init__(
        self, old: Sequence[Module], new: Sequence[Module], moves: Mapping[str, str] | None = None
    ) -> None:
        """`moves` has the earlier path of each file that has moved."""
        self.renames: dict[str, str] = {}
        """The new name for each old one, as tokens."""
        self._gone, self._fresh = _only_in(old, new), _only_in(new, old)
        self.removed = [found for module in old for found in module.definitions]
        """The definitions of which there is no later form."""
        self._added = [found for module in new for found in module.definitions]
        self._pairs: list[tuple[Definition, Definition]] = []
        self._pair_all(moves or {})
        changed: list[tuple[Definition | None, Definition]] = [
            (before, after)
            for before, after in self._pairs
            if before.text != after.text and self.renamed(before.code) != after.code
        ]
        changed += [(None, after) for after in self._added]
        changed.sort(key=lambda pair: (pair[1].path, pair[1].lines.start))
        self.edits = [Edit(before, after, self._hunks(before, after)) for before, after in changed]

    def renamed(self, tokens: Tokens) -> Tokens:
        return tuple(self.renames.get(token, token) for token in tokens)

    def _pair_all(self, moves: Mapping[str, str]) -> None:
        """The surest signs of being one definition come first."""
        later = {before: after for after, before in moves.items()}

        def place(found: Definition) -> object:
            return later.get(found.path, found.path), found.name

        self._pair(lambda found: (place(found), found.text))
        self._pair(lambda found: (place(found), self._skeleton(found)))
        self._pair(lambda found: found.own_name and place(found))
        self._pair(lambda found: (found.own_name, self._skeleton(found)))
        self._pair(lambda found: found.own_name and self._new_name(found))
        self._pair(lambda found: not is_dunder(found.own_name) and self._skeleton(found))
        for new in [found for found in self._added if found.is_function]:
            scores = {old: _likeness(old, new) for old in self.removed if old.is_function}
            if any(scores.values()):
                self._join(max(scores, key=scores.__getitem__), new)
                self._forget_paired()

    def _pair(self, key: Callable[[Definition], object]) -> None:
        """Those with the same key, unless that is false."""
        waiting = defaultdict(list)
        for old in self.removed:
            waiting[trees.kind(old.node), key(old)].append(old)
        for new in self._added if waiting else ():
            if (own := key(new)) and (olds := waiting[trees.kind(new.node), own]):
                self._join(olds.pop(0), new)
        self._forget_paired()

    def _join(self, old: Definition, new: Definition) -> None:
        self._pairs.append((old, new))
        tokens = [(NAME + old.own_name, NAME + new.own_name)]
        if old.text != new.text and self._skeleton(old) == self._skeleton(new):
            tokens += zip(old.code, new.code, strict=True)
            tokens += zip(_parameters(old), _parameters(new), strict=False)
        for before, after in tokens:
            if before in self._gone and after in self._fresh:
                self.renames.setdefault(before, after)

    def _forget_paired(self) -> None:
        paired = {found for pair in self._pairs for found in pair}
        self.removed = [found for found in self.removed if found not in paired]
        self._added = [found for found in self._added if found not in paired]

    def _skeleton(self, found: Definition) -> Tokens:
        """Its code, with a blank for each name that may have been changed."""
        return tuple("?" if x in self._gone or x in self._fresh else x for x in found.code)

    def _new_name(self, found: Definition) -> Tokens:
        return self.renamed(tuple(NAME + part for part in found.name.split(".")))

    def _hunks(self, old: Definition | None, new: Definition) -> list[Hunk]:
        before, after = old.clauses if old else [], new.clauses
        ours = [(clause.place, self.renamed(clause.tokens)) for clause in before]
        theirs = [(clause.place, clause.tokens) for clause in after]
        steps = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        hunks = [
            Hunk(before[a:b], after[c:d], after[min(c, len(after) - 1)].lines.start)
            for step, a, b, c, d in steps
            if step != "equal"
        ]
        return hunks or [Hunk([], [], new.lines.start)]

    @cached_property
    def _dropped(self) -> list[Clause]:
        clauses = [x for edit in self.edits for hunk in edit.hunks for x in hunk.old]
        clauses += [x for found in self.removed for x in found.clauses]
        return [clause._replace(tokens=self.renamed(clause.tokens)) for clause in clauses]

    def is_new_logic(self, clause: Clause, hunk: Hunk) -> bool:
        """False for a statement that was only edited, or was made of what the change took out."""
        kinds = Counter(type(other.node) for other in hunk.new)
        kinds.subtract(type(other.node) for other in hunk.old)
        content = clause.content
        replaced = {token for old in hunk.old for token in self.renamed(old.tokens)}
        if kinds[type(clause.node)] <= 0 or (hunk.old and content <= replaced):
            return False
        return not any(
            content <= old.content if content else words(clause.tokens) == words(old.tokens)
            for old in self._dropped
        )


def _parameters(found: Definition) -> list[str]:
    nodes = ast.walk(found.node.args) if found.is_function else ()
    return [NAME + node.arg for node in nodes if isinstance(node, ast.arg)]


def _likeness(old: Definition, new: Definition) -> float:
    """0 unless they are alike enough."""
    ours, theirs = words(old.code), words(new.code)
    least = _ALIKE_NAMESAKES if old.own_name == new.own_name else _ALIKE
    matcher = difflib.SequenceMatcher(None, ours, theirs, autojunk=False)
    if min(len(ours), len(theirs)) < _TELLING_WORDS or matcher.quick_ratio() < least:
        return 0.0
    return ratio if (ratio := matcher.ratio()) >= least else 0.0


def _only_in(ours: Sequence[Module], theirs: Sequence[Module]) -> set[str]:
    """The names, as tokens, that these modules define, and that the others' code does not have."""
    used = {name for module in theirs for name, _ in _names(module)}
    defined = {name for module in ours for name, defines in _names(module) if defines}
    return {NAME + name for name in defined - used if not is_dunder(name)}


def _names(module: Module) -> Iterator[tuple[str, bool]]:
    for node in module.tree.parents:
        match node:
            case ast.Name(name, context) | ast.Attribute(_, name, context):
                yield name, isinstance(context, ast.Store)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name, True
            case ast.arg(name):
                yield name, True
