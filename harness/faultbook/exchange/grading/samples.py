"""A file of candidate repairs, as JSON Lines or as one JSON array."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import MAX_BYTES, json_lines, open_input, parse_json
from faultbook.records.builds import unix_lines
from faultbook.records.nodes import decode_text

_ANSWERS = ("source", "solution", "completion")
_ARRAY = re.compile(rb"(\xef\xbb\xbf)?\s*\[")
_BETWEEN_ITEMS = re.compile(r"\s*[\[,]\s*")


@dataclass(frozen=True)
class Sample:
    name: str
    """A case's id, or that of the task that the case was made from."""
    name_field: str
    text: str
    """Empty for a null."""
    continues: bool
    """Whether the text is a completion, which follows the task's prompt."""
    line: int
    fields: dict[str, Any]
    """All but the text."""


@contextmanager
def open_samples(path: str) -> Iterator[BinaryIO]:
    """A copy, which can be read twice though the file is a pipe or is still being written."""
    with open_input(path) as given, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(given, copy)
        yield copy


def read_samples(stream: BinaryIO, path: str) -> Iterator[Sample]:
    """From the start of the stream, one at a time. Raises `InputError`."""
    stream.seek(0)
    rows = _array_items if _ARRAY.match(stream.read(4096)) else json_lines
    stream.seek(0)
    return (_sample(row, path, line) for line, row in rows(stream, path))


def _array_items(stream: BinaryIO, path: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the line on which it starts."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        limit = f"an array is read whole, and this is over the limit of {MAX_BYTES >> 20} MiB."
        raise InputError(f"{limit} Save one sample a line instead.", path)
    text, decoder = decode_text(data, path), json.JSONDecoder()
    line, start, end = 1, 0, 0
    for row in parse_json(text, path):
        gap = _BETWEEN_ITEMS.match(text, end)
        assert gap  # the text is a valid array
        line += text.count("\n", start, gap.end())
        start, end = gap.end(), decoder.raw_decode(text, gap.end())[1]
        if not isinstance(row, dict):
            raise InputError("each item must be one JSON object, in braces.", path, line)
        yield line, row


def _sample(row: dict[str, Any], path: str, line: int) -> Sample:
    answer = _answer_field(row, path, line)
    # Beside the keys of EvalPlus and HumanEval, `id` may number the sample.
    own_keys = "solution" not in row and answer == "source"
    keys = ("id", "task_id") if own_keys else ("task_id", "id")
    name_field = next((key for key in keys if row.get(key) is not None), None)
    if name_field is None:
        raise InputError(f'a sample needs "{keys[0]}" or "{keys[1]}".', path, line)
    if type(row[name_field]) not in (str, int):  # a record's `id: 7` is the text "7"
        raise InputError(f'"{name_field}" must be text, in quotes.', path, line)
    text = unix_lines((row[answer] or "").removeprefix("\ufeff"))
    fields = {key: value for key, value in row.items() if key != answer}
    return Sample(str(row[name_field]), name_field, text, answer == "completion", line, fields)


def _answer_field(row: dict[str, Any], path: str, line: int) -> str:
    present = [key for key in _ANSWERS if key in row]
    if not present:
        raise InputError('a sample needs "source", "solution" or "completion".', path, line)
    # Harnesses also use "source" for the name of a data set, which is a single word.
    if present == ["source", "completion"] and len(str(row["source"]).split()) <= 1:
        present.remove("source")
    given = [key for key in present if row[key] is not None]
    if {"source", "solution"} <= set(given) and row["source"] != row["solution"]:
        message = 'the sample has both "source" and "solution". Keep only the one to grade.'
        raise InputError(message, path, line)
    key = (given or present)[0]
    if not isinstance(row[key], str | None):
        raise InputError(f'"{key}" must be text in quotes, or null.', path, line)
    return key
