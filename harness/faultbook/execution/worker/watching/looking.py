"""Noticing code that may depend on a source without running it, which no probe would show."""

from __future__ import annotations

import os
import sys

from faultbook.execution.worker.paths import SourceNames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from faultbook.execution.worker.places import Place

# Code in these reads a source only to import it, or to show lines that have run already.
_HARMLESS_READERS = tuple(
    f"{os.sep}{name}.py" for name in ("doctest", "traceback", "warnings", "_py_warnings")
)
# These start a program of the system's, such as `ldconfig`, as some libraries are imported.
_ASKING_THE_MACHINE = tuple(
    os.path.join(os.path.dirname(os.__file__), name)
    for name in (f"ctypes{os.sep}util.py", "platform.py", "uuid.py")
)
_IMPORTING = ("get_code", "_rewrite_test")
_READER_DEPTH = 12
_SPAWNING = frozenset({"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"})


class Lookout:
    def __init__(self, place: Place, sources: tuple[str, ...]) -> None:
        self._names = SourceNames(place, sources)
        self._has_looked = False
        sys.addaudithook(self._audit)

    def take(self) -> bool:
        """Whether a source was read as text, or a process started, since the last call."""
        has_looked, self._has_looked = self._has_looked, False
        return has_looked

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _SPAWNING:
            self._has_looked |= not _is_asked_by(_ASKING_THE_MACHINE)
        elif event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.fsdecode(arguments[0])
            if path.endswith(".py") and self._names.of(os.path.abspath(path)):
                self._has_looked |= not _is_asked_by(_HARMLESS_READERS)


def _is_asked_by(files: tuple[str, ...]) -> bool:
    frame: FrameType | None = sys._getframe()
    for _ in range(_READER_DEPTH):
        if frame is None:
            break
        code = frame.f_code
        if code.co_name in _IMPORTING or code.co_filename.endswith(files):
            return True
        if code.co_name == "<module>":  # frames further out only caused this module to run
            break
        frame = frame.f_back
    return False
