"""Names for a test and its variables: what it calls, what comes of that, and on what condition."""

import ast
import math
import re
from collections.abc import Collection, Iterator
from itertools import combinations, count

from faultbook.execution.worker.scripting.language import (
    BOX,
    CALLABLE,
    DOT,
    LOG,
    STDERR,
    STDOUT,
    WARNINGS,
    bound_by,
    variables_in,
)
from faultbook.search.scripts.arguments import ArgumentPool, classes_of
from faultbook.search.scripts.facts import parsed, unbound
from faultbook.search.scripts.shrinking import TestCase
from faultbook.search.scripts.sites import constant, sites_of

_LONGEST = 76  # With `def ` and `():`, and often `-> None`, the line stays within 88 columns.
_LONGEST_WORD = 16
_EMPTY = ('""', "''", "b''", "[]", "()", "{}", "set()")
_RESULTS = {"None": "is_none", "True": "is_true", "False": "is_false"}
_RESULTS |= dict.fromkeys(_EMPTY, "is_empty") | dict.fromkeys(["0", "0.0"], "is_zero")
_COMPARISONS = {ast.Eq: "equality", ast.NotEq: "inequality", ast.In: "membership"}
_EFFECTS = {
    STDOUT: ("prints", "prints_nothing"),
    STDERR: ("prints_to_stderr", "prints_nothing_to_stderr"),
    LOG: ("logs", "logs_nothing"),
    WARNINGS: ("does_not_warn", "does_not_warn"),
}
"""Where the effect is there, and where it is not."""

# How much an argument says about why the test exists. Only the most telling ones are named.
_SPECIAL, _OPTION, _WORD, _NUMBER = range(4)
Condition = tuple[int, str]


def snake(text: str) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text.rpartition(DOT)[2])
    return "_".join(re.findall("[a-z0-9]+", name.lower()))


def unused(name: str, taken: Collection[str]) -> str:
    numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(option for option in numbered if option not in taken)


def variable_names(case: TestCase, pool: ArgumentPool) -> dict[str, str]:
    """An object is named after its class, and plain data after the parameter that takes it."""
    classes, parameters = classes_of(case.script, case.classes), dict[str, str]()
    for line in reversed(case.script):
        for call in sites_of(line).calls:
            given = pool.arguments(call, classes)
            parameters |= {ast.unparse(node): slot["name"] for slot, node in given}
    names = {}
    for line in case.script:
        if variable := bound_by(line):
            kind = classes.get(variable)
            name = "function" if kind == CALLABLE else snake(kind or "").rpartition("_")[2]
            name = name or snake(parameters.get(variable, "now" * (unbound(line) == BOX)))
            names[variable] = name if name.isidentifier() else "data"
    return names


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


def _quality(value: object) -> str:
    """What is special about a value, if anything is."""
    if value is None or value is False:
        return "no"
    if isinstance(value, str):
        qualities = {
            "blank": value.isspace(),
            "non_ascii": not value.isascii(),
            "multiline": "\n" in value,
            "padded": value != value.strip(),
            "upper_case": value.isupper(),
        }
        return next((quality for quality, holds in qualities.items() if holds), "")
    if isinstance(value, float) and not math.isfinite(value):
        return "nan" if math.isnan(value) else "infinite"
    if isinstance(value, int | float):
        return "negative" if value < 0 else "zero" if not value else "fractional" * bool(value % 1)
    return ""


def _condition(name: str, node: ast.expr, is_option: bool) -> Condition | None:
    value = constant(node)
    if quality := "empty" if ast.unparse(node) in _EMPTY else _quality(value):
        return _SPECIAL, f"{quality}_{name}"
    is_word = isinstance(value, str) and value.isalpha() and 1 < len(value) <= _LONGEST_WORD
    if is_option or value is True:
        return _SPECIAL if value is True else _OPTION, f"{name}_{value}" if is_word else name
    if is_word:
        return _WORD, str(value)
    is_short = isinstance(value, int) and len(str(value)) <= _LONGEST_WORD
    return (_NUMBER, f"{name}_{value}") if is_short else None


