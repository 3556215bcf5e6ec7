"""Finding out which mutation results still hold, and writing their pages."""

import contextlib
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from faultbook.errors import InputError
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.catalogue import Catalogue
from faultbook.records.parts import escapes_root
from faultbook.records.project import CACHE
from faultbook.reports.mutation.scores import Scorecard, estimate
from faultbook.reports.mutation.survivors import Triage
from faultbook.reports.site.archive import Listing
from faultbook.reports.site.case_page import SiteInfo, file_key
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import (
    MutatedFile,
    MutationResults,
    RunFacts,
    read_mutation,
    read_witnesses,
)
from faultbook.reports.site.mutation_view import MutationView, anchors_of, survivors_of
from faultbook.reports.site.problems import NamedProblems

Note = Callable[[str], None]


def with_earlier_results(
    fresh: MutationResults, catalogue: Catalogue, only: Sequence[str] | None, note: Note
) -> MutationResults:
    keys = {each.key for each in fresh.files}
    earlier = [each for each in _latest(catalogue, only, note) if each.key not in keys]
    return replace(fresh, files=[*fresh.files, *earlier])


def _latest(catalogue: Catalogue, only: Sequence[str] | None, note: Note) -> list[MutatedFile]:
    """What `mutate` left, for files that are still there. `only` keeps to these records'."""
    path = catalogue.project.root / CACHE / "mutation.json"
    try:
        files = read_mutation(path) if path.exists() else []
    except InputError as error:
        note(f"{error} Its results are left out; --mutate makes new ones.")
        return []
    if files and only is not None:
        keys = _file_keys(catalogue, only)
        files = [each for each in files if each.key in keys]
    return dated(files, catalogue, note, keep_absent=False)


def dated(
    files: Sequence[MutatedFile], catalogue: Catalogue, note: Note, *, keep_absent: bool
) -> list[MutatedFile]:
    """The files, with those marked that the project has changed since."""
    inline = {f"{name}/repair.py": record for record, name in catalogue.ids.items()}
    kept = []
    for file in files:
        source = _source(catalogue, file.key, inline.get(file.key))
        if source is None and not keep_absent:
            note(f"{file.key} has gone since it was mutated, so its results are left out.")
        elif source in (None, file.source):
            kept.append(file)
        else:
            note(f"{file.key} has changed since it was mutated, so its results are out of date.")
            kept.append(replace(file, outdated=True))
    return kept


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
        self, folder: SiteFolder, site: SiteInfo, cases: Mapping[str, Sequence[Listing]]
    ) -> None:
        """`cases` has the published cases of each file key."""
        for file in self._files:
            page = render(
                "mutated.html",
                site=site,
                top="../",
                view=MutationView(file),
                witnesses=self._witnesses.get(file.key, {}),
                cases=sorted(cases.get(file.key, ()), key=lambda each: each.id),
                rerun=shlex.join(["faultbook", "mutate", *file.run.arguments]),
            )
            folder.write(self.pages[file.key], page)

    def index(self, site: SiteInfo, *, top: str, named: NamedProblems) -> Iterator[bytes]:
        """`top` is the way from the page to the site's top."""
        files = [each for each in self._files if not each.outdated]
        run = files[0].run if files and files == self._files else RunFacts()
        return render(
            "mutation.html",
            site=site,
            top=top,
            scores={each.key: each.scorecard for each in files},
            outdated=[each.key for each in self._files if each.outdated],
            total=Scorecard.joined(each.scorecard for each in files),
            estimate=estimate(*run.interval) if run.interval else "",
            skipped=files[0].run.skipped_tests if files else (),
            triage=Triage(each for file in files for each in survivors_of(file)),
            anchors={each.key: anchors_of(each) for each in files},
            pages={key: top + page for key, page in self.pages.items()},
            witnesses={name for each in self._witnesses.values() for name in each},
            named=named,
        )
