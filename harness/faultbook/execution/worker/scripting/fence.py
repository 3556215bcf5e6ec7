"""Keeping calls that nobody has read from the world outside their process.

The search makes up arguments, and one of them may be a path or an address. So a script may not
touch files, sockets or processes at all. One that asks for the time, for chance or for the
environment is not stopped, but is marked, since a test of it would pin more than the code.
"""

import sys
from types import CodeType, FrameType
from typing import Any

_REFUSED = (
    *("open", "os.", "shutil.", "subprocess.", "socket.", "ctypes.", "tempfile.", "glob."),
    *("pathlib.", "sqlite3.", "signal.", "webbrowser.", "winreg.", "syslog.", "resource."),
    *(
        "fcntl.",
        "mmap.",
        "pty.",
        "_thread.start",
        "_winapi.",
        "_posixsubprocess.",
        "builtins.input",
    ),
)
_CLOCKS = frozenset({"now", "today", "utcnow", "fromtimestamp", "astimezone", "timestamp"})
_SYSTEM = frozenset({"time", "posix", "nt", "pwd", "_locale", "_socket", "_uuid"})
_HARMLESS = frozenset({"fspath", "_path_normpath", "_path_splitroot_ex", "strftime"})


class Trespass(BaseException):
    pass


class Fence:
    """There is no taking an audit hook down, so a process makes one of these and reuses it."""

    def __init__(self) -> None:
        self.crossed = False
        self._closed = self._watching = False
        sys.addaudithook(self._audit)

    def close(self, *, watching: bool) -> None:
        """With `watching`, `evaluate` also notices clocks and the like, which slows the code."""
        self.crossed, self._closed, self._watching = False, True, watching

    def open(self) -> None:
        self._closed = False

    def evaluate(self, code: CodeType, names: dict[str, Any]) -> Any:
        if not self._watching:
            return eval(code, names)
        sys.setprofile(self._profile)
        try:
            return eval(code, names)
        finally:
            sys.setprofile(None)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._closed and event.startswith(_REFUSED) and not _is_importing(sys._getframe()):
            self.crossed = True
            raise Trespass(event)

    def _profile(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":
            shows_address = called is id and frame.f_code.co_name in ("__repr__", "__str__")
            asks = shows_address or _asks_the_world(called)
            if not asks or frame.f_globals.get("__name__") == "logging":
                return
        elif event != "call" or frame.f_globals.get("__name__") != "os":
            return
        if not _is_importing(frame):
            self.crossed = True
            if getattr(called, "__name__", None) == "sleep":
                raise Trespass("sleep")


def _asks_the_world(called: Any) -> bool:
    if called.__module__ in _SYSTEM:
        return called.__name__ not in _HARMLESS
    if called.__name__ in ("random", "getrandbits"):  # a generator of its own may have a seed
        return called.__self__ is getattr(sys.modules.get("random"), "_inst", None)
    return called.__name__ in _CLOCKS


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
        frame = frame.f_back
    return frame is not None
