"""What a result depends on, and whether any of it has changed.

A dependency is one of these:

- `file:PATH`, `list:FOLDER` or `env:NAME`: Python code read it, or found it absent.
- `exists:PATH` or `stat:PATH`: it asked what is there; or also how large that is.
- `env:*`: it saw which variables there are.
- `package:NAME`: it read a file of this installed package.
- `root:`: it read a file beside the project, which is another once the project has moved.
- `native:`: compiled code ran, which may have read any data file and any variable.
- `spawn:` or `network:`: what a subprocess or a service read can't be known, so nothing is kept.

Every result also depends on which files the project has, since an import looks for them unseen.
All goes by content and nothing by time, so a fresh checkout or a reinstall changes no state. Only
digests are kept, never a file's text or a variable's value.
"""

import contextlib
import hashlib
import os
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import faultbook
from faultbook.execution.process import platform
from faultbook.execution.process.processes import without_repository
from faultbook.execution.sandbox.files import is_within
from faultbook.execution.worker.watching.variables import BOOKKEEPING, LISTING, OF_CI
from faultbook.execution.workspace.imports import declared_roots
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.tree import entries, is_bulk, is_record, project_files
from faultbook.records.project import Project

Memo = Callable[[str, Callable[[], str]], str]
"""Gives what an earlier run worked out under a key, or else works it out and keeps it."""

_LARGE_FILE = 2**20  # beyond this, a file's digest is remembered rather than made in every run
_PROSE = (".md", ".rst")  # not taken as data for compiled code, so editing docs keeps the cache
SETTINGS = ("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONUTF8", "TZ", "LANG", "LC_ALL")
"""Environment variables that change what Python does, though no code asks for them."""
_INTERPRETER_PREFIXES = ("PYTHON", "LC_", "LD_", "DYLD_", "TZ", "SSL_CERT_", "OPENSSL_")
"""More that the interpreter's own C code reads. Unlike `SETTINGS`, they suit only this machine."""
# The rest of a distribution's folder tells how and when it was installed.
_METADATA = ("METADATA", "PKG-INFO", "entry_points.txt")
_IMPORTABLE = ("", ".py", ".so", ".pyd", ".dist-info", ".egg-info")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _content(path: str) -> str:
    try:
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]
    except OSError:
        return "absent"


def _files_in(folder: str, name: str) -> Iterator[str]:
    """By path from the folder: the file of this name, or all below the folder of this name."""
    path = os.path.join(folder, name)
    if not os.path.isdir(path):
        yield name
        return
    for entry in entries(path):
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(folder, f"{name}/{entry.name}")
        else:
            yield f"{name}/{entry.name}"


def _importable(folder: str) -> list[str]:
    names = (entry.name for entry in entries(folder)) if os.path.isdir(folder) else ()
    return [name for name in names if os.path.splitext(name)[1] in _IMPORTABLE]


def _read_on_start(folder: str) -> Iterator[str]:
    """The files of a folder of packages that a worker may read before it notes what it reads."""
    for entry in entries(folder):
        if entry.name.endswith((".py", ".pth")):
            yield entry.name
        elif entry.name.endswith("-info"):
            yield from (f"{entry.name}/{name}" for name in _METADATA)


