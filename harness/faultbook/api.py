"""The Python API. Each function gives what its command writes with `--json`."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from faultbook.errors import BaselineError, FaultbookError, HarnessError, InputError
from faultbook.exchange.grading import batch
from faultbook.exchange.report_types import GradeReport
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.entries import CheckDocument
from faultbook.gate.report import CheckReport
from faultbook.mutation import request
from faultbook.mutation.stryker import MutationReport
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Case
from faultbook.records.project import find_project, overridden
from faultbook.reports.commands import option_words

__all__ = ["BaselineError", "Case", "FaultbookError", "HarnessError", "InputError"]
__all__ += ["check", "grade", "load", "mutate"]

Place = str | os.PathLike[str]


@contextmanager
def _engine(
    root: Place | None,
    jobs: int | None,
    cache: bool,
    sandbox: bool | None,
    network: bool | None,
    python: Place | None,
) -> Iterator[Engine]:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, but it is {jobs}.")
    project = overridden(find_project(root), sandbox, network, python)
    with Engine(project, jobs=jobs, cache=cache) as engine:
        yield engine
    for text in sorted(engine.warnings):
        warnings.warn(text, RuntimeWarning, stacklevel=4)


def _paths(places: Place | Sequence[Place]) -> list[str]:
    several = [places] if isinstance(places, str | os.PathLike) else places
    return [os.fspath(path) for path in several]


def load(*cases: Place, root: Place | None = None) -> list[Case]:
    """The named cases, or all, in id order. Runs none of their code. Raises `InputError`."""
    return list(Catalogue(find_project(root)).cases(_paths(cases)))


def check(
    *cases: Place,
    root: Place | None = None,
    locked: bool = False,
    jobs: int | None = None,
    cache: bool = True,
    sandbox: bool | None = None,
    network: bool | None = None,
    python: Place | None = None,
) -> CheckDocument:
    """Runs the gate on the named cases, or on all. The report's `passed` says whether it holds."""
    with (
        _engine(root, jobs, cache, sandbox, network, python) as engine,
        CheckReport(locked=locked) as report,
    ):
        selection = Selection(Catalogue(engine.project), _paths(cases))
        for _ in check_catalogue(engine, selection, report):
            pass
        return report.to_json()


def mutate(
    *cases: Place,
    root: Place | None = None,
    source: Place | Sequence[Place] = (),
    tests: Place | Sequence[Place] = (),
    operators: Literal["all", "mutmut"] = "all",
    matrix: bool = False,
    since: str | None = None,
    confirm: bool = False,
    jobs: int | None = None,
    cache: bool = True,
    sandbox: bool | None = None,
    network: bool | None = None,
    python: Place | None = None,
) -> MutationReport:
    """Mutation-tests the cases' repairs, or `source` under `tests`. Raises `BaselineError`."""
    asked = request.Request(
        _paths(cases),
        _paths(source),
        _paths(tests),
        operators=operators,
        matrix=matrix,
        since=since,
        confirm=confirm,
        options=option_words(root, python, sandbox, network),
    )
    with _engine(root, jobs, cache, sandbox, network, python) as engine:
        return request.mutate(engine, asked)


def grade(
    samples: Place,
    *,
    root: Place | None = None,
    k: Sequence[int] = (),
    by: str | None = None,
    unknown: Literal["error", "skip"] = "error",
    jobs: int | None = None,
    cache: bool = True,
    sandbox: bool | None = None,
    network: bool | None = None,
    python: Place | None = None,
) -> GradeReport:
    """Judges the candidate repairs in a file of JSON Lines, or a JSON array."""
    with _engine(root, jobs, cache, sandbox, network, python) as engine:
        return batch.grade(engine, os.fspath(samples), ks=k, by=by, unknown=unknown)
