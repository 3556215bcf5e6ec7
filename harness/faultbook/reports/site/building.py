"""The whole site, from a finished gate report, one case at a time."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files

from faultbook.exchange.exporting import leak_free_cases
from faultbook.exchange.opening.leaks import find_leaks, leak_summary
from faultbook.exchange.tiers import some
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection
from faultbook.gate.report import CheckReport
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
    leak_free: bool,
    mutated: Sequence[MutatedFile],
    note: Callable[[str], None],
    advance: Callable[[], None],
) -> int:
    """Publishes the site, and gives the number of cases in it."""
    catalogue, full = selection.catalogue, tier == "full"
    mutation = MutationPages(mutated if full else (), catalogue.project.root, note)
    has_mutation = full and bool(mutated or report.mutants or not selection.records)
    has_archive = bool(selection.records) or not has_mutation
    site = SiteInfo(tier, report.python, report.recorded_at, has_mutation, has_archive, leak_free)

    def label(path: str) -> str:
        """A record's id, if it has one of its own."""
        name = catalogue.ids.get(path)
        return name if name and not catalogue.duplicate(path) else path

    names = distinct_names(map(label, selection.records))
    wanted = set(selection.records)
    if leak_free:
        readable = [entry["path"] for entry in report.cases() if entry["verdict"] != "invalid"]
        ids = leak_free_cases(engine, catalogue, readable)
        wanted = {path for path in readable if catalogue.ids.get(path) in ids}
        if others := [label(path) for path in selection.records if path not in wanted]:
            note(f"left out, as they are of a leak-free export: {some(others)}.")
    items = ((names[label(e["path"])], e) for e in report.cases() if e["path"] in wanted)
    published: list[str] = []
    with contextlib.closing(Archive()) as archive:
        task = partial(case_page, site=site, mutated=mutation.pages)
        for (name, entry), page in engine.map(task, items):
            _write_case(folder, name, page)
            if page.listing:
                archive.add(page.listing)
                published.append(entry["path"])
            else:
                note(f"{label(entry['path'])} is left out of the open tier: {page.left_out}")
            advance()
        if not full and not leak_free:
            leaks = find_leaks(lambda: map(catalogue.load, published), catalogue.project.read)
            for line in leak_summary(leaks, len(published)):
                note(line)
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


def _write_assets(folder: SiteFolder) -> None:
    for name in _ASSETS:
        asset = files(__package__) / "assets" / name
        folder.write(f"assets/{name}", [asset.read_bytes()])


def _write_archive(folder: SiteFolder, archive: Archive, site: SiteInfo) -> None:
    folder.write("assets/cases.js", archive.script())
    folder.write("index.html", render("archive.html", site=site, top="", verdicts=archive.verdicts))
    folder.write("all.html", render("all.html", site=site, top="", cases=archive.listings()))
