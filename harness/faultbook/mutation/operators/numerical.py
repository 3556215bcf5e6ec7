"""Faultbook's own operators: the slips of numerical code that mutmut does not make."""

import builtins
from collections.abc import Iterator
from itertools import pairwise

import libcst as cst

from faultbook.mutation.operators.syntax import Site, Syntax
from faultbook.mutation.operators.variables import Variables

Mutations = Iterator[tuple[str, str]]

_PAIRS = "sin cos,asin acos,arcsin arccos,sinh cosh,floor ceil,any all,radians degrees"
_EXTREMES = "min max,minimum maximum,argmin argmax,amin amax,fmin fmax,deg2rad rad2deg"
_SWAPS = {
    one: other
    for pair in f"{_PAIRS},{_EXTREMES}".split(",")
    for one, other in (pair.split(), pair.split()[::-1])
}
_WRAPPERS = {
    **dict.fromkeys(["abs", "fabs", "absolute"], "abs.drop"),
    **dict.fromkeys(["radians", "degrees", "deg2rad", "rad2deg"], "unit.drop"),
    **dict.fromkeys(["clip", "clamp"], "clamp.drop"),
    **dict.fromkeys(["sqrt", "square", "pow", "power"], "power.drop"),
    **dict.fromkeys(["copy", "deepcopy"], "copy.drop"),
    "transpose": "transpose.drop",
}
_BOUNDS = ("min", "max", "minimum", "maximum", "fmin", "fmax")
# Swapping their arguments gives an equivalent mutant, or very nearly.
_SYMMETRIC = (*_BOUNDS, "hypot", "dist", "gcd", "lcm", "isclose", "allclose", "array_equal")
# `np.clip(x, ...)` has its subject as an argument, and `x.clip(...)` before the dot.
_LIBRARIES = ("math", "cmath", "np", "numpy", "jnp", "torch", "tf", "copy")
_ATOMS = (cst.Name, cst.Attribute, cst.Call, cst.Subscript, cst.BaseNumber, cst.List)
_LOOSE = (cst.Arg, cst.Assign, cst.AugAssign, cst.Return, cst.Element, cst.Index)
_SUMS = (cst.Add, cst.Subtract)
_PRODUCTS = (cst.Multiply, cst.Divide)
# mutmut turns each of these into its opposite, so `not` would give the same mutant again.
_NEGATED_ALREADY = (cst.Equal, cst.NotEqual, cst.Is, cst.IsNot, cst.In, cst.NotIn)


