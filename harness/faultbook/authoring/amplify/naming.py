"""Names for a test and its variables, from what it calls, with what, and what it expects."""

import ast
import math
import re
from collections.abc import Collection, Iterator
from itertools import count

from faultbook.authoring.amplify.choosing import Pin
from faultbook.authoring.amplify.facts import parsed, unbound
from faultbook.authoring.amplify.lore import Lore, classes_of
from faultbook.authoring.amplify.sites import constant, sites_of
from faultbook.execution.worker.scripting.language import DOT, bound_by, variables_in

_LONGEST = 70
_ENDINGS = {"None": "is_none", "True": "is_true", "False": "is_false"}
_ENDINGS |= dict.fromkeys(['""', "[]", "()", "{}", "set()"], "is_empty")
_COMPARISONS = {ast.Eq: "equality", ast.NotEq: "inequality", ast.In: "membership"}


def snake(text: str) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text.rpartition(DOT)[2])
    return "_".join(re.findall("[a-z0-9]+", name.lower()))


def unused(name: str, taken: Collection[str]) -> str:
    numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in numbered if each not in taken)


def _actions(node: ast.AST) -> Iterator[str]:
    """What a line does, from the inside out."""
    match node:
        case ast.Expr(inner) | ast.ListComp(_, [ast.comprehension(_, inner)]):
            yield from _actions(inner)
        case ast.SetComp(_, [ast.comprehension(_, inner)]):
            yield from _actions(inner)
        case ast.Call(ast.Name(name), [inner, *_]) if DOT not in name or "itertools·" in name:
            yield from _actions(inner)
            yield from [name] if name in ("str", "repr", "len", "hash") else ()
        case ast.Call(inner):
            yield from _actions(inner)
        case ast.Attribute(inner, name):
            yield from _actions(inner)
            yield "type" if name == "__name__" else name
        case ast.Name(name):
            yield name
        case ast.Compare(left, [operator], [right]):
            yield from _actions(right if isinstance(operator, ast.In) else left)
            yield _COMPARISONS.get(type(operator), "ordering")
        case ast.BinOp(left, operator):
            yield from (*_actions(left), type(operator).__name__)
        case ast.Subscript(inner):
            yield from _actions(inner)
            yield from ["item"] if isinstance(inner, ast.Name) else ()
        case ast.Assign([ast.Name()], inner):
            yield from _actions(inner)
        case ast.Assign([target]) | ast.Delete([target]):
            *start, last = list(_actions(target)) or [""]
            yield from (*start, f"{'set' if isinstance(node, ast.Assign) else 'delete'}_{last}")


def _quality(name: str, node: ast.expr, is_named: bool) -> str:
    value = constant(node)
    if isinstance(value, bool):
        return name if value else f"no_{name}"
    if value is None:
        return f"no_{name}"
    if value == "" or ast.unparse(node) in ("[]", "()", "{}", "b''"):
        return f"empty_{name}"
    if isinstance(value, float) and not math.isfinite(value):
        return "nan" if math.isnan(value) else "infinity" if value > 0 else "minus_infinity"
    if isinstance(value, int | float) and value < 0:
        return f"negative_{name}"
    text = f"{value:g}".replace("+", "") if isinstance(value, float) else str(value)
    if value is ... or len(text) > 16 or not snake(text):
        return name if is_named else ""
    return f"{name}_{snake(text)}" if is_named or not isinstance(value, str) else snake(text)


def name_of_test(pin: Pin, lore: Lore) -> str:
    classes, (*setup, last) = classes_of(pin.script, pin.classes), pin.script

    def words(line: str) -> list[str]:
        return [snake(classes.get(x) or x) for x in _actions(parsed(line)) if classes.get(x, x)]

    parts = list(dict.fromkeys(words(last)))
    earlier = [x for x in setup if variables_in(unbound(x)) or not bound_by(x)]
    acted = next((each for each in reversed(earlier) if len(words(each)) > 1), None)
    qualities: list[str] = []
    for line in filter(None, [last, acted, *setup[:1]]):
        for call in sites_of(line).calls if not qualities else ():
            named = [each.value for each in call.keywords]
            given = lore.arguments(call, classes)
            qualities += filter(None, (_quality(x["name"], y, y in named) for x, y in given))
    after = ["after", words(acted)[-1]] if acted else []
    fact = pin.facts[-1]
    ending = f"raises_{snake(fact.text)}" if fact.kind == "raised" else _ENDINGS.get(fact.text, "")
    for kept in (qualities[-2:], qualities[-1:], []):
        condition = ["with", "_and_".join(kept)] if kept else []
        name = snake("_".join(["test", *parts, *after, *condition, "warns" * bool(fact.warning)]))
        if len(name := f"{name}_{ending}".rstrip("_")) <= _LONGEST:
            break
    return name[:_LONGEST].rstrip("_")
