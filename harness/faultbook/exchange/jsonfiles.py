"""JSON and JSON Lines from users, with errors that name the line."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from faultbook.errors import InputError
from faultbook.records.nodes import decode_text

MAX_BYTES = 64 * 2**20
"""Of one line of JSON Lines, or of any other file. Parsed, it takes many times as much memory."""


def open_input(path: str) -> BinaryIO:
    try:
        return open(path, "rb")
    except OSError as error:
        raise InputError(f"the file can't be read: {error.strerror}.", path) from None


@contextmanager
def unpacked(path: str) -> Iterator[io.BufferedReader]:
    """The file's contents, out of gzip if its name says so."""
    with open_input(path) as stream:
        source: Any = gzip.GzipFile(fileobj=stream) if path.lower().endswith(".gz") else stream
        try:
            yield io.BufferedReader(source)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"this is not a whole gzip file: {error}.", path) from None


def read_input(path: str) -> str:
    with open_input(path) as stream:
        return read_whole(stream, path)


def read_whole(stream: BinaryIO, path: str) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is over the limit of {MAX_BYTES >> 20} MiB.", path)
    return decode_text(data, path)


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def parse_json(text: str, path: str, line: int | None = None) -> Any:
    """`line` is where the text stands, if it is one line of a file."""
    try:
        return json.loads(text, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        advice = " Each line must be one whole JSON object." if line else ""
        message = f"this is not valid JSON: {error.msg} (column {error.colno}).{advice}"
        raise InputError(message, path, line or error.lineno) from None
    except ValueError as error:
        raise InputError(f"this JSON can't be used: {error}.", path, line) from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply.", path, line) from None


def json_lines(stream: BinaryIO, path: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number, one at a time. Blank lines are passed over."""
    for number, data in enumerate(iter(lambda: stream.readline(MAX_BYTES + 1), b""), 1):
        if len(data) > MAX_BYTES:
            raise InputError(f"the line is over the limit of {MAX_BYTES >> 20} MiB.", path, number)
        try:
            text = decode_text(data, path).strip()
        except InputError as error:
            raise InputError(error.message, path, number) from None
        if text:
            row = parse_json(text, path, number)
            if not isinstance(row, dict):
                raise InputError("each line must be one JSON object, in braces.", path, number)
            yield number, row
