"""Which record each sample is for: by the case's id, or by that of the task it was made from."""

import re
from collections.abc import Mapping
from contextlib import suppress

from faultbook.errors import InputError
from faultbook.exchange.tiers import some
from faultbook.records.catalogue import Catalogue
from faultbook.records.nodes import suggestion
from faultbook.records.reader import load_case

_LISTED = 20  # unknown ids in one message: enough to show their pattern


def find_records(
    lines: Mapping[str, int], catalogue: Catalogue, file: str, *, skip_unknown: bool
) -> dict[str, str]:
    """The path of each name's record. `lines` has the line on which each name first comes."""
    if not lines:
        raise InputError("the file has no samples.", file)
    paths = {
        name: path for path, name in catalogue.ids.items() if name is not None and name in lines
    }
    if others := [name for name in lines if name not in paths]:
        tasks = _tasks(catalogue)
        for name in others:
            found = tasks.get(_spelling(name), set())
            if len(found) > 1:
                cases = some([catalogue.ids[path] or path for path in found])
                message = f'"{name}" is the task of several cases: {cases}. Give a case\'s own id.'
                raise InputError(message, file, lines[name])
            if found:
                paths[name] = min(found)
    absent = [name for name in lines if name not in paths]
    if absent and not (skip_unknown and paths):
        raise _unknown_ids(absent, catalogue, file, lines[absent[0]], some_known=bool(paths))
    for path in sorted(set(paths.values())):
        if error := catalogue.duplicate(path):
            raise error
    return paths


def _spelling(name: str) -> str:
    """Harnesses write one task as `Mbpp/2`, `MBPP_2` or `mbpp-2`."""
    return re.sub(r"[-_/ ]", "/", name.casefold())


def _tasks(catalogue: Catalogue) -> dict[str, set[str]]:
    """Paths by `origin.task_id`, alone and after the name of its set.

    A number is never taken out of a sample's id, or `HumanEval/2` would find MBPP's task 2.
    """
    read = catalogue.project.read
    tasks: dict[str, set[str]] = {}
    for path in catalogue.ids:
        with suppress(InputError, OSError):  # `check` reports these
            if b"task_id" not in read(path):
                continue
            case = load_case(path, read)
            origin = case.origin or {}
            if (task := origin.get("task_id")) is not None:
                sets = filter(None, [origin.get("format"), case.family])
                for name in (str(task), case.id, *(f"{set_name}/{task}" for set_name in sets)):
                    tasks.setdefault(_spelling(name), set()).add(path)
    return tasks


def _unknown_ids(
    absent: list[str], catalogue: Catalogue, file: str, line: int, *, some_known: bool
) -> InputError:
    """Names them together, so that the file is mended in one go."""
    known = [name for name in catalogue.ids.values() if name is not None]
    first, *others = absent
    hint = suggestion(first, known) or (f' Ids here are like "{known[0]}".' if known else "")
    if others:
        hint += f" Nor is there a case for {some(others, _LISTED)}."
    if unread := [path for path, name in catalogue.ids.items() if name is None]:
        hint += f" It may be in {unread[0]}, which can't be read: `faultbook check` says why."
    if some_known:
        hint += " `--unknown skip` grades the rest."
    return InputError(f'no case has the id "{first}".{hint}', file, line)
