"""A repair and its failure, as a new record will hold them."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from faultbook.errors import InputError
from faultbook.records.builds import BuildError, is_python, read_text
from faultbook.records.model import Implementation
from faultbook.records.project import Project
from faultbook.syntax.differences import applied, edits_between

_MAX_EDITS = 4
_PROBE = '''

def {name}(*args, **kwargs):
    """The result, and the arguments as the call leaves them."""
    return {{"result": {entry}(*args, **kwargs), "arguments": [*args, *kwargs.values()]}}


{name}.__wrapped__ = {entry}
'''


@dataclass(frozen=True)
class Pair:
    repair: Implementation
    failure: Implementation
    entry: str
    family: str
    title: str | None = None
    commit: str | None = None
    tests: Sequence[str] = ()
    """Texts that may show calls of the entry."""
    notes: Sequence[str] = ()


def _failure(repair: str, failure: str) -> Implementation:
    """Edits show the bug and follow live code, so they are used where they are few and exact."""
    edits = edits_between(repair, failure)
    if edits and len(edits) <= _MAX_EDITS and applied(edits, repair, python=True) == failure:
        return Implementation("failure", edits=edits)
    return Implementation("failure", failure)


def inline_pair(repair: str, failure: str, entry: str, family: str) -> Pair:
    return Pair(Implementation("repair", repair), _failure(repair, failure), entry, family)


def from_files(project: Project, repair: str, failure: str, entry: str, *, inline: bool) -> Pair:
    """A repair inside the project stays live code, unless `inline`."""
    try:
        fixed, broken = (
            read_text(version, lambda path: Path(path).read_bytes(), python=True)
            for version in (repair, failure)
        )
    except BuildError as error:
        raise InputError(str(error)) from None
    pair = inline_pair(fixed, broken, entry, Path(repair).stem)
    if not inline and is_python(repair):
        with contextlib.suppress(InputError):
            return replace(pair, repair=Implementation("repair", file=project.relative(repair)))
    if ":" in entry:
        raise InputError(f'the probe "{entry}" needs a repair that is live code in the project.')
    return pair


def observing_arguments(pair: Pair, repair: str, failure: str) -> Pair:
    """For code that works in place: copies of both texts, with an entry that shows the effect."""
    name = f"{pair.entry.replace('.', '_')}_in_place"
    probe = _PROBE.format(name=name, entry=pair.entry)
    copies = inline_pair(repair.rstrip() + "\n" + probe, failure.rstrip() + "\n" + probe, name, "")
    note = (
        f"{pair.entry} changes its arguments, so the record holds a copy of the code, with the "
        f"entry {name} that returns them."
    )
    notes = [*pair.notes, note]
    return replace(pair, repair=copies.repair, failure=copies.failure, entry=name, notes=notes)
