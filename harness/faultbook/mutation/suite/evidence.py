"""Proof that the tests run the workspace's code. Without it, every mutant would seem to survive."""

import contextlib
import os
from collections.abc import Iterator

from faultbook.errors import HarnessError
from faultbook.execution.worker.orders import Description
from faultbook.execution.worker.watching.tracing import EVERY_LINE
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.mutation.subjects import Subject, is_test_file
from faultbook.mutation.suite.survey import Sighting, Tracks
from faultbook.records.project import Project

_REMEDY = (
    "Install the project in editable mode (pip install -e .), or put its folder on pytest's "
    "pythonpath, and name the tests that use it with --tests."
)


def unloaded_sources(
    project: Project, subject: Subject, plain: Sighting, tracks: Tracks
) -> list[str]:
    """The sources that no test loads. Raises `HarnessError` if the tests may run another copy."""
    ran = set(_sources_run(tracks))
    dependencies = {*plain["dependencies"], *tracks["traced"]["dependencies"]}
    files = (each.removeprefix("file:") for each in dependencies if each.startswith("file:"))
    opened = {_real(project, path): path for path in files if path.endswith(".py")}
    description = tracks["traced"]["description"] or plain["description"]
    assert description
    unloaded = []
    for key in subject.sources:
        if key in ran:
            continue
        refuse_twin(project, key, description)
        if _real(project, key) not in opened:
            unloaded.append(key)
    own = [path for path in opened.values() if not os.path.isabs(path)]
    if not ran and all(is_test_file(path, subject.tests) for path in own) and not subject.cases:
        raise HarnessError(
            f"the tests load none of the project's code, not even {next(iter(subject.sources))}. "
            f"Either they do not use it, or they run another copy of it. {_REMEDY}"
        )
    return unloaded


def refuse_twin(project: Project, key: str, description: Description) -> None:
    if twin := _twin(project, key, description):
        raise HarnessError(
            f"the tests import {twin} in place of {key}, so no change to {key} can reach "
            f"them. {_REMEDY}"
        )


def _real(project: Project, path: str) -> str:
    return os.path.realpath(project.root / path)


def _sources_run(tracks: Tracks) -> Iterator[str]:
    if traced := tracks["traced"]["description"]:
        for footprint in traced["footprints"]:
            yield from (key for key, lines in footprint["lines"].items() if lines != [EVERY_LINE])
    if tracks["canaries"] and (marked := tracks["canaries"]["description"]):
        for footprint in marked["footprints"]:
            yield from footprint["lines"]


def _twin(project: Project, key: str, description: Description) -> str | None:
    """Another file that was imported under the source's name, or that has the same contents."""
    module = locate(project, key, declared_roots(project))[0]
    for name, path in description["namesakes"]:
        same_name = os.path.basename(path) == os.path.basename(key)
        if not same_name or _real(project, path) == _real(project, key):
            continue
        if name == module:
            return path
        with contextlib.suppress(OSError):
            contents = project.read(key)
            if os.path.isabs(path) and contents.strip() and project.read(path) == contents:
                return path
    return None
