"""Stand-ins for the project and the home folder, where no layer can be put over the real ones.

Links to real files save time and space, but are made only where the kernel keeps those read-only.
"""

import contextlib
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from faultbook.execution.sandbox.files import is_link, is_within
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.workspace.copies import PrivateFolder
from faultbook.execution.workspace.tree import entries, is_bulk, is_environment
from faultbook.records.project import Project

# Each executor makes its own copy. So a data file over the first size is linked, and so is all data
# beyond the second.
_LARGE_FILE = 16 * 2**20
_ALL_DATA = 256 * 2**20
_LEAST_COST = 16_384
"""In bytes, of any entry: each is looked at again after a job that may have written."""
_SMALL_FOLDER = 8 * 2**20
_SMALL_IN_HOME, _ALL_IN_HOME = 2**20, 8 * 2**20
_MOST_NEIGHBOURS = 1000
_TOOLS_FOLDERS = (
    *(".cache", ".config", ".local", ".local/share", ".local/state"),
    *("Library", "Library/Caches", "AppData", "AppData/Local", "AppData/Roaming"),
)
# Never copied, so that no private key is left lying in a temporary folder.
_KEYS = (".ssh", ".gnupg")


def _cost(path: str, limit: int) -> int:
    """Of copying a file or folder. It stops counting beyond the limit."""
    total, pending = 0, [path]
    while pending and total <= limit:
        try:
            status = os.lstat(path := pending.pop())
            total += max(status.st_size, _LEAST_COST)
            if not is_link(status) and os.path.isdir(path):
                with os.scandir(path) as found:
                    pending += [entry.path for entry in islice(found, limit // _LEAST_COST + 1)]
        except OSError:
            return limit + 1
    return total


def _is_link(entry: os.DirEntry[str]) -> bool:
    return is_link(entry.stat(follow_symlinks=False))


def _is_readable(entry: os.DirEntry[str]) -> bool:
    """Only opening it tells on Windows, where another program may have locked it."""
    if not entry.is_file():
        return os.access(entry.path, os.R_OK)
    try:
        os.close(os.open(entry.path, os.O_RDONLY))
    except OSError:
        return False
    return True


def _link(folder: PrivateFolder, path: str, target: str, source: str) -> bool:
    try:
        folder.add_link(path, target, to_folder=os.path.isdir(source))
    except OSError:
        if os.name != "nt":
            raise
    return os.path.lexists(folder.locate(path))  # Windows lets few users make links


class ProjectCopy:
    """It keeps the project's name, which code can see, and has its neighbours for `../data`."""

    def __init__(self, project: Project, top: str, level: Level) -> None:
        self._project, self._root, self._level = project, str(project.root), level
        self._guarded = level in ("landlock", "sandbox-exec")
        self._name = project.root.name or "root"
        self._budget = _ALL_DATA
        self.folder = PrivateFolder(top)
        self.path = self.folder.locate(self._name)
        self._fill("")
        if level != "fence" and os.name != "nt":
            for entry in entries(str(project.root.parent))[:_MOST_NEIGHBOURS]:
                if entry.name != self._name:
                    _link(self.folder, entry.name, entry.path, entry.path)

    def _fill(self, folder: str, *, shallow: bool = False) -> None:
        """With `shallow`, only hidden entries are copied, as node_modules/.cache is."""
        self.folder.add_folder(f"{self._name}/{folder}".rstrip("/"))
        for entry in entries(os.path.join(self._root, folder)):
            path = folder + entry.name
            if _is_link(entry):
                self._add_users_link(path, entry)
            elif shallow and not entry.name.startswith("."):
                self._link_to_real(path, entry)
            elif entry.is_dir():
                self._add_folder(path, entry)
            else:
                self._add_file(path, entry)

    def _link_to_real(self, path: str, entry: os.DirEntry[str]) -> bool:
        target = os.path.realpath(entry.path)
        return self._level != "fence" and _link(self.folder, f"{self._name}/{path}", target, target)

    def _add_folder(self, path: str, entry: os.DirEntry[str]) -> None:
        if is_environment(entry) or is_within(self.folder.top, os.path.realpath(entry.path)):
            self._link_to_real(path, entry)
        elif path in self._project.link and self._link_to_real(path, entry):
            pass
        elif path.endswith(".git/objects"):
            # Git reads the objects of an alternate, and never changes them.
            self.folder.add_data(f"{self._name}/{path}/info/alternates", os.fsencode(entry.path))
            self.folder.add_folder(f"{self._name}/{path}/pack")
        else:
            hidden = entry.name.startswith(".") and entry.name != ".git"
            bulk = hidden or path == "cases" or is_bulk(self._project, path, entry)
            large = self._guarded and bulk and _cost(entry.path, _SMALL_FOLDER) > _SMALL_FOLDER
            self._fill(f"{path}/", shallow=large and entry.name != ".git")

    def _add_file(self, path: str, entry: os.DirEntry[str]) -> None:
        if not entry.is_file() or not _is_readable(entry):
            self._link_to_real(path, entry)
            return
        if entry.name == ".git" and not self._guarded:
            return  # that of a work tree or submodule leads to the real repository
        if self._guarded and not entry.name.endswith(".py"):
            size = entry.stat().st_size
            if size > min(_LARGE_FILE, self._budget):
                self._link_to_real(path, entry)
                return
            self._budget -= max(size, _LEAST_COST)
        self.folder.add_copy(f"{self._name}/{path}", entry.path)

    def _add_users_link(self, path: str, entry: os.DirEntry[str]) -> None:
        real = os.path.realpath(entry.path)
        if is_within(real, self._root):
            target = os.path.relpath(real, os.path.dirname(entry.path))
            if _link(self.folder, f"{self._name}/{path}", target, real):
                return
        elif (not self._guarded or _cost(real, _SMALL_FOLDER) > _SMALL_FOLDER) and (
            self._link_to_real(path, entry)
        ):
            return
        # It is copied, unless it leads to nothing, or round in a circle.
        passed = (os.path.realpath(folder) for folder in Path(entry.path).parents)
        if entry.is_file():
            self._add_file(path, entry)
        elif entry.is_dir() and not any(is_within(folder, real) for folder in passed):
            self._add_folder(path, entry)
        else:
            self._link_to_real(path, entry)

    def apply(self, files: Mapping[str, bytes]) -> None:
        """Replaces or adds these files, and restores those that the last call replaced."""
        self.folder.replace({self._own(path): data for path, data in files.items()})

    def _own(self, path: str) -> str:
        """Where a file is, with no link above it: behind one are the user's own files."""
        real = os.path.realpath(os.path.join(self._root, path))
        if is_within(real, self._root):
            path = Path(real).relative_to(self._root).as_posix()
        for parent in reversed(Path(path).parents[:-1]):
            if self.folder.is_link(f"{self._name}/{parent.as_posix()}"):
                self._fill(f"{parent.as_posix()}/")
        return f"{self._name}/{path}"


class PartialCopy:
    """Some of the project's files, and no link to the others. Not even bytecode is kept."""

    def __init__(self, project: Project, top: str, files: Iterable[str]) -> None:
        self._name = project.root.name or "root"
        self.folder = PrivateFolder(top, keep_bytecode=False)
        self.path = self.folder.locate(self._name)
        self.folder.add_folder(self._name)
        for path in files:
            self.folder.add_copy(f"{self._name}/{path}", os.path.join(project.root, path))

    def apply(self, files: Mapping[str, bytes]) -> None:
        self.folder.replace({f"{self._name}/{path}": data for path, data in files.items()})


def home_copy(home: str, top: str, *, links: bool) -> PrivateFolder:
    """What is small is copied, so that tests can write to it. Tools' folders are opened up."""
    private, found = PrivateFolder(top, keep_bytecode=False), []
    opened = [path for path in _TOOLS_FOLDERS if os.path.isdir(os.path.join(home, path))]
    for folder in ["", *opened]:
        private.add_folder(folder)
        for entry in entries(os.path.join(home, folder)):
            if (path := f"{folder}/{entry.name}".lstrip("/")) not in opened:
                found.append((_cost(entry.path, _SMALL_IN_HOME), path, entry))
    budget = _ALL_IN_HOME

    def add(path: str, entry: os.DirEntry[str], *, copy: bool) -> None:
        copy = copy and not _is_link(entry) and _is_readable(entry)
        if copy and entry.is_dir():
            private.add_folder(path)
            for inner in entries(entry.path):
                add(f"{path}/{inner.name}", inner, copy=True)
        elif copy and entry.is_file():
            private.add_copy(path, entry.path)
        elif links:
            _link(private, path, entry.path, entry.path)

    # The cheapest first, so that the budget covers as many entries as it can.
    for cost, path, entry in sorted(found, key=lambda row: row[:2]):
        copy = cost <= min(_SMALL_IN_HOME, budget) and path not in _KEYS
        budget -= cost * copy
        # Other programs make and remove files meanwhile, as in Windows' temporary folder.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            add(path, entry, copy=copy)
    return private
