"""Rows in HumanEval's form: a prompt, a solution, a function of assertions, and perhaps a bug."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from faultbook.exchange.readers.added_inputs import INPUT_FIELDS, has_one_answer, input_checks
from faultbook.exchange.readers.assertions import checks_of, whole_test
from faultbook.exchange.readers.found import NO_FAILURE, Task, Unusable, parse_python, texts
from faultbook.exchange.readers.helpers import helpers_of, with_helpers
from faultbook.records.model import Case, Check, Contract, Implementation

_FIELDS = ("prompt", "canonical_solution", "entry_point", "test")
_NO_TYPES = (
    "it has inputs but no test, and JSON has lost their tuples and sets. For MBPP+, import "
    "MbppPlus-OriginFmt.jsonl.gz, which has the same tests whole."
)
_NO_ORACLE = (
    "left out base_input and plus_input: its test allows many results, and they come with none."
)


def read_problem(row: Mapping[str, Any], name: str) -> Task:
    has_inputs = any(row.get(field) for field in INPUT_FIELDS)
    if has_inputs and "test" not in row:
        raise Unusable(_NO_TYPES)
    prompt, fixed, entry, test = texts(row, *_FIELDS)
    module = parse_python(prompt + fixed, "the prompt with canonical_solution")
    function = _function(module, entry)
    helpers = helpers_of(module, entry, prompt)
    checks, whole = (with_helpers(reading, helpers) for reading in _checks(test, entry))
    origin = {"format": "HumanEval", "task_id": row["task_id"], "prompt": prompt}
    fields, notes = ["test", *INPUT_FIELDS], []
    if has_inputs and has_one_answer(parse_python(test, "its test")):
        added = input_checks(row, prompt + fixed, entry)
        checks, whole = checks | added, whole | added
    elif has_inputs:
        origin["left_out"] = ", ".join(INPUT_FIELDS)
        notes.append(_NO_ORACLE)
    case = Case(
        id=name,
        title=f"{entry} has a planted bug",
        family=name.rpartition("/")[0].strip() or "Imported",
        contract=Contract((function and ast.get_docstring(function)) or prompt or entry, entry),
        checks=checks,
        repair=Implementation("repair", prompt + fixed),
        failure=NO_FAILURE,
        origin=origin,
    )
    if row.get("buggy_solution") is None:
        return Task([case, replace(case, checks=whole)], fields, notes)
    (buggy,) = texts(row, "buggy_solution")
    parse_python(prompt + buggy, "the prompt with buggy_solution")
    if fixed.strip() == buggy.strip():
        raise Unusable("buggy_solution is the same as canonical_solution.")
    told = {key: value for key, value in row.items() if isinstance(value, str) and value.strip()}
    known = replace(
        case,
        title=f"{entry}: {told.get('bug_type', 'a known bug')}",
        symptom=told.get("failure_symptoms"),
        failure=Implementation("failure", prompt + buggy),
        origin={**origin, "format": "HumanEvalPack", "id": name},
    )
    return Task([known], fields, notes)


def _function(module: ast.Module, name: str) -> ast.FunctionDef | None:
    functions = (node for node in reversed(module.body) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == name), None)


def _checks(test: str, entry: str) -> tuple[dict[str, Check], dict[str, Check]]:
    """The test taken apart where it can be, and the test as one check."""
    module = parse_python(test, "its test")
    function = _function(module, "check")
    if function is None or len(function.args.args) != 1:
        raise Unusable("its test defines no check(candidate).")
    outside = [node for node in module.body if node is not function]
    calls = [node for node in outside if ast.unparse(node) == f"check({entry})"]
    whole = whole_test(test.strip("\n") + ("" if calls else "\ncheck(candidate)"))
    leaves = any(isinstance(node, ast.Return | ast.Nonlocal) for node in ast.walk(function))
    if leaves or function.args.args[0].arg not in ("candidate", entry):
        return whole, whole
    statements = [x for node in outside for x in (function.body if node in calls else [node])]
    return checks_of(statements + ([] if calls else function.body), entry), whole
