"""Choosing the mutation results that still hold, and writing their pages."""

import contextlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from faultbook.errors import InputError
from faultbook.gate.entries import NamedEntry
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.catalogue import Catalogue
from faultbook.records.parts import escapes_root
from faultbook.records.project import CACHE
from faultbook.reports.site.case_page import SiteInfo, file_key
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import MutatedFile, read_mutation, read_witnesses
from faultbook.reports.site.mutation_view import MutationView, Score

Note = Callable[[str], None]


def with_earlier_results(
    fresh: list[MutatedFile], catalogue: Catalogue, only: Sequence[str] | None, note: Note
) -> list[MutatedFile]:
    keys = {each.key for each in fresh}
    return fresh + [each for each in _latest(catalogue, only, note) if each.key not in keys]


def _latest(catalogue: Catalogue, only: Sequence[str] | None, note: Note) -> list[MutatedFile]:
    """What `mutate` left, for files that are unchanged since. `only` keeps to these records'."""
    path = catalogue.project.root / CACHE / "mutation.json"
    try:
        files = read_mutation(path) if path.exists() else []
    except InputError as error:
        note(f"{error} Its results are left out; --mutate makes new ones.")
        return []
    if not files:
        return []
    if only is not None:
        keys = _file_keys(catalogue, only)
        files = [each for each in files if each.key in keys]
    inline = {f"{name}/repair.py": record for record, name in catalogue.ids.items()}
    current = []
    for file in files:
        if _source(catalogue, file.key, inline.get(file.key)) == file.source:
            current.append(file)
        else:
            note(f"{file.key} has changed since it was mutated, so its results are left out.")
    return current


def _file_keys(catalogue: Catalogue, records: Sequence[str]) -> set[str]:
    keys = set()
    for record in records:
        with contextlib.suppress(InputError):  # the gate has said what is wrong with it
            keys.add(file_key(catalogue.load(record)))
    return keys


def _source(catalogue: Catalogue, key: str, record: str | None) -> str | None:
    with contextlib.suppress(InputError, BuildError, ValueError):
        if record and (source := catalogue.load(record).repair.source) is not None:
            return unix_lines(source)
        if not escapes_root(key):
            return read_text(key, catalogue.project.read, python=True)
    return None


class MutationPages:
    def __init__(self, files: Sequence[MutatedFile], root: Path, note: Note) -> None:
        self._files = files
        # The prefix keeps a file named `index` off the list's own page.
        names = distinct_names(each.key for each in files)
        self.pages = {key: f"mutation/file-{name}.html" for key, name in names.items()}
        self._witnesses = {}
        if files and (path := root / CACHE / "witnesses.json").exists():
            try:
                self._witnesses = read_witnesses(path, files)
            except InputError as error:
                note(f"{error} Its witnesses are left out.")

    def write(
        self,
        folder: SiteFolder,
        site: SiteInfo,
        named: Sequence[NamedEntry],
        cases: Mapping[str, str],
    ) -> None:
        """`cases` has each published case's folder, by id."""
        common = {"site": site, "top": "../"}
        for file in self._files:
            view, witnesses = MutationView(file), self._witnesses.get(file.key, {})
            page = render("mutated.html", view=view, witnesses=witnesses, cases=cases, **common)
            folder.write(self.pages[file.key], page)
        rows = [(each.key, self.pages[each.key], Score(each.statuses)) for each in self._files]
        total = Score(sum((score.statuses for *_, score in rows), Counter()))
        page = render("mutation.html", files=rows, total=total, named=named, **common)
        folder.write("mutation/index.html", page)
