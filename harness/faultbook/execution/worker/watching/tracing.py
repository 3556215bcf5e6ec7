"""Which lines of a job's sources run, and when some may have run unseen."""

from __future__ import annotations

import os
import sys

from faultbook.execution.worker.outcomes import INLINE
from faultbook.execution.worker.paths import SourceNames
from faultbook.execution.worker.watching.coarse import CoarseTracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from faultbook.execution.worker.orders import Footprint, Order
    from faultbook.execution.worker.watching.touches import Touches

EVERY_LINE = 0
# Code in these reads a source only to import it, or to show lines that have run already.
_HARMLESS_READERS = ("doctest.py", "traceback.py", "warnings.py", "_py_warnings.py")
_IMPORTING = ("get_code", "_rewrite_test")
_READER_DEPTH = 12
_HEAVY_WORK = 200_000
"""Lines and calls of one test, after which only the functions that it enters are noted."""


class Tracer:
    def __init__(self, order: Order, touches: Touches) -> None:
        inline = order["source"] is not None
        self._names = None if inline else SourceNames(order["place"], order["sources"])
        self._sources = ("",) if inline else order["sources"]
        self._lines: dict[str, set[int]] = {name: set() for name in self._sources}
        self.work = 0
        """How many lines have run since the last `take`, counting repeats."""
        self._tracers: dict[str, Any] = {}
        self._libraries: set[str] = set()
        self._touches = touches
        self._spawns = touches.spawns
        self._blinded = False
        self._may_coarsen = bool(order["session"])
        self._calls = 0
        self._coarse: CoarseTracer | None = None
        self._hook = self._call
        sys.settrace(self._hook)
        if not order["pure"]:  # the guards can't be taken down, and pure code needs none
            self._guard()

    def _guard(self) -> None:
        import threading

        threading.settrace(self._hook)
        self._current_thread = threading.get_ident
        self._main_thread = threading.get_ident()
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            self._opened(args[0])
        elif event in ("os.fork", "os.forkpty"):
            self._blinded = True
        elif event == "sys.settrace" and self._current_thread() == self._main_thread:
            # Code that takes the hook for a while and hands it back hides what ran meanwhile.
            self._blinded = True
        elif event == "sys.setprofile" and self._coarse:
            self._blinded = True

    def _opened(self, target: object) -> None:
        """Code that reads a source as text can tell any change to it."""
        if not self._names or not isinstance(target, str | bytes | os.PathLike):
            return
        path = os.fsdecode(target)
        name = self._names.of(os.path.abspath(path)) if path.endswith(".py") else None
        if name and not _is_harmless_read():
            self._lines[name].add(EVERY_LINE)

    def _call(self, frame: FrameType, event: str, argument: object) -> Any:
        # Nearly every call is pytest's own, and reading `f_code` would run each audit hook.
        home = frame.f_globals.get("__file__")
        if type(home) is str and home in self._libraries:
            return None
        self._calls += 1
        if self._calls == _HEAVY_WORK:
            self._coarsen(frame)
        file = frame.f_code.co_filename
        tracer = self._tracers[file] if file in self._tracers else self._first_call(file)
        if tracer is None and home == file and file.startswith(self._touches.installed):
            self._libraries.add(file)
        return tracer

    def _first_call(self, file: str) -> Any:
        inline = "" if file == f"{INLINE}.py" else None
        name = self._names.of(file) if self._names else inline
        self._tracers[file] = None if name is None else self._line_tracer(self._lines[name])
        return self._tracers[file]

    def _line_tracer(self, lines: set[int]) -> Any:
        def trace(frame: FrameType, event: str, argument: object) -> Any:
            lines.add(frame.f_lineno or -1)
            self.work += 1
            if self.work == _HEAVY_WORK:
                self._coarsen(frame)
            return trace

        return trace

    def _coarsen(self, frame: FrameType) -> None:
        if self._may_coarsen and not self._coarse and self._current_thread() == self._main_thread:
            blinded = self._blinded
            self._coarse = CoarseTracer.taking_over(frame)
            self._blinded = blinded

    def _resume(self, coarse: CoarseTracer) -> None:
        blinded, self._coarse = self._blinded, None
        entered = coarse.finish()
        sys.settrace(self._hook)
        self._blinded = blinded
        for code in entered:
            if self._names and (name := self._names.of(code.co_filename)):
                self._lines[name].update(line for _, _, line in code.co_lines() if line)

    def untraced(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For a library's function that makes many calls, and none into a project."""

        def call(*arguments: Any, **options: Any) -> Any:
            if sys.gettrace() is not self._hook or self._current_thread() != self._main_thread:
                return function(*arguments, **options)
            blinded = self._blinded
            sys.settrace(None)
            try:
                return function(*arguments, **options)
            finally:
                sys.settrace(self._hook)
                self._blinded = blinded

        return call

    def take(self) -> Footprint:
        """What has run since the last call."""
        if self._coarse:
            self._resume(self._coarse)
        if self._blinded or sys.gettrace() is not self._hook:
            found = {name: [EVERY_LINE] for name in self._sources}
            sys.settrace(self._hook)
        else:
            found = {name: sorted(lines) for name, lines in self._lines.items() if lines}
        for name in found:
            self._lines[name].clear()
        spawned = self._spawns != self._touches.spawns
        self._spawns, self._blinded, self.work = self._touches.spawns, False, 0
        self._calls = 0
        return {"lines": found, "spawned": spawned}


def _is_harmless_read() -> bool:
    frame: FrameType | None = sys._getframe()
    for _ in range(_READER_DEPTH):
        if frame is None:
            break
        code = frame.f_code
        if code.co_name in _IMPORTING or os.path.basename(code.co_filename) in _HARMLESS_READERS:
            return True
        if code.co_name == "<module>":  # frames further out only caused this module to run
            break
        frame = frame.f_back
    return False
