"""A change that was made to a commit's files, made again to today's."""

import ast
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from faultbook.execution.workspace.tree import is_test, project_files
from faultbook.records.builds import is_python
from faultbook.syntax.differences import applied, edits_between
from faultbook.syntax.merge import scopes, trees
from faultbook.syntax.merge.changes import RunChange, changes
from faultbook.syntax.merge.imports import rebindings
from faultbook.syntax.merge.merging import Lost, Merged, merge
from faultbook.syntax.merge.rendering import rendered
from faultbook.syntax.merge.splitting import UnitChange, unit_changes, with_body_of
from faultbook.syntax.merge.trees import shape
from faultbook.syntax.merge.units import Unit, counterpart, most_alike, units_of
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.lineage import Lineage

__all__ = ["Carried", "FileChange", "Lost", "NothingToCarry", "carry", "carry_whole"]

_TELLING_WORDS = 6
"""A statement of this many words is particular enough to be looked for in other functions."""


class NothingToCarry(Lost):
    """The change only adds definitions, or bears on no behaviour."""


class _AlreadySo(Lost):
    """Making the change would leave today's code as it is."""


@dataclass(frozen=True)
class FileChange:
    path: str
    """As it was named in the commit."""
    base: str
    changed: str


@dataclass
class Carried:
    texts: dict[str, str] = field(default_factory=dict)
    """By today's path."""
    forced: bool = False
    """Later work was overwritten, or a part was lost, so only a test can show that it is right."""
    functions: list[tuple[str, str]] = field(default_factory=list)
    """The path and the name of each function that has changed."""
    control: dict[str, str] = field(default_factory=dict)
    """Where whole functions have come back: today's texts with those, but without the change."""


def carry(file_changes: Sequence[FileChange], lineage: Lineage, since: str) -> Carried:
    """Each `base` is a file's text in the commit `since`. Raises `Lost` if nothing is left."""
    carrier = _Carrier(lineage, since)
    losses = []
    for step in [step for change in file_changes for step in carrier.steps(change)]:
        try:
            step()
        except Lost as loss:
            losses.append(loss)
    if not carrier.done.texts:
        raise losses[0] if losses else NothingToCarry("it changes no code that was there before")
    carrier.done.forced |= bool(losses)
    return carrier.done


def carry_whole(file_changes: Sequence[FileChange], lineage: Lineage, since: str) -> Carried:
    """For functions that have been written anew: each comes back whole, with the change in it.

    A test may then fail only because the code is old. It shows the change if it passes `control`.
    """
    carrier, control = _Carrier(lineage, since), _Carrier(lineage, since)
    modules = [each for each in file_changes if is_python(each.path)]
    for change in (x for each in modules for x in unit_changes(each.path, each.base, each.changed)):
        base = change.base
        try:
            if base.is_function:
                carrier.replace_function(change)
            else:
                carrier.carry_unit(change)
        except Lost:
            continue
        if base.is_function:
            with contextlib.suppress(_AlreadySo):
                control.replace_function(UnitChange(base, base.node, trees.tree_of(base.source)))
    if not carrier.done.functions:
        raise Lost("none of its functions is left")
    return replace(carrier.done, forced=True, control=control.done.texts)


