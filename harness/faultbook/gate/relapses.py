"""Telling whether a failing repair has turned back into one of its case's known bugs.

Failing the same checks proves nothing, since a new bug may do that too. So the code must be the
bad version itself, or be mended by taking that version's edits out of it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from faultbook.execution.observations import Run
from faultbook.records.builds import Build, BuildError, is_python, read_text
from faultbook.records.edits import StaleEdit, apply_edit, each_application, matches
from faultbook.records.model import Case, Edit, Implementation, Reader
from faultbook.records.parts import clean_path

_MOST_UNDOINGS = 6  # a short `new` may stand in many places, and each costs a run of the checks

Runs = Mapping[int, Run]
Texts = dict[str | None, str]
"""By path, with None for an inline repair."""


@dataclass(frozen=True)
class Relapse:
    implementation: str
    file: str | None = None
    """None for an inline repair, which has no line either."""
    line: int | None = None


@dataclass(frozen=True)
class FailingRepair:
    """A repair that fails some of its checks."""

    case: Case
    repair: Build
    runs: Runs
    read: Reader
    run: Callable[[Build], Runs]

    def relapse(self, bad: Implementation, built: Build | None, runs: Runs) -> Relapse | None:
        """`built` and `runs` are those of the bad version, as far as there are any."""
        sealed = self.case.digests.implementations if self.case.digests else {}
        if built == self.repair or sealed.get(bad.name) == self.repair.digest:
            return self._at_edit(bad)
        if bad.edits:
            return self._undone(bad)
        alike = [run.to_json() for run in runs.values()] == [
            run.to_json() for run in self.runs.values()
        ]
        return self._at_edit(bad) if alike else None

    def _undone(self, bad: Implementation) -> Relapse | None:
        try:
            live = {path: self._text(path) for path in map(self._target, bad.edits)}
        except BuildError:
            return None
        for texts in islice(self._undoings(live, bad.edits), _MOST_UNDOINGS):
            others = {
                path: text for path, text in texts.items() if path and path != self._repair_path
            }
            mended = Build(
                texts.get(self._repair_path, self.repair.source), self._repair_path, others
            )
            if texts != live and self._fits(bad, texts) and self._mends(bad, self.run(mended)):
                path = next(path for path in live if live[path] != texts[path])
                line = _first_difference(live[path], texts[path])
                return Relapse(bad.name, path, line if path else None)
        return None

    def _undoings(self, texts: Texts, edits: Sequence[Edit]) -> Iterator[Texts]:
        """The texts with the edits taken back, for each place where a `new` stands."""
        if not edits:
            yield texts
            return
        last = edits[-1]
        path, undo = self._target(last), Edit(last.new, last.old, all=last.all)
        for text in each_application(texts[path], undo, python=_is_code(path)):
            yield from self._undoings(texts | {path: text}, edits[:-1])

    def _fits(self, bad: Implementation, texts: Texts) -> bool:
        """If an `old` then stands in two places, the one that the record means was never lost."""
        texts = dict(texts)
        try:
            for edit in bad.edits:
                path = self._target(edit)
                texts[path] = apply_edit(texts[path], edit, python=_is_code(path))
        except StaleEdit:
            return False
        return True

    def _mends(self, bad: Implementation, mended: Runs) -> bool:
        """Where the bug names its checks, the others may go on failing for reasons of their own."""
        if not all(run.loaded for run in mended.values()):
            return False
        before = [seen for run in self.runs.values() for seen in run.observations]
        named = [seen for seen in before if seen.check.label in bad.caught_by]
        if not all(seen.caught for seen in named):
            return False
        due = {seen.check.label for seen in named or before if seen.caught}
        after = [seen for run in mended.values() for seen in run.observations]
        passed = {seen.check.label for seen in after if seen.passed}
        return due <= passed - {seen.check.label for seen in after if not seen.passed}

    def _at_edit(self, bad: Implementation) -> Relapse:
        """Where its `new` text stands, or failing that where the entry is defined."""
        if self._repair_path is None:
            return Relapse(bad.name)
        source = self.repair.source
        if bad.edits and (found := self._undone(bad)):
            return found
        own = (edit for edit in bad.edits if self._target(edit) == self._repair_path)
        places = (matches(source, edit.new, python=_is_code(self._repair_path)) for edit in own)
        start = next((spans[0][0] for spans in places if len(spans) == 1), None)
        if start is None:
            name = re.split("[.:]", self.case.contract.entry or "")[-1]
            definition = re.search(rf"\b(def|class) {name}\b", source) if name else None
            start = definition.start() if definition else 0
        return Relapse(bad.name, self._repair_path, source.count("\n", 0, start) + 1)

    @property
    def _repair_path(self) -> str | None:
        return self.repair.path

    def _target(self, edit: Edit) -> str | None:
        return clean_path(edit.file) if edit.file else self._repair_path

    def _text(self, path: str | None) -> str:
        if path is None or path == self._repair_path:
            return self.repair.source
        return read_text(path, self.read, python=is_python(path))


def _is_code(path: str | None) -> bool:
    return path is None or is_python(path)


def _first_difference(one: str, other: str) -> int:
    """A line of `one`."""
    pairs = enumerate(zip_longest(one.split("\n"), other.split("\n")), 1)
    line = next(number for number, (ours, theirs) in pairs if ours != theirs)
    return min(line, one.rstrip("\n").count("\n") + 1)
