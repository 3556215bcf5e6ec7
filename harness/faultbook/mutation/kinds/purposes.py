"""Finding code that only serves a message, a log or the like, by following where its value goes.

Each method gives a kind, or None for code that may serve the logic.
"""

import ast
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

from faultbook.mutation.kinds import idioms
from faultbook.mutation.kinds.idioms import MESSAGE, PERFORMANCE, PLATFORM, TYPING
from faultbook.mutation.kinds.tree import Function, SourceTree, Variable, defaults
from faultbook.syntax.parsing import last_name

_FURTHEST = 30
"""How many variables and blocks a value is followed through."""
_GROWING = ("append", "extend", "insert")


def common(kinds: Iterable[str | None]) -> str | None:
    """The first, if there are some and none is None."""
    first = None
    for kind in kinds:
        if kind is None:
            return None
        first = first or kind
    return first


class Purposes:
    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._known: dict[object, str | None] = {}
        self._depth = 0
        self._is_pure = cache(idioms.is_pure)

    def of(self, node: ast.AST) -> str | None:
        lineage = list(self._tree.lineage(node))
        for inner, outer in pairwise(lineage):
            if isinstance(inner, Function) and (kind := self._definition(inner, outer)):
                return kind
        if isinstance(node, ast.stmt):
            return self._statement(node)
        for inner, outer in pairwise(lineage):
            if kind := self._part(inner, outer):
                return kind
            if isinstance(outer, ast.stmt):
                break
        return None

    def _once(self, key: object, find: Callable[[], str | None]) -> str | None:
        if key not in self._known and self._depth < _FURTHEST:
            self._known[key] = None  # what depends on itself counts as logic
            self._depth += 1
            self._known[key] = find()
            self._depth -= 1
        return self._known.get(key)

    def _definition(self, function: Function, owner: ast.AST) -> str | None:
        return self._once((function, owner), lambda: idioms.definition_kind(function, owner))

    def _part(self, inner: ast.AST, outer: ast.AST) -> str | None:
        """What `outer` does with the value of its child."""
        if idioms.tests_platform(inner):
            return PLATFORM
        match outer:
            case ast.Call():
                return idioms.call_kind(outer) or self._argument(inner, outer)
            case ast.Raise():
                return MESSAGE if inner is outer.cause else None
            case ast.Assert():
                return MESSAGE if inner is outer.msg else None
            case ast.arguments():
                given = (name for name, value in defaults(outer).items() if value is inner)
                return common(map(self._name, given))
            case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                return self._statement(outer)
            case ast.If() | ast.For():
                return self._statement(outer)
        return None

    def _argument(self, argument: ast.AST, call: ast.Call) -> str | None:
        if argument is call.func:
            return None
        raised = isinstance(self._tree.parents[call], ast.Raise)
        if kind := idioms.argument_kind(call, argument, raised=raised):
            return kind
        if last_name(call) == "__init__" and idioms.is_text(argument):
            return MESSAGE if any(map(idioms.is_exception, self._tree.scopes(call))) else None
        parameter = self._tree.parameter(argument)
        kind = self._name(parameter) if parameter else None
        return kind if kind and self._is_pure(argument) else None

    def _statement(self, node: ast.stmt) -> str | None:
        return self._once(node, lambda: self._effect(node))

    def _effect(self, node: ast.stmt) -> str | None:
        match node:
            case ast.Expr(value=ast.Call() as call):
                if grown := self._grown(node):
                    return self._fed(self._variable(grown), *call.args)
                kind = idioms.call_kind(call)
                return None if kind == MESSAGE else kind  # whether users are told is logic
            case ast.Assign(targets=targets, value=value):
                return self._assignment(targets, value)
            case ast.AnnAssign(value=ast.expr() as value) | ast.AugAssign(value=value):
                return self._assignment([node.target], value)
            case ast.If(test=source) | ast.For(iter=source):
                block = [
                    child for child in node.body + node.orelse if not isinstance(child, ast.Pass)
                ]
                kinds = [*map(self._statement, block)]
                if isinstance(node, ast.For):
                    kinds.append(self._name(node.target))
                # Choosing between values of other kinds, such as types, is still logic.
                kind = common(kinds)
                return self._fed(kind, source) if kind in (MESSAGE, idioms.LOGGING) else None
            case ast.Raise():
                return TYPING if idioms.is_stub(self._tree.parents[node]) else None
            case ast.Delete(targets=targets):
                # Deleting a local variable only frees its memory sooner.
                local = any(self._tree.scopes(node))
                only_names = all(type(target) is ast.Name for target in targets)
                return PERFORMANCE if local and only_names else None
        return None

    def _assignment(self, targets: list[ast.expr], value: ast.expr) -> str | None:
        if isinstance(value, ast.Call) and (kind := idioms.call_kind(value)):
            return kind
        if last_name(targets[0]) == "__doc__":
            return MESSAGE
        if isinstance(targets[0], ast.Name) and not any(self._tree.scopes(value)):
            if targets[0].id == "__lazy_modules__":
                return PERFORMANCE
            variable = self._tree.variable(targets[0])
            # An alias that the code reads, other than in annotations, is a value like any other.
            reads = self._tree.reads.get(variable, []) if variable else []
            if idioms.is_type(value) and not any(map(self._is_passed, reads)):
                return TYPING
            if not targets[0].id.startswith("_") and not idioms.is_prose(value):
                return None  # other modules may read it
        return self._fed(common(map(self._name, targets)), value)

    def _is_passed(self, read: ast.Name) -> bool:
        call = self._tree.parents[read]
        return isinstance(call, ast.Call) and last_name(call) != "cast"

    def _fed(self, kind: str | None, *values: ast.expr) -> str | None:
        """`count = save(rows)` still saves them, though `count` is only logged."""
        return kind if kind and all(map(self._is_pure, values)) else None

    def _name(self, target: ast.AST) -> str | None:
        if isinstance(target, ast.Tuple):
            return common(map(self._name, target.elts))
        variable = self._tree.variable(target)
        return self._variable(variable) if variable else None

    def _variable(self, variable: Variable) -> str | None:
        reads = self._tree.reads.get(variable, [])
        uses = (self.of(read) for read in reads if not self._feeds_itself(read, variable))
        return self._once(variable, lambda: common(uses))

    def _feeds_itself(self, read: ast.Name, variable: Variable) -> bool:
        """As in `text = text + "."` and `lines.append(line)`, or a function's call of itself."""
        parent = self._tree.parents[read]
        parameter = self._tree.parameter(parent if isinstance(parent, ast.keyword) else read)
        if parameter and self._tree.variable(parameter) == variable:
            return True
        statement = self._tree.statement(read)
        if isinstance(statement, ast.Assign):
            targets = [self._tree.variable(target) for target in statement.targets]
            return targets == [variable] and self._is_pure(statement.value)
        return self._grown(statement) == variable

    def _grown(self, statement: ast.AST) -> Variable | None:
        """The list that it adds to, if that was made here, so that nothing else holds it."""
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, attr))) if attr in _GROWING:
                variable = self._tree.variable(name)
                writes = self._tree.writes.get(variable, []) if variable else []
                values = [getattr(self._tree.parents[write], "value", None) for write in writes]
                if values and all(isinstance(value, ast.List | ast.ListComp) for value in values):
                    return variable
        return None
