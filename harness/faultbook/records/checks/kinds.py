"""The table of actions, and reading a check by it."""

from faultbook.records import parts
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.code import CodeAction
from faultbook.records.checks.pytest_test import PytestAction
from faultbook.records.checks.script import ScriptAction
from faultbook.records.checks.steps import StepsAction
from faultbook.records.model import Action, Check, Implementation, WrittenCheck
from faultbook.records.nodes import Node

ACTIONS: dict[str, type[Action]] = {
    "pytest": PytestAction,
    "steps": StepsAction,
    "code": CodeAction,
    "stdin": ScriptAction,
    "stdout": ScriptAction,
}
"""By the field that marks a check as one of that kind. A check with no such field is a call."""

_KINDS: list[type[Action]] = [CallAction, *ACTIONS.values()]
_FIELDS = list(dict.fromkeys(name for kind in _KINDS for name in kind.fields))


def read_check(key: Node, node: Node, repair: Implementation) -> Check:
    label = parts.words(key, "a check's label")
    what = f'the check "{label}"'
    written = node.fields(what, [], [*_FIELDS, "origin"])
    # Null is a value that a check can expect.
    fields = {name: item for name, item in written.items() if name == "expect" or not item.null}
    origin = parts.optional(fields, "origin")
    kind = next((kind for mark, kind in ACTIONS.items() if mark in fields), CallAction)
    for name in _FIELDS:
        if name in fields and name not in kind.fields:
            key.fail(f"{what} {kind.phrase}, so it can't have {name}.")
    action, expectation = kind.read(WrittenCheck(what, key, fields, repair))
    tolerance = parts.read_tolerance(fields.get("tolerance"))
    return Check(label, action, expectation, tolerance, origin, key.line)
