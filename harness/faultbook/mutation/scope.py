"""What a run covered and what it left out. Every output takes the label of a score from here."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeGuard, get_origin

from faultbook.mutation.fingerprint import Fingerprint

_MAX_NAMED = 5


class Scope(Fingerprint):
    """The schema says what each field means."""

    recordedAt: str
    python: str
    suite: bool
    covered: list[str]
    omitted: list[str]
    tests: list[str]
    omittedTests: list[str]
    operators: str
    omittedOperators: list[str]
    chosenBy: list[str]
    sample: list[str]
    measure: str
    wholeArguments: list[str]


Scopes = Sequence[Scope | None]
"""Of the runs that some verdicts are from. None is for a run that stored no scope."""


def is_scope(value: object) -> TypeGuard[Scope]:
    """Whether it has every field. Each list and mapping of a scope holds only text."""

    def fits(field: object, hint: type) -> bool:
        parts = field.values() if isinstance(field, dict) else field
        is_text = not isinstance(parts, Iterable) or all(isinstance(x, str) for x in parts)
        return isinstance(field, get_origin(hint) or hint) and is_text

    hints = Scope.__annotations__.items()
    return isinstance(value, dict) and all(fits(value.get(name), hint) for name, hint in hints)


def named(names: Iterable[str]) -> str:
    ordered = sorted(set(names))
    more = f" and {len(ordered) - _MAX_NAMED:,} more" if ordered[_MAX_NAMED:] else ""
    return ", ".join(ordered[:_MAX_NAMED]) + more


def uncovered(scopes: Scopes, parts: Iterable[str]) -> set[str]:
    """Of these sources or records, those that none of the runs took."""
    return set(parts).difference(*(scope["covered"] for scope in scopes if scope))


def narrowings(scopes: Scopes) -> Iterator[str]:
    """Why even a file with all its verdicts may not have the score of a whole run."""
    known = [scope for scope in scopes if scope]
    if tests := [test for scope in known for test in scope["omittedTests"]]:
        yield f"These tests were left out: {named(tests)}."
    if operators := [name for scope in known for name in scope["omittedOperators"]]:
        yield f"These operators were left out: {named(operators)}."
    if len({scope and scope["measure"] for scope in scopes}) > 1:
        yield "The verdicts are from runs with different tests or options."


def omissions(scopes: Scopes, unmutated: Collection[str], left_out: Mapping[str, str]) -> list[str]:
    """What a total score leaves out, in sentences. How many mutants ran is said beside it."""
    sentences = [f"{key} is left out: {cause}" for key, cause in left_out.items()]
    if unmutated:
        sentences.append(f"No mutant was run of {named(unmutated)}.")
    return [*sentences, *narrowings(scopes)]
