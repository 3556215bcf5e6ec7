"""From one of the suite's tests to scripts that stand by themselves.

Whatever the test has from its own file becomes a statement: its parameters, `setUp`, helpers and
simple fixtures. What it has from pytest, such as marks and the fixtures of a conftest.py, stays
with its host.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from keyword import kwlist
from random import Random
from typing import Any

from faultbook.search.scripts.assertions import AssertionRemover, Marked, slices
from faultbook.search.scripts.language import DOT, Host, Script, snake
from faultbook.search.scripts.modules import Module, Test, copied, fixture_decorator
from faultbook.search.syntax import (
    binds,
    bound_in,
    free_names,
    fresh,
    in_scope,
    parameters_of,
    reads,
)
from faultbook.syntax.parsing import Function

_MOST_CASES = 40  # Of one test's table. The rest would crowd out other tests.
_MOST_TURNS = 8  # Of a loop over a written list, each of which becomes a case.
_MOST_COMBINATIONS = 2000
_SET_UP = ("setUpClass", "setup_class", "setUpTestData", "setUp", "setup_method", "asyncSetUp")
_PASSED_OVER = re.compile(
    r"hypothesis·|(mark\.|unittest·\.?)(skip\b|xfail|expectedFailure)|indirect="
)
_MARK = re.compile(r"pytest·\.?mark\.")
_SELVES = ("self", "cls")

Fixture = tuple[Module, Function]


def _assignment(target: str, value: str) -> Any:
    return fresh(f"{target} = {value}")


def _rows(module: Module, mark: ast.Call) -> list[list[str]]:
    """Each row of a `parametrize` mark, as assignments."""
    given = [*mark.args, *(x.value for x in mark.keywords if x.arg in ("argnames", "argvalues"))]
    names, table = re.findall(r"\w+", ast.unparse(given[0])), module.value_of(given[1])
    if not isinstance(table, ast.List | ast.Tuple | ast.Set):
        return [[f"{', '.join(names)} = list({ast.unparse(table)})[{x}]"] for x in (0, -1)]
    rows = []
    for row in table.elts:
        values = [row]
        if isinstance(row, ast.Call) and ast.unparse(row.func).endswith("param"):
            values = [] if any(x.arg == "marks" for x in row.keywords) else row.args
        elif isinstance(row, ast.Tuple | ast.List) and (
            names[1:] or not isinstance(given[0], ast.Constant)
        ):
            values = row.elts
        if len(values) == len(names) and not isinstance(values[0], ast.Starred):
            rows.append([f"{x} = {ast.unparse(y)}" for x, y in zip(names, values, strict=True)])
    return rows


def _unrolled(module: Module, body: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
    """A last loop over a written list is a table too."""
    match body[-1]:
        case ast.For(target, table, block) if not any(
            isinstance(node, ast.Break | ast.Continue) for node in ast.walk(body[-1])
        ):
            written = {
                ast.unparse(x.targets[0]): x.value for x in body if isinstance(x, ast.Assign)
            }
            table = written.get(ast.unparse(table)) or module.value_of(table)
            if isinstance(table, ast.List | ast.Tuple) and table.elts:
                turns = (x for x in table.elts[:_MOST_TURNS] if not isinstance(x, ast.Starred))
                name = ast.unparse(target)
                return [[*body[:-1], _assignment(name, ast.unparse(x)), *block] for x in turns]
    return [list(body)]


class _WithoutSelf(ast.NodeTransformer):
    """`self.size` becomes `size`, where the test's own class is what defines that."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Attribute(ast.Name("self" | "cls"), name) if name in self._names:
                return ast.Name(self._names[name], node.ctx)
            case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super"))))):
                return ast.Pass()
        if isinstance(node, Function) and any(x.arg in _SELVES for x in parameters_of(node)):
            return node
        return self.generic_visit(node)


def _as_function(method: Function) -> Any:
    function = copied(method)
    function.args.args = [x for x in function.args.args if x.arg not in _SELVES]
    function.decorator_list = [x for x in function.decorator_list if "method" not in ast.unparse(x)]
    return function


def returned(fixture: Function) -> ast.expr | None:
    """What a fixture gives, if it has no other way out and nothing to tear down."""
    exits = [x for x in in_scope(fixture.body) if isinstance(x, ast.Return | ast.Yield)]
    last = fixture.body[-1]
    is_simple = exits == [last] and isinstance(fixture, ast.FunctionDef)
    return last.value if is_simple and isinstance(last, ast.Return) else None


