"""The difference between two texts, as the `old` → `new` edits of a record."""

import ast
import difflib
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from faultbook.records.builds import is_python
from faultbook.records.edits import StaleEdit, apply_edit
from faultbook.records.model import Edit
from faultbook.syntax.parsing import parse

_MAX_CONTEXT = 12

Hunk = tuple[int, int, list[str]]
"""A range of the old lines, and the lines that take its place."""


def hunks(old: str, new: str) -> list[Hunk]:
    ours, theirs = old.split("\n"), new.split("\n")
    steps = difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return [(a, b, theirs[c:d]) for step, a, b, c, d in steps if step != "equal"]


def patched(text: str, chosen: list[Hunk]) -> str:
    lines = text.split("\n")
    for start, end, new in reversed(chosen):
        lines[start:end] = new
    return "\n".join(lines)


def applied(edits: Iterable[Edit], text: str, *, python: bool) -> str | None:
    """The edited text, or None if an edit does not fit it."""
    try:
        for edit in edits:
            text = apply_edit(text, edit, python=python)
    except StaleEdit:
        return None
    return text


def same_code(one: str, other: str) -> bool:
    """Whether they differ only in layout and comments."""
    if one == other:
        return True
    ours, theirs, rows = (
        _parsed(one).body,
        _parsed(other).body,
        (one.split("\n"), other.split("\n")),
    )

    def is_same(old: ast.stmt, new: ast.stmt) -> bool:
        # Most statements have the same text, which is far quicker to compare than their trees.
        is_unedited = _written(old, rows[0]) == _written(new, rows[1])
        return is_unedited or ast.dump(old) == ast.dump(new)

    return bool(ours) and len(ours) == len(theirs) and all(map(is_same, ours, theirs))


_parsed = lru_cache(maxsize=4)(parse)


def _written(statement: ast.stmt, rows: list[str]) -> object:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    return statement.col_offset, rows[first - 1 : statement.end_lineno]


def edits_between(old: str, new: str, file: str | None = None) -> tuple[Edit, ...] | None:
    """Edits that give `new`, or for Python the same code. None if no edits can."""
    python = file is None or is_python(file)
    found = hunks(old, new)
    if not found:
        return ()
    start, end = found[0][0], found[-1][1]
    lines = new.split("\n")
    whole = (start, end, lines[start : len(lines) - (old.count("\n") + 1 - end)])
    # Small edits read best. Where one of them fits no single place, one edit spans them all.
    for plan in (found, [whole]):
        text, edits = old, []
        # From the end back, so that the line numbers of the earlier ones stay right.
        for hunk in reversed(plan):
            wanted = patched(text, [hunk])
            if python and same_code(text, wanted):
                continue
            working = _working(text, wanted, _phrasings(text.split("\n"), hunk, file), python)
            if (first := next(working, None)) is None:
                break
            # A bare deletion leaves a blank line, which one line of context avoids.
            exact = (edit for edit, same in chain([first], islice(working, 4)) if same)
            edits.append(next(exact, first[0]))
            text = wanted
        else:
            return tuple(edits)
    return None


def _working(
    text: str, wanted: str, edits: Iterator[Edit], python: bool
) -> Iterator[tuple[Edit, bool]]:
    """Those that give the wanted code, and whether they give its very text."""
    for edit in edits:
        result = applied([edit], text, python=python)
        if result is not None and (result == wanted or (python and same_code(result, wanted))):
            yield edit, result == wanted


def _phrasings(lines: list[str], hunk: Hunk, file: str | None) -> Iterator[Edit]:
    """With ever more of the lines around the change."""
    start, end, new = hunk
    for context in range(_MAX_CONTEXT):
        for above in range(min(context, start), -1, -1):
            head, tail = lines[start - above : start], lines[end : end + context - above]
            pair = "\n".join(head + lines[start:end] + tail), "\n".join(head + new + tail)
            if pair[0].strip():
                tidy = [textwrap.dedent(each).strip("\n") for each in pair]
                yield Edit(tidy[0], tidy[1], file)
                yield Edit(pair[0], pair[1], file)
