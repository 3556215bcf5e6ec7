"""From two runs of a script that differ, to the one assertion that shows it best."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from faultbook.search.scripts.facts import fails, needs_whole_message
from faultbook.search.scripts.language import EFFECTS, HOLE, WARNINGS, Fact, Script
from faultbook.search.syntax import binds, parsed, replaced, simple_statements, text_of

_CHARACTERS_A_POINT = 40  # Of the expected value: a number reads better than a long `repr`.
_LONGEST_FRAGMENT = 60
_INDIRECT = re.compile(r"\b(repr|type|len|dict|islice)\(| is \w+$")
_BY_PLACE = re.compile(r"\)\[\d")  # As in `list(headers)[2]`, which pins an order by accident.


def differing(ours: Sequence[Fact], theirs: Sequence[Fact]) -> list[tuple[Fact, Fact | None]]:
    """Today's facts that a test can assert, and that the other version would fail."""
    others = {fact.key: fact for fact in theirs}
    found = []
    for fact in ours:
        other = others.get(fact.key)
        if fact != other and _is_assertable(fact) and fails(fact, other):
            found.append((fact, other))
    return found


def _is_assertable(fact: Fact) -> bool:
    if fact.view == WARNINGS:
        return (
            fact.text == "0"
        )  # a warning that is there is asserted on the statement that gives it
    if not fact.view:
        return fact.kind == "raised" or (bool(fact.warning) and fact.kind != "broke")
    return fact.kind in ("value", "long")


def awkwardness(ours: Fact, theirs: Fact | None, words: Collection[str]) -> float:
    """A maintainer would assert what the test looked at anyway, or else a plain attribute."""
    if not ours.view:
        return 2.0 if needs_whole_message(ours, theirs) else 0.0
    steps = ours.view.count(".") + ours.view.count("[") + ours.view.count("(")
    points = 1.0 if ours.view in EFFECTS else steps + 1.5 * bool(_INDIRECT.search(ours.view))
    points += 2 * bool(_BY_PLACE.search(ours.view))
    points += 0.5 * (HOLE not in ours.view) - 0.7 * (ours.view.rpartition(".")[2] in words)
    points += 2 if ours.kind == "long" else len(ours.text) / _CHARACTERS_A_POINT
    # Where the other version only fails to get there, the value should still say something.
    return points + (
        1.5 + 2 * (ours.text == "None" or ours.view in EFFECTS) if theirs is None else 0
    )


def _fragments(ours: Fact, theirs: Fact | None) -> Iterator[tuple[str, str]]:
    """Of two long texts, a part that only one has, with the operator that says which."""
    mine = ast.literal_eval(ours.text)
    other = mine[:0]
    if theirs and theirs.kind in ("value", "long") and theirs.text[:1] == ours.text[:1]:
        other = ast.literal_eval(theirs.text)
    if type(mine) is not type(other):
        return
    for one, rest, operator in ((mine, other, "in"), (other, mine, "not in")):
        parts = [*(row.strip() for row in one.splitlines()), *one.split()]
        new = [part for part in parts if part not in rest and len(part) <= _LONGEST_FRAGMENT]
        yield from ((repr(part), operator) for part in new[:1])


def asserting(script: Script, ours: Fact, theirs: Fact | None) -> Script | None:
    """The script up to the fact, with an `assert` for it."""
    statements, view = script.statements[: ours.statement + 1], ours.view
    if ours.kind == "long":
        view = next((f"{x} {operator} {view}" for x, operator in _fragments(ours, theirs)), "")
        if not view:
            return None
    if not view:
        return script.with_statements(statements)
    if ours.statement == len(script.statements):
        return script.with_statements([*statements, ast.unparse(parsed(f"assert {view}"))])
    last = statements[-1]
    node = next(x for x in simple_statements(parsed(last)) if x.lineno == ours.line)
    claim = ast.unparse(parsed(f"assert {view.replace(HOLE, f'({text_of(last, node)})')}"))
    return script.with_statements([*statements[:-1], replaced(last, node, claim)])


def asserted(facts: Sequence[Fact], script: Script) -> bool:
    """Whether these, of a script with an `assert` or an expected error, make a whole test."""
    ends = [fact for fact in facts if not fact.view]
    if len(ends) != len(script.statements) or any(fact.kind == "broke" for fact in ends):
        return False
    # What a statement failed to bind can't be used, so an error there is only the last word.
    if any(x.kind == "raised" and binds(script.statements[x.statement]) for x in ends[:-1]):
        return False
    values = [fact for fact in facts if fact.view]
    if any(isinstance(x, ast.Assert) for x in simple_statements(parsed(script.statements[-1]))):
        return [fact.kind for fact in values] == ["value"] and ends[-1].kind == "done"
    return not values and _is_assertable(ends[-1])
