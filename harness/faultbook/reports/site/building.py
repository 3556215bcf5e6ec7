"""The whole site, from a finished gate report, one case at a time."""

import contextlib
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from faultbook.exchange.exporting import leak_free_cases
from faultbook.exchange.opening.leaks import find_leaks, leak_summary
from faultbook.exchange.tiers import some
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection
from faultbook.gate.report import CheckReport
from faultbook.records.files import locked
from faultbook.reports.site.archive import Archive, Listing
from faultbook.reports.site.case_page import CasePage, SiteInfo, case_page
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.history import MinedHistory
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import MutationResults
from faultbook.reports.site.mutation_pages import MutationPages
from faultbook.reports.site.problems import NamedProblems, shown_problems
from faultbook.reports.terminal import verdict_counts
from faultbook.secrets.masking import is_secret_file

_ASSETS = ("site.css", "archive.js", "page.js")


def write_site(
    folder: SiteFolder,
    engine: Engine,
    selection: Selection,
    report: CheckReport,
    *,
    tier: str,
    leak_free: bool,
    mutated: MutationResults,
    history: MinedHistory | None,
    note: Callable[[str], None],
    advance: Callable[[], None],
) -> int:
    """Publishes the site, and gives the number of cases in it."""
    catalogue, full = selection.catalogue, tier == "full"
    root = catalogue.project.root
    hidden = {file.key for file in mutated.files if is_secret_file(root, file.key, file.source)}
    if hidden:
        note(f"left out, as git ignores them and they hold a secret: {some(hidden)}.")
    mutation = MutationPages([file for file in mutated.files if file.key not in hidden], root, note)
    site = _site_info(selection, report, tier, leak_free, mutated, history)
    read = catalogue.project.read
    named = [(entry, shown_problems(entry, read)) for entry in report.mutants if full]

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
            note(
                f"left out, as they are of a leak-free export: {some(others)}. See --no-leak-free."
            )
    items = ((names[label(e["path"])], e) for e in report.cases() if e["path"] in wanted)
    published: list[str] = []
    cases_of: dict[str, list[Listing]] = {key: [] for key in mutation.pages}
    with contextlib.closing(Archive()) as archive:
        task = partial(case_page, site=site, mutated=mutation.pages)
        for (name, entry), page in engine.map(task, items):
            _write_case(folder, name, page)
            if page.listing:
                archive.add(page.listing)
                published.append(entry["path"])
                cases_of.get(page.key, []).append(page.listing)
            else:
                note(f"{label(entry['path'])} is left out of the {tier} tier: {page.left_out}")
            advance()
        if not full and not leak_free:
            leaks = find_leaks(lambda: map(catalogue.load, published), catalogue.project.read)
            for line in leak_summary(leaks, len(published)):
                note(line)
        _write_assets(folder)
        if site.archive:
            _write_archive(folder, archive, site, named)
    if site.mutation:
        mutation.write(folder, site, cases_of)
        folder.write("mutation/index.html", mutation.index(site, top="../", named=named))
    if history:
        page_of = partial(render, "history.html", site=site, top="", history=history, cases=names)
        folder.write("history.html", page_of(front=False))
        if not site.archive:
            folder.write("index.html", page_of(front=True, named=named))
    elif not site.archive:
        folder.write("index.html", mutation.index(site, top="", named=named))
    with locked(catalogue.project):
        folder.publish()
    return archive.verdicts.total()


def _site_info(
    selection: Selection,
    report: CheckReport,
    tier: str,
    leak_free: bool,
    mutated: MutationResults,
    history: MinedHistory | None,
) -> SiteInfo:
    gated = selection.records or report.mutants
    has_mutation = tier == "full" and bool(
        mutated.files or mutated.failure or report.mutants or not (selection.records or history)
    )
    return SiteInfo(
        tier,
        report.python,
        report.recorded_at,
        passed=not report.exit_code,
        gate=verdict_counts(report) if gated else "",
        mutation_failure=mutated.failure,
        history=bool(history),
        mutation=has_mutation,
        archive=bool(selection.records) or not (has_mutation or history),
        leak_free=leak_free,
    )


def _write_case(folder: SiteFolder, name: str, page: CasePage) -> None:
    for file, data in page.files.items():
        folder.write(f"case/{name}/{file}", [data])


def _write_assets(folder: SiteFolder) -> None:
    for name in _ASSETS:
        asset = files(__package__) / "assets" / name
        folder.write(f"assets/{name}", [asset.read_bytes()])


def _write_archive(
    folder: SiteFolder, archive: Archive, site: SiteInfo, named: NamedProblems
) -> None:
    folder.write("assets/cases.js", archive.script())
    page = render("archive.html", site=site, top="", verdicts=archive.verdicts, named=named)
    folder.write("index.html", page)
    folder.write("all.html", render("all.html", site=site, top="", cases=archive.listings()))