class _Carrier:
    def __init__(self, lineage: Lineage, since: str) -> None:
        self._lineage, self._since = lineage, since
        self.done = Carried()

    def _text(self, path: str) -> str:
        return self.done.texts.get(path) or text_or_empty(path, self._lineage.project.read)

    @cached_property
    def _modules(self) -> list[str]:
        files = project_files(self._lineage.project)
        return [path for path in files if path.endswith(".py") and not is_test(path)]

    def _units_mentioning(self, word: str) -> list[Unit]:
        paths = (path for path in self._modules if word in self._text(path))
        return [unit for path in paths for unit in units_of(path, self._text(path))]

    def steps(self, change: FileChange) -> Iterator[Callable[[], None]]:
        """Together they make the whole change. Each may raise `Lost`."""
        if not is_python(change.path):
            yield partial(self.carry_data, change)
            return
        yield partial(_require_syntax, change)
        base, changed = trees.tree_of(change.base), trees.tree_of(change.changed)
        for unit_change in unit_changes(change.path, change.base, change.changed):
            yield partial(self.carry_unit, unit_change)
        for name, statements in rebindings(base, changed).items():
            yield partial(self._rebind, change, name, statements)
        yield partial(self._require_names, change)

    def _rebind(self, change: FileChange, name: str, statements: list[ast.stmt]) -> None:
        path = self._lineage.today(change.path, self._since)
        body = trees.tree_of(self._text(path)).body if path else []
        owners = [statement for statement in body if name in scopes.bound(statement)]
        if not (path and owners):
            raise Lost(f"`{name}` is gone")
        text, origin = self._text(path), trees.tree_of(change.changed)
        needs = scopes.definitions_for(ast.Module(statements, []), units_of(path, text)[0], origin)
        added = [ast.unparse(scopes.without_hints(statement)) for statement in statements]
        rows, end = text.split("\n"), owners[-1].end_lineno
        self.done.texts[path] = "\n".join([*rows[:end], *needs, *added, *rows[end:]])

    def _require_names(self, change: FileChange) -> None:
        """A statement that the change takes away may define a name that later code uses."""
        path = self._lineage.today(change.path, self._since)
        if path in self.done.texts:
            missing = scopes.needed(trees.tree_of(self._text(path)))
            for text in (text_or_empty(path, self._lineage.project.read), change.changed):
                missing -= scopes.needed(trees.tree_of(text)) if missing else set()
            if missing:
                raise Lost(f"later code needs `{min(missing)}`")

    def carry_data(self, change: FileChange) -> None:
        path = self._lineage.today(change.path, self._since)
        edits = edits_between(change.base, change.changed, change.path)
        text = applied(edits, self._text(path), python=False) if path and edits else None
        if not path or text is None:
            raise Lost(f"the lines that it changed in {change.path} are gone")
        self.done.texts[path] = text

    def carry_unit(self, change: UnitChange) -> None:
        """The first home in which it fits cleanly is taken, or else the first of all."""
        loss = Lost(f"`{change.base.name or change.base.path}` is gone")
        fits: list[tuple[Unit, str, bool]] = []
        for number, (unit, attempt) in enumerate(self._attempts(change)):
            try:
                merged = merge(attempt.base.node, attempt.changed, unit.node)
                forced = merged.forced or attempt.forced
                fits.append((unit, self._written(unit, merged, change), forced))
            except Lost as error:
                loss = loss if number else error
                continue
            if not forced:
                break
        if not fits:
            raise loss
        unit, text, forced = min(fits, key=lambda fit: fit[2])
        self.done.texts[unit.path] = text
        self.done.forced |= forced
        self.done.functions += [(unit.path, unit.name)] if unit.is_function else []

    def replace_function(self, change: UnitChange) -> None:
        unit = next((each for each, _ in self._attempts(change)), None)
        if not (unit and isinstance(unit.node, trees.Function)):
            raise Lost(f"`{change.base.name}` is gone")
        assert isinstance(change.changed, trees.Function)
        merged = Merged(with_body_of(unit.node, change.changed), forced=True)
        self.done.texts[unit.path] = self._written(unit, merged, change)
        self.done.functions.append((unit.path, unit.name))

    def _attempts(self, change: UnitChange) -> Iterator[tuple[Unit, UnitChange]]:
        """Where the unit may be today, the likeliest first, each with the change to make there."""
        base = change.base
        path = self._lineage.today(base.path, self._since)
        here = units_of(path, self._text(path)) if path else []
        named = [each for each in here if each.name == base.name]
        yield from ((each, change) for each in named if type(each.node) is type(base.node))
        if not named and base.name:
            older = {each.name for each in units_of(base.path, base.source)} - {base.name}
            newer = [each for each in here if each.name not in older]
            elsewhere = self._units_mentioning(base.own_name)
            namesakes = [x for x in elsewhere if x.own_name == base.own_name and x not in newer]
            newer += [x for x in namesakes if not self._is_of_a_sibling_class(x, base)]
            if found := counterpart(base, newer):
                yield found, change
        if base.is_function:
            with contextlib.suppress(Lost):
                stepped = self._step_by_step(change)
                if found := counterpart(stepped.base, here):
                    yield found, stepped
        yield from ((each, change) for each in self._holders(change))

    def _is_of_a_sibling_class(self, unit: Unit, base: Unit) -> bool:
        """A class that stood beside the lost one may look like it, but is not its successor."""
        owner = unit.name.rpartition(".")[0]
        if not owner or unit.name == base.name:
            return False
        return self._lineage.had_words(f"class {owner}", self._since)

    def _step_by_step(self, change: UnitChange) -> UnitChange:
        """The change as it would be at the last commit. Each commit's edit is easy to match."""
        first = change
        for text in self._lineage.versions(change.base.path, self._since):
            base = change.base
            if f"\n{base.text}\n\n" in f"\n{text}\n\n":
                continue
            later = units_of(base.path, text)
            older = {each.name for each in units_of(base.path, base.source)} - {base.name}
            found = next((each for each in later if each.name == base.name), None)
            found = found or most_alike(base, [x for x in later if x.name not in older])
            if found and shape(found.node) == shape(base.node):
                change = replace(change, base=found)  # most edits leave the code as it is
            elif found and found.is_function:
                merged = merge(base.node, change.changed, found.node)
                forced = change.forced or merged.forced
                change = replace(change, base=found, changed=merged.node, forced=forced)
            elif trees.tree_of(text).body:  # a version that does not parse is passed over
                break
        if change is first:
            raise Lost("no commit has changed it")
        return change

    def _holders(self, change: UnitChange) -> Iterator[Unit]:
        """The one unit that now has a statement which the change edits, as after an extraction."""
        for statement in _edited_statements(change):
            header = trees.words(statement, blocks=False)
            names = [each for each in header if each.isidentifier() and each in change.base.source]
            if len(header) < _TELLING_WORDS or not names:
                continue
            word = max(names, key=len)
            holders = [
                unit
                for unit in self._units_mentioning(word)
                if type(unit.node) is type(change.base.node) and word in unit.text
                if any(trees.words(x, blocks=False) == header for x in _own_statements(unit))
            ]
            older = {each.name for each in units_of(change.base.path, change.base.source)}
            if len(holders) != 1 or holders[0].name in older - {change.base.name}:
                continue
            is_namesake = holders[0].own_name == change.base.own_name
            if not (is_namesake and self._is_of_a_sibling_class(holders[0], change.base)):
                yield holders[0]
                return

    def _written(self, unit: Unit, merged: Merged, change: UnitChange) -> str:
        """The unit's file with the merged code, and with what that needs. Raises `Lost`."""
        if shape(merged.node) == shape(unit.node):
            raise _AlreadySo("today's code is already as it was without it")
        attributes = {x.attr for x in trees.walk(merged.node) if isinstance(x, ast.Attribute)}
        for name in sorted(attributes):
            if name not in unit.source and name in scopes.own_attributes(change.module):
                defined = name in scopes.bound(merged.node, inside=True)
                defined |= name in scopes.own_attributes(ast.Module([merged.node], []))
                if not defined and not any(name in self._text(path) for path in self._modules):
                    raise Lost(f"the code that it changed needs `.{name}`, which is gone")
        definitions = scopes.definitions_for(merged.node, unit, change.module)
        text = rendered(unit, merged.node)
        if text is None:
            raise Lost("it does not fit today's code")
        return _with_definitions(text, unit, definitions) if definitions else text


