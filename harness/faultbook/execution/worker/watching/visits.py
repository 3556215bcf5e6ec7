"""Which functions of the project a process has entered, found without tracing it.

A tracer would slow every test. Python 3.12 can report a function's first call alone, and 3.11
counts the first calls of each function by itself. A fork inherits what its parent has entered.
"""

from __future__ import annotations

import os
import sys
from array import array
from itertools import compress
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType
    from typing import Any

    from faultbook.execution.worker.orders import Visited

CODE_EVENTS = frozenset({"exec", "function.__new__", "object.__setattr__"})
"""The audit events with which code comes into use. It is their last argument."""
_SHOWING = ("doctest.py", "traceback.py", "warnings.py", "_py_warnings.py")
_PYTEST = f"{os.sep}_pytest{os.sep}"
_WORKER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIBRARY = os.path.dirname(os.__file__) + os.sep
_WARMUP_OFFSET = 52
_UNCALLED = 0xF8
_TOOL = 4


class _Counters:
    """Reads `co_warmup` of CPython 3.11, which starts at -8 and rises to 0 with the first calls."""

    def __init__(self) -> None:
        import ctypes

        self._memory = (ctypes.c_ubyte * sys.maxsize).from_address(_WARMUP_OFFSET)
        self._addresses = array("Q")

    def watch(self, code: CodeType) -> None:
        self._addresses.append(id(code))

    def entered(self) -> Iterable[bool]:
        return map(_UNCALLED.__ne__, map(self._memory.__getitem__, self._addresses))


class _Monitor:
    def __init__(self) -> None:
        self._monitoring: Any = vars(sys)["monitoring"]
        self._addresses = array("Q")
        self._started: set[int] = set()
        self._monitoring.use_tool_id(_TOOL, "faultbook")
        self._monitoring.register_callback(_TOOL, self._monitoring.events.PY_START, self._start)

    def _start(self, code: CodeType, offset: int) -> object:
        self._started.add(id(code))
        return self._monitoring.DISABLE

    def watch(self, code: CodeType) -> None:
        self._addresses.append(id(code))
        if self._monitoring.get_tool(_TOOL) == "faultbook":
            self._monitoring.set_local_events(_TOOL, code, self._monitoring.events.PY_START)
        else:
            self._started.add(id(code))

    def entered(self) -> Iterable[bool]:
        return map(self._started.__contains__, self._addresses)


class Visits:
    def __init__(self, installed: tuple[str, ...]) -> None:
        self._installed = installed
        self._watcher: _Counters | _Monitor | None = None
        self._codes: list[CodeType] = []
        """Kept alive, since the watcher knows them by their addresses."""
        self._names: list[tuple[str, str]] = []
        self._read: set[str] = set()
        self._shown: set[str] = set()

    def start(self) -> None:
        """Does nothing on an interpreter where the watcher is not seen to work."""
        import inspect

        if sys.implementation.name != "cpython":
            return
        try:
            watcher = _Monitor() if hasattr(sys, "monitoring") else _Counters()
        except (ImportError, ValueError):
            return
        probe = compile("pass", "<probe>", "exec")
        watcher.watch(probe)
        before = list(watcher.entered())
        exec(probe, {})
        if (before, list(watcher.entered())) == ([False], [True]):
            self._watcher, self._codes, self._names = watcher, [probe], [("", "")]
            self._watch(inspect.getsourcelines.__code__, "")

    def _watch(self, code: CodeType, file: str) -> None:
        assert self._watcher
        self._codes.append(code)
        self._names.append((file, code.co_qualname))
        self._watcher.watch(code)
        for inner in code.co_consts:
            # A function's own functions exist only once it has been entered.
            if isinstance(inner, CodeType) and "<locals>" not in inner.co_qualname:
                self._watch(inner, file)

    def _is_ours(self, file: str) -> bool:
        return bool(self._watcher) and file.endswith(".py") and not file.startswith(self._installed)

    def used(self, code: object) -> None:
        if type(code) is CodeType and self._is_ours(code.co_filename):
            self._watch(code, os.path.abspath(code.co_filename))

    def opened(self, file: str) -> None:
        """Code that reads a file as text can tell any change to it."""
        if not self._is_ours(file):
            return
        frame: FrameType | None = sys._getframe().f_back
        while frame:
            place = frame.f_code.co_filename
            standard = place.startswith(("<frozen ", _LIBRARY)) and "-packages" not in place
            if standard and frame.f_code.co_name == "get_code":
                return
            if _PYTEST in place or (standard and os.path.basename(place) in _SHOWING):
                self._shown.add(file)
                return
            if not standard and not place.startswith(_WORKER):
                break
            frame = frame.f_back
        self._read.add(file)

    def so_far(self) -> Visited | None:
        if not self._watcher:
            return None
        entered: dict[str, list[str]] = {}
        for file, name in compress(self._names, self._watcher.entered()):
            entered.setdefault(file, []).append(name)
        # Python keeps the lines that it has shown, so `inspect` gets those without opening a file.
        inspected = "getsourcelines" in entered.pop("")
        return {"entered": entered, "read": [*self._read, *(self._shown if inspected else ())]}
