"""Running a script, and noting all that a test could assert of it."""

import io
import json
import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache, lru_cache
from importlib import import_module
from itertools import islice
from math import isnan
from opcode import opname
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.scripting.fence import Fence, Trespass
from faultbook.execution.worker.scripting.language import (
    CALLABLE,
    DOT,
    EFFECTS,
    FIXTURE,
    HOLE,
    Fact,
    RunRequest,
    Script,
    Transcript,
    bound_by,
    variables_in,
)
from faultbook.execution.worker.scripting.spelling import Speller, is_name, local_folders

# A longer value is looked into instead, since nobody could say whether it is right.
_LONGEST_VALUE = 240
_LONGEST_TEXT = 160
_ITEMS = 12  # Of an iterator, which may be endless.
_PARTS = 6
_DEPTH = 3  # As in `result.items[0].name`.


@cache
def _tools(packages: tuple[str, ...], root: str, scratch: str) -> tuple[Speller, Fence]:
    return Speller(packages, local_folders(root, scratch)), Fence()


def run_script(execution: Execution, payload: tuple[Any, ...], seconds: float) -> str | None:
    """A `Transcript` as JSON. None for a script that has to do with the outside world."""
    request, place = RunRequest(*payload), execution.request["place"]
    speller, fence = _tools(request.packages, place["root"], place["scratch"])
    execution.clock.start(execution.request["load_seconds"])
    names = _imported(request.script)
    execution.clock.start(seconds)
    with warnings.catch_warnings(record=True, action="always") as warned, _fixtures(names, warned):
        depth = _DEPTH if request.inspecting else 0
        observer = _Observer(speller, fence, names, warned, depth)
        fence.close(watching=request.watching)
        try:
            transcript = observer.run(request.script)
        except Trespass:
            return None
        finally:
            fence.open()
    return None if fence.crossed else json.dumps(transcript)


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextmanager
def _fixtures(names: dict[str, Any], warned: list[Any]) -> Iterator[None]:
    """Stand-ins for as much of pytest's fixtures as `EFFECTS` use."""
    out, err, log = io.BytesIO(), io.BytesIO(), _Log()
    # Unlike a StringIO these have a `buffer`, as the real streams do.
    stdout, stderr = (
        io.TextIOWrapper(x, "utf-8", newline="", write_through=True) for x in (out, err)
    )

    def readouterr() -> SimpleNamespace:
        return SimpleNamespace(out=out.getvalue().decode(), err=err.getvalue().decode())

    names[f"{FIXTURE}capsys"] = SimpleNamespace(readouterr=readouterr)
    names[f"{FIXTURE}caplog"], names[f"{FIXTURE}recwarn"] = log, warned
    logging.root.addHandler(log)
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr):
            yield
    finally:
        logging.root.removeHandler(log)


@lru_cache(maxsize=4096)
def _compiled(line: str) -> CodeType:
    try:
        return compile(line, "<script>", "eval")
    except SyntaxError:
        return compile(line, "<script>", "exec")


def _imported(script: Script) -> dict[str, Any]:
    found: dict[str, Any] = {f"itertools{DOT}islice": islice, f"math{DOT}isnan": isnan}
    with warnings.catch_warnings(action="ignore"):
        for name in (name for line in script for name in _compiled(line).co_names if DOT in name):
            if not name.startswith(FIXTURE):
                module, _, member = name.replace(DOT, ".").rpartition(".")
                found[name] = getattr(import_module(module), member)
    return found


