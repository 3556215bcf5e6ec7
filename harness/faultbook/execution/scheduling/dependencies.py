"""What a result depends on, and whether any of it has changed.

A dependency is one of these:

- `file:PATH`, `list:FOLDER` or `env:NAME`: Python code read it, or found it absent.
- `env:*`: the code saw which variables there are.
- `native:`: compiled code ran, which may have read any data file and any variable.
- `spawn:`: a subprocess ran, which may have read anything.

Every result also depends on which files the project has, since code can ask whether one exists
without opening it. Only digests are kept, never a file's text or a variable's value.
"""

import hashlib
import os
import site
import stat
import sys
import time
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

import faultbook
from faultbook.execution.process import platform
from faultbook.execution.process.processes import without_repository
from faultbook.execution.worker.watching.variables import BOOKKEEPING, LISTING
from faultbook.execution.workspace.imports import declared_roots
from faultbook.execution.workspace.tree import entries, is_record, project_files
from faultbook.records.project import Project

_MAX_HASHED = 16 * 2**20
_PROSE = (".md", ".rst")
SETTINGS = ("PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONUTF8", "TZ", "LANG", "LC_ALL")
"""Environment variables that change what Python does, though no code asks for them."""
_INTERPRETER_PREFIXES = ("PYTHON", "LC_", "LD_", "DYLD_", "TZ", "SSL_CERT_", "OPENSSL_")
"""More that the interpreter's own C code reads. Unlike `SETTINGS`, they suit only this machine."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _stamps(folder: str) -> list[tuple[str, int]]:
    if not os.path.isdir(folder):
        return []
    # A package folder's own time moves when Python adds __pycache__, so only its name counts.
    return [
        (
            each.name,
            0
            if each.is_dir() and "." not in each.name
            else each.stat(follow_symlinks=False).st_mtime_ns,
        )
        for each in entries(folder)
    ]


def environment(project: Project) -> str:
    """Stands for the interpreter, the installed packages, the settings and Faultbook itself."""
    packages = [_stamps(each) for each in (*site.getsitepackages(), site.getusersitepackages())]
    own = []
    for folder, _, names in os.walk(Path(faultbook.__file__).parent):
        for name in sorted(names):
            if name.endswith(".py"):
                own.append(os.stat(os.path.join(folder, name)).st_mtime_ns)
    settings = sorted(
        (name, text)
        for name, text in os.environ.items()
        if name in SETTINGS or name.startswith(_INTERPRETER_PREFIXES)
    )
    layout = (
        project.start_method,
        project.link,
        project.sandbox,
        project.network,
        project.python,
        project.pytest_args,
        declared_roots(project),
    )
    return digest(sys.version, sys.executable, packages, sorted(own), settings, layout)


class Dependencies:
    """The state of each dependency, looked at once in a run."""

    def __init__(self, project: Project, outputs: Collection[str]) -> None:
        """`outputs` are files that Faultbook wrote; they count only for code that opens them."""
        self._project, self._outputs = project, outputs
        self._began = time.time_ns()
        self._latest: tuple[tuple[str, ...], str | None] = ((), None)
        self._states: dict[str, str | None] = {}

    def state(self, dependencies: Iterable[str]) -> str | None:
        """A digest of them all, or None if one has changed since this run began."""
        names = ("names:", *sorted(dependencies))
        if names != self._latest[0]:  # thousands of mutants in a row have the same
            states = list(map(self._one, names))
            self._latest = names, None if None in states else digest(states)
        return self._latest[1]

    @cached_property
    def _files(self) -> list[str]:
        outputs = tuple(self._outputs)
        return [
            path
            for path in project_files(self._project)
            if not f"{path}/".startswith(outputs) and "/." not in f"/{path}"
        ]

    @cached_property
    def _variables(self) -> list[tuple[str, str]]:
        """All that a job may read without naming it to us."""
        given = without_repository(os.environ)
        return sorted((name, text) for name, text in given.items() if name not in BOOKKEEPING)

    def _one(self, dependency: str) -> str | None:
        if dependency not in self._states:
            self._states[dependency] = self._look(*dependency.split(":", 1))
        return self._states[dependency]

    def _look(self, kind: str, subject: str) -> str | None:
        if kind == "env" and subject == LISTING:
            return digest([name for name, _ in self._variables])
        if kind == "env":
            return repr(os.environ.get(subject))
        if kind == "names":
            return digest([path for path in self._files if not is_record(path)])
        if kind == "network":
            return None
        if kind == "spawn":
            return self._with_variables(self._files)
        if kind == "native":
            data = (path for path in self._files if not path.endswith((".py", *_PROSE)))
            return self._with_variables(path for path in data if not is_record(path))
        path = os.path.join(self._project.root, subject)
        try:
            if kind == "list":
                prefix = f"{subject}/" if subject else ""
                names = [each.name for each in entries(path)]
                return digest([name for name in names if f"{prefix}{name}/" not in self._outputs])
            return self._file(path)
        except (OSError, ValueError):
            return "absent"

    def _with_variables(self, paths: Iterable[str]) -> str | None:
        files = self.state(f"file:{path}" for path in paths)
        return files and digest(files, self._variables)

    def _file(self, path: str) -> str | None:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return "special"
        # The job may have seen the file as it was before, so neither state can vouch for it.
        if platform.changed_ns(status) >= self._began:
            return None
        if status.st_size > _MAX_HASHED and platform.records_every_change():
            return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]
