"""A row of a task set: which set's form it has, and what becomes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from faultbook.exchange.readers.contests import read_apps, read_code_contests
from faultbook.exchange.readers.found import NO_FAILURE, Draft, Skip, Unusable, case_draft
from faultbook.exchange.readers.humaneval import read_problem
from faultbook.exchange.readers.mbpp import read_mbpp
from faultbook.records.model import Case

_Reader = Callable[[Mapping[str, Any], str], list[Case]]


@dataclass(frozen=True)
class BuglessTask:
    readings: list[Case]
    """The cases that it may become, the best first. Only running them shows which one holds."""
    file: str
    line: int | None


def _form(row: Mapping[str, Any]) -> tuple[_Reader, str, str]:
    """Its reader, the field with its id, and what goes before an id that is a bare number."""
    if "input_output" in row:
        return read_apps, "id" if "id" in row and "problem_id" not in row else "problem_id", "APPS/"
    if "public_tests" in row or "private_tests" in row:
        return read_code_contests, "name", ""
    if "code" in row and "canonical_solution" not in row:
        return read_mbpp, "task_id", "Mbpp/"
    return read_problem, "task_id", ""


def read_task(row: Mapping[str, Any], file: str, line: int | None) -> Draft | BuglessTask | Skip:
    reader, field, prefix = _form(row)
    if type(row.get(field)) not in (str, int):
        return Skip(file, line, "the row", f"it has no text for {field}.")
    name = str(row[field])
    name = prefix + name if name.isdecimal() else name
    try:
        readings = reader(row, name)
        if readings[0].failure is NO_FAILURE:
            return BuglessTask(readings, file, line)
        return case_draft(readings[0], file, line)
    except Unusable as reason:
        return Skip(file, line, name, str(reason))
    except (RecursionError, ValueError):
        return Skip(file, line, name, "its test is too deeply nested, or has too long a number.")