class Dependencies:
    """The state of each dependency, looked at once in a run."""

    def __init__(self, project: Project, outputs: Collection[str], memo: Memo) -> None:
        """`outputs` are files that Faultbook wrote; they count only for code that opens them."""
        self._project, self._outputs, self._memo = project, outputs, memo
        self._python = interpreter(project.python)
        self._began = time.time_ns()
        self._latest: tuple[frozenset[str] | None, str | None] = (None, None)
        self._states: dict[str, str | None] = {}

    def environment(self) -> str:
        """Stands for the interpreter, what can be imported, the settings and Faultbook itself."""
        project, python = self._project, self._python
        searched = [os.path.realpath(folder) for folder in python.path]
        others = [folder for folder in searched if not is_within(folder, str(project.root))]
        names = list(filter(None, map(_importable, [*python.packages, *others])))
        packages = [self._contents(folder, _read_on_start(folder)) for folder in python.packages]
        top, name = os.path.split(os.path.dirname(faultbook.__file__))
        own = self._contents(top, (path for path in _files_in(top, name) if path.endswith(".py")))
        variables = sorted(
            (name, text)
            for name, text in os.environ.items()
            if name in SETTINGS or name.startswith(_INTERPRETER_PREFIXES)
        )
        settings = (
            project.start_method,
            project.link,
            project.sandbox,
            project.network,
            project.pytest_args,
            declared_roots(project),
        )
        return digest(sys.version, python.build, names, packages, own, variables, settings)

    def state(self, dependencies: Iterable[str]) -> str | None:
        """A digest of them all. None if one can't be known, or has changed since this run began."""
        names = frozenset(dependencies)
        if names != self._latest[0]:  # thousands of mutants in a row have the same
            # An output is there in one run and not in the next, so it leaves no trace here.
            states = [
                state
                for state in map(self._state_of, ("names:", *sorted(names)))
                if state != "output"
            ]
            self._latest = names, None if None in states else digest(states)
        return self._latest[1]

    def _is_output(self, path: str) -> bool:
        return any(f"{path}/".startswith(output) for output in self._outputs)

    def _data_files(self, folder: str = "") -> Iterator[str]:
        """Hidden ones too, and those in `link` folders."""
        unlinked = replace(self._project, link=())
        for entry in entries(os.path.join(self._project.root, folder)):
            path = folder + entry.name
            if self._is_output(path):
                continue
            if not entry.is_dir(follow_symlinks=False):
                if not path.endswith((".py", *_PROSE)) and not is_record(path):
                    yield path
            elif not is_bulk(unlinked, path, entry):
                yield from self._data_files(f"{path}/")

    @cached_property
    def _variables(self) -> list[tuple[str, str]]:
        """All that a job may read without naming it to us."""
        given = without_repository(os.environ)
        return sorted((name, text) for name, text in given.items() if name not in BOOKKEEPING)

    def _state_of(self, dependency: str) -> str | None:
        if dependency not in self._states:
            self._states[dependency] = self._compute_state(*dependency.split(":", 1))
        return self._states[dependency]

    def _compute_state(self, kind: str, subject: str) -> str | None:
        match kind:
            case "spawn" | "network":
                return None
            case "env" if subject == LISTING:
                return digest([name for name, _ in self._variables])
            case "env":
                return repr(os.environ.get(subject))
            case "root":
                return str(self._project.root)
            case "names":
                files = (path for path in project_files(self._project) if "/." not in f"/{path}")
                return digest(
                    [path for path in files if not is_record(path) and not self._is_output(path)]
                )
            case "package":
                folders = self._python.packages
                return digest(
                    [self._contents(folder, _files_in(folder, subject)) for folder in folders]
                )
            case "native":
                paths = list(self._data_files())
                data = self.state(f"file:{path}" for path in paths)
                variables = [pair for pair in self._variables if not pair[0].startswith(OF_CI)]
                return data and digest(paths, data, variables)
            case "exists" | "stat" if self._is_output(subject):
                return "output"
        try:
            return self._path(kind, subject)
        except (OSError, ValueError):
            return "absent"

    def _path(self, kind: str, subject: str) -> str | None:
        path = os.path.join(self._project.root, subject)
        if kind == "list":
            prefix = f"{subject}/" if subject else ""
            found = (
                entry for entry in entries(path) if f"{prefix}{entry.name}/" not in self._outputs
            )
            return digest([(entry.name, entry.is_dir()) for entry in found])
        status = os.stat(path)
        if kind == "exists" or not stat.S_ISREG(status.st_mode):
            return f"type {stat.S_IFMT(status.st_mode)}"
        if kind == "stat":
            return f"size {status.st_size}, mode {status.st_mode & stat.S_IRWXU}"
        # The job may have seen the file as it was before, so neither state can vouch for it.
        if platform.changed_ns(status) >= self._began:
            return None
        if status.st_size > _LARGE_FILE and platform.records_every_change():
            return self._contents(self._project.root.as_posix(), [subject])
        return _content(path)

    def _contents(self, folder: str, names: Iterable[str]) -> str:
        """Of files that seldom change. They are read again only when their times have moved."""
        stamps = {}
        for name in names:
            with contextlib.suppress(OSError):
                status = os.stat(os.path.join(folder, name))
                if stat.S_ISREG(status.st_mode):
                    stamps[name] = status.st_size, status.st_mtime_ns, status.st_ctime_ns

        def read() -> str:
            return digest([(name, _content(os.path.join(folder, name))) for name in stamps])

        # What was written during this run is like nothing else, before or after.
        if any(self._began <= written <= time.time_ns() for _, written, _ in stamps.values()):
            return digest(self._began)
        return self._memo(digest("contents", folder, stamps), read)
