"""Following the outermost calls into a package's public names, as lines of source.

A script need not repeat what the test did exactly. It is only a place for the search to start,
and all that is asserted of it comes from running it on its own.
"""

import contextlib
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from types import CodeType, FrameType
from typing import Any

from faultbook.execution.worker.scripting.arguments import is_like_a_clock, spell_object
from faultbook.execution.worker.scripting.language import (
    BOX,
    PHRASES,
    Script,
    renumbered,
    variables_in,
)
from faultbook.execution.worker.scripting.spelling import Speller, Unspellable

_MOST_LINES = 10  # Nobody would merge a longer test, nor one with a longer line.
_LONGEST_LINE = 400
_CALLS_A_TEST = 40  # Of one function. A loop or a property test would fill the record.
_SCRIPTS_A_FUNCTION = 250
_SCRIPTS_A_LINE = 20
"""A suite may enter through one function, such as `render`, thousands of times. So a call is also
kept if it runs a line in focus that fewer than so many others have run."""
_CONSTRUCTORS = ("__init__", "__new__")

_signature = cache(inspect.signature)

SourceLine = tuple[str, int]


class CallFollower:
    def __init__(self, speller: Speller, source_in_focus: Callable[[CodeType], str | None]) -> None:
        self.scripts: dict[Script, None] = {}
        self.reaching: dict[str, list[Script]] = defaultdict(list)
        """By source, those that were kept for the lines in focus that they ran."""
        self._source_in_focus = source_in_focus
        self._sources: dict[tuple[str, CodeType], str | None] = {}
        self._running: set[SourceLine] = set()
        """The lines in focus that the open call has run."""
        self._ran: list[frozenset[SourceLine]] = []
        """The same, for each of `_lines`."""
        self._speller = speller
        self._owns = cache(speller.owns)
        self._lines: list[str] = []
        self._histories: dict[str, set[int]] = {}
        """For each variable, the lines that made it what it is."""
        self._objects: dict[int, tuple[object, str]] = {}
        """By address. The objects are kept alive, so that no other takes an address over."""
        self._recent: Counter[object] = Counter()
        self._kept: Counter[object] = Counter()
        self._open: tuple[str, object] | None = None
        """The call that has not returned yet, and the object that it initialises."""

    def follow(self) -> None:
        """From now on, or again with a new test."""
        self._recent.clear()
        self._open = None
        sys.settrace(self._call)

    def _source(self, code: CodeType) -> str | None:
        key = code.co_filename, code  # code objects of different files can be equal
        if key not in self._sources:
            self._sources[key] = self._source_in_focus(code)
        return self._sources[key]

    def _call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not self._owns(frame.f_globals.get("__name__")):
            return None
        code, caller = frame.f_code, frame.f_back
        if self._open:
            return self._line if self._source(code) else None
        self._recent[code] += 1
        if self._recent[code] > _CALLS_A_TEST:
            return None
        resumed = code.co_flags & inspect.CO_GENERATOR and frame.f_lineno != code.co_firstlineno
        awaited = code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
        importing = caller and caller.f_code.co_name == "<module>"
        if resumed or awaited or (caller and importing and self._owns(_module(caller))):
            return None
        # The suite's objects may do anything when they are looked at, and must not fail for it.
        with contextlib.suppress(Exception):
            self._open = self._spell_call(frame)
            self._running = set()
            frame.f_trace_lines = bool(self._source(code))
            return self._return
        return None

    def _line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line" and (source := self._source(frame.f_code)):
            self._running.add((source, frame.f_lineno))
        return self._line

    def _return(self, frame: FrameType, event: str, value: object) -> Any:
        self._line(frame, event, value)
        if event == "return" and self._open:
            (line, made), self._open = self._open, None
            if made is None and not frame.f_code.co_flags & inspect.CO_GENERATOR:
                is_new = self._owns(type(value).__module__) and id(value) not in self._objects
                made = value if is_new else None
            self._note(line, made, frame.f_code)
        return self._return

    def _note(self, line: str, made: object, code: CodeType | None = None) -> str | None:
        """The variable for what the line made. None if the script would be too long."""
        used = variables_in(line)
        earlier = sorted(set().union(*(self._histories[name] for name in used)))
        if len(earlier) >= _MOST_LINES or len(line) > _LONGEST_LINE:
            return None
        self._ran.append(frozenset(self._running if code else ()))
        if code:
            self._keep(earlier, line, code)
        number, variable = len(self._lines), None
        if made is not None:
            variable = f"v{number}"
            self._objects[id(made)] = made, variable
        self._lines.append(f"{variable} = {line}" if variable else line)
        # A line that makes something is taken to leave its arguments as they were.
        for name in [variable] if variable else used[:1]:
            self._histories[name] = {*earlier, number}
        return variable

    def _keep(self, earlier: list[int], line: str, code: CodeType) -> None:
        # What an earlier line ran counts too: a template is compiled, and only later rendered.
        ran = self._ran[-1].union(*(self._ran[number] for number in earlier))
        rare = [place for place in ran if self._kept[place] < _SCRIPTS_A_LINE]
        if not rare and self._kept[code] >= _SCRIPTS_A_FUNCTION:
            return
        script = renumbered([*(self._lines[number] for number in earlier), line])
        if script not in self.scripts:
            self.scripts[script] = None
            self._kept.update([code, *rare])
            for source in {source for source, _ in rare}:
                self.reaching[source].append(script)

    def _spell_call(self, frame: FrameType) -> tuple[str, object]:
        code, given = frame.f_code, frame.f_locals
        name, first = code.co_name, given[code.co_varnames[0]] if code.co_argcount else None
        if name in _CONSTRUCTORS:
            kind = first if isinstance(first, type) else type(first)
            for base in kind.mro():  # a test's own subclass stands for the class that it extends
                function = getattr(base, name)
                public = self._owns(base.__module__) and self._speller.name(base)
                if public and getattr(inspect.unwrap(function), "__code__", None) is code:
                    made = first if name == "__init__" else None
                    return f"{public}({', '.join(self._arguments(function, given, 1))})", made
            raise Unspellable
        owner, _, _ = code.co_qualname.rpartition(".")
        if not owner:
            function = frame.f_globals[name]
            return self._plain_call(self._speller.name(function), function, given), None
        kept = inspect.getattr_static(frame.f_globals[owner], name)
        if isinstance(kept, classmethod | staticmethod):
            is_static = isinstance(kept, staticmethod)
            public = self._speller.name(frame.f_globals[owner] if is_static else first)
            callee = f"{public}.{name}" if public and not name.startswith("_") else None
            return self._plain_call(callee, kept.__func__, given, 0 if is_static else 1), None
        return self._method_call(self._spell(first), name, kept, given), None

    def _plain_call(
        self, callee: str | None, function: Any, given: Mapping[str, Any], skipped: int = 0
    ) -> str:
        if not callee:
            raise Unspellable
        return f"{callee}({', '.join(self._arguments(function, given, skipped))})"

    def _method_call(self, target: str, name: str, kept: Any, given: Mapping[str, Any]) -> str:
        if name in PHRASES:
            return PHRASES[name].format(target, *self._arguments(kept, given, 1))
        if name == "__call__":
            return self._plain_call(target, kept, given, 1)
        if name.startswith("_"):
            raise Unspellable
        if not isinstance(kept, property):
            return self._plain_call(f"{target}.{name}", kept, given, 1)
        if kept.fset and len(given) == 2:
            return f"{target}.{name} = {self._arguments(kept.fset, given, 1)[0]}"
        return f"{target}.{name}"

    def _arguments(self, function: Any, given: Mapping[str, Any], skipped: int) -> list[str]:
        """Those that are required by position, and the others by name."""
        parameters = list(_signature(function).parameters.values())[skipped:]
        has_more = any(x.kind == x.VAR_POSITIONAL and given[x.name] for x in parameters)
        found: list[str] = []
        for parameter in parameters:
            value = given[parameter.name]
            if parameter.kind == parameter.VAR_POSITIONAL:
                found += map(self._spell, value)
            elif parameter.kind == parameter.VAR_KEYWORD:
                found += [f"{x}={self._spell(value[x])}" for x in value if x.isidentifier()]
            elif parameter.kind == parameter.KEYWORD_ONLY and parameter.default is parameter.empty:
                found.append(f"{parameter.name}={self._spell(value)}")
            elif parameter.default is parameter.empty or (
                has_more and parameter.kind != parameter.KEYWORD_ONLY
            ):
                found.append(self._spell(value))
            elif value is not parameter.default:
                name = "" if parameter.kind == parameter.POSITIONAL_ONLY else f"{parameter.name}="
                with contextlib.suppress(Unspellable):
                    found.append(name + self._spell(value))
        return found

    def _spell(self, value: object) -> str:
        return self._speller.spell(value, self._spell_object)

    def _spell_object(self, value: object) -> str:
        if id(value) in self._objects:
            return self._objects[id(value)][1]
        try:
            return spell_object(value, self._speller, self._spell)
        except Unspellable:
            if not is_like_a_clock(value):
                raise
        return f"lambda: {self._note(BOX, [])}[0]"


def _module(frame: FrameType) -> object:
    return frame.f_globals.get("__name__")
