"""New scripts from one that has run: other values, other arguments, and further calls.

Each edit has a rank, and the search tries the lowest first. The rank says how directly the diff
speaks for the edit: 0 for its own values and names, 1 for the special cases of a value that came
to the change, and more for what is only worth a try.
"""

import ast
import builtins
import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property
from itertools import chain, count
from random import Random
from types import FunctionType
from typing import Any

from faultbook.search.scripts.language import DOT, Host, Script, Slot, given_to, qualified, snake
from faultbook.search.scripts.versions import SourceIndex, Target
from faultbook.search.steering import Dial
from faultbook.search.syntax import (
    binds,
    callee_of,
    constant,
    parsed,
    reads,
    replaced,
    simple_statements,
    sites_of,
    size_of,
    smaller,
    text_of,
    with_items,
)
from faultbook.search.variation.parts import is_number
from faultbook.search.variation.shapes import Shape
from faultbook.search.worker.literals import Boundaries, Literals, landmarks, literal
from faultbook.search.worker.running import Run, ScriptRunner, resolve
from faultbook.search.worker.signatures import OPERATORS, PHRASES
from faultbook.search.worker.spelling import is_name

Edit = tuple[float, Script]

_NAMED, _SPECIAL, _PLAUSIBLE, _REMOTE = range(4)
_ELSEWHERE = 1.5  # For a value that was not seen to come to the change.
_NEXT_VALUE = 0.08  # So that a place with many values does not keep the others waiting.
_VALUES_A_SLOT = 4
_CALLS_A_FUNCTION = 12  # Where no test shows how to call it.
_MOST_RELATED = 6
_FUNCTIONS = ("lambda value: value", "lambda *args: 1", "len", "str")
_BY_HINT = {
    r"bool": ("True", "False"),
    r"list|sequence|iterable|collection": ("[1, 2, 3]", "['a', 'b']", "[]"),
    r"dict|mapping": ("{'a': 'b'}", "{}"),
    r"callable": _FUNCTIONS,
    r"\bint\b|index|number": ("1", "3"),
    r"float|number|real": ("1.5",),
    r"str": ("'a'", "'ab cd'"),
    r"bytes": ("b'a'",),
}
_ANYTHING = ("1", "'a'", "3", "[1, 2]", "0", "None", "True")
_AS_TYPE = {
    "list": ("[{}]",),
    "tuple": ("({},)",),
    "dict": ("dict({})", "{{'a': {}}}"),
    "set": ("{{{}}}",),
    "str": ("str({})",),
    "bytes": ("b'a'",),
    "TypeError": ("[]", "None"),
    "AttributeError": ("None",),
}
"""What a value becomes where the diff names one of these. It stands in place of `{}`."""


def _in_turn(rank: float, scripts: Iterable[Script]) -> Iterator[Edit]:
    return ((rank + _NEXT_VALUE * place, script) for place, script in enumerate(scripts))


def _with(script: Script, index: int, node: ast.expr, new: str | ast.expr) -> Script:
    return script.spliced(index, [replaced(script.statements[index], node, new)])


def _unused(name: str, script: Script) -> str:
    taken = set[str]().union(*map(binds, script.statements), *map(reads, script.statements))
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(x for x in names if x not in taken and x not in dict(script.host.parameters))


