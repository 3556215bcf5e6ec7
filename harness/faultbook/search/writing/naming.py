"""A name for a test: the code that it guards, what comes of that, and on what condition."""

import ast
import difflib
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, count

from faultbook.search.scripts.facts import TestCase, claim_of, phrase
from faultbook.search.scripts.language import DOT, LOG, STDERR, STDOUT, WARNINGS, given_to, snake
from faultbook.search.scripts.versions import Unit
from faultbook.search.syntax import callee_of, constant, parsed, simple_statements, sites_of
from faultbook.search.variation.scalars import tokens

_LONGEST = 76  # With `def ` and `():`, and often `-> None`, the line stays within 88 columns.
_LONGEST_WORD = 16
_EMPTY = ('""', "''", "b''", "[]", "()", "{}", "set()")
_RESULTS = {"None": "is_none", "True": "is_true", "False": "is_false"}
_RESULTS |= dict.fromkeys(_EMPTY, "is_empty") | dict.fromkeys(["0", "0.0"], "is_zero")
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
_SILENT = ("init", "new", "call", "post_init")
"""Methods for which the name of the class says all."""
_WORDS_OF_A_MESSAGE = 5
_SIGNS = {"@": "at_sign", "/": "slash", ".": "dot", ",": "comma", "-": "hyphen", ":": "colon"}
_SIGNS |= {"?": "question_mark", "%": "percent_sign", "#": "hash_sign", "=": "equals_sign"}
_SIGNS |= {"{": "brace", "<": "angle_bracket", ">": "angle_bracket", "\n": "newline", " ": "space"}


def unused(name: str, taken: Collection[str], separator: str = "_") -> str:
    numbered = (name if number == 1 else f"{name}{separator}{number}" for number in count(1))
    return next(option for option in numbered if option not in taken)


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


def _conditions(case: TestCase) -> Iterator[tuple[Condition, str]]:
    """The last statement's first, each with its text."""
    statements = case.script.statements
    values = {
        ast.unparse(x.targets[0]): x.value
        for x in map(parsed, statements)
        if isinstance(x, ast.Assign)
    }
    for statement in reversed(statements):
        match parsed(statement):
            case ast.Assign([ast.Attribute(_, name)], node) if found := _condition(
                name, node, False
            ):
                yield found, statement
        for call in sites_of(statement).calls:
            given = given_to(case.labels["slots"].get(callee_of(call), ()), call)
            given = [(slot, values.get(ast.unparse(node), node)) for slot, node in given]
            for (one, node), (other, peer) in combinations(given, 2):
                if type(constant(node)) in (int, float) and constant(node) == constant(peer):
                    yield (_SPECIAL, f"{one['name']}_equal_to_{other['name']}"), ast.unparse(call)
            keywords = {keyword.arg for keyword in call.keywords}
            for slot, node in given:
                name = slot["name"]
                if found := _condition(name, node, name in keywords and not slot["required"]):
                    yield found, f"{name}=" * (name in keywords) + ast.unparse(node)


def _novelties(case: TestCase, original: Sequence[str]) -> Iterator[str]:
    """What each text has gained or lost, against the nearest that its relative has."""
    known = _texts(original)
    for text in (text for text in _texts(case.script.statements) if text not in known):
        for near in difflib.get_close_matches(text, known, 1):
            ours, theirs = Counter(tokens(text)), Counter(tokens(near))
            for word, difference in (("with", ours - theirs), ("without", theirs - ours)):
                names = [_SIGNS.get(x, x) for x in difference if x in _SIGNS or x.isalnum()]
                if names and len(difference) <= 3:
                    yield f"{word}_{max(names, key=len)[:_LONGEST_WORD]}"
                    break


def _texts(statements: Sequence[str]) -> list[str]:
    return [x for text in statements for _, x in sites_of(text).constants if isinstance(x, str)]


