"""A private stand-in for the project, in which files are replaced and jobs run.

Replacing real files means that C libraries and subprocesses see the change too.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from faultbook.execution.worker.guard import below, plain
from faultbook.execution.worker.places import Tier
from faultbook.execution.workspace.ledger import Ledger, remove
from faultbook.execution.workspace.tree import entries, is_bulk, is_record, project_files
from faultbook.records.project import Project

MAX_COPIED_FILE = 16 * 2**20
MAX_COPIED_DATA = 256 * 2**20
_LEAST_COST = 16_384
_MAX_HIDDEN_FOLDER = 32 * 2**20
_MAX_NEIGHBOURS = 1000
_LONG_AGO = 400_000_000


@dataclass
class _Replacement:
    path: str
    """From the root, with links resolved."""
    original: Path
    is_new: bool
    data: bytes | None = None


def _is_small(folder: str) -> bool:
    left, folders = _MAX_HIDDEN_FOLDER, [folder]
    while folders and left >= 0:
        for entry in entries(folders.pop()):
            left -= max(entry.stat(follow_symlinks=False).st_size, _LEAST_COST)
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
    return left >= 0


class Workspace:
    """A copy of the project or, where jobs only read it, a folder of links to it."""

    def __init__(
        self, project: Project, folder: Path, *, copied: bool, tier: Tier = "none"
    ) -> None:
        self.project, self.copied, self.tier = project, copied, tier
        self.path = str(folder / (project.root.name or "root"))
        self.originals = str(project.root)
        """Where jobs find the real project."""
        if tier == "mount":
            from faultbook.execution.process.isolation import ORIGINALS

            self.originals = ORIGINALS
        self._stash = folder.with_name(f"{folder.name}.originals")
        # Bytecode is reused when a source's size and second match, so no two writes share one.
        self._second = _LONG_AGO
        self._written: list[str] = []
        self._neighbours = self._find_neighbours()
        os.makedirs(self.path)
        self._stash.mkdir(exist_ok=True)
        self.restore_neighbours()
        self._ledger = Ledger(self.path, str(project.root))
        self._build()

    def _find_neighbours(self) -> dict[str, str]:
        """For code that reaches beside the project, as in `../data`."""
        if os.name == "nt":
            return {}
        beside = islice(entries(str(self.project.root.parent)), _MAX_NEIGHBOURS)
        return {each.name: each.path for each in beside if each.name != os.path.basename(self.path)}

    def locate(self, path: str) -> str:
        """Where a path from the root is in here."""
        return os.path.normpath(os.path.join(self.path, path))

    def close(self) -> None:
        self._ledger.close()

    def _build(self) -> None:
        self._replaced: dict[str, _Replacement] = {}
        self.linked: set[str] = set()
        """The paths that are only links to the project's files and folders."""
        self.outside: dict[str, str] = {}
        """Where the project's links that leave it lead."""
        self._budget = MAX_COPIED_DATA
        self._fill("", copy=self.copied)
        for path in self._written:
            self._detach(path)

    def _fill(self, folder: str, *, copy: bool) -> None:
        for entry in entries(os.path.join(self.project.root, folder)):
            path = folder + entry.name
            if entry.is_symlink():
                self._add_users_link(path, entry.path)
            elif copy and entry.is_dir() and self._is_own(path, entry):
                self._ledger.add_folder(path)
                self._fill(f"{path}/", copy=True)
            elif copy and self._worth_copying(entry):
                self._ledger.add_copy(path)
            elif target := self._outside_target(path):
                self.outside[path] = target
                self._ledger.add_link(path, target)
            else:
                self.linked.add(path)
                self._ledger.add_link(path, os.path.normpath(os.path.join(self.originals, path)))

    def _outside_target(self, path: str) -> str | None:
        """Where an entry really is, if its folder stands for one that is outside the project."""
        real = plain(os.path.realpath(self.project.root / path))
        return real if below(str(self.project.root), real) is None else None

    def _add_users_link(self, path: str, source: str) -> None:
        if target := self._outside_target(path):
            self.outside[path] = target
            self._ledger.add_link(path, target)
            return
        folder, text = os.path.dirname(path), plain(os.readlink(source))
        if os.path.isabs(text) or os.path.normpath(os.path.join(folder, text)).startswith(".."):
            text = os.path.relpath(self.locate(self._inside(path)), self.locate(folder))
        self._ledger.add_link(path, text)

    def _is_own(self, path: str, entry: os.DirEntry[str]) -> bool:
        if is_bulk(self.project, path, entry) or self.path.startswith(entry.path + os.sep):
            return False
        if entry.name.startswith("."):
            return _is_small(entry.path)
        # Thousands of records are better linked with their folder.
        catalogue = path == "cases" or path.startswith("cases/")
        return not (catalogue and all(map(is_record, project_files(self.project, f"{path}/"))))

    def _worth_copying(self, entry: os.DirEntry[str]) -> bool:
        if not entry.is_file() or not os.access(entry.path, os.R_OK):
            return False
        if entry.name.endswith(".py"):
            return True
        size = entry.stat().st_size
        if size > min(MAX_COPIED_FILE, self._budget):
            return False
        self._budget -= max(size, _LEAST_COST)
        return True

    def _inside(self, path: str) -> str:
        """Where a path leads, if its links stay in the project."""
        real = below(str(self.project.root), plain(os.path.realpath(self.project.root / path)))
        return path if real is None else real

    def is_linked(self, path: str) -> bool:
        """Whether a path from the root is the real file, also in here."""
        parts = path.split("/")
        return any("/".join(parts[: depth + 1]) in self.linked for depth in range(len(parts)))

    def apply(self, files: Mapping[str, bytes]) -> None:
        """Replaces or adds these files, and restores those that the last call replaced."""
        if files.keys() != self._replaced.keys():
            for replaced in reversed(self._replaced.values()):
                target = self.locate(replaced.path)
                os.unlink(target)
                os.replace(replaced.original, target)
                self._ledger.stamp(replaced.path)
                if replaced.is_new:
                    self._ledger.discard(replaced.path)
            self._replaced.clear()
            for path in files:
                self._replaced[path] = self._set_aside(self._inside(path))
        for path, data in files.items():
            if data != self._replaced[path].data:
                self._write(self._replaced[path], data)

    def allow_writing(self, path: str) -> bool:
        """Makes a linked file or folder private, for all later jobs. False if it is no link."""
        self._written.append(path)
        return self._detach(path)

    def _detach(self, path: str) -> bool:
        """Never write through a link: behind it are the user's own files."""
        parts, changed = path.split("/"), False
        for depth in range(1, len(parts) + 1):
            part = "/".join(parts[:depth])
            if part not in self.linked and part not in self.outside:
                continue
            changed, source = True, self.project.root / part
            self.linked.discard(part)
            self.outside.pop(part, None)
            if source.is_dir():
                self._ledger.discard(part)
                self._ledger.add_folder(part)
                # Each link that is left may cost the job another try.
                self._fill(f"{part}/", copy=_is_small(str(source)))
            elif source.is_file():
                self._ledger.discard(part)
                self._ledger.add_copy(part)
            elif not source.exists():
                self._ledger.discard(part)
        return changed

    def _set_aside(self, path: str) -> _Replacement:
        self._detach(path)
        original = self._stash / str(len(self._replaced))
        target = self.locate(path)
        if is_new := not os.path.lexists(target):
            self._ledger.add_empty(path)
        os.replace(target, original)
        Path(target).touch(0o777 & os.stat(original).st_mode | 0o600)
        return _Replacement(path, original, is_new)

    def _write(self, replaced: _Replacement, data: bytes) -> None:
        target = self.locate(replaced.path)
        # Overwritten, not truncated first: ext4 flushes a file to disk after that.
        with open(target, "r+b") as stream:
            stream.write(data)
            stream.truncate()
        self._second += 1
        os.utime(target, (self._second, self._second))
        self._ledger.stamp(replaced.path)
        replaced.data = data

    def clean(self, paths: Iterable[str] | None = None) -> None:
        """Undoes what a job wrote at these paths from the root, or anywhere."""
        restored = self._ledger.restore(paths)
        for replaced in self._replaced.values():
            if replaced.path in restored:
                replaced.data = None
                os.chmod(self.locate(replaced.path), os.stat(replaced.original).st_mode | 0o600)

    def restore_neighbours(self) -> bool:
        """Undoes what a job did beside the workspace. False if it removed the workspace itself."""
        folder, own = os.path.split(self.path)
        survived = os.path.isdir(self.path) and not os.path.islink(self.path)
        os.makedirs(folder, exist_ok=True)
        if os.stat(folder).st_mtime == _LONG_AGO:
            return survived
        missing = dict(self._neighbours)
        for entry in list(os.scandir(folder)):
            if entry.name == own and survived:
                continue
            if entry.is_symlink() and entry.name in missing:
                del missing[entry.name]
            else:
                remove(entry.path)
        for name, target in missing.items():
            os.symlink(target, os.path.join(folder, name))
        os.utime(folder, (_LONG_AGO, _LONG_AGO))  # so that any change shows in its time
        return survived
