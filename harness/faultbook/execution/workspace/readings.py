"""A job's accesses, as the dependencies of its result; see `scheduling/dependencies.py`."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Program
from faultbook.execution.sandbox.files import is_within
from faultbook.execution.worker.places import Access, Place
from faultbook.execution.workspace.tree import PRIVATE_HOME, TOOL_STATE

_KINDS = {"read": "file", "list": "list", "exists": "exists", "stat": "stat"}
_OF_TOOLS = (*TOOL_STATE, "pytest-cache-files-", "__pycache__")
_PYTEST_SESSION = re.compile(r".*?[/\\]pytest-of-[^/\\]*([/\\][^/\\]+)?")


def dependencies(accesses: Iterable[Access], program: Program, place: Place) -> Iterator[str]:
    """Raises `HarnessError` if the job read the real file where it was meant to read a copy."""
    accesses = list(accesses)
    written = {subject for kind, subject in accesses if kind == "write"}
    for kind, subject in accesses:
        if kind in _KINDS:
            path, is_real = _name(subject, place["root"], place["workspace"], place["scratch"])
            if path is None or (written and os.path.isabs(path) and _is_made(path, written)):
                continue
            if is_real and kind == "read" and (path in program.files or path in program.sources):
                raise HarnessError(
                    f"the code opens {path} by its absolute path, so a change to that file can't "
                    "reach it. Find the file from __file__ or the working directory."
                )
            if kind in ("exists", "stat") and is_within(place["root"], path):
                continue  # the folders above the project are there, wherever it is
            yield f"{_KINDS[kind]}:{path}"
            if kind in ("read", "list") and _is_nearby(path, place["root"]):
                yield "root:"
        elif kind in ("env", "native", "spawn", "package"):
            yield f"{kind}:{subject}"


def _below(folder: str, path: str) -> str | None:
    if is_within(os.path.normcase(path), os.path.normcase(folder)):
        return path[len(folder) :].replace(os.sep, "/").lstrip("/")
    return None


# Job after job reads the same files, and resolving a path asks the disk for each of its parts.
@lru_cache(maxsize=2**14)
def _name(path: str, root: str, workspace: str, scratch: str) -> tuple[str | None, bool]:
    """From the root if it is the project's; None if it is ours or a tool's. And is it no copy?"""
    folder, name = os.path.split(path)
    if folder.endswith("__pycache__"):  # reading bytecode stands for reading its source
        path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
    own, is_real = _below(workspace, path), False
    if own is None:
        real = os.path.realpath(path)
        own = _below(workspace, real)
        # Any other link may come to lead elsewhere, so it keeps its name.
        if PRIVATE_HOME in path or _below(scratch, real) or _below(root, real) is not None:
            path = real
    if own is None:
        home, mark, rest = path.partition(os.sep + PRIVATE_HOME)
        if mark:  # it is a copy of the file in the real home folder
            path = os.path.join(home, *rest.split(os.sep)[2:])
        elif (neighbour := _below(os.path.dirname(workspace), path)) and workspace != root:
            path = os.path.join(os.path.dirname(root), neighbour)
        if _below(scratch, path) is not None or _is_pytests(path, root):
            return None, False
        own = _below(root, path)
        is_real = own is not None
    path = path if own is None else own
    if any(part.startswith(_OF_TOOLS) for part in path.split("/")):
        return None, False
    return path, is_real


def _is_pytests(path: str, root: str) -> bool:
    """Whether it is among pytest's temporary folders, but not in one that holds the project."""
    session = _PYTEST_SESSION.match(path)
    return bool(session and not (session[1] and is_within(root, session[0])))


def _is_nearby(path: str, root: str) -> bool:
    """Whether the code may have reached a file outside the project by `..`."""
    return os.path.isabs(path) and path.split(os.sep)[:2] == root.split(os.sep)[:2]


def _is_made(path: str, written: set[str]) -> bool:
    """Whether the job made it, or a folder above it, in a layer that has been thrown away."""
    while not os.path.lexists(path) and path != os.path.dirname(path):
        if path in written:
            return True
        path = os.path.dirname(path)
    return False
