"""Noticing what a job reads, writes and starts: the cache and the copies rely on it."""

from __future__ import annotations

import contextlib
import os
import site
import sys
from os.path import abspath, realpath

from faultbook.execution.sandbox.fence import is_local
from faultbook.execution.worker.watching import lookups, variables
from faultbook.execution.worker.watching.callers import is_called_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from faultbook.execution.sandbox.fence import Fence

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES: dict[str, list[tuple[int, int | None, bool]]] = {
    # For each path in the event: its index, that of its `dir_fd`, and whether a link is followed.
    "os.mkdir": [(0, 2, False)],
    "os.remove": [(0, 1, False)],
    "os.rmdir": [(0, 1, False)],
    "shutil.rmtree": [(0, 1, False)],
    "os.rename": [(0, 2, False), (1, 3, False)],
    "os.link": [(0, 2, True), (1, 3, False)],
    "os.symlink": [(1, 2, False)],
    "os.chmod": [(0, 2, True)],
    # These two events don't say, and `copytree` sets the times of a link itself.
    "os.chown": [(0, 3, False)],
    "os.utime": [(0, 3, False)],
    "os.truncate": [(0, None, True)],
}
_KINDS = {
    "open": "read",
    "import": "native",
    "ctypes.dlopen": "native",
    "ctypes.dlsym": "opaque",
    "os.listdir": "list",
    "os.scandir": "list",
    "socket.bind": "port",
    **{f"socket.{name}": "address" for name in ("connect", "sendto", "sendmsg", "getaddrinfo")},
    "sqlite3.connect": "database",
    **dict.fromkeys(_CHANGES, "write"),
    **{f"os.{name}": "spawn" for name in ("system", "exec", "spawn", "posix_spawn", "fork")},
    **dict.fromkeys(["os.forkpty", "subprocess.Popen", "_winapi.CreateProcess"], "spawn"),
}


