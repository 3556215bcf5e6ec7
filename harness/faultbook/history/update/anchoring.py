"""Writing the edits of a bad version anew, so that they make the same bug in today's code."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from faultbook.gate.rules import Problem, title
from faultbook.history.carry import Carried, FileChange, Lost
from faultbook.history.update.moves import with_bad
from faultbook.history.update.past import Past
from faultbook.history.update.results import Unmendable
from faultbook.history.update.ways import Way, on_the_tree
from faultbook.records.builds import Build, BuildError, build, is_python
from faultbook.records.model import Case, Edit, Implementation, Reader
from faultbook.records.parts import clean_path
from faultbook.syntax.differences import edits_between, same_code
from faultbook.vcs.changes import text_or_empty


@dataclass(frozen=True)
class Anchored:
    case: Case
    forced: frozenset[str] = frozenset()
    """The bad versions that overwrite code which was written after the seal."""
    controls: Mapping[str, Implementation] = field(default_factory=dict)
    """For each bad version that brings old functions back whole: the same without its bug."""


def anchor(sealed: Case, moved: Case, past: Past, way: Way | None) -> Anchored:
    """Without a `way`, edits that still apply are kept, though they may use a lost name."""
    read = past.project.read
    carried: dict[str, Carried] = {}
    for bad in moved.bad:
        written = _built(bad, moved.repair, read)
        if bad.file or (written and not way):
            continue
        try:
            found = carry_bad(sealed.implementations[bad.name], sealed.repair, past, way)
        except Lost as reason:
            if not written:
                raise lost(bad, reason) from None
            continue
        if not (written and _makes(written, found.texts)):
            carried[bad.name] = found
    repair = _new_home(moved, carried)
    case = with_bad(
        replace(moved, repair=repair),
        lambda bad: (
            rewritten(bad, carried[bad.name].texts, repair, read) if bad.name in carried else bad
        ),
    )
    forced = frozenset(name for name, each in carried.items() if each.forced)
    controls = {
        name: rewritten(moved.implementations[name], each.control, repair, read)
        for name, each in carried.items()
        if each.control
    }
    return Anchored(case, forced, controls)


def lost(bad: Implementation, reason: object) -> Unmendable:
    message = f"{title(bad.name)} can't be put into today's code: {str(reason).rstrip('.')}."
    return Unmendable(Problem("stale-edit", message, bad.line))


def carry_bad(bad: Implementation, repair: Implementation, past: Past, way: Way | None) -> Carried:
    """Raises `Lost`."""
    built = past.build(bad, repair)
    if built is None or built.path is None:
        raise Lost(f"its edits do not fit commit {past.revision.id[:10]} either")
    texts = {built.path: built.source, **built.others}
    changes = [
        FileChange(path, past.text(path), text)
        for path, text in texts.items()
        if text != past.text(path)
    ]
    if way and way is not on_the_tree:
        with contextlib.suppress(Lost):  # it may be another bad version that needs this way
            return way(changes, past)
    return on_the_tree(changes, past)


def rewritten(
    bad: Implementation, texts: Mapping[str, str], repair: Implementation, read: Reader
) -> Implementation:
    """The bad version that turns today's files into these texts."""
    home = clean_path(repair.file or "")
    if bad.source is not None:
        return replace(bad, source=texts[home]) if list(texts) == [home] else bad
    edits: list[Edit] = []
    for path, text in texts.items():
        found = edits_between(text_or_empty(path, read), text, None if path == home else path)
        if found is None:
            raise lost(bad, f"no edit names its place in {path}")
        edits += found
    if not edits:
        raise lost(bad, "that code is the bad version already")
    # They come from the end of the file back. A record reads better in the order that it had.
    forward = replace(bad, edits=tuple(reversed(edits)))
    built = _built(forward, repair, read)
    return forward if built and _makes(built, texts) else replace(bad, edits=tuple(edits))


def _built(bad: Implementation, repair: Implementation, read: Reader) -> Build | None:
    try:
        return build(bad, repair, read)
    except BuildError:
        return None


def _makes(built: Build, texts: Mapping[str, str]) -> bool:
    own = {built.path or "": built.source, **built.others}
    return built.others.keys() <= texts.keys() and all(
        same_code(own.get(path, ""), text) if is_python(path) else own.get(path) == text
        for path, text in texts.items()
    )


def _new_home(case: Case, carried: Mapping[str, Carried]) -> Implementation:
    """The repair goes with the buggy code, unless the checks look for the entry in its file."""
    entry = case.contract.entry
    if len(carried) < len(case.bad) or (entry and ":" not in entry):
        return case.repair
    touched = [path for each in carried.values() for path in each.texts]
    if clean_path(case.repair.file or "") in touched:
        return case.repair
    return replace(case.repair, file=next(filter(is_python, touched), case.repair.file))
