"""A test case as the text of a pytest function."""

import ast
import builtins
import keyword
from collections.abc import Iterator, Mapping

from faultbook.execution.worker.scripting.language import (
    DOT,
    FIXTURE,
    Fact,
    bound_by,
    quoted,
    variables_in,
)
from faultbook.search.scripts.arguments import ArgumentPool
from faultbook.search.scripts.facts import phrase, unbound
from faultbook.search.scripts.shrinking import TestCase
from faultbook.search.writing.layout import INDENT, WIDTH, ImportedName, flat, wrapped
from faultbook.search.writing.naming import unused, variable_names

_PYTEST: ImportedName = ("pytest", "", "")
_BY_MODULE = ("copy", "datetime", "io", "itertools", "math", "numpy", "pickle", "re")
"""People write these with the module's name in front."""
_RESERVED = frozenset([*keyword.kwlist, *vars(builtins), "result", "item", "value", "args"])
_FIXTURE_TYPES = {
    "capsys": "CaptureFixture[str]",
    "caplog": "LogCaptureFixture",
    "recwarn": "WarningsRecorder",
}


class Namespace:
    """The names of a test file, and the import that each stands for."""

    def __init__(self, bound: Mapping[str, ImportedName | None]) -> None:
        self.bound = dict(bound)

    def _bind(self, module: str, member: str) -> str:
        for name, origin in self.bound.items():
            if origin and origin[:2] == (module, member):
                return name
        wanted = member or module
        # Pytest would collect these as tests.
        name = unused(f"the_{wanted}" if wanted.lower().startswith("test") else wanted, self.bound)
        self.bound[name] = module, member, "" if name == wanted else name
        return name

    def pytest(self) -> str:
        return self._bind(*_PYTEST[:2])

    def refer(self, name: str) -> str:
        if DOT not in name or name.startswith(FIXTURE):
            return name.removeprefix(FIXTURE)
        module, _, member = name.replace(DOT, ".").rpartition(".")
        if module in _BY_MODULE:
            return f"{self._bind(module, '')}.{member}"
        return self._bind(module, member)


class _Approximating(ast.NodeTransformer):
    def __init__(self, names: Namespace) -> None:
        self._names = names

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Constant(float(value)) | ast.UnaryOp(_, ast.Constant(float(value))):
                # Nine digits are well within what `approx` allows, and hide the last bits.
                sign = -1 if isinstance(node, ast.UnaryOp) else 1
                rounded = ast.Constant(sign * float(f"{value:.9g}"))
                return ast.Call(ast.Name(f"{self._names.pytest()}.approx"), [rounded], [])
            case ast.Dict():
                node.values = [self.visit(value) for value in node.values]  # type: ignore[misc]
            case ast.List() | ast.Tuple():
                self.generic_visit(node)
        return node


class TestWriter:
    def __init__(self, case: TestCase, names: Namespace, pool: ArgumentPool) -> None:
        self._case, self._names, self._wanted = case, names, variable_names(case, pool)
        self._variables: dict[str, str] = {}

    def function(self, name: str, *, annotated: bool) -> str:
        script = self._case.script
        body = [row for place in range(len(script)) for row in self._line(place)]
        parameters = ", ".join(
            f"{fixture}: {self._names.pytest()}.{kind}" if annotated else fixture
            for fixture, kind in _FIXTURE_TYPES.items()
            if f"{FIXTURE}{fixture}" in script[-1]
        )
        ending = f"){' -> None' * annotated}:"
        if parameters and len(f"def {name}({parameters}{ending}") > WIDTH:
            parameters = f"\n{INDENT}{parameters},\n"
        return "\n".join([f"def {name}({parameters}{ending}", *body]) + "\n"

    def calls(self, last: int) -> str:
        """The statements up to this one, on one line, as `function` has written them."""
        statements = []
        for line in self._case.script[: last + 1]:
            name = self._variables.get(bound_by(line) or "")
            statements.append(f"{name} = " * bool(name) + flat(self._tree(unbound(line))))
        return "; ".join(statements)

    def _tree(self, text: str) -> ast.stmt:
        tree = ast.parse(text).body[0]
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = self._variables.get(node.id) or self._names.refer(node.id)
        return tree

    def _expression(self, text: str) -> ast.expr:
        tree = self._tree(text)
        assert isinstance(tree, ast.Expr)
        return tree.value

    def _variable(self, place: int) -> str | None:
        """A name for what the line makes, unless nothing uses it."""
        script, variable = self._case.script, bound_by(self._case.script[place])
        if not variable or not any(variable in variables_in(x) for x in script[place + 1 :]):
            return None
        name = self._wanted[variable]
        imported = {x.rpartition(DOT)[2] for line in script for x in line.replace("(", " ").split()}
        taken = {*_RESERVED, *self._names.bound, *self._variables.values(), *imported}
        options = [name, f"other_{name}" if name in self._variables.values() else f"the_{name}"]
        self._variables[variable] = unused(options[name in taken], taken)
        return self._variables[variable]

    def _line(self, place: int) -> Iterator[str]:
        fact, indent = self._case.facts[place], INDENT
        tree = self._tree(unbound(self._case.script[place]))
        guards = [("warns", fact.warning, "")] if fact.warning else []
        guards += [("raises", fact.text, phrase(fact))] if fact.kind == "raised" else []
        calls = [self._guard(*guard) for guard in guards]
        if calls:
            # No parentheses around the two, since the project may support Python 3.8.
            before = "".join(f"{flat(call)}, " for call in calls[:-1])
            yield from wrapped(f"with {before}", calls[-1], ":", indent)
        indent += INDENT * bool(calls)
        if isinstance(tree, ast.Assign):
            yield from wrapped(f"{flat(tree.targets[0])} = ", tree.value, "", indent)
        elif not isinstance(tree, ast.Expr):
            yield indent + flat(tree)
        elif fact.kind == "value":
            yield from self._assertion(tree.value, fact, indent)
        else:
            name = self._variable(place) or ("" if isinstance(tree.value, ast.Call) else "_")
            yield from wrapped(name and f"{name} = ", tree.value, "", indent)

    def _guard(self, function: str, kind: str, words: str) -> ast.expr:
        match = f", match={quoted(words)}" if words else ""
        return self._expression(f"{self._names.pytest()}.{function}({kind}{match})")

    def _assertion(self, actual: ast.expr, fact: Fact, indent: str) -> Iterator[str]:
        sign = " is " if fact.text in ("None", "True", "False") else " == "
        expected = _Approximating(self._names).visit(self._expression(fact.text))
        assert isinstance(expected, ast.expr)
        left = f"({flat(actual)})" if isinstance(actual, ast.Compare) else flat(actual)
        is_claim = isinstance(actual, ast.Compare) or flat(actual).startswith("math.isnan(")
        holds = is_claim and fact.text == "True"
        claim = flat(actual) if holds else f"{left}{sign}{flat(expected)}"
        if len(line := f"{indent}assert {claim}") <= WIDTH:
            yield line
        else:
            yield from wrapped("result = ", actual, "", indent)
            yield from wrapped(f"assert result{sign}", expected, "", indent)
