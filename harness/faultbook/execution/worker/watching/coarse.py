"""Which functions a heavy test enters. Python's own profiler sees that far faster than a tracer."""

from __future__ import annotations

import sys
from _lsprof import Profiler
from types import CodeType, FrameType


class CoarseTracer:
    def __init__(self, profiler: Profiler, running: list[CodeType]) -> None:
        self._profiler, self._running = profiler, running

    @classmethod
    def taking_over(cls, frame: FrameType | None) -> CoarseTracer | None:
        """Ends this thread's tracing. None, and nothing ends, if a profiler is at work already."""
        if sys.getprofile():
            return None
        profiler = Profiler(subcalls=False, builtins=False)
        try:
            profiler.enable(subcalls=False, builtins=False)
        except ValueError:  # how Python says the same from 3.12 on
            return None
        running = []
        while frame:
            running.append(frame.f_code)
            frame = frame.f_back
        sys.settrace(None)
        return cls(profiler, running)

    def finish(self) -> list[CodeType]:
        """The code that may have run."""
        self._profiler.disable()
        called = [
            each.code for each in self._profiler.getstats() if isinstance(each.code, CodeType)
        ]
        return self._running + called
