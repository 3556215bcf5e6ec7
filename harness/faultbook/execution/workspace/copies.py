"""A private folder of copies and links, which is put back as it was after a job wrote to it."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from faultbook.execution.sandbox.files import is_link, remove

_FOLDER_MODE = 0o755
_LONG_AGO = 400_000_000  # in 1982: older than any real source, but not too old for a ZIP file


# Unlike the modification time, the change time can't be put back by a job.
def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_mode


class PrivateFolder:
    """Paths are from its top, with forward slashes. The top itself stays, since rules name it."""

    def __init__(self, top: str, *, keep_bytecode: bool = True) -> None:
        self.top, self._keep_bytecode = top, keep_bytecode
        self._names: dict[str, set[str]] = {"": set()}
        """Of each folder's entries."""
        self._makers: dict[str, Callable[[str], object]] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._originals: dict[str, Callable[[str], object] | None] = {}
        self._replaced: dict[str, bytes] = {}
        # Bytecode is reused when a source's size and second match, so no two writes share one.
        self._second = _LONG_AGO
        os.makedirs(top, exist_ok=True)
        self.restore()

    def locate(self, path: str) -> str:
        return os.path.join(self.top, *path.split("/")) if path else self.top

    def has(self, path: str) -> bool:
        return path in self._names or path in self._makers

    def _enter(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self.add_folder(folder)
        self._names[folder].add(name)

    def add_folder(self, path: str) -> None:
        if path not in self._names:
            self._enter(path)
            if self._makers.pop(path, None):
                remove(self.locate(path))
            self._names[path] = set()
            self._make_folder(path)

    def _make_folder(self, path: str) -> None:
        os.mkdir(self.locate(path))
        os.chmod(self.locate(path), _FOLDER_MODE)

    def add_copy(self, path: str, source: str) -> None:
        self._add(path, partial(shutil.copy2, source))

    def add_link(self, path: str, target: str, *, to_folder: bool) -> None:
        self._add(path, lambda link: os.symlink(target, link, to_folder))

    def add_data(self, path: str, data: bytes, mode: int = 0o644, time: int | None = None) -> None:
        def write(target: str) -> None:
            Path(target).write_bytes(data)
            os.chmod(target, mode)
            if time is not None:
                os.utime(target, ns=(time, time))

        self._add(path, write)

    def _add(self, path: str, maker: Callable[[str], object]) -> None:
        self._enter(path)
        if path in self._makers:
            remove(self.locate(path))
        maker(self.locate(path))
        self._makers[path] = maker
        self._stamps[path] = _stamp(os.lstat(self.locate(path)))

    def is_link(self, path: str) -> bool:
        return path in self._makers and stat.S_ISLNK(self._stamps[path][-1])

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Replaces or adds these files, and puts back the others that the last call replaced."""
        for path in self._replaced.keys() - files.keys():
            if original := self._originals.pop(path):
                self._add(path, original)
            else:
                remove(self.locate(path))
                del self._makers[path]
        for path, data in files.items():
            if data == self._replaced.get(path):
                continue
            mode = os.stat(self.locate(path)).st_mode if path in self._makers else 0o644
            if path not in self._replaced:
                self._originals[path] = self._kept(path) if path in self._makers else None
            self._second += 1
            self.add_data(path, data, stat.S_IMODE(mode) | 0o600, self._second * 10**9)
        self._replaced = dict(files)

    def _kept(self, path: str) -> Callable[[str], object]:
        """What makes the file again as it is now, whatever the user saves meanwhile."""
        if not self.is_link(path):
            _, time, _, mode = self._stamps[path]
            self.add_data(path, Path(self.locate(path)).read_bytes(), stat.S_IMODE(mode), time)
        return self._makers[path]

    def restore(self, folder: str = "") -> None:
        """Looks at every entry, since a subprocess or compiled code may have changed any."""
        place = self.locate(folder)
        try:
            status = os.lstat(place)
        except FileNotFoundError:
            status = None
        if not status or is_link(status) or not stat.S_ISDIR(status.st_mode):
            remove(place)
            self._make_folder(folder)
        elif stat.S_IMODE(status.st_mode) != _FOLDER_MODE:
            os.chmod(place, _FOLDER_MODE)
        for name in self._names[folder].union(os.listdir(place)):
            path, target = f"{folder}/{name}" if folder else name, f"{place}{os.sep}{name}"
            if path in self._names:
                self.restore(path)
            elif not self._is_intact(path, target) and not (
                name == "__pycache__" and self._keep_bytecode
            ):
                remove(target)
                if name.endswith(".py"):  # the next job may write one of its size and second
                    for cached in Path(place, "__pycache__").glob("*.pyc"):
                        if cached.name.startswith(name[:-2]):
                            cached.unlink()
                if path in self._makers:
                    self._add(path, self._makers[path])

    def _is_intact(self, path: str, target: str) -> bool:
        with contextlib.suppress(OSError):
            return path in self._makers and self._stamps[path] == _stamp(os.lstat(target))
        return False
