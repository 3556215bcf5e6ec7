"""New scripts from old: other literals, other arguments, and further calls."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from faultbook.execution.worker.scripting.language import (
    BOX,
    CALLABLE,
    DOT,
    OPERATORS,
    PHRASES,
    Script,
    Slot,
    bound_by,
    renumbered,
    variables_in,
)
from faultbook.search.scripts.arguments import ArgumentPool, Classes, classes_of
from faultbook.search.scripts.facts import parsed, unbound
from faultbook.search.scripts.literals import Literals, literal
from faultbook.search.scripts.running import Execution
from faultbook.search.scripts.sites import replaced, sites_of, smaller, with_items
from faultbook.search.scripts.versions import Unit

_MOST_LINES = 12  # The longest recorded script, and two more steps.
_NEW = "v99"  # A variable that no script has, until it is renumbered.
_FUNCTIONS = ("lambda value: value", "lambda *args: 1", "len", "str")
_BY_HINT = {
    r"bool": ("True", "False"),
    r"\bint\b|index|number": ("1", "3"),
    r"float|number|real": ("1.5",),
    r"str": ("'a'", "'ab cd'"),
    r"bytes": ("b'a'",),
    r"list|sequence|iterable|collection": ("[]", "[1, 2, 3]", "['a', 'b']"),
    r"dict|mapping": ("{}", "{'a': 'b'}"),
    r"callable": _FUNCTIONS,
    r"none|optional": ("None",),
}
_ANYTHING = ("1", "2", "3", "0", "'a'", "None")


def is_whole(lines: Script | list[str]) -> bool:
    """Whether each variable is bound before it is used."""
    bound: set[str | None] = set()
    for line in lines:
        if not bound.issuperset(variables_in(unbound(line))):
            return False
        bound.add(bound_by(line))
    return bool(lines)


def swept(script: Script, numbers: Sequence[int]) -> Iterator[Script]:
    """With each of these in place of the first number in its last line."""
    *setup, last = script
    nodes = [node for node, value in sites_of(last).constants if _is_numeric(value)]
    for number in numbers if nodes else ():
        yield (*setup, replaced(last, nodes[0], str(number)))


def with_values(script: Script, values: Callable[[object], list[object]]) -> Iterator[Script]:
    """With one literal at a time replaced by each of its `values`, or one collection empty."""
    for place, line in enumerate(script):
        sites = sites_of(line)
        lines = [replaced(line, node, with_items(node, [])) for node in sites.collections]
        for node, value in sites.constants:
            lines += [replaced(line, node, literal(new)) for new in values(value)]
        if unbound(line) != BOX:
            yield from ((*script[:place], new, *script[place + 1 :]) for new in lines)


def watching_arguments(script: Script) -> Iterator[Script]:
    """With one mutable argument in a variable, since variables are looked at when a script ends."""
    for place, line in enumerate(script):
        for call in sites_of(line).calls:
            for node in [*call.args, *(keyword.value for keyword in call.keywords)]:
                if isinstance(node, ast.List | ast.Dict | ast.Set):
                    lines = f"{_NEW} = {ast.unparse(node)}", replaced(line, node, _NEW)
                    yield renumbered([*script[:place], *lines, *script[place + 1 :]])


def _is_numeric(value: object) -> bool:
    return type(value) in (int, float) or (isinstance(value, str) and value.isdecimal())


class ScriptVariation:
    """For one version, whose constants `literals` knows and whose changes lie in `units`.

    The odds below only share out the tries: every kind of edit keeps a fair chance.
    """

    def __init__(
        self, rng: Random, pool: ArgumentPool, literals: Literals, units: Sequence[Unit]
    ) -> None:
        self._rng, self._pool, self._literals = rng, pool, literals
        self._focus = {name for unit in units for name in (unit.function, f"{unit.function}=")}
        self._names = self._focus | {unit.owner for unit in units}

    def fresh(self) -> Script | None:
        """A call that the suite may never make."""
        vocabulary = self._pool.vocabulary
        near = [
            name
            for name in vocabulary["own"]
            if re.split(f"[.{DOT}]", name)[-1] in self._names
            or not self._focus.isdisjoint(vocabulary["methods"].get(name, ()))
        ]
        if not (names := self._rng.choice([near, near, []]) or vocabulary["own"]):
            return None
        name = self._rng.choice(names)
        call = f"{name}({self._filled(vocabulary['functions'][name], {})})"
        if not vocabulary["methods"].get(name):
            return (call,)
        return f"v0 = {call}", self._use("v0", {"v0": name})

    def varied(self, parent: Execution) -> tuple[Script, int] | None:
        """With the number of edits. None where they lead nowhere."""
        rng, lines = self._rng, list(parent.script[: len(parent.classes) + 1])
        classes = classes_of(parent.script, parent.classes)
        if len(parent.classes) == len(lines) and parent.classes[-1] and rng.random() < 0.5:
            classes[_NEW], lines[-1] = parent.classes[-1], f"{_NEW} = {unbound(lines[-1])}"
            lines.append(self._use(_NEW, classes))
        edits = rng.choice([1, 1, 1, 2, 2, 3, 4])
        for _ in range(edits):
            place = rng.choice([len(lines) - 1, rng.randrange(len(lines))])
            if not classes or rng.random() < 0.55:
                lines[place] = self._edited(lines[place], classes)
            elif rng.random() < 0.2 and not bound_by(lines[place]) and len(lines) > 1:
                del lines[place]
            else:
                known = {x: classes.get(x) for x in map(bound_by, lines[: place + 1]) if x}
                if known:
                    lines.insert(place + 1, self._use(rng.choice(list(known)), known, lines))
        usable = len(lines) <= _MOST_LINES and is_whole(lines)
        return (renumbered(lines), edits) if usable else None

    def _edited(self, line: str, classes: Classes) -> str:
        rng, sites = self._rng, sites_of(line)
        roll, call = rng.random(), rng.choice(sites.calls) if sites.calls else None
        if call and roll < 0.22:
            passed = {slot["name"] for slot, _ in self._pool.arguments(call, classes)}
            slots = [x for x in self._pool.slots(call, classes) if x["name"] not in passed]
            if slots := [slot for slot in slots if slot["passing"] in ("either", "keyword")]:
                slot = rng.choice(slots)
                keyword = ast.keyword(slot["name"], ast.Name(self._value(slot, classes)))
                return replaced(
                    line, call, ast.Call(call.func, call.args, [*call.keywords, keyword])
                )
        if call and roll < 0.4 and (given := list(self._pool.arguments(call, classes))):
            slot, node = rng.choice(given)
            return replaced(line, node, self._value(slot, classes))
        if roll < 0.5 and (shorter := list(smaller(line))):
            return rng.choice(shorter)
        if roll < 0.58 and sites.collections:
            chosen = rng.choice(sites.collections)
            places = list(range(len(chosen.keys if isinstance(chosen, ast.Dict) else chosen.elts)))
            return replaced(
                line, chosen, with_items(chosen, rng.choice([[], places + places[-1:]]))
            )
        return self._with_other_constant(line)

    def _with_other_constant(self, line: str) -> str:
        constants = sites_of(line).constants
        if not constants or unbound(line) == BOX:
            return line
        node, value = self._rng.choice(constants)
        return replaced(line, node, self._literals.like(value))

    def _value(self, slot: Slot, classes: Classes) -> str:
        """Of a type that the suite, the annotation or the default speaks for."""
        rng, hint = self._rng, slot["hint"]
        hinted = [x for key, some in _BY_HINT.items() if re.search(key, hint.lower()) for x in some]
        objects = [
            [*(name for name in classes if classes[name] == kind), rng.choice(makers)]
            for kind, makers in self._pool.makers.items()
            if kind.rpartition("·")[2] in hint
        ]
        default = [] if slot["default"] in (None, "None") else [str(slot["default"])]
        given = self._pool.given.get(slot["name"])
        groups = [group for group in (given, given, hinted, default, *objects) if group]
        if rng.random() < 0.03:  # for the code that refuses other types
            groups = []
        text = rng.choice(rng.choice(groups or [list(_ANYTHING)]))
        return self._with_other_constant(text) if text in default or rng.random() < 0.5 else text

    def _filled(self, slots: list[Slot], classes: Classes) -> str:
        positional, named = [], []
        for slot in slots:
            is_named = slot["passing"] == "keyword" or not slot["required"]
            if slot["passing"] == "many" or (slot["required"] and not is_named):
                positional.append(self._value(slot, classes))
            elif slot["required"] or (slot["passing"] != "position" and self._rng.random() < 0.3):
                named.append(f"{slot['name']}={self._value(slot, classes)}")
        return ", ".join([*positional, *named])

    def _use(self, variable: str, classes: Classes, lines: list[str] | None = None) -> str:
        """A line that does something with the object."""
        rng, kind = self._rng, classes[variable]
        if lines and f"{variable} = {BOX}" in lines:
            return f"{variable}[0] = {rng.choice([1, 2, 3, 4, 10])}"
        if kind == CALLABLE:
            return f"{variable}({rng.choice([*_ANYTHING, *_FUNCTIONS])})"
        if not (methods := self._pool.vocabulary["methods"].get(kind or "")):
            return variable
        changed = sorted(self._focus.intersection(methods))
        name = rng.choice(changed if changed and rng.random() < 0.4 else list(methods))
        if name.endswith("="):
            return f"{variable}.{name[:-1]} = {self._filled(methods[name][:1], classes) or None}"
        if name not in PHRASES:
            return f"{variable}.{name}({self._filled(methods[name], classes)})"
        operands = [self._value(slot, classes) for slot in methods[name]]
        if name in OPERATORS and rng.random() < 0.7:
            peers = [peer for peer in classes if classes[peer] == kind]
            operands = [rng.choice(rng.choice([peers, self._pool.makers.get(kind or "") or peers]))]
        line = PHRASES[name].format(variable, *(f"({x})" for x in [*operands, "1", "1"]))
        return ast.unparse(parsed(line))
