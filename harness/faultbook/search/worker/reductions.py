"""The simpler forms of a script, and how hard each is to read."""

import ast
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from time import monotonic

from faultbook.search.scripts.language import Script
from faultbook.search.shrinking import shrink
from faultbook.search.syntax import (
    Definition,
    binds,
    constant,
    free_names,
    fresh,
    parsed,
    reads,
    replaced,
    sites_of,
    smaller,
    text_of,
)
from faultbook.search.variation.scalars import cuts, plainer_texts, simpler_scalars, tokens
from faultbook.search.worker.literals import literal
from faultbook.syntax.parsing import parse

_PLAIN_NUMBERS = (1, 2, 0, 3, -1, 10, 100, 1000, 0.5, 1.5, -0.5)
_PLAIN_TEXTS = ("a", "b", "abc", "")
_ODD_CHARACTERS_A_POINT = 4
_CHARACTERS_A_POINT = 40
_OFFERS_A_LITERAL = 60
_LONG_TEXT = 60  # Even the suite's own is cut, by whole lines, once it is longer.
_SHORT_STATEMENT = 70  # A variable is written out where that leaves the statement within this.
# Each attempt runs the script twice, and most scripts are done in a few dozen.
_MOST_ATTEMPTS = 250
_SECONDS = 2.5


class Naturalness:
    """A literal is natural if the suite or the source has it, or if anybody might choose it."""

    def __init__(self, constants: Iterable[object]) -> None:
        own = [x for x in constants if type(x) is not int or x.bit_length() < 400]
        own += [value + step for value in own if type(value) is int for step in (-1, 1)]
        plain = [*_PLAIN_NUMBERS, *_PLAIN_TEXTS, *range(10), True, False, None, math.inf]
        self._known = set(map(repr, [*plain, *own]))

    def learn(self, script: Script) -> None:
        self._known.update(_literals(script))

    def cost(self, script: Script) -> float:
        """How hard it is to read."""
        odd = sum(
            1 + len(x) / _ODD_CHARACTERS_A_POINT for x in _literals(script) if x not in self._known
        )
        text = "\n".join(script.statements)
        private = 3 * (text.count("._") + text.count("·_") + text.count("·test_"))
        return text.count("\n") + len(text) / _CHARACTERS_A_POINT + odd + private

    def plainer(self, statement: str) -> Iterator[str]:
        """With one odd literal made plain, rounder or shorter.

        Natural ones stay: a reader knows "octopus" from the suite, and would not know "us".
        """
        for node, value in sites_of(statement).constants:
            offers: Iterable[object] = ()
            if isinstance(value, str) and len(value) > _LONG_TEXT and "\n" in value.strip():
                shorter = map("".join, cuts(value.splitlines(keepends=True)))
                offers = [self._natural(text, like=value) for text in shorter]
            elif repr(value) not in self._known and isinstance(value, str):
                offers = [*_PLAIN_TEXTS, *plainer_texts(value)]
                offers += simpler_scalars(value) if len(tokens(value)) == 1 else []
            elif repr(value) not in self._known and isinstance(value, bytes):
                offers = simpler_scalars(value)
            elif repr(value) not in self._known and isinstance(value, int | float):
                offers = [*_PLAIN_NUMBERS, *(simpler_scalars(value) if abs(value) < 1e300 else ())]
            for offer in islice(offers, _OFFERS_A_LITERAL):
                yield replaced(statement, node, literal(offer))

    def _natural(self, text: str, like: str) -> str:
        if repr(like) in self._known:
            self._known.add(repr(text))
        return text


def _literals(script: Script) -> Iterator[str]:
    return (repr(value) for x in script.statements for _, value in sites_of(x).constants)


def _is_whole(script: Script, variables: frozenset[str]) -> bool:
    """Whether it still binds each of the `variables` that it reads."""
    bound = frozenset[str]().union(*map(binds, script.statements), dict(script.host.parameters))
    return all(reads(statement) & variables <= bound for statement in script.statements)


def _is_valid(statement: str) -> bool:
    """A `try` may have lost its only clause."""
    return bool(parse(statement).body)


def _without_inner(statement: str) -> Iterator[str]:
    """Without one statement of a block, one decorator, or an `as`."""
    for place, node in enumerate(ast.walk(parsed(statement))):
        if isinstance(node, ast.withitem) and node.optional_vars:
            yield statement.replace(f" as {ast.unparse(node.optional_vars)}", "", 1)
        for field in ("body", "orelse", "finalbody", "decorator_list"):
            block = getattr(node, field, None)
            for index in reversed(range(len(block))) if isinstance(block, list) else ():
                tree = fresh(statement)
                copy = next(islice(ast.walk(tree), place, None))
                del getattr(copy, field)[index]
                if field == "body" and not copy.body:  # type: ignore[attr-defined]
                    setattr(copy, field, [ast.Pass()])
                yield ast.unparse(tree)


