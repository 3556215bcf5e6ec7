"""What a workspace should hold, so that only what a job changed has to be made again."""

import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

from faultbook.execution.workspace.watch import Watch

_FOLDER_MODE = 0o755
_WORTH_WATCHING = 50
"""Fewer entries than this are looked at about as quickly as the kernel is asked."""


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_mode


def remove(place: str) -> None:
    """Whatever is there, also if a job made it read-only. Links are not followed."""
    try:
        if stat.S_ISDIR(os.lstat(place).st_mode):
            os.chmod(place, _FOLDER_MODE)
            for name in os.listdir(place):
                remove(os.path.join(place, name))
            os.rmdir(place)
            return
        if os.name == "nt" and not os.path.islink(place):
            os.chmod(place, stat.S_IWRITE)
        os.unlink(place)
    except (FileNotFoundError, NotADirectoryError):
        pass


class Ledger:
    """Paths are from the workspace's top, which is the empty path."""

    def __init__(self, top: str, source: str) -> None:
        self._top, self._source = top, source
        self._folders: dict[str, set[str]] = {"": set()}
        """The names in each."""
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._links: dict[str, str] = {}
        self._added: set[str] = set()
        self._watch = Watch()

    def _place(self, path: str) -> str:
        return f"{self._top}{os.sep}{path}" if path else self._top

    def _enter(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self._folders[folder].add(name)

    def has_folder(self, path: str) -> bool:
        return path in self._folders

    def add_folder(self, path: str) -> None:
        self._make_folder(path)
        self._enter(path)
        self._folders[path] = set()

    def _make_folder(self, path: str) -> None:
        os.mkdir(self._place(path))
        os.chmod(self._place(path), _FOLDER_MODE)
        self._watch.add(self._place(path), path)

    def add_copy(self, path: str) -> None:
        shutil.copy2(os.path.join(self._source, path), self._place(path))
        self._enter(path)
        self.stamp(path)

    def add_empty(self, path: str) -> None:
        """A file that the project does not have."""
        Path(self._place(path)).touch()
        self._added.add(path)
        self._enter(path)
        self.stamp(path)

    def add_link(self, path: str, target: str) -> None:
        source = os.path.join(self._source, path)
        try:
            os.symlink(target, self._place(path), os.path.isdir(source))
        except OSError:
            if os.name != "nt":
                raise
            self._copy_for_link(path, source)
            return
        self._links[path] = target
        self._enter(path)
        self.stamp(path)

    def _copy_for_link(self, path: str, source: str) -> None:
        """Windows lets few users make links. Tools' folders are left out there."""
        if os.path.isfile(source):
            self.add_copy(path)
        elif os.path.isdir(source) and not os.path.basename(source).startswith("."):
            self.add_folder(path)
            for name in os.listdir(source):
                self._copy_for_link(f"{path}/{name}", os.path.join(source, name))

    def discard(self, path: str) -> None:
        remove(self._place(path))
        folder, _, name = path.rpartition("/")
        self._folders[folder].discard(name)
        self._stamps.pop(path, None)
        self._links.pop(path, None)
        self._added.discard(path)

    def stamp(self, path: str) -> None:
        """Takes a file to be right as it is now."""
        self._stamps[path] = _stamp(os.lstat(self._place(path)))

    def restore(self, paths: Iterable[str] | None) -> set[str]:
        """Puts these right, with all below them; None finds what changed. Gives the files made."""
        restored: set[str] = set()
        for path in sorted(set(map(self._known_part, self._changes() if paths is None else paths))):
            self._restore(path, restored)
        return restored

    def _known_part(self, path: str) -> str:
        """A path as far as its first part that is not one of the workspace's own folders."""
        known = ""
        for name in path.split("/"):
            known = f"{known}/{name}" if known else name
            if known not in self._folders or not self._is_folder(known):
                break
        return known

    def _is_folder(self, path: str) -> bool:
        try:
            return os.lstat(self._place(path)).st_mode == stat.S_IFDIR | _FOLDER_MODE
        except OSError:
            return False

    def _restore(self, path: str, restored: set[str]) -> None:
        place = self._place(path)
        if path in self._folders:
            self._restore_folder(path, restored)
            return
        try:
            if self._stamps.get(path) == _stamp(os.lstat(place)):
                return
        except OSError:
            pass
        if path.rpartition("/")[2] == "__pycache__":
            return
        remove(place)
        if path.endswith(".py"):  # the next job may write one of its size and second
            file = Path(place)
            for cached in file.with_name("__pycache__").glob("*.pyc"):
                if cached.name.startswith(f"{file.stem}."):
                    cached.unlink()
        if path in self._links:
            self.add_link(path, self._links[path])
        elif path in self._stamps:
            (self.add_empty if path in self._added else self.add_copy)(path)
            restored.add(path)

    def _restore_folder(self, path: str, restored: set[str]) -> None:
        place = self._place(path)
        if not self._is_folder(path):
            if os.path.isdir(place) and not os.path.islink(place):
                os.chmod(place, _FOLDER_MODE)
            else:
                remove(place)
                self._make_folder(path)
        self._watch.add(place, path)  # a job may have put another folder in its place
        for name in self._folders[path].union(os.listdir(place)):
            self._restore(f"{path}/{name}" if path else name, restored)

    def _changes(self) -> list[str]:
        """Where anything may have changed since the last call."""
        if (changes := self._watch.changes()) is not None:
            return changes
        if len(self._stamps) >= _WORTH_WATCHING:
            self._watch.start()  # restoring everything adds each folder to it
        return [""]

    def close(self) -> None:
        self._watch.close()
