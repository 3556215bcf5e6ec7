"""The whole site, from a finished gate report, one case at a time."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from importlib.resources import files

from faultbook.exchange.tiers import exposures, open_case, sources
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection
from faultbook.gate.report import CheckReport
from faultbook.records.model import Case
from faultbook.reports.site.archive import Archive
from faultbook.reports.site.case_page import CasePage, SiteInfo, case_page
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import MutatedFile
from faultbook.reports.site.mutation_pages import MutationPages

_ASSETS = ("site.css", "archive.js", "page.js")


def write_site(
    folder: SiteFolder,
    engine: Engine,
    selection: Selection,
    report: CheckReport,
    *,
    tier: str,
    mutated: Sequence[MutatedFile],
    note: Callable[[str], None],
    advance: Callable[[], None],
) -> int:
    """Publishes the site, and gives the number of cases in it."""
    catalogue, full = selection.catalogue, tier == "full"
    mutation = MutationPages(mutated if full else (), catalogue.project.root, note)
    has_mutation = full and bool(mutated or report.mutants or not selection.records)
    has_archive = bool(selection.records) or not has_mutation
    site = SiteInfo(tier, report.python, report.recorded_at, has_mutation, has_archive)

    def label(path: str) -> str:
        """A record's id, if it has one of its own."""
        name = catalogue.ids.get(path)
        return name if name and not catalogue.duplicate(path) else path

    names = distinct_names(map(label, selection.records))
    items = ((names[label(entry["path"])], entry) for entry in report.cases())
    repaired: dict[str, Collection[str]] = {}
    with contextlib.closing(Archive()) as archive:
        task = partial(case_page, site=site, mutated=mutation.pages)
        for (name, entry), page in engine.map(task, items):
            _write_case(folder, name, page)
            if page.listing:
                archive.add(page.listing)
                if not full:
                    repaired[page.listing.id] = tuple(page.repaired)
            else:
                note(f"{label(entry['path'])} is left out of the open tier: {page.left_out}")
            advance()
        for warning in exposures(repaired, map(sources, _published(selection, repaired))):
            note(warning)
        _write_assets(folder)
        if has_archive:
            _write_archive(folder, archive, site)
        else:
            folder.write("index.html", mutation.index(site, report.mutants, top=""))
    if has_mutation:
        mutation.write(folder, site, report.mutants, names)
    folder.publish()
    return archive.verdicts.total()


def _write_case(folder: SiteFolder, name: str, page: CasePage) -> None:
    for file, data in page.files.items():
        folder.write(f"case/{name}/{file}", [data])


def _published(selection: Selection, ids: Collection[str]) -> Iterator[Case]:
    catalogue = selection.catalogue
    for path in selection.records:
        if catalogue.ids.get(path) in ids:
            yield open_case(catalogue.load(path), catalogue.project.read)


def _write_assets(folder: SiteFolder) -> None:
    for name in _ASSETS:
        asset = files(__package__) / "assets" / name
        folder.write(f"assets/{name}", [asset.read_bytes()])


def _write_archive(folder: SiteFolder, archive: Archive, site: SiteInfo) -> None:
    folder.write("assets/cases.js", archive.script())
    folder.write("index.html", render("archive.html", site=site, top="", verdicts=archive.verdicts))
    folder.write("all.html", render("all.html", site=site, top="", cases=archive.listings()))
