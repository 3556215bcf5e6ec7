"""Keeping the search from writing a test that acts on the world, or depends on it.

The search runs in the sandbox, but its tests will run outside, with arguments that it made up. So
a script may write only to temporary folders of its own, and may not reach for a process or the
network. One that asks for the time, chance or the environment is not stopped, but is noted.
"""

import os
import random
import sys
import threading
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

_REFUSED = (
    *("subprocess.", "os.system", "os.exec", "os.fork", "os.kill", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "socket.connect", "socket.bind", "socket.send", "socket.get", "ctypes."),
    *("webbrowser.", "winreg.", "syslog.", "pty.", "_winapi.", "resource.", "builtins.input"),
)
_ONE_PATH = "chdir chflags chmod chown mkdir remove removexattr rmdir setxattr truncate utime"
_WRITTEN: dict[str, tuple[int, ...]] = {f"os.{name}": (0,) for name in _ONE_PATH.split()}
_WRITTEN |= {"os.rename": (0, 1), "os.link": (0, 1), "os.symlink": (1,), "open": (0,)}
_WRITTEN |= {"shutil.rmtree": (0,), "sqlite3.connect": (0,)}
"""The places of the paths among an event's arguments."""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_TRUSTED = ("importlib._bootstrap", "tempfile")
"""These choose their own paths."""

UNSTEADY = "may depend on the clock, on chance or on the environment"
_CLOCKS = frozenset({"now", "today", "utcnow"})
_MACHINE = frozenset({"getcwd", "getpid", "getuid", "getlogin", "uname", "cpu_count"})
_NEAR = 3
"""Frames between the project's code and a question to the world, as in `os.environ.get`. Deeper
ones are a library's own business, such as the time of a log record."""


class Trespass(BaseException):
    pass


class Fence:
    """There is no taking an audit hook down, so a process makes one of these and reuses it."""

    def __init__(self, is_own: Callable[[FrameType], bool]) -> None:
        self.crossing: str | None = None
        """What the latest script did."""
        self._is_own, self._closed, self._folders = is_own, False, list[str]()
        self._chance: object = None
        """The state of `random`, as the script began."""
        sys.addaudithook(self._audit)

    def close(self, folders: Iterable[Any], *, watching: bool) -> None:
        """`watching` also notices clocks and the like, which slows the code."""
        self._folders = [os.path.realpath(folder) for folder in folders]
        self.crossing, self._closed = None, True
        self._chance = random.getstate()
        if watching:
            threading.setprofile(self._profile)
            sys.setprofile(self._profile)

    def open(self) -> None:
        self._closed = False
        sys.setprofile(None)
        threading.setprofile(None)
        if self._chance and self._chance != random.getstate():
            self.crossing = self.crossing or UNSTEADY
        self._chance = None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._closed:
            return
        if event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self._folders.append(os.path.realpath(os.fsdecode(arguments[0])))
        elif event in _WRITTEN:
            is_writing = event != "open" or arguments[2] & _WRITING
            if is_writing and not all(self._may_write(arguments[x]) for x in _WRITTEN[event]):
                self._refuse("writes outside a temporary folder")
        elif event.startswith(_REFUSED):
            self._refuse("uses a process or the network")

    def _may_write(self, path: Any) -> bool:
        if isinstance(path, int) or path in (os.devnull, ":memory:"):
            return True
        real = os.path.realpath(os.fsdecode(path)) + os.sep
        return any(real.startswith(folder + os.sep) for folder in self._folders)

    def _refuse(self, crossing: str) -> None:
        frame: FrameType | None = sys._getframe()
        while frame:
            # The top of a tree that is being removed has been checked, and the rest is relative.
            is_removing = frame.f_code.co_name.startswith("_rmtree")
            if is_removing or frame.f_globals.get("__name__") in _TRUSTED:
                return
            frame = frame.f_back
        self.crossing = crossing
        raise Trespass(crossing)

    def _profile(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call":
            asks, reach = _asks_the_world(called), _NEAR - 1
        else:
            asks, reach = frame.f_code.co_qualname == "_Environ.__getitem__", _NEAR
        near: FrameType | None = frame
        for _ in range(reach if asks and self._closed else 0):
            if near and self._is_own(near):
                self.crossing = UNSTEADY
            near = near and near.f_back


def _asks_the_world(called: Any) -> bool:
    if called.__module__ == "time":
        return called.__name__ not in ("strftime", "strptime", "sleep")
    return called.__name__ in _CLOCKS or called.__name__ in _MACHINE
