"""Digests of the files that a result stands on, which show later whether it is out of date."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypedDict

from faultbook.errors import FaultbookError
from faultbook.execution.process import platform
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.tree import entries, is_record, is_test, project_files
from faultbook.records.parts import escapes_root
from faultbook.records.project import Project
from faultbook.vcs.ignored import Ignored, ignored_files

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")
_PROSE = (".md", ".rst")
_LARGE_FILE = 2**20
"""A larger one counts only if the code was seen to read it."""
_DISTRIBUTION = re.compile(r"(\w[\w.]*)-(.+)\.dist-info")
_UNSETTLED = "changed during the run"


class Fingerprint(TypedDict):
    folders: list[str]
    digests: dict[str, str]
    packages: dict[str, str]
    """The versions that were installed."""
    arguments: list[str]


class RunScope(Fingerprint):
    """That of `mine` and `review`, which look at a commit."""

    commit: str
    recorded_at: str


def _digest(project: Project, path: str, began: int | None = None) -> str | None:
    """The same in a checkout with other line ends. None if there is no such file."""
    with contextlib.suppress(OSError, ValueError):
        if not escapes_root(path) and (project.root / path).is_file():
            data = project.read(path).replace(b"\r\n", b"\n")
            if began and platform.changed_ns(os.stat(project.root / path)) >= began:
                return _UNSETTLED
            return hashlib.sha256(data).hexdigest()[:16]
    return None


def _watched(project: Project, folders: Sequence[str]) -> Iterator[str]:
    """The files that count whether or not they were seen to be read: a subprocess may read them,
    and a new one may be a test or a source. The folder "" stands for all that pytest may find."""
    try:
        ignored = ignored_files(project.root)
    except FaultbookError:  # without git, a build's leftovers count too
        ignored = Ignored(frozenset())
    tops = tuple(f"{folder}/" for folder in folders)
    yield from project.documents("mutants")
    for path in project_files(project):
        if path.endswith(".py"):
            counts = path.startswith(tops) or ("" in folders and (is_test(path) or "/" not in path))
        elif is_record(path):  # a suite runs them only where pytest collects them
            counts = "" in folders and path.startswith(tops)
        else:
            is_data = "/." not in path and not path.endswith(_PROSE) and path not in ignored
            counts = path in _SETTINGS or (is_data and path.startswith(tops))
        file = project.root / path
        if counts and file.is_file() and file.stat().st_size <= _LARGE_FILE:
            yield path


def _packages(python: str | None) -> dict[str, str]:
    folders = reversed(interpreter(python).packages)
    found = (_DISTRIBUTION.fullmatch(entry.name) for x in folders for entry in entries(x))
    return dict(sorted((match[1].lower(), match[2]) for match in found if match))


def fingerprint(
    project: Project,
    homes: Iterable[str],
    read: Iterable[str],
    began: int,
    arguments: list[str],
    *,
    suite: bool,
) -> Fingerprint:
    """`homes` are the sources and tests, and `read` is what else the run was seen to open.

    A file that has changed since `began`, by `time.time_ns`, will never match.
    """
    homes = list(homes)
    tops = {path.partition("/")[0] for path in homes if "/" in path}
    folders = sorted({"", *tops} if suite else tops)
    paths = sorted({*homes, *read, *_watched(project, folders)})
    digests = {path: digest for path in paths if (digest := _digest(project, path, began))}
    packages = _packages(project.python)
    return {"folders": folders, "digests": digests, "packages": packages, "arguments": arguments}


def changes_since(project: Project, earlier: Fingerprint) -> list[str]:
    """The files that were edited, removed or added, and the packages that have another version."""
    digests = earlier["digests"]
    paths = sorted({*digests, *_watched(project, earlier["folders"])})
    files = [path for path in paths if _digest(project, path) != digests.get(path)]
    return [*files, *_other_versions(project, earlier)]


def _other_versions(project: Project, earlier: Fingerprint) -> Iterator[str]:
    """A package that is absent says nothing: a site is often built where no test can run."""
    python = next((new for old, new in pairwise(earlier["arguments"]) if old == "--python"), None)
    with contextlib.suppress(FaultbookError):  # that environment is not here
        for name, version in _packages(python or project.python).items():
            if earlier["packages"].get(name, version) != version:
                yield f"{name} {earlier['packages'][name]}, now {version}"