def _first_parameter(fixture: Function) -> str | None:
    """Of one that only hands on the values of a written list."""
    decorator, value = fixture_decorator(fixture), returned(fixture)
    if value and ast.unparse(value) == "request.param" and isinstance(decorator, ast.Call):
        for keyword in decorator.keywords:
            if keyword.arg == "params" and isinstance(keyword.value, ast.List | ast.Tuple):
                return next(map(ast.unparse, keyword.value.elts), None)
    return None


class TestReader:
    """`shared` are the fixtures that the new test will see, and `own` those that it won't."""

    def __init__(
        self, test: Test, shared: Mapping[str, Fixture], own: Mapping[str, Fixture]
    ) -> None:
        self._test, self._module, self._shared = test, test.module, shared
        self._classes = test.module.ancestry(test.owner) if test.owner else []
        self._members = [node for owner in self._classes for node in owner.body]
        methods = (x for x in self._members if isinstance(x, Function) and fixture_decorator(x))
        self._own = {**own, **{x.name: (test.module, _as_function(x)) for x in methods}}
        self._parameters: dict[str, str] = {}
        self._copied: list[str] = []
        self._inlined: list[ast.stmt] = []
        self._provided: set[str] = set()

    def scripts(self) -> Iterator[Script]:
        module, function = self._module, self._test.function
        outer = [*self._marks(), *(x for owner in self._classes for x in owner.decorator_list)]
        decorators = {x: module.expression(x) for x in [*function.decorator_list, *outer]}
        if any(map(_PASSED_OVER.search, decorators.values())):
            return
        marks = [x for x in decorators if "parametrize(" in decorators[x].partition("'")[0]]
        tables = [_rows(module, mark) for mark in marks if isinstance(mark, ast.Call)]
        cases = list(islice(product(*tables), _MOST_COMBINATIONS))
        rows = [[x for row in case for x in row] for case in cases]
        self._provided = bound_in(map(fresh, rows[0] if rows else ()))
        kept = [x for x in decorators if x not in marks]
        host = self._host(
            [decorators[x] for x in kept if x not in outer],
            [decorators[x] for x in kept if x in outer],
        )
        prelude, without_self = self._from_class()
        for row in Random(0).sample(rows, min(len(rows), _MOST_CASES)):
            for body in _unrolled(module, function.body):
                own = [without_self.visit(copied(node)) for node in body]
                yield from self._cut(host, [*map(copied, prelude), *map(fresh, row), *own])

    def _marks(self) -> list[ast.expr]:
        marks = self._module.value_of(ast.Name("pytestmark"))
        if isinstance(marks, ast.Name):
            return []
        return marks.elts if isinstance(marks, ast.List | ast.Tuple) else [marks]

    def _host(self, decorators: list[str], outer: list[str]) -> Host:
        module, function = self._module, self._test.function
        named = {name.id for name in free_names(function.body)}
        asked = [x for x in parameters_of(function) if x.arg not in _SELVES]
        automatic = [
            x for x in self._own if "autouse=True" in ast.unparse(self._own[x][1].decorator_list[0])
        ]
        for parameter in [*asked, *map(ast.arg, automatic)]:
            self._provide(module, parameter)
        required = [x.arg for x in asked if x.arg not in named] + automatic
        if not all(map(_MARK.match, decorators + outer)):  # such as `patch`, which goes by position
            required = (
                list(self._parameters) if "patch" in "".join(decorators + outer) else required
            )
        bases = (module.expression(base) for owner in self._classes for base in owner.bases)
        base = next(
            (
                x
                for x in bases
                if x.endswith("TestCase") and module.name.replace(".", DOT) + DOT not in x
            ),
            "",
        )
        return Host(
            tuple(self._parameters.items()),
            tuple(name for name in required if name in self._parameters),
            tuple(decorators if base else decorators + outer),
            isinstance(function, ast.AsyncFunctionDef),
            base,
            tuple(outer if base else ()),
            tuple(self._copied),
        )

    def _provide(self, asking: Module, parameter: ast.arg) -> None:
        """By statements if it can, and else by a parameter of the host."""
        name = parameter.arg
        if name in self._provided:
            return
        self._provided.add(name)
        module, fixture = self._own.get(name) or self._shared.get(name) or (asking, None)
        if fixture and (value := _first_parameter(fixture)):
            self._inline(module, [_assignment(name, value)], ())
            return
        if fixture and name in self._own:
            needs = [x.arg for x in parameters_of(fixture)]
            if (result := returned(fixture)) and "request" not in needs:
                for need in parameters_of(fixture):
                    self._provide(module, need)
                last = [_assignment(name, text)] if (text := ast.unparse(result)) != name else []
                self._inline(module, [*map(copied, fixture.body[:-1]), *last], needs)
                return
            self._copy(module, fixture)
        hint = parameter.annotation
        self._parameters[name] = asking.expression(hint) if hint else ""

    def _inline(self, module: Module, statements: list[ast.stmt], given: Sequence[str]) -> None:
        if module is not self._module:  # the test's own are qualified with its body
            module.qualify(statements, given)
        self._inlined += statements

    def _copy(self, module: Module, fixture: Function) -> None:
        """It is then asked for by name, so that the other new tests don't get it too."""
        copy = copied(fixture)
        if isinstance(decorator := fixture_decorator(copy), ast.Call):
            decorator.keywords = [x for x in decorator.keywords if x.arg != "autouse"]
            copy.decorator_list = [decorator if decorator.keywords else decorator.func]
        module.qualify([copy])
        if (text := ast.unparse(copy)) not in self._copied:
            self._copied.append(text)
            for need in parameters_of(fixture):
                if need.arg in self._own:
                    self._copy(*self._own[need.arg])

    def _from_class(self) -> tuple[list[ast.stmt], _WithoutSelf]:
        """The statements that come before the test's own."""
        members: list[ast.stmt] = []
        set_ups: list[ast.stmt] = []
        for node in self._members:
            if not isinstance(node, Function):
                members += [copied(node)] if bound_in([node]) else []
            elif node.name in _SET_UP:
                set_ups += map(copied, node.body)
            elif not node.name.startswith(("test", "tear")) and not fixture_decorator(node):
                members.append(_as_function(node))
        names = bound_in(members)
        for part in (part for node in set_ups for part in ast.walk(node)):
            match part:
                case ast.Attribute(ast.Name("self" | "cls"), name, ast.Store()):
                    names.add(name)
        # `form = self.form()` must not hide the member.
        taken = bound_in(self._test.function.body) | set(self._module.imports)
        renamed = {x: f"the_{x}" if x in taken else x for x in names}
        for part in in_scope(members):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                part.id = renamed[part.id]
            elif isinstance(part, Function | ast.ClassDef):
                part.name = renamed[part.name]
        without_self = _WithoutSelf(renamed)
        prelude = [without_self.visit(node) for node in [*members, *self._inlined, *set_ups]]
        return _needed(prelude, len(members), self._test.function.body, renamed), without_self

    def _cut(self, host: Host, body: list[ast.stmt]) -> Iterator[Script]:
        given = {*self._parameters, "self", *bound_in(body)}
        # Pickle finds a class by its name, which one inside a function does not have.
        if "pickle" not in self._module.text_of(self._test.function):
            body = [*self._module.definitions_for(body, given), *body]
        self._module.qualify(body, given)
        literals = {
            name
            for node in body
            if isinstance(node, ast.Assign) and not any(free_names([node.value]))
            for name in bound_in([node])
        }
        marked = [
            pair
            for node, is_check in AssertionRemover(literals).strip(body)
            for pair in _with_receiver(node, is_check, given)
        ]
        # Such as the `excinfo` of a `raises` block, which is gone.
        lost = given.difference(self._parameters, ["self"], *(binds(x) for x, _ in marked))
        for statement, _ in marked:
            lost |= binds(statement) if reads(statement) & lost else set()
        marked = [pair for pair in marked if not reads(pair[0]) & lost]
        for statements in filter(None, slices(marked)):
            if host.base or not any("self" in reads(statement) for statement in statements):
                yield Script(statements, host, self._test.id)