def _has_formatted_text(statement: str) -> bool:
    """Not every expression can stand inside one, on every Python."""
    kinds = {type(node).__name__ for node in ast.walk(parsed(statement))}
    return not kinds.isdisjoint(("JoinedStr", "TemplateStr"))


def _without_variable(script: Script, index: int) -> Iterator[Script]:
    """Its value is written where it is used once, and stands alone where it is not used."""
    statements = script.statements
    match parsed(statements[index]):
        case ast.Assign([ast.Name(name)], value):
            uses = [
                (later, node)
                for later in range(index + 1, len(statements))
                for node in free_names([parsed(statements[later])])
                if node.id == name and isinstance(node.ctx, ast.Load)
            ]
            text = text_of(statements[index], value)
            if not uses:
                yield script.spliced(index, [text])
            elif len(uses) == 1 and not _has_formatted_text(statements[uses[0][0]]):
                later, node = uses[0]
                merged = ast.unparse(fresh(replaced(statements[later], node, f"({text})")))
                is_plain = constant(value) is not ... or isinstance(value, ast.Name | ast.Attribute)
                is_short = len(merged) <= _SHORT_STATEMENT and "\n" not in merged
                if is_plain or (is_short and not isinstance(parsed(merged), Definition)):
                    yield script.spliced(later, [merged]).spliced(index, [])


def _without_helper(script: Script, index: int) -> Iterator[Script]:
    """With the body of a function that only makes a value, in place of its one call."""
    statements = script.statements
    match parsed(statements[index]):
        case ast.FunctionDef(name, body=[*steps, ast.Return(ast.expr() as value)]):
            users = [at for at, text in enumerate(statements) if name in reads(text)]
            target, _, call = statements[users[0]].partition(" = ") if users else ("", "", "")
            if len(users) == 1 and call == f"{name}()":
                last = [] if (result := ast.unparse(value)) == target else [f"{target} = {result}"]
                yield script.spliced(users[0], [*map(ast.unparse, steps), *last]).spliced(index, [])


def _without_last_argument(statement: str) -> Iterator[str]:
    """Where it is the only one that goes by position. `smaller` drops the others."""
    for call in sites_of(statement).calls:
        if len(call.args) == 1 and constant(call.args[0]) is not ...:
            yield replaced(statement, call, ast.Call(call.func, [], call.keywords))


def _without_unused(script: Script, before: Script) -> Script:
    """Without the definitions that only the dropped part of `before` needed."""
    needed = frozenset[str]().union(*map(reads, before.statements))
    kept = list(script.statements)
    for statement in reversed(script.statements[:-1]):
        names = binds(statement)
        if isinstance(parsed(statement), Definition) and names <= needed:
            others = (other for other in kept if other is not statement)
            if not any(names & reads(other) for other in others):
                kept.remove(statement)
    return script.with_statements(kept)


def _reductions(script: Script, naturalness: Naturalness) -> Iterator[tuple[Hashable, Script]]:
    """The largest steps first, each with a key by which one that has failed is not tried again."""
    statements = list(enumerate(script.statements))
    for index, statement in reversed(statements[:-1]):
        yield (statement, None), script.spliced(index, [])
    for index, statement in statements:
        if isinstance(node := parsed(statement), ast.With | ast.AsyncWith):
            yield (statement, "with"), script.spliced(index, list(map(ast.unparse, node.body)))
        yield from ((inlined, inlined) for inlined in _without_helper(script, index))
    for reduce in (smaller, _without_last_argument, _without_inner, naturalness.plainer):
        for index, statement in sorted(statements, key=lambda pair: -len(pair[1])):
            for other in filter(_is_valid, reduce(statement)):
                yield (statement, other), _without_unused(script.spliced(index, [other]), script)
    for index, _ in statements:
        yield from ((other, other) for other in _without_variable(script, index))
    # A statement that was needed may no longer be, now that others are gone.
    for index, _ in reversed(statements[:-1]):
        yield (shorter := script.spliced(index, [])), shorter


def shrink_script(
    start: Script,
    holds: Callable[[Script], bool],
    naturalness: Naturalness,
    attempts: int = _MOST_ATTEMPTS,
) -> Script:
    variables = frozenset[str]().union(*map(binds, start.statements))

    def simpler(script: Script) -> Iterator[tuple[Hashable, Script]]:
        cost = naturalness.cost(script)
        for key, other in _reductions(script, naturalness):
            if _is_whole(other, variables) and naturalness.cost(other) < cost:
                yield key, other

    def first_that_holds(_: Script, scripts: list[Script]) -> Script | None:
        return next(filter(holds, scripts), None)

    deadline = monotonic() + _SECONDS
    return shrink(start, simpler, first_that_holds, batch=1, rounds=attempts, deadline=deadline)
