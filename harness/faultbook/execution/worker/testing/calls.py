"""Which of the sources' functions some tests call."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from faultbook.execution.worker.paths import SourceNames


@contextmanager
def noting_calls(names: SourceNames, called: set[str]) -> Iterator[None]:
    seen: set[tuple[str, str]] = set()

    def note(frame: FrameType, event: str, argument: object) -> None:
        seen.add((frame.f_code.co_filename, frame.f_code.co_qualname))

    sys.settrace(note)
    threading.settrace(note)
    try:
        yield
    finally:
        sys.settrace(None)
        threading.settrace(None)
    called.update(f"{path}:{name}" for file, name in seen.copy() if (path := names.of(file)))
