"""The mutation pages: one for each file, and their index."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from faultbook.errors import InputError
from faultbook.records.project import CACHE
from faultbook.reports.mutation.scores import worst_first
from faultbook.reports.mutation.survivors import Triage
from faultbook.reports.site.archive import Listing
from faultbook.reports.site.case_page import SiteInfo
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.kill_matrix import project_spares
from faultbook.reports.site.mutation_data import MutationResults, read_witnesses
from faultbook.reports.site.mutation_view import MutationView, anchors_of, survivors_of
from faultbook.reports.site.problems import NamedProblems


class MutationPages:
    def __init__(self, results: MutationResults, root: Path, note: Callable[[str], None]) -> None:
        self._results, self._spares = results, project_spares(results)
        # A file of which nothing was run has nothing to show.
        self._files = files = [file for file in results.files if file.mutants or not file.total]
        # The prefix keeps a file named `index` off the list's own page.
        names = distinct_names(file.key for file in files)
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
                view=MutationView(file, self._results.scorecard(file), self._spares),
                witnesses=self._witnesses.get(file.key, {}),
                cases=sorted(cases.get(file.key, ()), key=lambda case: case.id),
            )
            folder.write(self.pages[file.key], page)

    def index(self, site: SiteInfo, *, top: str, named: NamedProblems) -> Iterator[bytes]:
        """`top` is the way from the page to the site's top."""
        results = self._results
        unedited = [file for file in self._files if not file.edited]
        return render(
            "mutation.html",
            site=site,
            top=top,
            results=results,
            files={file.key: file for file in results.files},
            scores=worst_first({file.key: results.scorecard(file) for file in results.files}),
            spares=self._spares,
            triage=Triage(survivor for file in unedited for survivor in survivors_of(file)),
            anchors={file.key: anchors_of(file) for file in unedited},
            pages={key: top + page for key, page in self.pages.items()},
            witnesses={name for found in self._witnesses.values() for name in found},
            named=named,
        )
