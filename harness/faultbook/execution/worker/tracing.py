"""Which lines of some files run."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from faultbook.execution.worker.touches import Touches


class Tracer:
    def __init__(self, files: dict[str, str], touches: Touches, *, pure: bool) -> None:
        """`files` maps each file, as code objects name it, to the name to report."""
        self._lines: dict[str, set[int]] = {name: set() for name in files.values()}
        self._files = files
        self.work = 0
        self._tracers: dict[str, Any] = {}
        self._touches = touches
        self._unseen = touches.unseen_runs
        touches.sources = frozenset(files)
        self._hook = self._call
        sys.settrace(self._hook)
        if not pure:  # the guards can't be taken down, and pure code needs none
            self._guard()

    def _guard(self) -> None:
        import threading

        threading.settrace(self._hook)
        # Code that takes the hook for a while and hands it back would hide what ran meanwhile.
        sys.addaudithook(self._audit)
        self._main = threading.get_ident()
        self._thread = threading.get_ident

    def _audit(self, event: str, args: object) -> None:
        if event == "sys.settrace" and self._thread() == self._main:
            self._touches.unseen_runs += 1

    def _call(self, frame: FrameType, event: str, argument: object) -> Any:
        file = frame.f_code.co_filename
        if file not in self._tracers:
            name = self._files.get(file) or self._files.get(os.path.normpath(file))
            self._tracers[file] = name and self._line_tracer(self._lines[name])
        return self._tracers[file]

    def _line_tracer(self, lines: set[int]) -> Any:
        def trace(frame: FrameType, event: str, argument: object) -> Any:
            lines.add(frame.f_lineno)
            self.work += 1
            return trace

        return trace

    def take(self) -> dict[str, list[int]] | None:
        """The lines since the last call, or None if some may have run unseen."""
        complete = sys.gettrace() is self._hook and self._unseen == self._touches.unseen_runs
        found = {name: sorted(filter(None, lines)) for name, lines in self._lines.items() if lines}
        for lines in self._lines.values():
            lines.clear()
        self.work = 0
        if sys.gettrace() is not self._hook:
            sys.settrace(self._hook)
        self._unseen = self._touches.unseen_runs
        return found if complete else None