class Variation:
    """For one version."""

    def __init__(
        self, runner: ScriptRunner, target: Target, indexes: Mapping[str, SourceIndex], rng: Random
    ) -> None:
        self._runner, self._target, self._rng = runner, target, rng
        self._signatures, self._speller = runner.signatures, runner.speller
        lines = [(indexes[path], line) for path, unit in target.units for line in unit.lines]
        around = [value for index, line in lines for value in index.constants[line]]
        far = [x for index in indexes.values() for row in index.constants.values() for x in row]
        self._near_words = set[str]().union(*(index.names[line] for index, line in lines))
        self._functions = {unit.function for _, unit in target.units}
        self._boundaries, self._landmarks = Boundaries(target), landmarks(around or far)
        self._literals = Literals(rng, target.values, around or far)
        self._given: dict[str, list[str]] = defaultdict(list)
        """Arguments by the name of their parameter."""
        self._given |= {name: list(texts) for name, texts in runner.setup.arguments.items()}
        owners = (vars(runner.modules[path]).get(unit.owner) for path, unit in target.units)
        self._owners = list(dict.fromkeys(x for x in owners if isinstance(x, type)))
        self._families: Sequence[Callable[[Run], Iterable[Edit]]] = (
            self._of_constants,
            self._of_collections,
            self._of_calls,
            self._of_fixtures,
            self._of_objects,
            self._of_statements,
        )

    def learn(self, run: Run) -> None:
        for statement in run.script.statements:
            for call in sites_of(statement).calls:
                for slot, node in given_to(self.slots(run, call), call):
                    text, known = text_of(statement, node), self._given[slot["name"]]
                    if text not in known and all(DOT in name for name in reads(f"({text})")):
                        known.append(text)

    def edits(self, run: Run) -> Iterator[Edit]:
        return chain.from_iterable(family(run) for family in self._families)

    def random_edit(self, run: Run) -> Script:
        """One of the edits, or else a few literals drawn anew."""
        rng, script = self._rng, run.script
        if rng.random() < 0.5 and (edits := list(rng.choice(self._families)(run))):
            script = min(rng.choices(edits, k=3), key=lambda edit: edit[0])[1]
        for _ in range(rng.choice([1, 1, 2, 3] if script is run.script else [0, 0, 1])):
            with suppress(SyntaxError):
                places = list(_constants(script))
                if places:
                    weights = [4 if _flows(value, run) else 1 for *_, value in places]
                    index, node, value = rng.choices(places, weights)[0]
                    script = _with(script, index, node, self._literals.like(value))
        return script

    def slots(self, run: Run, call: ast.Call) -> list[Slot]:
        return self._signatures.slots(self._callee(run, call))

    def _callee(self, run: Run, call: ast.Call) -> Any:
        if (text := callee_of(call)) in run.callees:
            return run.callees[text]
        name, *members = text.split(".")
        with suppress(Exception):  # one that the run did not come to
            if DOT in name and all(map(str.isidentifier, members)):
                found = resolve(name)
                for member in members:
                    found = getattr(found, member)
                return found
        return None

    def _of_constants(self, run: Run) -> Iterator[Edit]:
        script, boundaries, by_hand = run.script, self._boundaries, self._target.version.by_hand
        # The distance of each comparison from its edge, as a step for a number that may feed it.
        gaps = [gap for gap in dict.fromkeys(run.gaps.values()) if 0 < abs(gap) < 1e15][:4]
        for index, node, value in _constants(script):
            delay = 0 if _flows(value, run) else _ELSEWHERE
            groups: list[tuple[float, Iterable[object]]] = [
                (_NAMED, boundaries.from_diff(value)),
                (_SPECIAL, boundaries.special(value)),
            ]
            if isinstance(value, int | float) and not isinstance(value, bool):
                steps = (value + sign * gap for gap in gaps for sign in (-1, 1))
                groups += [(_SPECIAL, steps), (_PLAUSIBLE, self._landmarks)]
            elif isinstance(value, str):
                groups.append((_NAMED - delay, boundaries.within(value, run.seen)))
            for rank, values in groups:
                texts = (literal(new) for new in values if repr(new) != repr(value))
                yield from _in_turn(rank + delay, (_with(script, index, node, x) for x in texts))
            yield from self._as_types(script, index, node, delay)
            if by_hand:
                for text in ("[]", f"[{literal(value)}]", "1" if isinstance(value, str) else "'a'"):
                    yield _PLAUSIBLE + delay, _with(script, index, node, text)

    def _as_types(self, script: Script, index: int, node: ast.expr, delay: float) -> Iterator[Edit]:
        text = text_of(script.statements[index], node)
        for word in sorted(self._target.words & _AS_TYPE.keys()):
            for form in _AS_TYPE[word]:
                yield _NAMED + 0.5 + delay, _with(script, index, node, form.format(text))

    def _of_collections(self, run: Run) -> Iterator[Edit]:
        script = run.script
        for index, statement in enumerate(script.statements):
            for node in sites_of(statement).collections:
                places = list(range(size_of(node)))
                for kept in ([], places + places[-1:], places[::-1], places[:1]):
                    if kept != places:
                        yield _SPECIAL + 0.5, _with(script, index, node, with_items(node, kept))
                yield from self._as_types(script, index, node, 0)
                text = text_of(statement, node)
                if isinstance(node, ast.List | ast.Dict):
                    opening = text[:-1] + ", " * bool(places)
                    form = "{}{!r}: 1}}" if isinstance(node, ast.Dict) else "{}{!r}]"
                    for rank, items in (
                        (_NAMED + 0.5, self._boundaries.texts),
                        (_PLAUSIBLE, ["", "a", None]),
                    ):
                        grown = (_with(script, index, node, form.format(opening, x)) for x in items)
                        yield from _in_turn(rank, grown)
                if self._target.version.by_hand:
                    for other in "None", *([f"tuple({text})"] * isinstance(node, ast.List)):
                        yield _PLAUSIBLE, _with(script, index, node, other)

    def _rank_of(self, name: str) -> float:
        names = {name, f"_{name}"}
        return (
            _NAMED
            if names & self._target.words
            else _SPECIAL
            if names & self._near_words
            else _REMOTE
        )

    def _of_calls(self, run: Run) -> Iterator[Edit]:
        script = run.script
        for index, statement in enumerate(script.statements):
            for call in sites_of(statement).calls:
                yield from self._of_call(run, script, index, call)
            for decorator in getattr(parsed(statement), "decorator_list", ()):
                if not isinstance(decorator, ast.Call):  # it may take options too
                    yield from self._options(
                        run, script, index, ast.Call(decorator, [], []), decorator
                    )
            yield from ((_PLAUSIBLE, script.spliced(index, [x])) for x in smaller(statement))

    def _options(
        self, run: Run, script: Script, index: int, call: ast.Call, node: ast.expr
    ) -> Iterator[Edit]:
        slots = self.slots(run, call)
        passed = {slot["name"] for slot, _ in given_to(slots, call)}
        for slot in (slot for slot in slots if slot["name"] not in passed):
            for place, value in enumerate(self._values(slot, run)):
                args, keywords = call.args, call.keywords
                if slot["passing"] in ("many", "position"):
                    args = [*args, ast.Name(value)]
                else:
                    keywords = [*keywords, ast.keyword(slot["name"], ast.Name(value))]
                rank = self._rank_of(slot["name"]) + 0.4 * place
                yield rank, _with(script, index, node, ast.Call(call.func, args, keywords))

    def _of_call(self, run: Run, script: Script, index: int, call: ast.Call) -> Iterator[Edit]:
        slots, statement = self.slots(run, call), script.statements[index]
        yield from self._options(run, script, index, call, call)
        for slot, node in given_to(slots, call):
            rank = max(self._rank_of(slot["name"]), _SPECIAL) + 0.5
            yield from _in_turn(
                rank, (_with(script, index, node, x) for x in self._values(slot, run))
            )
            if constant(node) is ...:
                yield from self._as_types(script, index, node, _SPECIAL)
            # Variables are looked at when a script ends, so this shows a changed argument.
            if isinstance(node, ast.List | ast.Dict | ast.Set) and "\n" not in statement:
                name = _unused(slot["name"], script)
                lines = f"{name} = {text_of(statement, node)}", replaced(statement, node, name)
                yield _NAMED + 0.5, script.spliced(index, lines)
        if any(slot["passing"] == "many" for slot in slots) and call.args:
            for extra in (*_ANYTHING[:2], "None"):
                more = ast.Call(call.func, [*call.args, ast.Name(extra)], call.keywords)
                yield _PLAUSIBLE, _with(script, index, call, more)
        if slots and call.keywords and self._target.version.by_hand:
            by_position = ast.Call(call.func, [*call.args, *(x.value for x in call.keywords)], [])
            yield _PLAUSIBLE, _with(script, index, call, by_position)
        if isinstance(callee := self._callee(run, call), type) and self._speller.name(callee):
            for rank, name in self._related(callee):
                yield rank, _with(script, index, call.func, name)

    def _related(self, kind: type) -> Iterator[tuple[float, str]]:
        """Classes that may stand in its place: the changed ones, and its own subclasses."""
        bases = {base for base in kind.__mro__ if self._speller.owns(base.__module__)}
        changed = [x for x in self._changed_classes() if bases & {*x.__mro__} and x is not kind]
        is_changed = any(issubclass(kind, owner) for owner in self._owners)
        for other in [*changed, *(_subclasses(kind) if bases else ())][: 2 * _MOST_RELATED]:
            if self._speller.owns(other.__module__) and (name := self._speller.name(other)):
                yield _SPECIAL if other in changed and not is_changed else _PLAUSIBLE, name

    def _changed_classes(self) -> list[type]:
        family = (x for owner in self._owners for x in [owner, *_subclasses(owner)])
        return [kind for kind in family if self._speller.name(kind)][:_MOST_RELATED]

    def _of_fixtures(self, run: Run) -> Iterator[Edit]:
        """With the call that a fixture makes written out, and then changed."""
        for name, _ in run.script.host.parameters:
            statements = run.script.statements
            is_free = any(name in reads(x) for x in statements) and name not in binds(statements[0])
            if is_free and (recipe := self._runner.setup.recipes.get(name)):
                script = run.script.with_statements([f"{name} = {recipe}", *statements])
                call = parsed(script.statements[0]).value
                yield from ((rank - 0.5, x) for rank, x in self._of_call(run, script, 0, call))

    def _of_objects(self, run: Run) -> Iterator[Edit]:
        """With one more use of an object, at the end or before the last statement."""
        script, classes = run.script, dict(run.classes)
        last = len(script.statements) - 1
        result = run.results.get(last)
        if (
            result
            and self._speller.is_own(result)
            and isinstance(parsed(script.statements[last]), ast.Expr)
        ):
            name = _unused(_variable_for(result), script)
            script = script.spliced(last, [f"{name} = {script.statements[last]}"])
            classes[name] = result
        for variable, kind in classes.items():
            if kind is FunctionType and any(
                x.startswith(f"{variable} = ") for x in script.statements
            ):
                uses = [(_PLAUSIBLE, f"{variable}({x})") for x in _ANYTHING[:3]]
                yield from (
                    (rank, script.with_statements([*script.statements, x])) for rank, x in uses
                )
            for rank, use in self._uses(variable, kind, run) if self._speller.is_own(kind) else ():
                yield rank, script.with_statements([*script.statements, use])
                if variable in reads(script.statements[last]):
                    yield rank + 1, script.spliced(last, [use, script.statements[last]])

    def _uses(self, variable: str, kind: type, run: Run) -> Iterator[tuple[float, str]]:
        awaiting = "await " * run.script.host.is_async
        for name, kept in self._signatures.members(kind):
            is_changed = name in self._functions
            rank = _NAMED + 0.5 if is_changed else max(self._rank_of(name), _PLAUSIBLE)
            function = kept.fset if isinstance(kept, property) else kept
            if is_changed and isinstance(kept, property | cached_property):
                yield _NAMED, f"{variable}.{name}"
            if not isinstance(function, FunctionType):
                continue
            slots = self._signatures.of_method(function)
            for turn in range(_VALUES_A_SLOT if is_changed and slots else 1):
                values = self._filled(slots, run, turn)
                if isinstance(kept, property):
                    use = f"{variable}.{name} = {''.join(values[:1]) or None}"
                elif name in PHRASES:
                    peers = [x for x in run.classes if run.classes[x] is kind and name in OPERATORS]
                    operands = [*peers[turn : turn + 1], *values, "1", "1"]
                    use = ast.unparse(
                        parsed(PHRASES[name].format(variable, *(f"({x})" for x in operands)))
                    )
                elif inspect.iscoroutinefunction(function) and not awaiting:
                    continue
                else:
                    waits = awaiting * inspect.iscoroutinefunction(function)
                    use = f"{waits}{variable}.{name}({', '.join(values)})"
                yield rank + 0.3 * turn, use

    def _of_statements(self, run: Run) -> Iterator[Edit]:
        """With one repeated or left out, and the changed function called as it was seen to be."""
        script = run.script
        for index, statement in enumerate(script.statements):
            if any(isinstance(x, ast.Expr) for x in simple_statements(parsed(statement))):
                yield _PLAUSIBLE, script.spliced(index, [statement, statement])
                yield from [(_REMOTE, script.spliced(index, []))] * bool(script.statements[1:])
        for name, arguments in run.calls:
            for function in (vars(module).get(name) for module in self._runner.modules.values()):
                slots = self._signatures.slots(function)
                needed = [x["name"] for x in slots if x["required"]]
                if slots and (public := self._speller.name(function)) and {*needed} <= {*arguments}:
                    given = [arguments[x] for x in needed] + [
                        f"{x['name']}={arguments[x['name']]}"
                        for x in slots
                        if x["passing"] in ("either", "keyword") and not x["required"]
                        if arguments.get(x["name"], x["default"]) != x["default"]
                    ]
                    yield (
                        _SPECIAL,
                        Script((f"{public}({', '.join(given)})",), Host(), script.relative),
                    )

    def first_calls(self, host: Host, *, privately: bool) -> Iterator[Edit]:
        """Of the changed functions and classes, made from their signatures.

        `privately` allows a private function, where no test has been seen to reach the change.
        """
        blank = Run(Script((), host))
        for path, unit in self._target.units:
            module = self._runner.modules[path]
            found = vars(module).get(unit.owner or unit.function)
            kinds: list[Any] = self._changed_classes() if unit.owner else [found]
            for callee in filter(callable, kinds):
                name = self._speller.name(callee)
                if not name and privately and not unit.owner:
                    name = qualified(module.__name__, unit.function)
                kept = inspect.getattr_static(callee, unit.function, None) if unit.owner else None
                if (
                    name
                    and isinstance(kept, classmethod | staticmethod)
                    and unit.function[0] != "_"
                ):
                    name, callee = f"{name}.{unit.function}", getattr(callee, unit.function)
                slots = self._signatures.slots(callee)
                for turn in range(_CALLS_A_FUNCTION if name else 0):
                    call = f"{name}({', '.join(self._filled(slots, blank, turn))})"
                    yield _SPECIAL + 0.3 * turn, Script((call,), host)

    def _filled(self, slots: Sequence[Slot], run: Run, turn: int, depth: int = 0) -> list[str]:
        """The required arguments. The first turns take each one's likeliest values."""
        filled = []
        for slot in slots:
            if slot["required"] or (slot["passing"] == "many" and turn % 2):
                values = self._values(slot, run, depth)
                value = values[turn] if turn < len(values) else self._rng.choice(values)
                filled.append(f"{slot['name']}={value}" if slot["passing"] == "keyword" else value)
        return filled

    def _values(self, slot: Slot, run: Run, depth: int = 0) -> list[str]:
        """Those that the default, the suite or the annotation speaks for. There is always one."""
        hint, default = slot["hint"], slot["default"]
        if default in ("True", "False"):
            return [str(default == "False")]
        words = set(re.findall(r"\w+", hint))
        found = [
            x
            for x, kind in run.classes.items()
            if x == slot["name"] or (kind.__name__ in words and kind.__module__ != "builtins")
        ]
        given = self._given[slot["name"]]
        found += self._rng.sample(given, min(len(given), _VALUES_A_SLOT - 1))
        found += [] if depth else self._made(words, run)
        found += [x for key, some in _BY_HINT.items() if re.search(key, hint.lower()) for x in some]
        if default not in (None, "None"):
            with suppress(SyntaxError):
                value = constant(parsed(str(default)).value)
                found += map(
                    literal,
                    [*self._boundaries.from_diff(value)[:2], *self._boundaries.special(value)[:2]],
                )
        values = [value for value in dict.fromkeys(found) if value != default]
        return values[: _VALUES_A_SLOT + 1] or list(_ANYTHING)

    def _made(self, names: set[str], run: Run) -> list[str]:
        """Objects of the package's classes that a hint names."""
        found = []
        for module in self._runner.modules.values():
            for kind in (vars(module)[name] for name in sorted(names & vars(module).keys())):
                is_own = isinstance(kind, type) and self._speller.owns(kind.__module__)
                if is_own and (name := self._speller.name(kind)):
                    if issubclass(kind, Enum):
                        found += [f"{name}.{member}" for member in kind.__members__]
                    else:
                        given = self._filled(self._signatures.slots(kind), run, 0, depth=1)
                        found.append(f"{name}({', '.join(given)})")
        return found


