"""Choosing the mutation results that still hold, and writing their pages."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from faultbook.errors import InputError
from faultbook.gate.entries import NamedEntry
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.catalogue import Catalogue
from faultbook.records.parts import escapes_root
from faultbook.records.project import CACHE
from faultbook.reports.mutation.scores import Scorecard, estimate
from faultbook.reports.mutation.survivors import Triage
from faultbook.reports.site.case_page import SiteInfo, file_key
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import (
    MutatedFile,
    RunFacts,
    read_mutation,
    read_witnesses,
)
from faultbook.reports.site.mutation_view import MutationView, anchors_of, survivors_of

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
        # A file of which nothing was run has nothing to show.
        self._files = files = [each for each in files if each.mutants or not each.total]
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
        folder.write("mutation/index.html", self.index(site, named, top="../"))

    def index(self, site: SiteInfo, named: Sequence[NamedEntry], *, top: str) -> Iterator[bytes]:
        """`top` is the way from the page to the site's top."""
        files = self._files
        run = files[0].run if files else RunFacts()
        return render(
            "mutation.html",
            site=site,
            top=top,
            named=named,
            scores={each.key: each.scorecard for each in files},
            total=Scorecard.joined(each.scorecard for each in files),
            estimate=estimate(*run.interval) if run.interval else "",
            skipped=run.skipped_tests,
            triage=Triage(each for file in files for each in survivors_of(file)),
            anchors={each.key: anchors_of(each) for each in files},
            pages={key: top + page for key, page in self.pages.items()},
            witnesses={name for each in self._witnesses.values() for name in each},
        )
