"""A name for a test: the code that it guards, what comes of that, and on what condition."""

import ast
import difflib
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations, count, dropwhile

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
_SPECIAL, _OPTION, _WORD, _NUMBER, _ANY_NUMBER = range(5)
Condition = tuple[int, str]
_SILENT = ("init", "new", "call", "post_init")
"""Methods for which the name of the class says all."""
_WORDS_OF_A_MESSAGE = 5
_SMALL_WORDS = ("a", "an", "the", "after", "and", "be", "for", "in", "is", "of", "than", "to")
_MOST_SPELT = 3
_SIGNS = {"@": "at_sign", "/": "slash", ".": "dot", ",": "comma", "-": "hyphen", ":": "colon"}
_SIGNS |= {"?": "question_mark", "%": "percent_sign", "#": "hash_sign", "=": "equals_sign"}
_SIGNS |= {"{": "brace", "<": "angle_bracket", ">": "angle_bracket", "\n": "newline", " ": "space"}
_SIGNS |= {"(": "opening_parenthesis", ")": "closing_parenthesis", "&": "ampersand"}
_SIGNS |= {"'": "apostrophe", '"': "quote", ";": "semicolon", "\\": "backslash", "+": "plus_sign"}


def unused(name: str, taken: Collection[str], separator: str = "_") -> str:
    numbered = (name if number == 1 else f"{name}{separator}{number}" for number in count(1))
    return next(option for option in numbered if option not in taken)


def _quality(value: object) -> str:
    """What is special about a value, if anything is."""
    if value is None:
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
    if (value := constant(node)) is False:
        return _SPECIAL, f"{name}_off"
    if quality := "empty" if ast.unparse(node) in _EMPTY else _quality(value):
        return _SPECIAL, f"{quality}_{name}"
    is_word = isinstance(value, str) and value.isalpha() and 1 < len(value) <= _LONGEST_WORD
    if is_option or value is True:
        return _SPECIAL if value is True else _OPTION, f"{name}_{value}" if is_word else name
    if is_word:
        return _WORD, str(value)
    is_short = isinstance(value, int) and len(str(value)) <= _LONGEST_WORD
    rank = _ANY_NUMBER if value in (1, 2, 3) else _NUMBER
    return (rank, f"{name}_{value}") if is_short else None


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
    looked_at, result = _looked_at(claim), _RESULTS.get(fact.text, f"is_{word}" * is_word)
    if isinstance(claim, ast.Call) and not looked_at:
        given = given_to(case.labels["slots"].get(callee_of(claim), ()), claim)
        same = (slot["name"] for slot, node in given if _is_literal(node, fact.text))
        if fact.text not in _RESULTS and (kept := next(same, None)):
            return [], f"returns_{kept}_unchanged"
        return [], result.replace("is_", "returns_", 1)
    return looked_at, result


def _is_literal(node: ast.expr, text: str) -> bool:
    return ast.dump(node) == ast.dump(parsed(text).value)


def _spelt_out(text: str) -> str:
    """A short text in words, such as `mailto_colon`. Single letters only stand in for any."""
    words = [_SIGNS.get(x, x) for x in tokens(text) if x in _SIGNS or (x.isalnum() and x[1:])]
    words = list(dict.fromkeys(words))
    return "_and_".join(words) if len(words) <= _MOST_SPELT else ""


def _details(case: TestCase, original: Sequence[str]) -> tuple[list[str], list[str], bool]:
    """What the test is about, what else tells it from others, and whether the first is special."""
    ranked = [((text in "".join(original), rank), name) for (rank, name), text in _conditions(case)]
    best = min((rank for rank, _ in ranked), default=(True, _ANY_NUMBER))
    # A plain value that the relative has too says nothing of this test.
    is_telling = best < (True, _OPTION) and best[1] != _ANY_NUMBER
    telling = list(dict.fromkeys(name for rank, name in ranked if rank == best and is_telling))
    new_texts = [text for text in _texts(case.script.statements) if text not in _texts(original)]
    changes = list(_novelties(case, original))
    spelt = [f"with_{x}" for x in map(_spelt_out, new_texts) if x]
    # Among other arguments, a new text is as likely to be mere set-up.
    changes += spelt * (len(case.script.statements) == 1)
    others = [*changes, *(f"with_{name}" for _, name in sorted(ranked, key=lambda x: x[0]))]
    others += [*(f"with_{name}" for name in _numbers(case)), *spelt]
    if changes and (best[0] or best[1] > _OPTION):
        return changes[:1], others, False
    joined = ["_and_".join(telling[:2]), *telling[:1]] if telling else []
    return [f"with_{x}" for x in joined], others, best[1] == _SPECIAL


