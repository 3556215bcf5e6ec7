"""Changes that say the same thing in another way."""

import ast
import re
from functools import cache

from faultbook.mutation.kinds.changes import TreeChange, same
from faultbook.mutation.kinds.tree import Function, SourceTree, Variable, defaults
from faultbook.syntax.parsing import last_name

# The names of codecs, which Python looks up without regard to case.
_ANY_CASE = re.compile(r"utf-?(8|16|32)(-\w+)?|ascii|latin-?1|iso-8859-\d+|cp\d{3,4}", re.I)
_FALSE_BY_DEFAULT = ("reverse", "shell", "exist_ok", "missing_ok", "parents", "sort_keys")
# Elsewhere, as in `json.loads` and `ConfigParser`, `strict` is on by default.
_LENIENT_BY_DEFAULT = ("zip", "map", "batched", "resolve", "realpath")
# Keywords of the standard library for which None does what False does.
_TRUTH_ONLY = (
    *_FALSE_BY_DEFAULT,
    "strict",
    "delete",
    "last",
    "flush",
    "keepends",
    "follow_symlinks",
)
_LAST_ARGUMENT: dict[tuple[str, int], object] = {
    **dict.fromkeys([("get", 1), ("getenv", 1)]),
    **dict.fromkeys([("enumerate", 1), ("sum", 1), ("count", 0)], 0),
    **dict.fromkeys([("encode", 0), ("decode", 0)], "utf-8"),
    ("range", 2): 1,
    ("islice", 3): 1,
    ("StringIO", 0): "",
    ("open", 1): "r",
}
"""The standard library's defaults, by the function and the argument's place."""


def _is(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and same(node.value, value)


def _is_falsy(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and not node.value


class Redundancy:
    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._is_flag = cache(self._only_tested)

    def holds(self, change: TreeChange) -> bool:
        old, new = change.old, change.new
        if change.dropped:
            return self._is_default(old, change)
        if change.moved:
            return False
        if isinstance(new, ast.Pass):
            return self._leads_nowhere(old)
        if _is_falsy(old) and _is_falsy(new):
            return self._takes_any_falsy(old)
        match old, new:
            case ast.Constant(str(before)), ast.Constant(str(after)):
                return before.lower() == after.lower() and self._ignores_case(old, before)
        return False

    def _is_default(self, argument: ast.AST, change: TreeChange) -> bool:
        call = self._tree.parents[argument]
        assert isinstance(call, ast.Call)
        value = argument.value if isinstance(argument, ast.keyword) else argument
        if change.moved:
            return last_name(call) == "range" and _is(value, 0) and len(call.args) == 2
        if parameter := self._tree.parameter(argument):
            signature = self._tree.parents[parameter]
            assert isinstance(signature, ast.arguments)
            default = defaults(signature).get(parameter)
            return isinstance(value, ast.Constant) and same(value, default)
        if isinstance(argument, ast.keyword):
            lenient = argument.arg == "strict" and last_name(call) in _LENIENT_BY_DEFAULT
            return (lenient or argument.arg in _FALSE_BY_DEFAULT) and _is(value, False)
        return _is(value, _LAST_ARGUMENT.get((last_name(call), len(call.args) - 1), ...))

    def _ignores_case(self, node: ast.AST, text: str) -> bool:
        parent = self._tree.parents[node]
        if isinstance(parent, ast.Call):
            codec = last_name(parent) in ("encode", "decode", "str", "bytes")
            return last_name(parent) == "float" or (codec and bool(_ANY_CASE.fullmatch(text)))
        named = isinstance(parent, ast.keyword | ast.arguments | ast.Assign | ast.AnnAssign)
        return named and bool(_ANY_CASE.fullmatch(text))

    def _leads_nowhere(self, node: ast.AST) -> bool:
        """Whether it is a `return` or `continue` that goes where control would go anyway."""
        if isinstance(node, ast.Return) and (node.value is None or _is(node.value, None)):
            goal: tuple[type, ...] = (ast.FunctionDef, ast.AsyncFunctionDef)
        elif isinstance(node, ast.Continue):
            goal = (ast.For, ast.AsyncFor, ast.While)
        else:
            return False
        while True:
            parent = self._tree.parents[node]
            ends = getattr(parent, "body", [])[-1:]
            if isinstance(parent, goal):
                return node in ends
            if isinstance(parent, ast.If):
                ends += parent.orelse[-1:]
            elif isinstance(parent, ast.Try):
                ends = [*(parent.orelse[-1:] or ends), *parent.handlers]
            elif not isinstance(parent, ast.With | ast.ExceptHandler):
                return False
            if node not in ends:
                return False
            node = parent

    def _takes_any_falsy(self, value: ast.AST) -> bool:
        parent = self._tree.parents[value]
        argument = parent if isinstance(parent, ast.keyword) else value
        if parameter := self._tree.parameter(argument):
            return self._holds_flag(parameter)
        match parent:
            case ast.keyword():
                return parent.arg in _TRUTH_ONLY and _is(value, False)
            case ast.Assign():
                return all(map(self._holds_flag, parent.targets))
            case ast.AnnAssign():
                return self._holds_flag(parent.target)
            case ast.Call():
                fallback = last_name(parent) in ("getattr", "get") and value is parent.args[-1]
                return fallback and len(parent.args) > 1 and self._is_tested(parent)
        return False

    def _holds_flag(self, target: ast.AST) -> bool:
        if isinstance(target, ast.Attribute):
            return self._is_flag(target.attr)
        if isinstance(target, ast.Name) and isinstance(self._scope(target), ast.ClassDef):
            return self._is_flag(target.id)
        variable = self._tree.variable(target)
        return variable is not None and self._is_flag(variable)

    def _scope(self, node: ast.AST) -> Function | ast.ClassDef | None:
        return next(self._tree.scopes(node), None)

    def _only_tested(self, holder: Variable | str) -> bool:
        """For a variable, or for every attribute of that name in the source."""
        tree = self._tree
        reads = tree.attribute_reads[holder] if isinstance(holder, str) else tree.reads[holder]
        return bool(reads) and all(map(self._is_tested, reads))

    def _is_tested(self, node: ast.AST) -> bool:
        """Whether nothing is asked of it but its truth."""
        parent = self._tree.parents[node]
        if isinstance(parent, ast.BoolOp):
            passed_over = isinstance(parent.op, ast.Or) and node is not parent.values[-1]
            return passed_over or self._is_tested(parent)
        if isinstance(parent, ast.UnaryOp):
            return isinstance(parent.op, ast.Not)
        return getattr(parent, "test", None) is node
