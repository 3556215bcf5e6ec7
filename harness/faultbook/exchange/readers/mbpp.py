"""Rows in MBPP's form: a sentence, a whole solution, and a list of assertions."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from faultbook.exchange.readers.assertions import checks_of, whole_test
from faultbook.exchange.readers.found import NO_FAILURE, Unusable, parse_python, texts
from faultbook.records.builds import unix_lines
from faultbook.records.model import Case, Contract, Implementation


def read_mbpp(row: Mapping[str, Any], name: str) -> list[Case]:
    statement, source = texts(row, "text" if "text" in row else "prompt", "code")
    test = "\n".join(
        _lines(row, field)
        for field in (
            "test_imports",
            "test_setup_code",
            "test_list" if "test_list" in row else "test",
        )
    ).strip()
    statements = parse_python(test, "its test").body
    entry = _entry(parse_python(source, "its code"), statements)
    case = Case(
        id=name,
        title=f"{entry} has a planted bug",
        family="MBPP",
        contract=Contract(statement.strip() or entry, entry),
        checks=checks_of(statements, entry),
        repair=Implementation("repair", source.rstrip() + "\n"),
        failure=NO_FAILURE,
        origin={"format": "MBPP", "task_id": row["task_id"]},
    )
    return [case, replace(case, checks=whole_test(test))]


def _lines(row: Mapping[str, Any], field: str) -> str:
    lines = row.get(field) or []
    lines = [lines] if isinstance(lines, str) else lines
    if not isinstance(lines, list) or not all(isinstance(each, str) for each in lines):
        raise Unusable(f"its {field} is neither text nor a list of texts.")
    return unix_lines("\n".join(lines))


def _entry(module: ast.Module, statements: list[ast.stmt]) -> str:
    """The outermost function of the solution that the first assertion calls."""
    functions = {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    for statement in sorted(statements, key=lambda each: not isinstance(each, ast.Assert)):
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id in functions:
                return node.id
    raise Unusable("its test calls no function that its code defines.")