def _kept_option(case: TestCase, looked_at: Sequence[str]) -> str | None:
    """The keyword whose value the test finds again, under the same name."""
    calls = (call for text in case.script.statements for call in sites_of(text).calls)
    keywords = (x for call in calls for x in call.keywords if x.arg in looked_at[-1:])
    return next((x.arg for x in keywords if _is_literal(x.value, claim_of(case.facts).text)), None)


def _numbers(case: TestCase) -> Iterator[str]:
    for call in (call for text in case.script.statements for call in sites_of(text).calls):
        for slot, node in given_to(case.labels["slots"].get(callee_of(call), ()), call):
            if type(value := constant(node)) is int and 0 < value < 10**_LONGEST_WORD:
                yield f"{slot['name']}_{value}"


def names_for(case: TestCase, unit: Unit, stem: str, original: Sequence[str]) -> list[str]:
    """The best, such as `test_basket_add_rejects_negative_price`, and then more particular ones.

    `unit` is the code that it guards, in the module `stem`. `original` is the text of the test
    that it was made from: what that lacks is what the new one is about.
    """
    is_private = bool(unit.owner) and unit.function[:1] == "_" and not unit.function.endswith("__")
    function = "" if is_private or unit.function.strip("_") in _SILENT else unit.function
    looked_at, result = _outcome(case)
    words = snake(f"{unit.owner}_{function}").split("_") if unit.owner or function else [stem]
    if kept := _kept_option(case, looked_at):
        looked_at, result = [], f"keeps_{kept}"
    words = words[1:] if words[0] == "test" and words[1:] else words
    words += [x for part in looked_at for x in snake(part).split("_") if x not in words]
    subject, claim = "_".join(words), claim_of(case.facts)
    about, others, is_special = _details(case, original)
    about = [] if result.startswith(("copies", "leaves", "keeps")) else about
    calls = (call for text in case.script.statements for call in sites_of(text).calls)
    if looked_at and not any(call.args or call.keywords for call in calls):
        about = ["by_default"]
    is_as_relative = {*_texts(case.script.statements)} <= {*_texts(original)}
    if is_as_relative and not (about or result or looked_at):  # its name is all there is
        kin = snake(case.script.relative.rpartition("::")[2]).split("_")[1:]
        subject = "_".join([*words, *(word for word in kin if word not in words)])

    def name(detail: str) -> str:
        parts = [subject, result, detail]
        if claim.kind == "raised" and is_special and detail in about:
            parts = [subject, "rejects", detail.removeprefix("with_")]
        elif claim.kind == "raised" and not detail and phrase(claim):
            said = phrase(claim).split()[:_WORDS_OF_A_MESSAGE]
            ending = dropwhile(lambda word: word in _SMALL_WORDS, reversed(said))
            parts = [subject, "reports", *reversed(list(ending))]
        return snake("_".join(["test", *parts]))

    fitting = (x for x in map(name, [*about, ""]) if len(x) <= _LONGEST)
    best = next(fitting, name("")[:_LONGEST].rstrip("_"))
    return list(dict.fromkeys([best, *(x for x in map(name, others) if len(x) <= _LONGEST)]))


def told_apart(options: Sequence[Sequence[str]], taken: Collection[str]) -> list[str]:
    """Each test's first name that no other test could have, or else its best one, numbered."""
    firsts, counts = Counter(x[0] for x in options), Counter(chain.from_iterable(options))
    chosen: list[str] = []
    for best, *others in options:
        own = (x for x in others if counts[x] == 1 and x not in taken)
        is_clear = firsts[best] == 1 and best not in taken
        chosen.append(unused(best if is_clear else next(own, best), {*taken, *chosen}))
    return chosen
