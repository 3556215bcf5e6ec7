"""Which of a project's files are its own, and which only lie there."""

import os
from collections.abc import Iterator

from faultbook.records.project import CACHE, Project, is_yaml

TOOL_STATE = (".pytest_cache", ".hypothesis")
"""What one test run leaves for the next. No job finds any, so none depends on another."""
PRIVATE_HOME = ".faultbook-home-"
"""How the name of a stand-in for the home folder starts."""
_SKIPPED = ("__pycache__", CACHE, *TOOL_STATE)
_BULK = (".git", ".hg", ".svn", ".jj", ".tox", ".nox", "node_modules")


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        found = [entry for entry in os.scandir(folder) if entry.name not in _SKIPPED]
    except PermissionError:
        return []
    found = [entry for entry in found if not entry.name.startswith(PRIVATE_HOME)]
    return sorted(found, key=lambda entry: entry.name)


def is_foreign(project: Project, path: str, entry: os.DirEntry[str]) -> bool:
    """A folder that is never searched for the project's code or records."""
    return entry.name.startswith(".") or is_bulk(project, path, entry)


def is_bulk(project: Project, path: str, entry: os.DirEntry[str]) -> bool:
    """A folder that is not the project's own: a tool's, an environment, or listed in `link`."""
    marks = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
    return (
        entry.name in _BULK
        or path in project.link
        or (
            not path.startswith("cases/")
            and any(os.path.lexists(os.path.join(entry.path, mark)) for mark in marks)
        )
    )


def is_environment(entry: os.DirEntry[str]) -> bool:
    marks = (os.path.join(entry.path, name) for name in ("pyvenv.cfg", "conda-meta"))
    return entry.name in (".tox", ".nox") or any(map(os.path.lexists, marks))


def is_record(path: str) -> bool:
    return path.startswith(("cases/", "mutants/")) and is_yaml(path)


def is_test(path: str) -> bool:
    """By pytest's usual names, for a file or for a folder above it."""
    *folders, name = path.split("/")
    named = name.startswith("test_") or name.endswith(("_test.py", "conftest.py"))
    return named or name in ("test.py", "tests.py") or bool({"test", "tests"} & set(folders))


def project_files(project: Project, folder: str = "") -> Iterator[str]:
    """Every file outside foreign folders, by path from the root. Links are not followed."""
    for entry in entries(os.path.join(project.root, folder)):
        path = folder + entry.name
        if not entry.is_dir(follow_symlinks=False):
            yield path
        elif not is_foreign(project, path, entry):
            yield from project_files(project, f"{path}/")
