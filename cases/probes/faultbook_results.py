"""Probes of how Faultbook compares values and reports."""

import json
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from faultbook.reports.diffing import Report, changes, read_report
from faultbook.values.compare import difference


def matches(actual: str, expected: float | str, rel: float) -> bool:
    """A text stands for a decimal."""
    wanted = Decimal(expected) if isinstance(expected, str) else expected
    return difference(Decimal(actual), wanted, rel=rel) is None


def _report(flags: list[bool]) -> Report:
    runs = [
        {"implementation": "failure", "variant": number, "passed": passed, "observations": []}
        for number, passed in enumerate(flags, 1)
    ]
    case = {"id": "A", "verdict": "violated", "runs": runs}
    with TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        path.write_text(json.dumps({"format": 1, "passed": False, "cases": [case]}), "utf-8")
        return read_report(path)


def flipped(before: list[bool], after: list[bool]) -> list[str]:
    """Where two reports differ significantly, given each variant's `passed` flag."""
    found = changes(_report(before), _report(after))
    return [each["where"] for each in found if each["significant"]]
