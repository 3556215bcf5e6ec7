"""A private stand-in for the project, in which files are replaced and jobs run.

Replacing real files means that C libraries and subprocesses see the change too.
"""

import os
import shutil
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from faultbook.execution.workspace.tree import entries, is_foreign, is_record, project_files
from faultbook.records.project import Project

MAX_COPIED_FILE = 16 * 2**20
MAX_COPIED_DATA = 256 * 2**20
_MAX_NEIGHBOURS = 1000

Stamp = tuple[int, int, int]


def _stamp(path: str) -> Stamp:
    status = os.lstat(path)
    return status.st_size, status.st_mtime_ns, status.st_mode


def _link(source: str, target: str) -> None:
    try:
        os.symlink(source, target, os.path.isdir(source))
    except OSError:
        if os.name != "nt":
            raise
        # Windows lets few users make links. Tools' folders are left out there.
        if os.path.isfile(source):
            shutil.copy2(source, target)
        elif not os.path.basename(source).startswith("."):
            shutil.copytree(source, target)


class Workspace:
    """A copy of the project or, where jobs only read it, a folder of links to it."""

    def __init__(self, project: Project, folder: Path, *, copied: bool) -> None:
        self.project, self.copied = project, copied
        self.path = str(folder / (project.root.name or "root"))
        self._stash = folder / f".{project.root.name}.originals"
        # Bytecode is reused when a source's size and second match, so no two writes share one.
        self._second = 400_000_000
        self._written: list[str] = []
        folder.mkdir()
        if copied and os.name != "nt":
            # For code that reaches beside the project, as in `../data`.
            for entry in islice(entries(str(project.root.parent)), _MAX_NEIGHBOURS):
                if entry.name != project.root.name:
                    os.symlink(entry.path, folder / entry.name)
        self._build()

    def locate(self, path: str) -> str:
        """Where a path from the root is in here."""
        return os.path.normpath(os.path.join(self.path, path))

    def _build(self) -> None:
        self._replaced: dict[str, tuple[str, Path, bytes | None]] = {}
        self._files: dict[str, Stamp | None] = {}
        self._budget = MAX_COPIED_DATA
        self._stash.mkdir(exist_ok=True)
        os.makedirs(self.path, exist_ok=True)
        self._fill("", copy=self.copied)
        for path in self._written:
            self._detach(path)

    def _fill(self, folder: str, *, copy: bool) -> None:
        for entry in entries(os.path.join(self.project.root, folder)):
            path = folder + entry.name
            target = os.path.join(self.path, path)
            if copy and entry.is_dir(follow_symlinks=False) and self._is_own(path, entry):
                os.mkdir(target)
                self._files[path] = None
                self._fill(f"{path}/", copy=True)
                continue
            if entry.is_symlink() and (real := self._inside(path)) != path and copy:
                _link(os.path.join(self.path, real), target)
            elif copy and self._worth_copying(entry):
                shutil.copy2(entry.path, target)
            else:
                _link(entry.path, target)
            if os.path.lexists(target):
                self._files[path] = _stamp(target)

    def _is_own(self, path: str, entry: os.DirEntry[str]) -> bool:
        if is_foreign(self.project, path, entry) or self.path.startswith(entry.path + os.sep):
            return False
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
        self._budget -= max(size, 16_384)
        return True

    def _inside(self, path: str) -> str:
        """Where a path leads, if its links stay in the project."""
        real = (self.project.root / path).resolve()
        inside = real.is_relative_to(self.project.root)
        return real.relative_to(self.project.root).as_posix() if inside else path

    def apply(self, files: Mapping[str, bytes]) -> None:
        """Replaces these files, and restores those that the last call replaced."""
        if files.keys() != self._replaced.keys():
            for real, original, _ in self._replaced.values():
                self._put(real, original)
            self._replaced.clear()
            for path in files:
                real = self._inside(path)
                self._replaced[path] = (real, self._set_aside(real), None)
        for path, data in files.items():
            real, original, written = self._replaced[path]
            if data != written:
                self._write(real, data)
                self._replaced[path] = (real, original, data)

    def allow_writing(self, path: str) -> bool:
        """Makes a linked file or folder private, for all later jobs. False if it is no link."""
        self._written.append(path)
        return self._detach(path)

    def _detach(self, path: str) -> bool:
        """Never write through a link: behind it are the user's own files."""
        parts, changed = path.split("/"), False
        for depth in range(1, len(parts) + 1):
            part = "/".join(parts[:depth])
            place = os.path.join(self.path, part)
            if not os.path.islink(place) or not os.path.exists(place):
                continue
            changed, is_folder = True, os.path.isdir(place)
            os.unlink(place)
            if is_folder:
                os.mkdir(place)
                self._files[part] = None
                self._fill(f"{part}/", copy=False)
            else:
                shutil.copy2(self.project.root / part, place)
                self._files[part] = _stamp(place)
        return changed

    def _set_aside(self, path: str) -> Path:
        if folder := path.rpartition("/")[0]:
            self._detach(folder)
        original = self._stash / str(len(self._replaced))
        target = os.path.join(self.path, path)
        os.replace(target, original)
        Path(target).touch(0o777 & os.stat(original).st_mode | 0o600)
        return original

    def _write(self, path: str, data: bytes) -> None:
        target = os.path.join(self.path, path)
        # Overwritten, not truncated first: ext4 flushes a file to disk after that.
        with open(target, "r+b") as stream:
            stream.write(data)
            stream.truncate()
        self._second += 1
        os.utime(target, (self._second, self._second))
        self._files[path] = _stamp(target)

    def _put(self, path: str, original: Path) -> None:
        target = os.path.join(self.path, path)
        os.unlink(target)
        os.replace(original, target)
        self._files[path] = _stamp(target)

    def is_disturbed(self) -> bool:
        """Whether a file has come or gone, or data has changed. Quicker than cleaning."""
        root = self.path + os.sep
        folders = ["", *(f"{path}/" for path, stamp in self._files.items() if stamp is None)]
        try:
            present = {each + entry.name for each in folders for entry in entries(root + each)}
            return present != self._files.keys() or any(
                stamp and not path.endswith(".py") and stamp != _stamp(root + path)
                for path, stamp in self._files.items()
            )
        except OSError:
            return True

    def clean(self) -> None:
        """Undoes whatever a job wrote."""
        if not os.path.isdir(self.path) or self._sweep("") != len(self._files):
            shutil.rmtree(self.path, ignore_errors=True)
            self._build()

    def _sweep(self, folder: str) -> int:
        """Removes new files, and counts the known ones that are intact."""
        intact = 0
        for entry in entries(os.path.join(self.path, folder)):
            path = folder + entry.name
            is_folder = entry.is_dir(follow_symlinks=False)
            if path not in self._files:
                (shutil.rmtree if is_folder else os.unlink)(entry.path)
                if entry.name.endswith(".py"):  # the next job may write one of its size and second
                    shutil.rmtree(Path(entry.path).with_name("__pycache__"), ignore_errors=True)
            elif self._files[path] is None:
                intact += 1 + self._sweep(f"{path}/") if is_folder else 0
            else:
                intact += self._files[path] == _stamp(entry.path)
        return intact
