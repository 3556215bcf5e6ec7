"""The commit at which a record last held, from which its files and names are followed."""

import contextlib
import errno
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain, dropwhile, takewhile

from faultbook.errors import HarnessError, InputError
from faultbook.records.builds import Build, BuildError, build, is_python
from faultbook.records.digests import text_digest
from faultbook.records.edits import matches
from faultbook.records.model import Case, Implementation
from faultbook.records.parts import clean_path
from faultbook.records.project import Project
from faultbook.syntax.merge.units import Unit, counterpart, units_of
from faultbook.vcs.changes import Changes, text_or_empty
from faultbook.vcs.lineage import Lineage
from faultbook.vcs.repository import Repository, Revision
from faultbook.vcs.snapshots import commits_touching

MOST_COMMITS = 1000


class Past:
    """The project at one commit, beside the project as it is now."""

    def __init__(self, project: Project, revision: Revision) -> None:
        self.project, self.revision = project, revision
        self._files: dict[str, bytes | None] = {}

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.project)

    @cached_property
    def changed_modules(self) -> list[str]:
        """Today's Python files that are new or have changed, where moved code must be."""
        paths = Changes(self.project, self.revision.id).paths
        return sorted(p for p in paths if is_python(p) and (self.project.root / p).is_file())

    def read(self, path: str) -> bytes:
        if path not in self._files:
            self._files[path] = None
            with contextlib.suppress(InputError):
                self._files[path] = self.revision.read(path)
        if (data := self._files[path]) is None:
            raise FileNotFoundError(errno.ENOENT, "it is not in that commit")
        return data

    def text(self, path: str) -> str:
        return text_or_empty(path, self.read)

    def today(self, path: str) -> str | None:
        """Where a file is now."""
        found = self.lineage.today(path, self.revision.id)
        return found or (path if (self.project.root / path).exists() else None)

    def build(self, implementation: Implementation, repair: Implementation) -> Build | None:
        # Looked at first, because it takes long to word why an edit is stale.
        for edit in implementation.edits[:1]:
            path = clean_path(edit.file or repair.file or "")
            if not matches(self.text(path), edit.old, python=is_python(path)) and not edit.all:
                return None
        try:
            return build(implementation, repair, self.read)
        except BuildError:
            return None

    def successor(self, path: str, name: str) -> tuple[str, str] | None:
        """The file and the name that a function or class has now."""
        earlier = units_of(path, self.text(path))
        unit = next((each for each in earlier if f"{each.name}.".startswith(f"{name}.")), None)
        if unit is None:
            return None
        home = self.today(path)
        others = {each.name for each in earlier} - {unit.name}
        near = [(home, each) for each in self._units(home, others)] if home else []
        found = self._among(unit, [pair for pair in near if pair[1].name == unit.name])
        # A function of the same name in another file is likelier than a look-alike in this one.
        far = [] if found else list(self._arrivals(home))
        found = found or self._among(unit, [pair for pair in far if pair[1].name == unit.name])
        found = found or self._among(unit, near) or self._among(unit, far)
        if found is None:
            return None
        parts = found[1].name.split(".")
        inner = unit.name.count(".") - name.count(".")
        return (found[0], ".".join(parts[: len(parts) - inner])) if len(parts) > inner else None

    def _units(self, path: str, known: Collection[str]) -> list[Unit]:
        today = units_of(path, text_or_empty(path, self.project.read))
        return [each for each in today if each.name not in known]

    def _arrivals(self, home: str | None) -> Iterator[tuple[str, Unit]]:
        """The functions that other files have gained."""
        for path in self.changed_modules:
            if path != home:
                known = {each.name for each in units_of(path, self.text(path))}
                yield from ((path, each) for each in self._units(path, known))

    @staticmethod
    def _among(unit: Unit, places: Sequence[tuple[str, Unit]]) -> tuple[str, Unit] | None:
        found = counterpart(unit, [each for _, each in places]) if places else None
        return next((place for place in places if place[1] is found), None)


def states(project: Project, paths: Sequence[str], limit: int = MOST_COMMITS) -> list[Past]:
    """Each state that these files have had, newest first. Without git there are none."""
    try:
        commits = commits_touching(Repository.around(project.root), paths, limit)
    except (InputError, HarnessError):
        return []
    return [Past(project, each) for each in commits]


def at_seal(project: Project, case: Case) -> Past | None:
    """The commit that has the sealed code, or else the newest one that all the edits fit.

    The record's own commit is tried first, but it may never have been committed.
    """
    if not case.repair.file:
        return None
    home = clean_path(case.repair.file)
    history = states(project, [case.path], 1) + states(project, _named_files(case))
    sealed = case.digests.implementations.get("repair") if case.digests else None

    def is_sealed(past: Past) -> bool:
        return text_digest(past.text(home)) == sealed

    best, best_fit = None, (False, False, 0)
    later = dropwhile(lambda past: not is_sealed(past), history[1:] if sealed else [])
    for past in chain(filter(is_sealed, history[:1]), takewhile(is_sealed, later)):
        if (fit := _fit(past, case)) > best_fit:
            best, best_fit = past, fit
        if fit == (True, True, 0):
            break
    if best and best_fit[0]:
        return best
    return next((past for past in history if _fit(past, case)[0]), best)


def _named_files(case: Case) -> list[str]:
    files = [each.file for each in case.implementations.values()]
    files += [edit.file for bad in case.bad for edit in bad.edits]
    files += [check.action.test_file() for check in case.checks.values()]
    return sorted({clean_path(file) for file in files if file})


def _fit(past: Past, case: Case) -> tuple[bool, bool, int]:
    """Whether all builds, whether as sealed, and minus the number of tests that are missing."""
    digests = {}
    for name, implementation in case.implementations.items():
        if (built := past.build(implementation, case.repair)) is None:
            return False, False, 0
        digests[name] = built.digest
    missing = 0
    for check in case.checks.values():
        if check.pytest and (file := check.action.test_file()):
            words = set(re.findall(r"\w+", past.text(file)))
            missing += not words.issuperset(check.pytest.partition("[")[0].split("::")[1:])
    return True, bool(case.digests and case.digests.implementations == digests), -missing
