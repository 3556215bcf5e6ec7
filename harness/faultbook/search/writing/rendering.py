"""A test case as the text of a test, in the manner of the one that it was made from."""

import ast
import re
from collections.abc import Iterable, Mapping
from typing import Any

from faultbook.search.scripts.facts import Kill, TestCase, claim_of, needs_whole_message, phrase
from faultbook.search.scripts.language import DOT, FIXTURE, Fact, qualified, quoted, unqualified
from faultbook.search.scripts.modules import ImportedName, local_name
from faultbook.search.syntax import binds, fresh, parameters_of, reads, simple_statements
from faultbook.search.writing.layout import INDENT, WIDTH, block_lines, flat, wrapped
from faultbook.search.writing.naming import unused

_BY_MODULE = ("copy", "datetime", "itertools", "math", "pickle", "re", "uuid", "decimal")
"""People write these with the module's name in front."""
_FIXTURE_TYPES = {
    "capsys": "CaptureFixture[str]",
    "caplog": "LogCaptureFixture",
    "recwarn": "WarningsRecorder",
}
_OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
_METHODS = {ast.In: "In", ast.NotIn: "NotIn", ast.Is: "Is", ast.IsNot: "IsNot", ast.Eq: "Equal"}
_CLASS = re.compile(rf"str|int|float|list|dict|[\w{DOT}]+{DOT}[A-Z]\w*[a-z]\w*")
_EXACT_DIGITS = 6  # A float with no more was not touched by rounding.
_SHORT_MESSAGE = 60


class Namespace:
    """The names of a test file, and the import that each stands for."""

    def __init__(self, bound: Mapping[str, ImportedName | None]) -> None:
        self.bound = dict(bound)

    def _bind(self, imported: ImportedName) -> str:
        for name, origin in self.bound.items():
            if origin and origin[:2] == imported[:2]:
                return name
        wanted = local_name(imported)
        # Pytest would collect a function of such a name as a test.
        is_collected = imported[1].startswith("test") and "." not in wanted
        name = unused(f"the_{wanted}" if is_collected else wanted, self.bound)
        self.bound[name] = imported if name == wanted else (*imported[:2], name)
        return name

    def refer(self, name: str, spellings: Mapping[str, ImportedName]) -> str:
        """`spellings` say how the test's relative imports its names."""
        if DOT not in name or name.startswith(FIXTURE):
            return name.removeprefix(FIXTURE)
        module, member = unqualified(name)
        if name in spellings or not member:
            return self._bind(spellings.get(name, (module, "", "")))
        parent, _, last = module.rpartition(".")
        whole = spellings.get(qualified(module)) or spellings.get(qualified(parent, last))
        is_known = any(origin and origin[:2] == (module, member) for origin in self.bound.values())
        if not is_known and (whole or module in _BY_MODULE):
            return f"{self._bind(whole or (module, '', ''))}.{member}"
        return self._bind((module, member, ""))


