"""Whether another version would fail the assertion of a fact."""

import ast
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from faultbook.search.scripts.language import Fact, Labels, Script

_WORDS = re.compile(r"[A-Za-z]+(?: [A-Za-z]+){0,5}")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_MARGIN = 2
"""A difference counts only well outside what `pytest.approx` allows."""
_LONGEST_MESSAGE = 120

Kill = tuple[Fact, Fact | None]
"""The fact that a version fails, and what it does in its place."""


class TestCase(NamedTuple):
    """A test before it has a name."""

    script: Script
    facts: Sequence[Fact]
    """How each statement ends, and the value after `assert`."""
    labels: Labels
    cost: float
    """How hard it is to read."""


def claim_of(facts: Sequence[Fact]) -> Fact:
    """The value that a test asserts, or else how it ends."""
    return next((fact for fact in facts if fact.view), facts[-1])


def phrase(fact: Fact) -> str:
    """The words of the message that a test matches, where it need not match all."""
    if fact.text == "KeyError":  # its message is the key
        return ""
    found: list[str] = _WORDS.findall(_QUOTED.sub("'", fact.message))
    return max(found, key=len, default="")


def needs_whole_message(ours: Fact, theirs: Fact | None) -> bool:
    """Whether the other version raises the same error, with those words in it too."""
    if not theirs or ours.kind != "raised" or ours.warning != theirs.warning:
        return False
    return ours.text in theirs.bases and phrase(ours) in theirs.message


def _is_close(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=_MARGIN * 1e-6, abs_tol=_MARGIN * 1e-12)
    if isinstance(one, list | tuple) and isinstance(other, type(one)):
        return len(one) == len(other) and all(map(_is_close, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_close(one[x], other[x]) for x in one)
    return one == other


def _is_same(ours: str, theirs: str) -> bool:
    if ours == theirs or ours in ("True", "False", "None"):
        return ours == theirs
    try:
        return _is_close(ast.literal_eval(ours), ast.literal_eval(theirs))
    except (ValueError, TypeError, OverflowError, SyntaxError):  # a date goes by its text
        return False


def fails(ours: Fact, theirs: Fact | None) -> bool:
    """Whether code that does `theirs` fails a test of `ours`."""
    if theirs is None or (ours.warning and ours.warning != theirs.warning):
        return True
    if ours.kind == "raised":
        if needs_whole_message(ours, theirs):
            return len(ours.message) <= _LONGEST_MESSAGE and ours.message not in theirs.message
        return True
    if theirs.kind in ("raised", "broke"):
        return True
    if ours.kind == "long":
        return ours.text != theirs.text
    # A value that has no literal is hardly ever equal to one, and the proof finds out if it is.
    return ours.kind == "value" and (theirs.kind != "value" or not _is_same(ours.text, theirs.text))


def first_kill(ours: Sequence[Fact], theirs: Sequence[Fact]) -> Kill | None:
    """An exception says more than the value that it kept the other version from giving."""
    others = {fact.key: fact for fact in theirs}
    kills = [(fact, others.get(fact.key)) for fact in ours if fails(fact, others.get(fact.key))]
    return min(kills, key=lambda kill: kill[1] is None, default=None)
