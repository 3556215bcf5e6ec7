"""Noting, as a script runs, all that a test could assert of it."""

import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import isnan
from types import FunctionType, ModuleType
from typing import Any

from faultbook.search.scripts.language import DOT, EFFECTS, HOLE, HOST_FILE, Fact
from faultbook.search.worker.spelling import Speller, Unspellable, is_name
from faultbook.search.worker.trips import is_by_statement

SCRIPT_FILE = "<script>"
# A longer value is looked into instead, since nobody could say whether it is right.
_LONGEST_VALUE = 200
_LONGEST_TEXT = 130
_LONGEST_COMPARED = 20_000
_READABLE = 50  # Past this, a part of a value may make the better assertion.
_ITEMS = 12  # Of an iterator, which may be endless.
_PARTS = 12
_DEPTH = 3  # As in `result.items[0].name`.
_VIEWS_A_VALUE = 100
_VIEWS_A_SCRIPT = 240  # Looking costs about as much as a quick test does.
_SLICED = f"list(itertools{DOT}islice({HOLE}, {_ITEMS}))"
_HELPERS = {f"itertools{DOT}islice": islice, f"math{DOT}isnan": isnan}
_MUTABLE = (list, dict, set, bytearray)


@lru_cache(maxsize=4096)
def _getter(view: str) -> Callable[[Any], Any]:
    found: Callable[[Any], Any] = eval(f"lambda it: {view.replace(HOLE, 'it')}", dict(_HELPERS))
    return found


