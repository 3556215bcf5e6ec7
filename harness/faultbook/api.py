"""The Python API. Each function gives what its command writes with `--json`."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from faultbook.errors import BaselineError, FaultbookError, HarnessError, InputError
from faultbook.execution.engine import Engine
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.report import CheckReport
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Case
from faultbook.records.project import find_project

__all__ = ["BaselineError", "Case", "FaultbookError", "HarnessError", "InputError", "check", "load"]

Place = str | os.PathLike[str]


@contextmanager
def _engine(root: Place | None, jobs: int | None, cache: bool) -> Iterator[Engine]:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, but it is {jobs}.")
    with Engine(find_project(root), jobs=jobs, cache=cache) as engine:
        yield engine
    for text in sorted(engine.warnings):
        warnings.warn(text, RuntimeWarning, stacklevel=4)


def load(*cases: Place, root: Place | None = None) -> list[Case]:
    """The named cases, or all, in id order. Runs none of their code. Raises `InputError`."""
    return list(Catalogue(find_project(root)).cases([os.fspath(each) for each in cases]))


def check(
    *cases: Place,
    root: Place | None = None,
    locked: bool = False,
    jobs: int | None = None,
    cache: bool = True,
) -> dict[str, Any]:
    """Runs the gate on the named cases, or on all. The report's `passed` says whether it holds."""
    with _engine(root, jobs, cache) as engine, CheckReport(locked=locked) as report:
        selection = Selection(Catalogue(engine.project), [os.fspath(each) for each in cases])
        for _ in check_catalogue(engine, selection, report):
            pass
        return report.to_json()