class _Approximating(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Constant(float(value)) | ast.UnaryOp(_, ast.Constant(float(value))):
                if float(f"{value:.{_EXACT_DIGITS}g}") != value:
                    # Nine digits are well within what `approx` allows, and hide the last bits.
                    sign = -1 if isinstance(node, ast.UnaryOp) else 1
                    rounded = ast.Constant(sign * float(f"{value:.9g}"))
                    return ast.Call(ast.Name(qualified("pytest") + ".approx"), [rounded], [])
            case ast.Dict():
                node.values = [self.visit(value) for value in node.values]  # type: ignore[misc]
            case ast.List() | ast.Tuple():
                self.generic_visit(node)
        return node


class TestWriter:
    def __init__(
        self,
        case: TestCase,
        kills: Iterable[Kill],
        names: Namespace,
        spellings: Mapping[str, ImportedName],
    ) -> None:
        self._case, self._host, self._names = case, case.script.host, names
        self._spellings = spellings
        self._whole = {
            ours.statement for ours, theirs in kills if needs_whole_message(ours, theirs)
        }

    def _tree(self, text: str) -> Any:
        tree = fresh(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = self._names.refer(node.id, self._spellings)
        return tree

    def _expression(self, text: str) -> ast.expr:
        value: ast.expr = self._tree(text).value
        return value

    def _parameters(self) -> dict[str, str]:
        needed, bound = set(self._host.required), set[str]()
        for statement in self._case.script.statements:
            needed |= reads(statement) - bound
            bound |= binds(statement)
        found = {name: hint for name, hint in self._host.parameters if name in needed}
        effects = (name for name in _FIXTURE_TYPES if FIXTURE + name in needed)
        return found | {name: f"{qualified('pytest')}.{_FIXTURE_TYPES[name]}" for name in effects}

    def fixtures(self) -> list[str]:
        """The definitions that it needs, and that the file does not have yet."""
        known = {fresh(text).name: text for text in self._host.fixtures}
        waiting, found = list(self._parameters()), []
        while waiting:
            if (name := waiting.pop()) in known and name not in self._names.bound:
                self._names.bound[name], tree = None, self._tree(known[name])
                found.append("\n".join(block_lines([tree], "", None)) + "\n")
                waiting += [parameter.arg for parameter in parameters_of(tree)]
        return found

    def heading(self, name: str) -> str:
        """Of its class."""
        rows = [f"@{flat(self._expression(x))}" for x in self._host.class_decorators]
        return "\n".join([*rows, f"class {name}({flat(self._expression(self._host.base))}):\n"])

    def function(self, name: str, *, annotated: bool) -> str:
        host, outer = self._host, INDENT * bool(self._host.base)
        parameters = ["self"] * bool(host.base) + [
            f"{name}: {flat(self._expression(hint))}" if annotated and hint else name
            for name, hint in self._parameters().items()
        ]
        rows = [
            x for text in host.decorators for x in wrapped("@", self._expression(text), "", outer)
        ]
        opening = f"{outer}{'async ' * host.is_async}def {name}("
        ending = f"){' -> None' * annotated}:"
        if parameters and len(opening + ", ".join(parameters) + ending) > WIDTH:
            rows += [opening, *(f"{outer}{INDENT}{x}," for x in parameters), outer + ending]
        else:
            rows.append(opening + ", ".join(parameters) + ending)
        body = [self._statement(fact) for fact in self._case.facts if not fact.view]
        return "\n".join(rows + block_lines(body, outer + INDENT, self._assertion)) + "\n"

    def calls(self, last: int) -> str:
        """The statements up to this one on one line, for a report. Definitions are left out."""
        trees = map(self._tree, self._case.script.statements[: last + 1])
        parts = (x for tree in trees for x in simple_statements(tree) if not hasattr(x, "body"))
        return "; ".join(flat(x.test if isinstance(x, ast.Assert) else x) for x in parts)

    def _statement(self, end: Fact) -> ast.stmt:
        """Inside a block that expects what it raises and warns of."""
        tree = self._tree(self._case.script.statements[end.statement])
        guards = [self._guard("warns", end.warning, "")] if end.warning else []
        if end.kind == "raised":
            guards.append(self._guard("raises", end.text, self._pattern(end)))
            tree = (
                ast.Expr(tree.value)
                if isinstance(tree, ast.Assign) and binds(ast.unparse(tree))
                else tree
            )
        if not guards:
            return ast.fix_missing_locations(tree)  # type: ignore[no-any-return]
        # No parentheses around the two, since the project may support Python 3.8.
        return ast.fix_missing_locations(ast.With([ast.withitem(x) for x in guards], [tree]))

    def _pattern(self, fact: Fact) -> str:
        is_plain = re.fullmatch(r"[\w ,:'-]+\.?", fact.message) and fact.text != "KeyError"
        if is_plain and (fact.statement in self._whole or len(fact.message) <= _SHORT_MESSAGE):
            return quoted(fact.message.removesuffix("."))
        if fact.statement in self._whole:
            return f"{qualified('re', 'escape')}({quoted(fact.message)})"
        return quoted(words) if (words := phrase(fact)) else ""

    def _guard(self, verb: str, kind: str, pattern: str) -> ast.expr:
        if self._host.base:
            method = f"assert{verb.title()}{'Regex' * bool(pattern)}"
            return self._expression(f"self.{method}({kind}, {pattern})")
        match = f"match={pattern}" if pattern else ""
        return self._expression(f"{qualified('pytest')}.{verb}({kind}, {match})")

    def _comparison(self, actual: ast.expr) -> tuple[ast.expr, Any, ast.expr]:
        text = claim_of(self._case.facts).text
        match actual:
            case ast.Compare(left, [operator], [right]) if type(operator) in _OPPOSITES:
                kind = type(operator)
                return left, kind if text == "True" else _OPPOSITES[kind], right
            case ast.Compare(left, [ast.Eq()], [right]) if text == "True":
                return left, ast.Eq, right
        expected = self._expression(ast.unparse(_Approximating().visit(fresh(text).value)))
        is_single = text in ("None", "True", "False") or flat(actual).startswith("type(")
        is_single |= bool(_CLASS.fullmatch(text))
        return actual, ast.Is if is_single else ast.Eq, expected

    def _assertion(self, claim: ast.expr, indent: str) -> list[str]:
        actual, operator, expected = self._comparison(claim)
        if self._host.base:
            method, operands = _METHODS[operator], [actual, expected]
            if (method, flat(expected)) == ("Is", "None"):
                method, operands = "IsNone", [actual]
            return wrapped("", ast.Call(ast.Name(f"self.assert{method}"), operands, []), "", indent)
        is_claim = isinstance(actual, ast.Compare) or flat(actual).startswith("math.isnan(")
        whole = ast.Compare(actual, [operator()], [expected])
        line = f"{indent}assert {flat(actual if is_claim and flat(expected) == 'True' else whole)}"
        if len(line) <= WIDTH:
            return [line]
        if operator in (ast.In, ast.NotIn):
            rows, whole.comparators = (
                wrapped("result = ", expected, "", indent),
                [ast.Name("result")],
            )
            return [*rows, f"{indent}assert {flat(whole)}"]
        sign = flat(ast.Compare(ast.Name(""), [operator()], [ast.Name("")]))
        if len(f"{indent}assert {flat(actual)}{sign}(") <= WIDTH - 20 and not is_claim:
            return wrapped(f"assert {flat(actual)}{sign}", expected, "", indent)
        rows = wrapped("result = ", actual, "", indent)
        return rows + wrapped(f"assert result{sign}", expected, "", indent)
