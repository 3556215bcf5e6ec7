"""Problems with standard input and output, in the forms of APPS and of CodeContests."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from faultbook.exchange.readers.found import NO_FAILURE, Task, Unusable, parse_python, texts
from faultbook.records.builds import unix_lines
from faultbook.records.checks.script import ExpectedOutput, ScriptAction
from faultbook.records.model import Case, Check, Contract, Implementation, Tolerance
from faultbook.values.printed import is_real

_SOLUTIONS = 5  # a problem may have hundreds, and trying one costs a run of all its tests
_PYTHON = (3, "3", "PYTHON3")  # CodeContests gives a language by its number or by its name
# The relative part is that of APPS's harness. The absolute one is for outputs that were rounded.
_TOLERANCE = Tolerance(abs=1e-5, rel=1e-5)


def read_apps(row: Mapping[str, Any], name: str) -> Task:
    tests, solutions = _unpacked(row, "input_output", dict), _unpacked(row, "solutions", list)
    if tests.get("fn_name"):
        raise Unusable("its tests call a function (fn_name), and give no standard input.")
    checks = _checks("test", _pairs(tests, "input_output", "inputs", "outputs"))
    origin = {"format": "APPS", "task_id": row.get("problem_id", row.get("id"))}
    return Task(
        _cases(name, texts(row, "question")[0], checks, solutions, origin), ["input_output"]
    )


def read_code_contests(row: Mapping[str, Any], name: str) -> Task:
    checks: list[Check] = []
    fields = {f"{kind}_tests": kind for kind in ("public", "private", "generated")}
    for field, kind in fields.items():
        checks += _checks(kind, _pairs(row.get(field), field, "input", "output"))
    written = _pairs(row.get("solutions"), "solutions", "language", "solution")
    solutions = [source for language, source in written if language in _PYTHON]
    origin = {"format": "CodeContests", "task_id": row["name"]}
    return Task(_cases(name, texts(row, "description")[0], checks, solutions, origin), fields)


def _unpacked(row: Mapping[str, Any], field: str, kind: type) -> Any:
    """APPS holds JSON inside texts."""
    value = row.get(field) or kind()
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(value) if isinstance(value, str) else value
    if not isinstance(value, kind):
        raise Unusable(f"its {field} is not a JSON {'object' if kind is dict else 'array'}.")
    return value


def _pairs(table: Any, field: str, first: str, second: str) -> list[tuple[Any, Any]]:
    """From two columns, or from a list of rows."""
    try:
        if isinstance(table, dict) and table:
            return list(zip(table[first], table[second], strict=True))
        return [(row[first], row[second]) for row in table or ()]
    except (KeyError, TypeError, ValueError):
        raise Unusable(f'its {field} needs one of "{second}" for each of "{first}".') from None


def _checks(kind: str, pairs: Iterable[tuple[Any, Any]]) -> list[Check]:
    return [
        Check(
            f"{kind} {number}",
            ScriptAction(_text(given)),
            ExpectedOutput(_text(wanted), tokens=True),
        )
        for number, (given, wanted) in enumerate(pairs, 1)
    ]


def _tolerance(checks: Iterable[Check]) -> Tolerance | None:
    """None where every answer is whole, so that `5.0` does not pass for `5` there."""
    outputs = (check.expectation.document()["stdout"] for check in checks)
    return _TOLERANCE if any(is_real(word) for text in outputs for word in text.split()) else None


def _text(lines: Any) -> str:
    lines = lines if isinstance(lines, list) else [lines]
    if not all(isinstance(line, str) for line in lines):
        raise Unusable("an input or output of its tests is not text.")
    return unix_lines("\n".join(lines))


def _valid(solutions: Iterable[Any]) -> Iterator[str]:
    for solution in solutions:
        if isinstance(solution, str):
            with contextlib.suppress(Unusable):
                parse_python(solution, "a solution")
                yield unix_lines(solution).rstrip() + "\n"


def _cases(
    name: str, statement: str, checks: list[Check], solutions: list[Any], origin: dict[str, Any]
) -> list[Case]:
    """One for each of its first solutions, since not all of them pass."""
    if not checks:
        raise Unusable("it has no tests.")
    if not (sources := list(islice(_valid(solutions), _SOLUTIONS))):
        raise Unusable("it has no solution in Python 3.")
    contract = Contract(statement.strip() or name, tolerance=_tolerance(checks))
    return [
        Case(
            id=name,
            title=f"{name} has a planted bug",
            family=origin["format"],
            contract=contract,
            checks={check.label: check for check in checks},
            repair=Implementation("repair", source),
            failure=NO_FAILURE,
            origin=origin,
        )
        for source in sources
    ]