def _conditions(line: str, case: TestCase, pool: ArgumentPool) -> Iterator[Condition]:
    match parsed(line):
        case ast.Assign([ast.Attribute(_, name)], node) if found := _condition(name, node, False):
            yield found
    for call in sites_of(line).calls:
        given = list(pool.arguments(call, classes_of(case.script, case.classes)))
        for (one, node), (other, peer) in combinations(given, 2):
            if type(constant(node)) in (int, float) and constant(node) == constant(peer):
                yield _SPECIAL, f"{one['name']}_equal_to_{other['name']}"
        conditions = (_condition(slot["name"], x, not slot["required"]) for slot, x in given)
        yield from filter(None, conditions)
        named = {slot["name"] for slot, _ in given}
        extras = (
            _condition(x.arg, x.value, True) for x in call.keywords if x.arg and x.arg not in named
        )
        yield from filter(None, extras)


def _side_effect(case: TestCase, pool: ArgumentPool) -> str | None:
    """Where the last line only looks at what the one before it did."""
    *setup, last = case.script
    expected = case.facts[-1].text
    if last in _EFFECTS:
        return _EFFECTS[last][expected in _EMPTY]
    for line in setup[:-1]:
        if bound_by(line) == last and last in variables_in(setup[-1]):
            name = variable_names(case, pool)[last]
            is_same = ast.dump(parsed(unbound(line))) == ast.dump(parsed(expected or "..."))
            return f"leaves_{name}_unchanged" if is_same else f"changes_{name}"
    return None


def _result(case: TestCase) -> str:
    fact = case.facts[-1]
    if fact.kind == "raised":
        return f"raises_{snake(fact.text)}"
    if fact.warning:
        return "warns"
    word = fact.text.strip('"')
    is_word = word.isalpha() and 1 < len(word) <= _LONGEST_WORD
    return _RESULTS.get(fact.text, f"is_{word}" * is_word)


def name_of_test(case: TestCase, pool: ArgumentPool, changed: Collection[str]) -> str:
    """Such as `test_basket_add_rejects_negative_price` or `test_total_leaves_prices_unchanged`.

    `changed` are the functions whose changes it kills.
    """
    classes = classes_of(case.script, case.classes)

    def words(line: str) -> list[str]:
        return [snake(classes.get(x) or x) for x in _actions(parsed(line)) if classes.get(x, x)]

    effect = _side_effect(case, pool)
    *setup, last = case.script[:-1] if effect and case.script[1:] else case.script
    subject = "_".join(dict.fromkeys(words(last)))
    inner = [name for name in changed if name and not name.startswith("_")]
    if len(inner) == 1 and all(snake(inner[0]) not in words(line) for line in case.script):
        subject = f"{inner[0]}_via_{''.join(words(last)[-1:])}"  # many tests share one way in
    earlier = [line for line in setup if not bound_by(line)]
    acted = next((line for line in reversed(earlier) if len(words(line)) > 1), None)
    after = f"after_{words(acted)[-1]}" if acted else ""
    conditions = [x for line in [last, *reversed(setup)] for x in _conditions(line, case, pool)]
    best = min((rank for rank, _ in conditions), default=_NUMBER)
    telling = list(dict.fromkeys(text for rank, text in conditions if rank == best))
    result = effect or _result(case)
    for kept in (telling[:2], telling[:1], []):
        if case.facts[-1].kind == "raised" and kept and best == _SPECIAL:
            parts = [subject, "rejects", "_and_".join(kept)]
        elif kept and after.startswith("after_set_") and kept[0].endswith(after.rpartition("_")[2]):
            parts = [subject, result, "after_setting", kept[0]]
        else:
            parts = [subject, result, after, "with" * bool(kept), "_and_".join(kept)]
        if len(name := snake("_".join(["test", *parts]))) <= _LONGEST:
            break
    return name[:_LONGEST].rstrip("_")
