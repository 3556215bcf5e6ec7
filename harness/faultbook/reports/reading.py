"""Reading a report back, without holding all its cases at once."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.records.nodes import decode_text


@contextmanager
def complaining(path: Path, expected: str) -> Iterator[None]:
    """Turns whatever is wrong with the file into an `InputError`."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(f"this is not valid JSON: {error.msg}.", str(path), error.lineno) from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        raise InputError(f"this is not {expected}.", str(path)) from None


def read_cases(path: Path, take: Callable[[Any], object]) -> Any:
    """Hands over each entry of a list named `cases`, and gives the report with that list empty.

    `check` writes a case a line. A report that was laid out anew is read whole.
    """
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"the file can't be read: {error.strerror}.", str(path)) from None
    with stream:
        rest = bytearray(stream.readline())
        for line in stream if rest.rstrip().endswith(b'"cases": [') else ():
            try:
                entry = json.loads(line.rstrip(b",\r\n"))
            except ValueError:
                rest += line
                break
            take(entry)
            rest += b"\n"  # so that an error further on has its own line number
        report = json.loads(decode_text(bytes(rest) + stream.read(), str(path)))
    if isinstance(report.get("cases"), list):
        for entry in report["cases"]:
            take(entry)
        report["cases"] = []
    return report