def dials(run: Run, made: Callable[[Script], Script]) -> list[Dial[Script]]:
    """The numbers that came to the change. Each script that they give is passed through `made`."""

    def dial(index: int, node: ast.expr, value: object) -> Dial[Script]:
        def turned(number: object) -> Script:
            return made(_with(run.script, index, node, literal(number)))

        return Dial(value, Shape(type(value)), turned)

    places = _constants(run.script)
    return [dial(*place) for place in places if is_number(place[2]) and _flows(place[2], run)]


def _constants(script: Script) -> Iterator[tuple[int, ast.expr, object]]:
    for index, statement in enumerate(script.statements):
        yield from ((index, node, value) for node, value in sites_of(statement).constants)


def _flows(value: object, run: Run) -> bool:
    """Whether it came to the change, whole or in part. Of a flag or `None`, nobody can tell."""
    if value is None or isinstance(value, bool) or not run.seen or value in run.seen:
        return True
    if isinstance(value, str) and len(value) > 1:
        texts = (x for x in run.seen if isinstance(x, str) and len(x) > 1)
        return any(text in value or value in text for text in texts)
    return False


def _subclasses(kind: type) -> list[type]:
    """Not those of earlier scripts, which live on until they are collected."""
    every: list[type] = type.__subclasses__(kind)
    direct = [x for x in every if "<locals>" not in x.__qualname__]
    return direct + [further for subclass in direct for further in _subclasses(subclass)]


def _variable_for(kind: type) -> str:
    name = snake(kind.__name__).rpartition("_")[2]
    return name if is_name(name) and not hasattr(builtins, name) else "result"
