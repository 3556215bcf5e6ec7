"""Ways to make a change to the sealed code again to today's code. Each raises `Lost`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from faultbook.execution.workspace.layout import is_product
from faultbook.history.carry import Carried, FileChange, Lost, carry, carry_whole
from faultbook.history.update.past import Past
from faultbook.records.edits import matches
from faultbook.records.model import Edit
from faultbook.syntax.differences import Hunk, applied, hunks, patched, same_code
from faultbook.vcs.changes import text_or_empty

Way = Callable[[Sequence[FileChange], Past], Carried]

_TELLING_LENGTH = 20
"""Shorter code, such as `return None`, may be anyone's."""


def on_the_tree(changes: Sequence[FileChange], past: Past) -> Carried:
    return carry(changes, past.lineage, past.revision.id)


def by_conditions(changes: Sequence[FileChange], past: Past) -> Carried:
    """Taking away an `if` is making it always true, which holds whatever has become of its body."""
    narrowed = []
    for each in changes:
        found = hunks(each.base, each.changed)
        opened = [_always_true(each.base.split("\n"), hunk) for hunk in found]
        narrowed.append(replace(each, changed=patched(each.base, opened)))
    if narrowed == list(changes):
        raise Lost("it takes away no condition")
    return replace(on_the_tree(narrowed, past), forced=True)


def _always_true(lines: list[str], hunk: Hunk) -> Hunk:
    start, end, new = hunk
    old, body = ([row.strip() for row in rows] for rows in (lines[start:end], new))
    if not (body and old[1:] == body and old[0].startswith("if ")):
        return hunk
    return start, start + 1, [f"{lines[start].partition('if ')[0]}if True:"]


def by_lines(changes: Sequence[FileChange], past: Past) -> Carried:
    """The lines are edited wherever they have gone, as when one function has become several."""
    texts: dict[str, str] = {}
    for change in changes:
        home = past.today(change.path)
        for edit in _telling_edits(change):
            for path in filter(is_product, past.changed_modules):
                if path != home and matches(past.text(path), edit.old, python=True):
                    continue  # it had such lines of its own
                text = texts.get(path) or text_or_empty(path, past.project.read)
                if matches(text, edit.old, python=True):
                    texts[path] = applied([edit], text, python=True) or text
    if not texts:
        raise Lost("its lines are gone")
    return Carried(texts, forced=True)


def _telling_edits(change: FileChange) -> Iterator[Edit]:
    """Those that were made to every such line of the file, so that any copy is one of theirs."""
    lines = change.base.split("\n")
    for hunk in hunks(change.base, change.changed):
        old, new = "\n".join(lines[hunk[0] : hunk[1]]).strip(), "\n".join(hunk[2]).strip()
        if len(old) < _TELLING_LENGTH or matches(change.changed, old, python=True):
            continue
        if not same_code(change.base, patched(change.base, [hunk])):
            yield Edit(old, new or "pass", all=True)


def by_whole_functions(changes: Sequence[FileChange], past: Past) -> Carried:
    return carry_whole(changes, past.lineage, past.revision.id)


WAYS: tuple[Way, ...] = (on_the_tree, by_conditions, by_lines, by_whole_functions)
"""From the most faithful."""
