"""Rows in HumanEvalPack's form: a prompt, two solutions, and a function of assertions."""

import ast
import math
from collections.abc import Iterator, Mapping
from typing import Any

from faultbook.exchange.readers.found import (
    Draft,
    Skip,
    Unusable,
    add_check,
    case_draft,
    excerpt,
    literal,
    parse_python,
)
from faultbook.records.builds import unix_lines
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedValue
from faultbook.records.model import Case, Check, Contract, Implementation, Tolerance

FIELDS = ("task_id", "prompt", "canonical_solution", "buggy_solution", "entry_point", "test")


def read_problem(row: Mapping[str, Any], file: str, line: int) -> Iterator[Draft | Skip]:
    name = str(row["task_id"]) if type(row.get("task_id")) in (str, int) else "the row"
    passed_over: list[tuple[ast.stmt, str]] = []
    try:
        case = _case({**row, "task_id": name} if name != "the row" else row, passed_over)
        yield case_draft(case, file, line)
    except Unusable as reason:
        yield Skip(file, line, name, str(reason))
    for node, why in passed_over:
        yield Skip(file, line, f"line {node.lineno} of the test of {name}", why)


def _case(row: Mapping[str, Any], passed_over: list[tuple[ast.stmt, str]]) -> Case:
    if missing := [name for name in FIELDS if not isinstance(row.get(name), str)]:
        raise Unusable(f"it has no text for {', '.join(missing)}.")
    name, prompt, fixed, buggy, entry, test = (unix_lines(row[each]) for each in FIELDS)
    module = parse_python(prompt + fixed, "the prompt with canonical_solution")
    parse_python(prompt + buggy, "the prompt with buggy_solution")
    if fixed.strip() == buggy.strip():
        raise Unusable("buggy_solution is the same as canonical_solution.")
    checks = _checks(test, entry, passed_over)
    if not checks:
        raise Unusable("none of its assertions can become a check.")
    function = _function(module, entry)
    told = {key: value for key, value in row.items() if isinstance(value, str) and value.strip()}
    return Case(
        id=name,
        title=f"{entry}: {told.get('bug_type', 'a known bug')}",
        family=name.rpartition("/")[0].strip() or "Imported",
        symptom=told.get("failure_symptoms"),
        contract=Contract((function and ast.get_docstring(function)) or prompt or entry, entry),
        checks=checks,
        repair=Implementation("repair", prompt + fixed),
        failure=Implementation("failure", prompt + buggy),
        origin={"format": "HumanEvalPack", "id": name, "left_out": len(passed_over)},
    )


def _function(module: ast.Module, name: str) -> ast.FunctionDef | None:
    functions = (node for node in reversed(module.body) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == name), None)


def _checks(test: str, entry: str, passed_over: list[tuple[ast.stmt, str]]) -> dict[str, Check]:
    module = parse_python(test, "its test")
    function = _function(module, "check")
    if function is None or len(function.args.args) != 1:
        raise Unusable("its test defines no check(candidate).")
    checks: dict[str, Check] = {}
    outside = [
        node
        for node in module.body
        if not isinstance(node, ast.FunctionDef)
        and any(isinstance(each, ast.Assert) for each in ast.walk(node))
    ]
    for node in [*function.body, *outside]:
        try:
            match node:
                case (
                    ast.Assert(ast.Constant(True))
                    | ast.Expr(ast.Constant() | ast.Name())
                    | ast.Pass()
                ):
                    continue
                case ast.Import() | ast.ImportFrom():
                    continue
                case ast.Assert(claim):
                    add_check(checks, _check(claim, (function.args.args[0].arg, entry)))
                case _:
                    raise Unusable(f"`{excerpt(node)}` is not an assertion.")
        except Unusable as reason:
            passed_over.append((node, str(reason)))
    return checks


def _check(claim: ast.expr, names: tuple[str, str]) -> Check:
    """`names` are the test's word for the function, and the entry."""
    tolerance = None
    match claim:
        case ast.Compare(left, [ast.Eq()], [right]):
            pass
        case ast.Compare(left, [ast.Is()], [ast.Constant(True | False | None) as right]):
            pass
        case ast.Compare(
            ast.Call(absolute, [ast.BinOp(left, ast.Sub(), right)], []),
            [ast.Lt() | ast.LtE() as order],
            [bound],
        ) if excerpt(absolute) in ("abs", "math.fabs"):
            margin = literal(bound)
            if type(margin) not in (int, float) or not 0 < margin < 1e300:
                raise Unusable(f"`{excerpt(bound)}` is not a tolerance.")
            # A tolerance includes its bound, which whole numbers can land on.
            strict = isinstance(order, ast.Lt) and margin >= 1
            tolerance = Tolerance(math.nextafter(margin, 0) if strict else float(margin))
        case _:
            raise Unusable(f"`{excerpt(claim)}` is not of the form ==, is True or abs(…) < eps.")
    for call, other in ((left, right), (right, left)):
        if isinstance(call, ast.Call) and excerpt(call.func, 1000) in names:
            if not all(each.arg for each in call.keywords):
                break
            expected = literal(other)
            if tolerance and tolerance.abs >= 1 and type(expected) is int and abs(expected) < 2**53:
                expected = float(expected)  # two integers would compare exactly
            return Check(
                excerpt(ast.Call(ast.Name(names[1]), call.args, call.keywords)),
                CallAction(
                    [literal(each) for each in call.args],
                    {str(each.arg): literal(each.value) for each in call.keywords},
                ),
                ExpectedValue(expected),
                tolerance=tolerance,
            )
    raise Unusable(f"`{excerpt(claim)}` does not compare the function's own result.")
