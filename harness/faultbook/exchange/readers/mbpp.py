"""Rows in MBPP's form: a sentence, a whole solution, and a list of assertions."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from faultbook.exchange.readers.assertions import checks_of, whole_test
from faultbook.exchange.readers.found import NO_FAILURE, Task, Unusable, parse_python, texts
from faultbook.exchange.readers.helpers import helpers_of, with_helpers
from faultbook.records.builds import unix_lines
from faultbook.records.model import Case, Check, Contract, Implementation

_SETUP = ("test_imports", "test_setup_code")


def read_mbpp(row: Mapping[str, Any], name: str) -> Task:
    statement, source = texts(row, "text" if "text" in row else "prompt", "code")
    setup = "\n".join(_lines(row, field) for field in _SETUP)
    listed, added = _lines(row, "test_list").strip(), _called(_lines(row, "test").strip())
    if not listed or added == listed:
        listed, added = added, ""
    test = f"{setup}\n{listed}".strip()
    statements = parse_python(test, "its test").body
    module = parse_python(source, "its code")
    entry = _entry(module, statements)
    checks, whole = checks_of(statements, entry), whole_test(test)
    if added:  # MBPP+ keeps MBPP's own assertions in test_list, and all its tests in test
        added = f"{setup}\n{added}".strip()
        checks |= _as_added(checks_of(parse_python(added, "its test").body, entry))
        whole |= _as_added(whole_test(added))
    helpers = helpers_of(module, entry)
    checks, whole = with_helpers(checks, helpers), with_helpers(whole, helpers)
    case = Case(
        id=name,
        title=f"{entry} has a planted bug",
        family="MBPP",
        contract=Contract(statement.strip() or entry, entry),
        checks=checks,
        repair=Implementation("repair", source.rstrip() + "\n"),
        failure=NO_FAILURE,
        origin={"format": "MBPP", "task_id": row["task_id"]},
    )
    return Task([case, replace(case, checks=whole)], [*_SETUP, "test_list", "test"])


def _called(test: str) -> str:
    """A test in HumanEval's manner only defines `check`, and would assert nothing."""
    is_idle = re.search(r"(?m)^def check\(\w+\)", test) and not re.search(r"(?m)^check\(", test)
    return f"{test}\ncheck(candidate)" if is_idle else test


def _as_added(checks: Mapping[str, Check]) -> dict[str, Check]:
    """Their origin lets `grade` give the score without them too."""
    added = (replace(x, label=f"added: {x.label}", origin="generated") for x in checks.values())
    return {check.label: check for check in added}


def _lines(row: Mapping[str, Any], field: str) -> str:
    lines = row.get(field) or []
    lines = [lines] if isinstance(lines, str) else lines
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise Unusable(f"its {field} is neither text nor a list of texts.")
    return unix_lines("\n".join(lines))


def _entry(module: ast.Module, statements: list[ast.stmt]) -> str:
    """The outermost function of the solution that the first assertion calls."""
    functions = {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    for statement in sorted(
        statements, key=lambda statement: not isinstance(statement, ast.Assert)
    ):
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id in functions:
                return node.id
    raise Unusable("its test calls no function that its code defines.")
