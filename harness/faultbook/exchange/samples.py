"""A file of candidate repairs."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import json_lines, open_input
from faultbook.records.builds import unix_lines


@dataclass(frozen=True)
class Sample:
    id: str
    source: str
    line: int


@contextmanager
def open_samples(path: str) -> Iterator[BinaryIO]:
    """A copy, which can be read twice though the file is a pipe or is still being written."""
    with open_input(path) as given, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(given, copy)
        yield copy


def read_samples(stream: BinaryIO, path: str) -> Iterator[Sample]:
    """From the start of the stream, one at a time. Raises `InputError`."""
    stream.seek(0)
    for line, row in json_lines(stream, path):
        if "source" in row and "solution" in row and row["source"] != row["solution"]:
            message = 'the sample has both "source" and "solution". Keep only the one to grade.'
            raise InputError(message, path, line)
        # Beside EvalPlus's keys, `id` may number the sample.
        keys = ("task_id", "id") if "solution" in row else ("id", "task_id")
        name = _field(row, keys, path, line)
        source = _field(row, ("source", "solution"), path, line)
        yield Sample(name, unix_lines(source.removeprefix("\ufeff")), line)


def _field(row: dict[str, Any], names: tuple[str, str], path: str, line: int) -> str:
    name = next((each for each in names if each in row), None)
    if name is None:
        advice = ' A "completion" is not a whole module: put its prompt before it.'
        hint = advice if "completion" in row and "source" in names else ""
        raise InputError(f'a sample needs "{names[0]}" or "{names[1]}".{hint}', path, line)
    value = row[name]
    if type(value) is int and "id" in names:  # a record's `id: 7` is the text "7"
        return str(value)
    if not isinstance(value, str):
        raise InputError(f'"{name}" must be text, in quotes.', path, line)
    return value
