"""The helpers that a task's test takes from the solution's module, written into its checks.

Statements see the names of the module that they judge. An answer could so replace a helper with
one that suits its bug, or fail for want of an import that only the test needs.
"""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace

from faultbook.exchange.readers.assertions import bound_names, used_names
from faultbook.exchange.readers.found import parse_python
from faultbook.records.checks.code import CodeAction
from faultbook.records.model import Check


def helpers_of(module: ast.Module, entry: str, prompt: str = "") -> list[ast.stmt]:
    """Its imports, and the functions and constants of its prompt. The rest is the answer's own."""

    def is_helper(statement: ast.stmt) -> bool:
        given = (statement.end_lineno or 0) <= prompt.count("\n")
        match statement:
            case ast.Import() | ast.ImportFrom():
                return statement.names[0].name != "*"
            case ast.Assign([ast.Name()], ast.Constant()):
                return given
            case ast.FunctionDef():
                # A copy would not share its state with the answer.
                return given and not any(type(node) is ast.Global for node in ast.walk(statement))
        return False

    # Nor would a copy of a class be the class that the answer knows, so classes stay out too.
    own = {entry}.union(*(_names(node) for node in module.body if not is_helper(node)))
    return [node for node in module.body if is_helper(node) and not _names(node) & own]


def _names(statement: ast.stmt) -> set[str]:
    """Those that it binds in the module."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return bound_names([statement])


def with_helpers(checks: Mapping[str, Check], helpers: list[ast.stmt]) -> dict[str, Check]:
    return {label: _with_helpers(check, helpers) for label, check in checks.items()}


def _with_helpers(check: Check, helpers: list[ast.stmt]) -> Check:
    if not helpers or not isinstance(check.action, CodeAction):
        return check
    code = check.action.code
    needed = _needed(helpers, parse_python(code, "its test").body)
    texts = (text for text in map(ast.unparse, needed) if text not in code.split("\n"))
    return replace(check, action=CodeAction("\n".join([*texts, code])))


def _needed(helpers: list[ast.stmt], statements: Iterable[ast.stmt]) -> list[ast.stmt]:
    """Those that the statements use, and those that these use in turn, in their own order."""
    needed: list[ast.stmt] = []
    used = used_names(statements)
    while (found := [helper for helper in helpers if _names(helper) & used]) != needed:
        needed = found
        used |= used_names(needed)
    return needed
