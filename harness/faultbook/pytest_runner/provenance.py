"""Proof that the tests run the code that is changed. Without it, every change would pass."""

import contextlib
import os
from collections.abc import Iterator

from faultbook.errors import HarnessError
from faultbook.execution.worker.messages import Description
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.records.project import Project

REMEDY = (
    "Install the project in editable mode (pip install -e .), or put its folder on pytest's "
    "pythonpath, and name the tests that use it with --tests."
)


def refuse_twin(project: Project, path: str, description: Description) -> None:
    """For a source that the tests were not seen to load."""
    if twin := next(_twins(project, path, description), None):
        raise HarnessError(
            f"the tests import {twin} in place of {path}, so no change to {path} can reach "
            f"them. {REMEDY}"
        )


def shadowed(project: Project, path: str, description: Description) -> str | None:
    """Why no change to the source can be tested, if it was compiled in place."""
    stem = os.path.splitext(path)[0]
    for _, file in description["namesakes"]:
        if file.startswith(f"{stem}.") and file.endswith((".so", ".pyd")):
            return f"Python imports the compiled extension {file} in its place. Remove that file"
    return None


def real_path(project: Project, path: str) -> str:
    return os.path.realpath(project.root / path)


def _twins(project: Project, path: str, description: Description) -> Iterator[str]:
    """Other files that were imported under the source's name, or that have the same contents."""
    stem = os.path.basename(path).partition(".")[0]
    for name, file in description["namesakes"]:
        if os.path.basename(file).partition(".")[0] != stem:
            continue
        if real_path(project, file) == real_path(project, path):
            continue
        if name == locate(project, path, declared_roots(project))[0]:
            yield file
        with contextlib.suppress(OSError):
            contents = project.read(path)
            if os.path.isabs(file) and contents.strip() and project.read(file) == contents:
                yield file