class Observer:
    """The script's code calls its public methods."""

    def __init__(
        self,
        speller: Speller,
        names: dict[str, Any],
        warned: list[Any],
        inspects: Callable[[int], bool],
        words: Collection[str],
    ) -> None:
        """`inspects` says whether to look at a statement's values. `words` are looked at first."""
        self._speller, self._names, self._warned = speller, names, warned
        self._inspects, self._words = inspects, words
        self.facts: list[Fact] = []
        self.callees: dict[str, Any] = {}
        self.classes: dict[str, type] = {}
        """By variable."""
        self.results: dict[int, type] = {}
        """By statement."""
        self.escaped: BaseException | None = None
        """What ended the script from outside."""
        self._statement, self._heard, self._views_left = 0, 0, _VIEWS_A_SCRIPT

    def callee(self, text: str, callee: Any) -> Any:
        self.callees[text] = callee
        return callee

    def see(self, line: int, value: object, variables: Mapping[str, object]) -> None:
        self.results[self._statement] = type(value)
        if self._inspects(self._statement):
            heard = len(self._warned)
            self._look(line, HOLE, value)
            for name, other in variables.items() if isinstance(value, _MUTABLE) else ():
                if type(other) is type(value) and is_name(name):
                    view = f"{HOLE} is {name}"
                    self.facts.append(
                        Fact(self._statement, line, view, "value", str(value is other))
                    )
            del self._warned[heard:]  # looking is not part of the statement

    def pin(self, line: int, value: object) -> bool:
        """Some values look like a literal, and are not equal to it."""
        kind, text = self._spelt(value)
        is_equal = False
        with suppress(Exception):
            is_equal = kind == "value" and bool(value == self._names["_evaluate"](text))
        self.facts.append(Fact(self._statement, line, HOLE, kind if is_equal else "done", text))
        return True

    def ended(self, error: BaseException | None = None) -> bool:
        """Called after each statement. Whether the script has to stop."""
        if error and not isinstance(error, Exception | SystemExit):
            self.escaped = error
            return True
        fact = self._failure(error) if error else Fact(self._statement, 0, "", "done")
        heard = (x.category for x in self._warned[self._heard :])
        # These come from the collector, whenever it runs.
        if category := next((x for x in heard if x is not ResourceWarning), None):
            fact = fact._replace(
                warning=next(filter(None, map(self._speller.name, category.__mro__)))
            )
        self.facts.append(fact)
        self._statement, self._heard = self._statement + 1, len(self._warned)
        return fact.kind == "broke"

    def finish(self, variables: dict[str, object], order: tuple[str, ...], effects: bool) -> None:
        """`order` has the last statement's variables first: looking at one may change another."""
        self.classes = {name: type(variables[name]) for name in order if name in variables}
        if self._inspects(self._statement):
            for effect in EFFECTS if effects else ():
                self.facts.append(
                    Fact(self._statement, 0, effect, *self._spelt(eval(effect, self._names)))
                )
            for name in self.classes:
                self._look(0, name, variables[name])

    def _spelt(self, value: object) -> tuple[Any, str]:
        try:
            text = self._speller.spell(value)
        except Exception:  # beside `Unspellable`, whatever the value's own methods raise
            return "done", ""
        is_text = isinstance(value, str | bytes)
        if len(text) <= (_LONGEST_TEXT if is_text else _LONGEST_VALUE):
            return ("done", "") if 'float("nan")' in text else ("value", text)
        return ("long", text) if is_text and len(text) <= _LONGEST_COMPARED else ("done", "")

    def _failure(self, error: BaseException) -> Fact:
        bases = list(filter(None, map(self._speller.name, type(error).__mro__)))
        message = ""
        with suppress(Exception):
            message = str(error)[:300].encode(errors="backslashreplace").decode()
        try:
            self._speller.spell(message)
        except Unspellable:  # it goes on to a path or an address
            message = re.split(rf"[/\\<]|{HOST_FILE}", message)[0]
        is_specific = bases[0] not in ("Exception", "BaseException")
        kind: Any = "raised" if is_specific and self._is_meant(error, message) else "broke"
        return Fact(self._statement, 0, "", kind, bases[0], message, bases)

    def _is_meant(self, error: BaseException, message: str) -> bool:
        """Whether some code chose to raise it, rather than tripped."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace
        code, module = trace.tb_frame.f_code, trace.tb_frame.f_globals.get("__name__")
        is_own = self._speller.owns(module)
        if isinstance(error, AssertionError):
            return is_own and bool(message)
        if self._speller.is_own(type(error)):
            return True
        # A container passes on the KeyError of the dictionary inside it.
        if is_own and isinstance(error, KeyError) and code.co_name.endswith("item__"):
            return True
        # A library's own class of errors is a part of the package's behaviour, as in Django.
        is_special = type(error).__module__.partition(".")[0] not in sys.stdlib_module_names
        return is_by_statement(trace) and (is_own or is_special or code.co_filename == SCRIPT_FILE)

    def _look(self, line: int, root: str, value: object) -> None:
        """Breadth first, so that a large object has its plainest views."""
        waiting: deque[tuple[str, str, Any, int]] = deque([(root, HOLE, value, 0)])
        seen: dict[int, object] = {}
        for _ in range(min(_VIEWS_A_VALUE, max(self._views_left, 1))):
            if not waiting:
                break
            outer, step, holder, depth = waiting.popleft()
            self._views_left -= 1
            # Even `dir` and `isinstance` run the value's own code.
            with suppress(Exception):
                value = _getter(step)(holder)
                if step == _SLICED and len(value) < _ITEMS:
                    step = f"list({HOLE})"
                view = step.replace(HOLE, outer)
                kind, text = self._spelt(value)
                self.facts.append(Fact(self._statement, line, view, kind, text))
                if depth < _DEPTH and id(value) not in seen and not step.startswith("type("):
                    seen[id(value)] = value
                    steps = self._views(value, kind == "value" and len(text) <= _READABLE, depth)
                    waiting += [(view, inner, value, depth + 1) for inner in steps]

    def _views(self, value: Any, is_readable: bool, depth: int) -> Iterator[str]:
        """The expressions by which a person would look into a value."""
        kind = type(value)
        if kind.__module__ == "unittest.mock" or isinstance(value, FunctionType | ModuleType):
            return
        if isinstance(value, type):
            if "<locals>" in value.__qualname__ and self._speller.is_own(value):
                yield from self._members(value, value)
            return
        if isinstance(value, float) and value != value:
            yield f"math{DOT}isnan({HOLE})"
        elif isinstance(value, Iterator):
            yield _SLICED
        elif self._speller.is_own(kind):
            yield from self._members(value, kind)
            yield from self._contents(value)
        elif isinstance(value, tuple | list | set | frozenset | dict):
            yield from () if is_readable else (*self._parts(value), f"len({HOLE})")
        elif hasattr(kind, "tolist"):
            yield f"{HOLE}.tolist()"
        elif not is_readable and kind.__module__ != "builtins" and not isinstance(value, str):
            # Another library's object, such as a response. Its insides are not ours to pin.
            yield from self._members(value, kind) if not depth else ()
            yield from self._contents(value) if isinstance(value, Mapping) or not depth else ()
            if any("__str__" in vars(base) for base in kind.__mro__[:-1]):
                yield f"str({HOLE})"
        if kind.__module__ != "builtins":
            yield f"type({HOLE})"

    def _contents(self, value: object) -> Iterator[str]:
        if isinstance(value, Mapping):
            yield from self._parts(value)
            yield f"dict({HOLE})"
        elif hasattr(type(value), "__iter__"):
            yield _SLICED
        if hasattr(type(value), "__len__"):
            yield f"len({HOLE})"

    def _members(self, value: object, kind: type) -> Iterator[str]:
        public = (name for name in dir(value) if name[0] != "_" and is_name(name))
        names = [name for name in public if not callable(getattr(kind, name, None))]
        yield from (f"{HOLE}.{x}" for x in sorted(names, key=lambda x: x not in self._words))
        for name in ("str", "repr") if value is not kind else ():
            if self._speller.owns(getattr(getattr(kind, f"__{name}__"), "__module__", None)):
                yield f"{name}({HOLE})"

    def _parts(self, value: Any) -> Iterator[str]:
        if isinstance(value, Mapping):
            keys = (self._spelt(key) for key in islice(value, _PARTS))
            yield from (f"{HOLE}[{x}]" for kind, x in keys if kind == "value" and DOT not in x)
            yield f"list({HOLE})"
            return
        first = next(iter(value), None)
        is_own = self._speller.is_own(type(first)) and len({*map(type, islice(value, _PARTS))}) == 1
        views = (
            [x.replace(HOLE, "item") for x in self._members(first, type(first))] if is_own else []
        )
        if isinstance(value, set | frozenset):
            yield from (f"{{{view} for item in {HOLE}}}" for view in views)
        else:
            yield from (f"[{view} for item in {HOLE}]" for view in views if len(value) > 1)
            yield from (f"{HOLE}[{place}]" for place in range(min(len(value), _PARTS)))
            if first is not None and not is_own and type(first).__module__ != "builtins":
                yield f"[str(item) for item in {HOLE}]"
