"""Digests of the files that a result stands on, which show later whether it is out of date."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from faultbook.errors import FaultbookError
from faultbook.execution.process import platform
from faultbook.execution.workspace.tree import is_record, is_test, project_files
from faultbook.records.parts import escapes_root
from faultbook.records.project import Project
from faultbook.vcs.ignored import Ignored, ignored_files

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")
_PROSE = (".md", ".rst")
_LARGE_FILE = 2**20
"""A larger one counts only if the code was seen to read it."""
_UNSETTLED = "changed during the run"


class Fingerprint(TypedDict):
    folders: list[str]
    digests: dict[str, str]


class RunScope(Fingerprint):
    """That of `mine` and `review`, which look at a commit."""

    commit: str
    recorded_at: str
    arguments: list[str]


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


def fingerprint(
    project: Project, homes: Iterable[str], read: Iterable[str], began: int, *, suite: bool
) -> Fingerprint:
    """`homes` are the sources and tests, and `read` is what else the run was seen to open.

    A file that has changed since `began`, by `time.time_ns`, will never match.
    """
    homes = list(homes)
    tops = {path.partition("/")[0] for path in homes if "/" in path}
    folders = sorted({"", *tops} if suite else tops)
    paths = sorted({*homes, *read, *_watched(project, folders)})
    digests = {path: digest for path in paths if (digest := _digest(project, path, began))}
    return {"folders": folders, "digests": digests}


def changed_files(project: Project, earlier: Fingerprint) -> list[str]:
    """Those that were edited, removed or added since."""
    digests = earlier["digests"]
    paths = sorted({*digests, *_watched(project, earlier["folders"])})
    return [path for path in paths if _digest(project, path) != digests.get(path)]
