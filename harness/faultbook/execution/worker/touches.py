"""Noticing what a job reads, writes and starts: the cache and the workspace rely on it."""

from __future__ import annotations

import contextlib
import os
import site
import sys
from os.path import abspath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = "mkdir remove rmdir chmod utime truncate"
_KINDS = {
    "open": "read",
    "import": "native",
    "ctypes.dlopen": "native",
    "os.chdir": "enter",
    "os.listdir": "list",
    "os.scandir": "list",
    "sqlite3.connect": "database",
    **{f"os.{name}": "write" for name in _CHANGES.split()},
    **dict.fromkeys(["os.rename", "os.link", "os.symlink"], "move"),
    **{f"os.{name}": "spawn" for name in ("system", "exec", "spawn", "posix_spawn", "fork")},
    **dict.fromkeys(["os.forkpty", "subprocess.Popen", "_winapi.CreateProcess"], "spawn"),
    **dict.fromkeys(["socket.connect", "socket.bind"], "effect"),
}


class Touches:
    """Reports each (kind, subject) to `sink` once."""

    def __init__(self) -> None:
        self.sink: Callable[[str, str], None] | None = None
        self.seen: set[tuple[str, str]] = set()
        self.effects = 0
        """How often the job has changed something outside its own memory."""
        self.unseen_runs = 0
        """How often code may have run, or source been read, where a tracer can't see it."""
        self.sources: frozenset[str] = frozenset()
        self._library = os.path.dirname(os.__file__) + os.sep
        folders = [*site.getsitepackages(), site.getusersitepackages()]
        # On Windows the first of these is the whole prefix.
        packages = [folder + os.sep for folder in folders if folder.endswith("-packages")]
        self.installed = (self._library, *packages)
        self._ignored = (*self.installed, "/proc/", "/sys/", "/dev/")

    def install(self) -> None:
        sys.addaudithook(self._audit)
        note = self.note

        class Environment(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> str:
                note("env", str(name))
                return super().__getitem__(name)  # type: ignore[no-any-return]

        os.environ.__class__ = Environment
        # multiprocessing starts processes through this, which raises no audit event.
        with contextlib.suppress(ImportError):
            import _posixsubprocess

            original: Any = _posixsubprocess.fork_exec

            def fork_exec(*args: Any, **kwargs: Any) -> Any:
                self._audit("os.exec", ())
                return original(*args, **kwargs)

            _posixsubprocess.fork_exec = fork_exec

    def note(self, kind: str, subject: str) -> None:
        if self.sink and (kind, subject) not in self.seen:
            self.seen.add((kind, subject))
            self.sink(kind, subject)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _KINDS or self.sink is None:
            return
        kind = _KINDS[event]
        if kind == "native":
            file = args[1] if event == "import" else args[0]
            if file and ("-packages" in str(file) or not str(file).startswith(self._library)):
                self.note("native", "")
                if f"{os.sep}numpy{os.sep}" not in str(file):  # it opens files through Python
                    self.note("opaque", "")
        elif kind in ("spawn", "effect"):
            self.effects += 1
            self.unseen_runs += kind == "spawn"
            self.note(kind, "")
        else:
            importing = sys._getframe().f_back
            importer = bool(importing and "importlib._bootstrap" in importing.f_code.co_filename)
            for target in args[: 2 if kind == "move" else 1]:
                if not isinstance(target, int) and target != ":memory:":
                    with contextlib.suppress(OSError, TypeError, ValueError):
                        path = abspath(os.fsdecode("." if target is None else target))
                        self._file(kind, path, args[2] if event == "open" else 0, importer)

    def _file(self, kind: str, path: str, flags: int, importer: bool) -> None:
        if path.startswith(self._ignored) or (kind == "list" and importer):
            return
        if kind == "enter":
            self.note(kind, path)
            return
        if kind in ("write", "move", "database") or flags & _WRITING:
            if "__pycache__" in path:
                return
            self.effects += 1
            self.note("write", path)
            if kind != "database" and (not flags & os.O_RDWR or flags & (os.O_TRUNC | os.O_EXCL)):
                return
        self.unseen_runs += path in self.sources and not importer and not _rewriting()
        self.note("list" if kind == "list" else "read", path)


def _rewriting() -> bool:
    """Whether pytest is importing a module in its own way, as it does those of its plugins."""
    frame: FrameType | None = sys._getframe()
    for _ in range(8):
        if frame and frame.f_code.co_name == "_rewrite_test":
            return True
        frame = frame and frame.f_back
    return False
