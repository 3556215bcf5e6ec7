"""A row of a task set: which set's form it has, and what becomes of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from faultbook.exchange.readers.contests import read_apps, read_code_contests
from faultbook.exchange.readers.found import NO_FAILURE, Draft, Skip, Task, Unusable, case_draft
from faultbook.exchange.readers.humaneval import read_problem
from faultbook.exchange.readers.mbpp import read_mbpp
from faultbook.records.model import Case

_Reader = Callable[[Mapping[str, Any], str], Task]
_OF_TESTS = re.compile(r"(?i)(?<![a-z])(unit)?test|assert|check|input|output|example")


@dataclass(frozen=True)
class BuglessTask:
    readings: list[Case]
    file: str
    line: int | None
    notes: list[str]


def _form(row: Mapping[str, Any]) -> tuple[_Reader, str, str]:
    """Its reader, the field with its id, and what goes before an id that is a bare number."""
    if "input_output" in row:
        return read_apps, "id" if "id" in row and "problem_id" not in row else "problem_id", "APPS/"
    if "public_tests" in row or "private_tests" in row:
        return read_code_contests, "name", ""
    if "code" in row and "canonical_solution" not in row:
        return read_mbpp, "task_id", "Mbpp/"
    return read_problem, "task_id", ""


def _unread(row: Mapping[str, Any], task: Task) -> Iterator[str]:
    filled = (
        field for field, value in row.items() if isinstance(value, str | list | dict) and value
    )
    if fields := [
        field for field in filled if _OF_TESTS.search(field) and field not in task.fields
    ]:
        yield f"left out {', '.join(fields)}, which may hold tests."


def read_task(row: Mapping[str, Any], file: str, line: int | None) -> Draft | BuglessTask | Skip:
    reader, field, prefix = _form(row)
    if type(row.get(field)) not in (str, int):
        return Skip(file, line, "the row", f"it has no text for {field}.")
    name = str(row[field])
    name = prefix + name if name.isdecimal() else name
    try:
        task = reader(row, name)
        notes = [*task.notes, *_unread(row, task)]
        if task.readings[0].failure is NO_FAILURE:
            return BuglessTask(task.readings, file, line, notes)
        return case_draft(task.readings[0], file, line, notes)
    except Unusable as reason:
        return Skip(file, line, name, str(reason))
    except (RecursionError, ValueError):
        return Skip(file, line, name, "its test is too deeply nested, or has too long a number.")
