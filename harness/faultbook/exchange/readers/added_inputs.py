"""EvalPlus's lists of inputs, which come without results, as checks against the task's solution."""

import ast
import json
from collections.abc import Mapping
from typing import Any

from faultbook.exchange.readers.found import Unusable
from faultbook.records.checks.code import CodeAction, ExpectedEnd
from faultbook.records.model import Check

INPUT_FIELDS = {"base_input": None, "plus_input": "generated"}
"""With the origin of each one's check."""
_DEFAULT_ATOL = 1e-6  # EvalPlus's, as is the relative 1e-7 below

# Results are worked out as the check runs, since some tasks' would not fit into a record.
_COMPARISON = """

def _agree(got, wanted):
    if got == wanted:
        return True
    if type(got) is not type(wanted):
        return False
    if isinstance(wanted, (list, tuple)):
        return len(got) == len(wanted) and all(map(_agree, got, wanted))
    return isinstance(wanted, float) and abs(got - wanted) <= {atol!r} + 1e-7 * abs(wanted)

import json as _json, reprlib as _reprlib
_inputs = {inputs!r}
for _given, _copy in zip(_json.loads(_inputs), _json.loads(_inputs)):
    _got, _wanted = candidate(*_given), {entry}(*_copy)
    assert _agree(_got, _wanted), "%s gives %s, not %s" % tuple(map(_reprlib.repr, (_given, _got, _wanted)))
"""  # noqa: E501


def has_one_answer(test: ast.Module) -> bool:
    """False where the test asks only for a property, as that a result is some root."""
    for assertion in (node for node in ast.walk(test) if isinstance(node, ast.Assert)):
        kinds = {type(node) for node in ast.walk(assertion.test)}
        if ast.Compare not in kinds or kinds & {ast.Eq, ast.Is, ast.Sub}:
            return True
    return False


def input_checks(row: Mapping[str, Any], solution: str, entry: str) -> dict[str, Check]:
    """The solution stands in each as it is, so the open tier sees that they give it away."""
    atol = row.get("atol") or _DEFAULT_ATOL
    checks = {}
    for field, origin in INPUT_FIELDS.items():
        if not (inputs := row.get(field)):
            continue
        if not isinstance(inputs, list) or not all(isinstance(call, list) for call in inputs):
            raise Unusable(f"its {field} is not a list of lists of arguments.")
        if type(atol) not in (int, float) or not 0 < atol < float("inf"):
            raise Unusable("its atol is not a number of 0 or more.")
        if not entry.isidentifier():
            raise Unusable("its entry_point is not a function's name.")
        comparison = _COMPARISON.format(atol=atol, inputs=json.dumps(inputs), entry=entry)
        action = CodeAction(solution.strip("\n") + comparison)
        checks[field] = Check(field, action, ExpectedEnd(), origin=origin)
    return checks
