"""Which facts a test can assert, and whether another version would fail that assertion."""

import ast
import json
import math
import re
from collections.abc import Sequence
from functools import lru_cache

from faultbook.execution.worker.scripting.language import (
    DOT,
    HOLE,
    WARNINGS,
    Fact,
    Script,
    bound_by,
)
from faultbook.secrets.masking import mask

_WORDS = re.compile(r"[A-Za-z]+(?: [A-Za-z]+){0,5}")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_MARGIN = 2
"""A difference counts only well outside what `pytest.approx` allows."""


@lru_cache(maxsize=65536)
def parsed(line: str) -> ast.stmt:
    """Shared, so never to be changed."""
    return ast.parse(line).body[0]


def unbound(line: str) -> str:
    return line.partition(" = ")[2] if bound_by(line) else line


def facts_of(transcript: str) -> list[Fact]:
    return [Fact(*fields) for fields in json.loads(transcript)["facts"]]


def phrase(fact: Fact) -> str:
    """The words of the message that a test matches."""
    if fact.text == "KeyError":  # its message is the key
        return ""
    found: list[str] = _WORDS.findall(_QUOTED.sub("'", fact.message))
    return max(found, key=len, default="")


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
    except (ValueError, TypeError, OverflowError):  # such as a date, which goes by its text
        return False


def fails(ours: Fact, theirs: Fact | None) -> bool:
    """Whether code that does `theirs` fails a test of `ours`."""
    if theirs is None or (ours.warning and ours.warning != theirs.warning):
        return True
    raises = theirs.kind in ("raised", "broke")
    if ours.kind == "raised":
        return not raises or ours.text not in theirs.bases or phrase(ours) not in theirs.message
    if raises or ours.kind != "value":
        return raises
    # A value that has no literal is hardly ever equal to one, and the proof finds out if it is.
    return theirs.kind == "done" or not _is_same(ours.text, theirs.text)


def is_assertable(script: Script, fact: Fact) -> bool:
    if WARNINGS in (fact.view, *script[fact.line : fact.line + 1]):
        return fact.text == "0"  # a warning that is there is asserted on the line that gives it
    if fact.view != HOLE:
        return fact.kind == "value"
    is_expression = isinstance(parsed(script[fact.line]), ast.Expr)
    warns = bool(fact.warning) and fact.kind != "broke"
    return fact.kind == "raised" or warns or (fact.kind == "value" and is_expression)


def pinned(script: Script, facts: Sequence[Fact]) -> list[Fact] | None:
    """What the test of a script asserts, line by line. None if its last line asserts nothing.

    Only the last line's value is asserted. The others have to raise and warn as they do today.
    """
    if len(facts) != len(script) or not is_assertable(script, facts[-1]):
        return None
    setup = [x if x.kind == "raised" else x._replace(kind="done", text="") for x in facts[:-1]]
    return [*setup, facts[-1]]


def telling_script(script: Script, ours: Sequence[Fact], theirs: Sequence[Fact]) -> Script | None:
    """One whose last line gives the first fact in which the other version differs."""
    others = {(their.line, their.view): their for their in theirs}
    for fact in ours:
        if is_assertable(script, fact) and fails(fact, others.get((fact.line, fact.view))):
            if fact.line == len(script):
                return (*script, fact.view)
            line = unbound(script[fact.line])
            last = line if fact.view == HOLE else fact.view.replace(HOLE, f"({line})")
            return (*script[: fact.line], ast.unparse(parsed(last)))
    return None


def described(fact: Fact | None) -> str:
    """For a report, after the call."""
    if fact is None:
        return "does not get that far"
    name, warning = fact.text.rpartition(DOT)[2], fact.warning.rpartition(DOT)[2]
    match fact.kind:
        case "value":
            text = f"gives {fact.text.replace(DOT, '.')}"
        case "done":
            text = "gives a value that has no short literal"
        case _:
            text = f"raises {name}: {fact.message}" if name else fact.message
    return mask(f"{text} and warns with {warning}" if warning else text)