def _looked_at(node: ast.expr) -> list[str]:
    """The attributes and keys that lead from a result to the value that is asserted."""
    match node:
        case ast.Attribute(inner, name):
            return [*_looked_at(inner)[-1:], name]
        case ast.Subscript(inner, ast.Constant(str(key))) if len(key) <= _LONGEST_WORD:
            return [*_looked_at(inner)[-1:], key]
        case (
            ast.Subscript(inner)
            | ast.Await(inner)
            | ast.Compare(_, [ast.In() | ast.NotIn()], [inner])
        ):
            return _looked_at(inner)
        case ast.ListComp(item, [loop]):
            return _looked_at(loop.iter)[-1:] + _looked_at(item)
        case ast.Call(ast.Name("str" | "repr" | "len" as name), [inner]):
            return [*_looked_at(inner)[-1:], {"len": "length"}.get(name, name)]
        case ast.Call(ast.Name("list" | "dict" | "type"), [inner]):
            return _looked_at(inner)
    return []


def _outcome(case: TestCase) -> tuple[list[str], str]:
    """What is looked at, and what is seen there."""
    fact, statements = claim_of(case.facts), case.script.statements
    if fact.kind == "raised":
        return [], f"raises_{snake(fact.text)}"
    claims = (
        x.test for x in simple_statements(parsed(statements[-1])) if isinstance(x, ast.Assert)
    )
    if not (claim := next(claims, None)):
        return [], "warns"
    if (text := ast.unparse(claim)) in _EFFECTS:
        return [], _EFFECTS[text][fact.text in _EMPTY]
    for node in map(parsed, statements[:-2]):
        match node, claim:
            case ast.Assign([ast.Name(name)], ast.List() | ast.Dict() | ast.Set()), ast.Name() if (
                name == text
            ):
                is_same = ast.dump(node.value) == ast.dump(parsed(fact.text).value)
                return [], f"leaves_{name}_unchanged" if is_same else f"changes_{name}"
    match claim:
        case ast.Compare(_, [ast.Is()], [ast.Name(name)]):
            return [], f"returns_{name}_itself" if fact.text == "True" else f"copies_{name}"
        case ast.Compare(_, [ast.In() | ast.NotIn()]):
            return _looked_at(claim), ""
    word = fact.text.strip('"').rpartition(DOT)[2]
    is_word = word.isalpha() and 1 < len(word) <= _LONGEST_WORD
    return _looked_at(claim), _RESULTS.get(fact.text, f"is_{word}" * is_word)


def name_of_test(case: TestCase, unit: Unit, stem: str, original: Sequence[str]) -> str:
    """Such as `test_basket_add_rejects_negative_price` or `test_total_leaves_prices_unchanged`.

    `unit` is the code that it guards, in the module `stem`. `original` is the text of the test
    that it was made from: what that lacks is what the new one is about.
    """
    function = "" if unit.function.strip("_") in _SILENT else unit.function
    looked_at, result = _outcome(case)
    words = snake(f"{unit.owner}_{function}").split("_") if unit.owner or function else [stem]
    words += [x for part in looked_at for x in snake(part).split("_") if x not in words]
    subject, claim = "_".join(words), claim_of(case.facts)
    ranked = [((text in "".join(original), rank), name) for (rank, name), text in _conditions(case)]
    best = min((rank for rank, _ in ranked), default=(True, _NUMBER))
    # A plain value that the relative has too says nothing of this test.
    telling = list(
        dict.fromkeys(x for rank, x in ranked if rank == best and best < (True, _OPTION))
    )
    novelty = next(_novelties(case, original), "") if best[0] or best[1] > _OPTION else ""
    telling = [] if novelty or result.startswith(("copies", "leaves")) else telling
    if not (telling or novelty or result or looked_at):  # the relative's name is all there is
        kin = snake(case.script.relative.rpartition("::")[2]).split("_")[1:]
        subject = "_".join([*words, *(word for word in kin if word not in words)])
    for kept in (telling[:2], telling[:1], []):
        if claim.kind == "raised" and kept and best[1] == _SPECIAL:
            parts = [subject, "rejects", "_and_".join(kept)]
        elif claim.kind == "raised" and not kept and phrase(claim):
            parts = [subject, "reports", *phrase(claim).split()[:_WORDS_OF_A_MESSAGE]]
        else:
            parts = [subject, result, "with" * bool(kept), "_and_".join(kept), novelty]
        if len(name := snake("_".join(["test", *parts]))) <= _LONGEST:
            break
    return name[:_LONGEST].rstrip("_")