def _require_syntax(change: FileChange) -> None:
    for text in (change.base, change.changed):
        has_code = any(line.strip()[:1] not in ("", "#") for line in text.split("\n"))
        if has_code and not trees.tree_of(text).body:
            raise Lost(f"this Python can't parse {change.path} as it was")


def _own_statements(unit: Unit) -> Sequence[ast.AST]:
    return trees.clauses(unit.node) if unit.is_function else unit.node.body


def _edited_statements(change: UnitChange) -> Iterator[ast.AST]:
    edited: set[int] = set()
    for each in changes(change.base.node, change.changed):
        if isinstance(each, RunChange):
            edited.update(map(id, each.old or [each.parent]))
        else:
            edited.add(id(each.old))
    for statement in trees.clauses(change.base.node):
        if any(id(node) in edited for node in trees.walk(statement, blocks=False)):
            yield statement


def _with_definitions(text: str, unit: Unit, definitions: Sequence[str]) -> str:
    """They go before the first statement of the module that has changed."""
    pairs = zip(trees.tree_of(text).body, trees.tree_of(unit.source).body, strict=False)
    first = next((new for new, old in pairs if shape(new) != shape(old)), None)
    first = first or trees.tree_of(text).body[-1]
    line = min(each.lineno for each in [first, *getattr(first, "decorator_list", ())])
    rows = text.split("\n")
    return "\n".join([*rows[: line - 1], *definitions, *rows[line - 1 :]])
