"""Whether a candidate could read its case's repair among the libraries that the sandbox shows."""

import os
from pathlib import Path

from faultbook.exchange.opening.marks import MarkFinder, repaired_lines
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.surroundings import libraries
from faultbook.records.builds import unix_lines
from faultbook.records.model import Case
from faultbook.records.parts import clean_path


def installed_repair(runner: Runner, case: Case, source: str) -> Path | None:
    """An installed copy of the repair's module that has the fix. An editable install has none."""
    if not case.repair.file:
        return None
    project, path = runner.project, clean_path(case.repair.file)
    python = interpreter(project.python)
    module = locate(project, path, declared_roots(project))[0].replace(".", "/")
    shown = [os.path.realpath(place) for place in libraries(project.root, python)]
    fix = repaired_lines(case, runner.read)
    for folder in filter(None, [*python.packages, *python.path]):
        for name in (f"{module}.py", f"{module}/__init__.py"):
            file = Path(os.path.realpath(os.path.join(folder, name)))
            if os.path.isfile(file) and any(map(file.is_relative_to, shown)):
                text = unix_lines(file.read_text("utf-8-sig", "replace"))
                if text == source or (fix and MarkFinder(fix).in_code(text) == fix):
                    return file
    return None
