"""Where the source itself expects more than the examples show: `abs(x)` expects a negative x.

Each function that the entry calls is read once from top to bottom, following which parameters
every value is made of. Nothing is run. A guard that raises or asserts argues for nothing.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations, product
from typing import Any

from faultbook.search.inputs.flows import LENGTH, DataFlow, Origin, Size, joined, opposed
from faultbook.syntax.parsing import Function, parse

_SIGNS = {"abs", "fabs", "absolute", "sign", "signbit", "copysign"}
_LIMITS = {"min", "max", "minimum", "maximum", "fmin", "fmax", "clip", "clamp"}
_TOTALS = {"sum", "fsum", "sqrt", "hypot", "norm"}
_TALLIES = {"set", "frozenset", "Counter", "groupby", "unique", "fromkeys", "count", "setdefault"}
_KEEPING = {"float", "int", "round", "list", "tuple", "sorted", "reversed", "array", "asarray"}
_KEEPING |= {"copy", "items", "values", "pop", "get", "radians", "degrees"}
_MAX_STEPS = 20_000  # Following calls can take exponential time.


@dataclass
class Relaxations:
    signs: list[frozenset[Origin]] = field(default_factory=list)
    """For each test of a sign, the inputs that could make the value negative."""
    sizes: set[Origin] = field(default_factory=set)
    """Numbers that are compared with something that may exceed 1."""
    repeats: set[str] = field(default_factory=set)
    """Parameters whose items are counted, or tested for equality with each other."""
    scales: set[str] = field(default_factory=set)
    """Parameters that are divided by their own sum or norm."""
    orders: set[frozenset[Size]] = field(default_factory=set)
    """Pairs that are compared with each other."""
    lookups: set[tuple[str, str]] = field(default_factory=set)
    """The first is searched for in the second."""


def _literal(node: ast.expr) -> Any:
    return node.value if isinstance(node, ast.Constant) else None


def _is_negated(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def relaxations(sources: Sequence[str], function: Function | None) -> Relaxations:
    """Calls are followed into `sources` by the function's name alone."""
    nodes = (node for source in sources for node in ast.walk(parse(source)))
    reader = _FlowReader({node.name: node for node in nodes if isinstance(node, Function)})
    if function:
        given = function.args
        names = [
            parameter.arg for parameter in (*given.posonlyargs, *given.args, *given.kwonlyargs)
        ]
        reader.enter(function, {name: DataFlow(frozenset([(name,)])) for name in names})
    return reader.found


