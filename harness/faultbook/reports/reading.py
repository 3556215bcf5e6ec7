"""Reading a report back, with errors that name the file."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import open_input, parse_json
from faultbook.gate.entries import CaseEntry
from faultbook.records.nodes import decode_text

MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
"""What using a report raises, if it lacks a field or has one of another type."""


@contextmanager
def complaining(path: Path, expected: str) -> Iterator[None]:
    """Turns the errors of a malformed report into an `InputError`."""
    try:
        yield
    except MALFORMED:
        raise InputError(f"this is not {expected}.", str(path)) from None


def _parse(data: bytes, path: Path) -> Any:
    return parse_json(decode_text(data, str(path)), str(path))


def read_json(path: Path) -> object:
    with open_input(str(path)) as stream:
        return _parse(stream.read(), path)


def read_cases(path: Path, take: Callable[[CaseEntry], object]) -> Any:
    """Hands over each entry of a list named `cases`, and gives the report with that list empty.

    `check` writes a case a line, so only one is in memory at a time. A report that was laid out
    anew is read whole.
    """
    with open_input(str(path)) as stream:
        rest = bytearray(stream.readline())
        if rest.rstrip().endswith(b'"cases": ['):
            for line in stream:
                try:
                    entry = json.loads(line.rstrip(b",\r\n"))
                except ValueError:
                    rest += line
                    break
                take(entry)
                rest += b"\n"  # so that an error further on has its own line number
        report = _parse(bytes(rest) + stream.read(), path)
    if isinstance(report.get("cases"), list):
        for entry in report["cases"]:
            take(entry)
        report["cases"] = []
    return report