class AccessLog:
    """Reports each (kind, subject) to `sink` once."""

    def __init__(self, fence: Fence | None = None) -> None:
        self._fence = fence
        self.sink: Callable[[str, str], None] | None = None
        self.seen: set[tuple[str, str]] = set()
        self.spawns = 0
        """How many processes the job has started."""
        self._library = os.path.dirname(os.__file__) + os.sep
        folders = [*site.getsitepackages(), site.getusersitepackages()]
        # On Windows the first of these is the whole prefix.
        packages = [folder + os.sep for folder in folders if folder.endswith("-packages")]
        self.installed = (self._library, *packages)
        self._opening_in: int | None = None

    def install(self) -> None:
        sys.addaudithook(self._audit)
        if os.open in os.supports_dir_fd:
            os.open = _Open(self)
            os.supports_dir_fd.add(os.open)
        variables.watch(self.note)
        lookups.watch(self._look_up)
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
        if event not in _KINDS:
            return
        kind = _KINDS[event]
        if self.sink is None:
            return
        if kind == "native":
            file = args[1] if event == "import" else args[0]
            if file and ("-packages" in str(file) or not str(file).startswith(self._library)):
                self.note("native", "")
                self._package(str(file))
                if f"{os.sep}numpy{os.sep}" not in str(file):  # it opens files through Python
                    self.note("opaque", "")
        elif kind == "opaque":
            self.note("native", "")
            self.note(kind, "")
        elif kind == "spawn":
            self.spawns += 1
            # `find_library` asks the system's linker, so here we do know what is read.
            if is_called_from("ctypes.util"):
                self.note("read", "/etc/ld.so.cache")
                self._audit("ctypes.dlsym", ())
            else:
                self.note(kind, "")
        else:
            caller = sys._getframe().f_back
            importer = bool(caller and "importlib._bootstrap" in caller.f_code.co_filename)
            try:
                if kind in ("port", "address"):
                    self._socket_event(event, kind, args)
                else:
                    self._file_event(event, kind, args, importer)
            except _Refused as refused:
                raise refused.args[0] from None
            except (OSError, TypeError, ValueError):
                pass  # the call itself will reject what is no path

    def _fenced(self, kind: str, subject: str) -> None:
        if self._fence and (refusal := self._fence.refusal(kind, subject)):
            raise _Refused(refusal)

    def _socket_event(self, event: str, kind: str, args: tuple[Any, ...]) -> None:
        address = args[:2] if event == "socket.getaddrinfo" else args[1]
        if isinstance(address, tuple) and kind == "port":
            if address[1]:
                self.note(kind, str(address[1]))
        elif isinstance(address, tuple):
            subject = f"{os.fsdecode(address[0] or '')}:{address[1]}"
            # Looking a name up reaches nothing yet, but a connection would show only its number.
            if event != "socket.getaddrinfo" or not is_local(subject.rpartition(":")[0]):
                self.note(kind, subject)
            if event != "socket.getaddrinfo":
                self._fenced(kind, subject)
        elif address and not (name := os.fsdecode(address)).startswith("\0"):
            if kind == "port":
                self._write(_absolute(name))
            else:
                self.note(kind, path := realpath(name))
                self._fenced(kind, path)

    def _file_event(self, event: str, kind: str, args: tuple[Any, ...], importer: bool) -> None:
        if kind == "write":
            for index, folder, follow in _CHANGES[event]:
                path = _absolute(args[index], None if folder is None else args[folder])
                # Making sure that a folder is there changes nothing.
                if event != "os.mkdir" or not os.path.lexists(path):
                    self._write(path, follow=follow)
        elif kind == "list":
            if not importer and not self._is_ignored(path := _absolute(args[0])):
                self.note(kind, path)
        elif kind == "database":
            self._database(os.fsdecode(args[0]))
        elif not isinstance(args[0], int):
            path, flags = _absolute(args[0], self._opening_in), args[2]
            if flags & _WRITING:
                self._write(path)
            if not flags & _WRITING or (flags & os.O_RDWR and not flags & (os.O_TRUNC | os.O_EXCL)):
                self._read(path)

    def _database(self, name: str) -> None:
        options = []
        if name.startswith("file:"):
            from urllib.parse import unquote, urlsplit

            parts = urlsplit(name)
            name, options = unquote(parts.path), parts.query.split("&")
            if os.name == "nt" and name[2:3] == ":":
                name = name[1:]
        if name in ("", ":memory:") or "mode=memory" in options:
            return
        path = _absolute(name)
        if "mode=ro" not in options and "immutable=1" not in options:
            for ending in ("", "-journal", "-wal", "-shm"):
                self._write(path + ending)
        elif os.path.exists(f"{path}-wal"):
            self._write(f"{path}-shm")
        self._read(path)
        self._read(f"{path}-wal")  # the newest rows may be only there

    def _is_ignored(self, path: str) -> bool:
        return (path + os.sep).startswith(self.installed) or _is_system(path)

    def _write(self, path: str, *, follow: bool = True) -> None:
        if _is_system(path):
            return
        folder, name = os.path.split(path)
        path = realpath(path) if follow else os.path.join(realpath(folder), name)
        self._fenced("write", path)
        if "__pycache__" not in path:
            self.note("write", path)

    def _read(self, path: str) -> None:
        self._package(path)
        if not self._is_ignored(path):
            self.note("read", path)

    def _package(self, path: str) -> None:
        """Installed files count by the package, which keeps the lists short."""
        name = path.partition(f"-packages{os.sep}")[2].partition(os.sep)[0]
        # Modules at the top, and what says which packages there are, count for every result.
        if name and name != "__pycache__" and not name.endswith(("-info", ".py")):
            self.note("package", name)

    def _look_up(self, kind: str, target: Any, dir_fd: int | None) -> None:
        if self.sink and not isinstance(target, int):
            try:
                path = _absolute(target, dir_fd)
            except (OSError, TypeError, ValueError):
                return  # the call itself will reject what is no path
            if not self._is_ignored(path):
                self.note(kind, path)


class _Refused(Exception):
    """Carries the fence's error past the handler for our own."""


class _Open:
    """`os.open`, whose audit event leaves out `dir_fd`. Like that, it never becomes a method."""

    def __init__(self, access_log: AccessLog) -> None:
        self._access_log, self.__wrapped__ = access_log, os.open
        self.__name__ = self.__qualname__ = "open"

    def __call__(
        self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None
    ) -> int:
        self._access_log._opening_in = dir_fd
        try:
            return self.__wrapped__(path, flags, mode, dir_fd=dir_fd)
        finally:
            self._access_log._opening_in = None


def _is_system(path: str) -> bool:
    # The last is for Windows' devices, such as `nul`. A project may lie in /dev/shm.
    is_special = path.startswith(("/proc/", "/sys/", "/dev/", "\\\\.\\"))
    return is_special and not path.startswith("/dev/shm/")


def _absolute(target: Any, dir_fd: int | None = None) -> str:
    if isinstance(target, int):
        return _descriptor_path(target)
    path = os.fsdecode("." if target is None else target)
    if dir_fd is not None and dir_fd >= 0:
        path = os.path.join(_descriptor_path(dir_fd), path)
    if path.endswith(f"{os.sep}.."):
        path += os.sep
    # After a link, `..` leads to the parent of the link's target.
    before, dots, after = path.rpartition(f"{os.sep}..{os.sep}")
    return abspath(os.path.join(realpath(before + dots), after.lstrip(os.sep)) if dots else path)


def _descriptor_path(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")