class Numerical:
    """Each method yields operator names, with replacements for the site's text."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.text = syntax, syntax.text
        self.variables = Variables(syntax)

    def mutations(self, site: Site) -> Mutations:
        node = site.node
        if isinstance(node, cst.BaseSmallStatement):
            if self._deletable(node, site):
                yield "statement.delete", "pass"
        elif isinstance(node, cst.BaseExpression) and not self._in_message(site):
            # The node's own brackets stay, so that what replaces it binds as it did.
            for name, text in self._expression(node, site):
                yield name, f"({text})" if node.lpar else text
            yield from self._in_context(node, site)

    def _in_message(self, site: Site) -> bool:
        """The wording of an error is not numerical code."""
        return isinstance(site.statement.node, cst.Raise)

    def _tight(self, node: cst.BaseExpression) -> str:
        return self.text(node) if node.lpar or isinstance(node, _ATOMS) else f"({self.text(node)})"

    def _expression(self, node: cst.BaseExpression, site: Site) -> Mutations:
        if isinstance(node, cst.Name):
            for other in self.variables.neighbours(site, node.value):
                yield "variable.neighbour", other
        elif isinstance(node, cst.Attribute) and node.attr.value in ("T", "mT"):
            yield "transpose.drop", self.text(node.value)
        elif isinstance(node, cst.BooleanOperation):
            yield from (("term.delete", self.text(side)) for side in (node.left, node.right))
        elif isinstance(node, cst.BinaryOperation):
            yield from (
                self._power(node) if isinstance(node.operator, cst.Power) else self._terms(node)
            )
        elif isinstance(node, cst.Call):
            yield from self._call(node, site)

    def _power(self, node: cst.BinaryOperation) -> Mutations:
        base, power = node.left, f" ** {self.text(node.right)}"
        yield "power.drop", self.text(base)
        if isinstance(base, cst.BinaryOperation) and isinstance(base.operator, _SUMS + _PRODUCTS):
            sign = self.text(base.operator)
            yield "power.inside", f"({self.text(base.left)}{sign}{self._tight(base.right)}{power})"
            yield "power.inside", f"({self._tight(base.left)}{power}{sign}{self.text(base.right)})"

    def _terms(self, node: cst.BinaryOperation) -> Mutations:
        operator, sign = node.operator, self.text(node.operator)
        if isinstance(node.left, cst.BaseString) or isinstance(node.right, cst.BaseString):
            return
        inner = node.left
        if isinstance(operator, _PRODUCTS) and isinstance(inner, cst.BinaryOperation):
            factors = {
                self.text(factor).rpartition(".")[2]
                if "pi" in self.text(factor)
                else self.text(factor).removesuffix(".0")
                for factor in (inner.right, node.right)
            }
            # A conversion of an angle that is written out, as in `x * pi / 180`.
            if factors == {"pi", "180"} and isinstance(inner.operator, _PRODUCTS):
                yield "unit.drop", self.text(inner.left)
        if isinstance(operator, (*_SUMS, *_PRODUCTS, cst.Modulo, cst.FloorDivide)):
            yield "term.delete", self.text(node.left)
        if isinstance(operator, cst.Add | cst.Multiply):
            yield "term.delete", self.text(node.right)
        if isinstance(operator, cst.Subtract):
            yield "term.delete", f"-{self._tight(node.right)}"
        if isinstance(operator, cst.MatrixMultiply):
            yield "operand.swap", f"{self._tight(node.right)}{sign}{self._tight(node.left)}"

    def _call(self, node: cst.Call, site: Site) -> Mutations:
        owner, dot, name = self.text(node.func).rpartition(".")
        values = [
            argument.value for argument in node.args if not argument.keyword and not argument.star
        ]
        is_method = bool(dot) and owner not in _LIBRARIES
        if name in _WRAPPERS and is_method and isinstance(node.func, cst.Attribute):
            yield _WRAPPERS[name], self.text(node.func.value)
        elif name in _WRAPPERS and values:
            yield _WRAPPERS[name], self._in_place_of(site, values[0])
        elif name in _BOUNDS and not is_method and len(values) == len(node.args) == 2:
            for value in values:
                yield "clamp.drop", self._in_place_of(site, value)
        other = _SWAPS.get(name)
        # A bare name that the source lacks would only raise NameError.
        if other and (dot or other in self.variables.names or hasattr(builtins, other)):
            yield "function.swap", self._spliced(node, {node.func: f"{owner}{dot}{other}"})
        if name == "clip" and not is_method:
            values = values[1:]  # it takes the greater of its first two, in whichever order
        if name not in (*_SYMMETRIC, "isinstance", "print"):
            yield from self._swapped(node, values)

    def _in_place_of(self, call: Site, argument: cst.BaseExpression) -> str:
        """With brackets, unless nothing around the call binds more tightly than the argument."""
        assert isinstance(call.node, cst.Call)
        loose = call.node.lpar or (call.parent and isinstance(call.parent.node, _LOOSE))
        return self.text(argument) if loose else self._tight(argument)

    def _swapped(self, node: cst.Call, values: list[cst.BaseExpression]) -> Mutations:
        for one, other in pairwise(values):
            texts: dict[cst.CSTNode, str] = {one: self.text(other), other: self.text(one)}
            yield "argument.swap", self._spliced(node, texts)

    def _spliced(self, node: cst.Call, texts: dict[cst.CSTNode, str]) -> str:
        """The call, without its own brackets, with some parts given new text."""
        site = self.syntax.site
        at = site(node.func).start
        pieces = []
        for part, text in texts.items():
            pieces += [self.syntax.source[at : site(part).start], text]
            at = site(part).end
        end = site(node.rpar[0]).start if node.rpar else site(node).end
        return "".join(pieces) + self.syntax.source[at:end]

    def _in_context(self, node: cst.BaseExpression, site: Site) -> Mutations:
        parent = site.parent.node if site.parent else None
        text = self.text(node)
        if isinstance(parent, cst.If | cst.While | cst.IfExp | cst.CompIf) and parent.test is node:
            simple = isinstance(node, cst.Comparison) and len(node.comparisons) == 1
            covered = simple and isinstance(node.comparisons[0].operator, _NEGATED_ALREADY)  # type: ignore[attr-defined]
            if not covered and text != "True" and not isinstance(node, cst.UnaryOperation):
                yield "condition.negate", f"not {self._tight(node)}"
        elif isinstance(parent, cst.Index) and site.function:
            if isinstance(node, cst.Integer) and node.evaluated_value:
                yield "index.neighbour", str(node.evaluated_value - 1)
            elif isinstance(node, cst.Name) and self.variables.is_local(site, text):
                yield from (("index.neighbour", f"{text} {sign} 1") for sign in "+-")

    def _deletable(self, node: cst.BaseSmallStatement, site: Site) -> bool:
        if isinstance(node, cst.Assign):
            # Without its only assignment a name is merely undefined, which tests nothing.
            target = node.targets[0].target
            if isinstance(target, cst.Name):
                return len(node.targets) == 1 and self.variables.rebound(site, target.value)
            parts = (
                [element.value for element in target.elements]
                if isinstance(target, cst.Tuple)
                else [target]
            )
            return len(node.targets) == 1 and all(
                self.variables.rebound(site, part.value)
                if isinstance(part, cst.Name)
                else isinstance(part, cst.Subscript | cst.Attribute)
                for part in parts
            )
        if isinstance(node, cst.Expr):
            return isinstance(node.value, cst.Call | cst.Await | cst.Yield)
        return isinstance(
            node, cst.AugAssign | cst.Raise | cst.Break | cst.Continue | cst.Del | cst.Return
        )
