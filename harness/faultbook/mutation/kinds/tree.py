"""A source's syntax tree, indexed by what holds each node and where each variable is used."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from faultbook.syntax.parsing import last_name

Function = ast.FunctionDef | ast.AsyncFunctionDef
Variable = tuple[ast.AST, str]
"""The function or module that owns it, and its name."""


def receiver(call: ast.Call) -> str:
    """`b` for `a.b.c(...)`."""
    return last_name(call.func.value) if isinstance(call.func, ast.Attribute) else ""


class SourceTree:
    def __init__(self, source: str) -> None:
        self.module = ast.parse(source)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.reads: dict[Variable, list[ast.Name]] = defaultdict(list)
        self.writes: dict[Variable, list[ast.AST]] = defaultdict(list)
        self.attribute_reads: dict[str, list[ast.Attribute]] = defaultdict(list)
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._declared: set[str] = set()
        """Those named by `global` or `nonlocal`, which are not followed."""
        loads = [node for node in self._walk() if self._note(node)]
        for node in loads:
            assert isinstance(node, ast.Name)
            self.reads[self._owner(node, node.id), node.id].append(node)

    def _walk(self) -> Iterator[ast.AST]:
        pending: list[tuple[ast.AST, ast.AST]] = [(self.module, self.module)]
        while pending:
            node, scope = pending.pop()
            self._scopes[node] = scope
            yield node
            inner = node if isinstance(node, Function | ast.Lambda | ast.ClassDef) else scope
            for child in ast.iter_child_nodes(node):
                if not child._fields and not child._attributes:
                    continue  # an operator or a context, which all its users share
                self.parents[child] = node
                # A default is worked out where the function is defined.
                default = isinstance(node, ast.arguments) and isinstance(child, ast.expr)
                pending.append((child, self._scopes[scope] if default else inner))

    def _note(self, node: ast.AST) -> bool:
        """Whether it reads a variable, whose owner is known only once all writes are."""
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                self.writes[self._scopes[node], node.id].append(node)
            return isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.arg):
            self.writes[self._scopes[node], node.arg].append(node)
        elif isinstance(node, Function | ast.ClassDef):
            self.writes[self._scopes[node], node.name].append(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            self._declared.update(node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            self.attribute_reads[node.attr].append(node)
        return False

    def _owner(self, node: ast.AST, name: str) -> ast.AST:
        scope = self._scopes[node]
        while scope is not self.module and (scope, name) not in self.writes:
            scope = self._scopes[scope]
            # A method can't see the names of its class's body.
            while isinstance(scope, ast.ClassDef):
                scope = self._scopes[scope]
        return scope

    def variable(self, node: ast.AST) -> Variable | None:
        """The one that a name or parameter stands for. A class's attribute is none."""
        name = node.id if isinstance(node, ast.Name) else getattr(node, "arg", None)
        if not name or name in self._declared:
            return None
        owner = self._owner(node, name)
        return None if isinstance(owner, ast.ClassDef) else (owner, name)

    def lineage(self, node: ast.AST) -> Iterator[ast.AST]:
        """Itself, then outwards."""
        yield node
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scopes(self, node: ast.AST) -> Iterator[Function | ast.ClassDef]:
        """The functions and classes around it, from the inside."""
        while (node := self._scopes[node]) is not self.module:
            if isinstance(node, Function | ast.ClassDef):
                yield node

    def statement(self, node: ast.AST) -> ast.AST:
        return next((outer for outer in self.lineage(node) if isinstance(outer, ast.stmt)), node)

    def parameter(self, argument: ast.AST) -> ast.arg | None:
        """The one that takes it, if the call is to a plain function or class of this source."""
        call = self.parents[argument]
        if not isinstance(call, ast.Call) or not (callee := self._callee(call)):
            return None
        function, skipped = callee
        positional = [*function.args.posonlyargs, *function.args.args][skipped:]
        arguments = call.args[1:] if last_name(call) == "partial" else call.args
        if isinstance(argument, ast.keyword):
            named = [*positional, *function.args.kwonlyargs]
            return next((parameter for parameter in named if parameter.arg == argument.arg), None)
        for given, parameter in zip(arguments, positional, strict=False):
            if isinstance(given, ast.Starred):
                break
            if given is argument:
                return parameter
        return None

    def _callee(self, call: ast.Call) -> tuple[Function, int] | None:
        """With the number of parameters that Python itself fills."""
        deferred = last_name(call) == "partial" and call.args
        variable = self.variable(call.args[0] if deferred else call.func)
        found = self.writes.get(variable, []) if variable else []
        # A decorator, or a second definition, could give the name another signature.
        if len(found) != 1 or getattr(found[0], "decorator_list", True):
            return None
        skipped = 0
        if isinstance(found[0], ast.ClassDef):
            found, skipped = self.writes.get((found[0], "__init__"), []), 1
        return (found[0], skipped) if len(found) == 1 and isinstance(found[0], Function) else None


def defaults(signature: ast.arguments) -> dict[ast.arg, ast.expr]:
    positional = reversed([*signature.posonlyargs, *signature.args])
    pairs = [
        *zip(positional, reversed(signature.defaults), strict=False),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    return {parameter: value for parameter, value in pairs if value}