class _Observer:
    def __init__(
        self, speller: Speller, fence: Fence, names: dict[str, Any], warned: list[Any], depth: int
    ) -> None:
        self._speller, self._names, self._warned, self._depth = speller, names, warned, depth
        self._fence = fence
        self._facts: list[Fact] = []

    def run(self, script: Script) -> Transcript:
        classes: list[str | None] = []
        for number, line in enumerate(script):
            variable = bound_by(line)
            fact, value = self._try(number, HOLE, line)
            self._facts.append(fact)
            if fact.kind == "broke" or (variable and fact.kind == "raised"):
                return {"facts": self._facts, "classes": classes}
            classes.append(self._class_of(self._names[variable] if variable else value))
            if fact.kind == "done" and not variable:
                self._inspect(number, HOLE, value, self._depth)
        for effect in EFFECTS if self._depth else ():
            self._look(len(script), effect, effect, 0)
        # The last line's variables first, since looking at one object may change another.
        used = [name for line in reversed(script) for name in variables_in(line)]
        for name in dict.fromkeys(used) if self._depth else ():
            self._look(len(script), name, name, self._depth)
        return {"facts": self._facts, "classes": classes}

    def _class_of(self, value: object) -> str | None:
        if isinstance(value, FunctionType):
            return CALLABLE
        return self._speller.name(type(value)) if self._is_own(type(value)) else None

    def _is_own(self, thing: object) -> bool:
        return self._speller.owns(getattr(thing, "__module__", None))

    def _try(self, line: int, view: str, source: str) -> tuple[Fact, Any]:
        code, value, earlier = _compiled(source), None, len(self._warned)
        try:
            value = self._fence.evaluate(code, self._names)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            fact = self._failure(line, view, error)
        else:
            fact = Fact(line, view, *self._spelt(value))
        for warning in self._warned[earlier:][:1]:
            category = next(filter(None, map(self._speller.name, warning.category.__mro__)))
            fact = fact._replace(warning=category)
        return fact, value

    def _spelt(self, value: object) -> tuple[Any, str]:
        try:
            text = self._speller.spell(value)
        except Exception:  # beside `Unspellable`, whatever the value's own methods raise
            return "done", ""
        longest = _LONGEST_TEXT if isinstance(value, str | bytes | int) else _LONGEST_VALUE
        return ("done", "") if len(text) > longest or 'float("nan")' in text else ("value", text)

    def _failure(self, line: int, view: str, error: BaseException) -> Fact:
        bases = list(filter(None, map(self._speller.name, type(error).__mro__)))
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace
        frame = trace.tb_frame
        by_statement = opname[frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
        own = self._speller.owns(frame.f_globals.get("__name__"))
        meant = own and by_statement and not isinstance(error, AssertionError)
        # A container passes on the KeyError of the dictionary inside it.
        meant |= own and isinstance(error, KeyError) and frame.f_code.co_name.endswith("item__")
        specific = bases[0] not in ("Exception", "BaseException")
        kind: Any = "raised" if meant and specific else "broke"
        message = ""
        with suppress(Exception):
            message = str(error)[:200].encode(errors="backslashreplace").decode()
        return Fact(line, view, kind, bases[0], message, bases)

    def _look(self, line: int, view: str, source: str, depth: int) -> None:
        crossed = self._fence.crossed
        fact, value = self._try(line, view, source)
        if self._fence.crossed:  # such as an address in a `repr`, which spoils only this view
            self._fence.crossed = crossed
            return
        if "islice" in source and isinstance(value, list) and len(value) < _ITEMS:
            view = view.replace(f"itertools{DOT}islice(", "", 1).replace(f", {_ITEMS}))", ")", 1)
        self._facts.append(fact._replace(view=view))
        if fact.kind == "done":
            self._inspect(line, view, value, depth)

    def _inspect(self, line: int, view: str, value: object, depth: int) -> None:
        views: list[str] = []
        with suppress(Exception):  # even `dir` and `isinstance` run the value's own code
            views += self._views(value) if depth else ()
        for inner in views:
            self._names["it"] = value
            self._look(line, inner.replace(HOLE, view), inner.replace(HOLE, "it"), depth - 1)

    def _views(self, value: Any) -> Iterator[str]:
        """The expressions by which a person would look into a value that has no literal."""
        if isinstance(value, float):  # only a NaN has no literal
            yield f"math{DOT}isnan({HOLE})"
        elif isinstance(value, Iterator):
            yield f"list(itertools{DOT}islice({HOLE}, {_ITEMS}))"
        elif self._is_own(type(value)):
            yield from self._members(value)
            if isinstance(value, Mapping):
                yield f"dict({HOLE})"
            elif hasattr(value, "__iter__"):
                yield f"list(itertools{DOT}islice({HOLE}, {_ITEMS}))"
            yield from [f"len({HOLE})"] if hasattr(value, "__len__") else ()
            yield from [f"type({HOLE}).__name__"] if self._speller.name(type(value)) else ()
        elif hasattr(value, "tolist"):
            yield f"{HOLE}.tolist()"
        elif isinstance(value, tuple | list | set | frozenset | dict):
            yield from self._parts(value)
            yield f"len({HOLE})"
        elif not isinstance(value, str | bytes | int) and self._speller.name(type(value)):
            # Another library's object, such as a path.
            yield from (
                [f"str({HOLE})"]
                if any("__str__" in vars(x) for x in type(value).__mro__[:-1])
                else ()
            )
            yield f"type({HOLE}).__name__"

    def _members(self, value: object) -> Iterator[str]:
        kind = type(value)
        for name in dir(value):
            if (
                is_name(name)
                and not name.startswith("_")
                and not callable(getattr(kind, name, None))
            ):
                yield f"{HOLE}.{name}"
        for name in ("str", "repr"):
            if self._is_own(getattr(kind, f"__{name}__")):
                yield f"{name}({HOLE})"

    def _parts(self, value: Any) -> Iterator[str]:
        first = next(iter(value), None)
        members = list(self._members(first)) if self._is_own(type(first)) else []
        views = [member.replace(HOLE, "item") for member in members]
        if isinstance(value, dict):
            keys = (self._spelt(key) for key in islice(value, _PARTS))
            yield from (f"{HOLE}[{text}]" for kind, text in keys if kind == "value")
        elif isinstance(value, set | frozenset):
            yield from (f"{{{view} for item in {HOLE}}}" for view in views)
        elif views and len(set(map(type, value))) == 1:
            yield from (f"[{view} for item in {HOLE}]" for view in views)
        else:
            yield from (f"{HOLE}[{place}]" for place in range(min(len(value), _PARTS)))