def _with_receiver(node: ast.stmt, is_check: bool, taken: set[str]) -> Iterator[Marked]:
    """`Schema().load(x)` gets a variable for its object, which the search can then look at."""
    match getattr(node, "value", None):
        case ast.Call(ast.Attribute(ast.Call(maker) as made) as method):
            kind = re.split(f"[.{DOT}]", ast.unparse(maker))[-1]
            name = snake(kind).rpartition("_")[2]
            is_free = name.isidentifier() and name not in (*taken, *kwlist, *vars(builtins))
            if kind[:1].isupper() and is_free:
                yield f"{name} = {ast.unparse(made)}", False
                method.value = ast.Name(name)
    yield ast.unparse(node), is_check


def _needed(
    prelude: list[ast.stmt], members: int, body: Sequence[ast.stmt], renamed: Mapping[str, str]
) -> list[ast.stmt]:
    """Without those of the first `members` that neither the body nor another one names."""
    parts = (part for node in body for part in ast.walk(node))
    names = {renamed.get(x.attr, "") for x in parts if isinstance(x, ast.Attribute)}
    names |= {name.id for name in free_names(prelude[members:])}
    kept: list[ast.stmt] = []
    while new := [x for x in prelude[:members] if x not in kept and bound_in([x]) & names]:
        kept += new
        names |= {name.id for name in free_names(new)}
    return [node for node in prelude[:members] if node in kept] + prelude[members:]