class _FlowReader:
    def __init__(self, functions: dict[str, Function]) -> None:
        self.found = Relaxations()
        self._functions = functions
        self._names: dict[str, DataFlow] = {}
        self._entered: list[Function] = []
        self._steps = 0

    def enter(self, function: Function, given: dict[str, DataFlow]) -> DataFlow:
        outer = self._names
        self._names = {**outer, **given, "return": DataFlow()}
        self._entered.append(function)
        self._read_all(function.body)
        self._entered.pop()
        inner, self._names = self._names, outer
        outer |= {name: flow for name, flow in inner.items() if "." in name}
        return inner["return"]

    def _read_all(self, nodes: Iterable[ast.AST]) -> DataFlow:
        return joined(map(self._read, nodes))

    def _read(self, node: ast.AST) -> DataFlow:
        self._steps += 1
        match node:
            case _ if self._steps > _MAX_STEPS:
                pass
            case ast.expr():
                return self._value(node)
            case ast.Assert() | ast.Raise() | ast.FunctionDef() | ast.ClassDef():
                pass
            case ast.If(_, [ast.Raise()], otherwise):
                self._read_all(otherwise)
            case ast.Return(ast.expr() as value):
                self._names["return"] = joined([self._read(value), self._names["return"]])
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, value)
            case ast.AugAssign(target, operator, value):
                self._bind(target, self._operation(target, operator, value))
            case ast.For() | ast.While() | ast.comprehension():
                self._loop(node)
            case _:
                return self._read_all(ast.iter_child_nodes(node))
        return DataFlow()

    def _loop(self, node: ast.For | ast.While | ast.comprehension) -> None:
        """The first turn is not heard, since it does not yet know what the loop counts down."""
        for heard in (Relaxations(), self.found):
            self.found = heard
            if isinstance(node, ast.While):
                self._read(node.test)
            else:
                self._bind_items(node.target, node.iter)
            self._read_all(node.ifs if isinstance(node, ast.comprehension) else node.body)

    def _bind_items(self, target: ast.expr, items: ast.expr) -> None:
        match target, items:
            case ast.Tuple(targets), ast.Call(ast.Name("zip"), iterables):
                for pair in zip(targets, iterables, strict=False):
                    self._bind_items(*pair)
            case ast.Tuple([count, item]), ast.Call(ast.Name("enumerate"), [iterable, *_]):
                self._bind(count, DataFlow())
                self._bind_items(item, iterable)
            case _:
                self._bind(target, self._read(items).at(None))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for element, flow in zip(target.elts, list(map(self._read, value.elts)), strict=False):
                self._bind(element, flow)
        else:
            self._bind(target, self._read(value))

    def _bind(self, target: ast.expr, flow: DataFlow) -> None:
        match target:
            case ast.Name(name):
                self._names[name] = flow
            case ast.Attribute(_, name):
                self._names[f".{name}"] = flow
            case ast.Tuple(items) | ast.List(items):
                for at, element in enumerate(items):
                    self._bind(element, flow.at(at))
            case ast.Subscript(holder):
                self._bind(holder, joined([self._read(holder), flow]))

    def _value(self, node: ast.expr) -> DataFlow:
        match node:
            case ast.Name(name):
                return self._names.get(name, DataFlow())
            case ast.Attribute(holder, name):
                return self._names.get(f".{name}") or self._read(holder).at(name)
            case ast.Subscript(holder, key):
                self._read(key)
                whole = self._read(holder)
                return whole if isinstance(key, ast.Slice) else whole.at(_literal(key))
            case ast.UnaryOp(ast.USub(), operand):
                return replace(self._read(operand), plain=False)
            case ast.BinOp(left, operator, right):
                return self._operation(left, operator, right)
            case ast.Compare(left, operators, others):
                sides = pairwise((operand, self._read(operand)) for operand in (left, *others))
                for test, (one, other) in zip(operators, sides, strict=True):
                    self._compare(test, one, other)
                return DataFlow()
            case ast.Call():
                return self._call(node)
            case (
                ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops)
            ):
                return self._read_all([*loops, item])
            case ast.DictComp(key, item, loops):  # `{**table for ...}` has only the key
                return self._read_all(filter(None, [*loops, key, item]))
        return self._read_all(ast.iter_child_nodes(node))

    def _operation(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> DataFlow:
        one, other = self._read(left), self._read(right)
        both = joined([one, other])
        if isinstance(operator, ast.Sub):
            return replace(both, plain=False, gaps=both.gaps | opposed(one, other))
        if isinstance(operator, ast.Mod):
            self.found.sizes |= one.origins
        if isinstance(operator, ast.Div | ast.FloorDiv):
            if other.total and other.plain and len(other.names) == 1:
                self.found.scales |= other.names & one.names
            return one if one.origins else both  # a divisor is mostly a positive scale
        return replace(both, total=both.total or _literal(right) == 0.5)

    def _signed(self, flow: DataFlow, but: frozenset[Origin] = frozenset()) -> None:
        self.found.orders |= flow.gaps
        if flow.plain:
            self.found.signs.append(frozenset(x for x in flow.origins - but if LENGTH not in x))

    def _compare(
        self, operator: ast.cmpop, left: tuple[ast.expr, DataFlow], right: tuple[ast.expr, DataFlow]
    ) -> None:
        if isinstance(operator, ast.Lt | ast.GtE):
            self._order(left, right, splits_at_zero=True)
            self._order(right, left, splits_at_zero=False)
        elif isinstance(operator, ast.Gt | ast.LtE):
            self._compare(ast.Lt(), right, left)
        elif isinstance(operator, ast.In | ast.NotIn):
            self._lookup(left[1], right[1])
        elif isinstance(operator, ast.Eq | ast.NotEq):
            items = [
                {x[0] for x in flow.origins if x[1:] and LENGTH not in x}
                for _, flow in (left, right)
            ]
            self.found.repeats |= items[0] & items[1]
            if len(names := left[1].names | right[1].names) == 2:
                self.found.lookups |= {(one, other) for one, other in permutations(names)}

    def _lookup(self, wanted: DataFlow, among: DataFlow) -> None:
        self.found.repeats |= wanted.names & among.names
        if len(among.origins) == 1:
            self.found.lookups |= set(product(wanted.names, among.names))

    def _order(
        self,
        side: tuple[ast.expr, DataFlow],
        bound: tuple[ast.expr, DataFlow],
        *,
        splits_at_zero: bool,
    ) -> None:
        """`x < 0` sets negative numbers apart, but `x > 0` may only set 0 apart."""
        (_, flow), (node, limit) = side, bound
        number = _literal(node)
        self.found.orders |= opposed(flow, limit)
        if _is_negated(node) or (number == 0 and splits_at_zero):
            self._signed(flow, limit.origins)
        elif number == 0:
            self.found.orders |= flow.gaps
        if flow.plain and not (type(number) in (int, float) and number < 1):
            self.found.sizes |= flow.origins

    def _call(self, node: ast.Call) -> DataFlow:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        holder = self._read(node.func.value) if isinstance(node.func, ast.Attribute) else DataFlow()
        flows = list(map(self._read, node.args))
        named = {str(keyword.arg): self._read(keyword.value) for keyword in node.keywords}
        every = joined([holder, *flows])
        if (function := self._functions.get(name)) and function not in self._entered:
            names = [
                argument.arg
                for argument in function.args.args
                if argument.arg not in ("self", "cls")
            ]
            if len(self._entered) < 8:
                return self.enter(function, dict(zip(names, flows, strict=False)) | named)
        if name in ("len", "range"):
            return every.at(LENGTH) if name == "len" else DataFlow()
        if name in _SIGNS:
            self._signed(flows[-1] if flows else holder)
        elif name in _LIMITS:
            for side, bound in permutations(list(zip(node.args, flows, strict=True))[:4], 2):
                self._order(side, bound, splits_at_zero=True)
        elif name in _TALLIES:
            self.found.repeats |= every.names
        elif name == "get" and flows:
            self._lookup(flows[0], holder if holder.origins else DataFlow(flows[0].origins))
        elif name in ("append", "add", "extend") and isinstance(node.func, ast.Attribute):
            self._bind(node.func.value, every)
        known = name in _SIGNS | _LIMITS | _TOTALS | _KEEPING
        return replace(every, plain=every.plain and known, total=every.total or name in _TOTALS)
