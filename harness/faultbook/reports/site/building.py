"""The whole site, from a finished gate report, one case at a time."""

import contextlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib.resources import files

from faultbook.exchange.exporting import open_cases
from faultbook.exchange.readers.exported import PROJECT
from faultbook.exchange.tiers import some
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection
from faultbook.gate.report import CheckReport
from faultbook.records.files import locked
from faultbook.reports.commands import run_options
from faultbook.reports.site.archive import Archive, Listing
from faultbook.reports.site.case_page import CasePage, CasePageRequest, SiteInfo, case_page
from faultbook.reports.site.folder import SiteFolder
from faultbook.reports.site.history import MinedHistory
from faultbook.reports.site.html import distinct_names, render
from faultbook.reports.site.mutation_data import MutationResults
from faultbook.reports.site.mutation_pages import MutationPages
from faultbook.reports.site.problems import NamedProblems, bug_is_back, shown_problems
from faultbook.reports.site.review import ShownReview
from faultbook.reports.terminal import verdict_counts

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
    review: ShownReview | None,
    with_mutation: str,
    note: Callable[[str], None],
    advance: Callable[[], None],
) -> int:
    """Publishes the site, and gives the number of cases in it.

    `with_mutation` is the command that writes the same site after a mutation run.
    """
    catalogue, full = selection.catalogue, tier == "full"
    mutation = MutationPages(mutated, catalogue.project.root, note)
    # Of these, the first is the front page of a site without cases.
    extra_pages = {
        name: shown for name, shown in (("review", review), ("history", history)) if shown
    }
    site = _site_info(selection, report, tier, leak_free, mutated, extra_pages, with_mutation)
    read = catalogue.project.read
    named = [(entry, shown_problems(entry, read, site.options)) for entry in report.mutants if full]

    def label(path: str) -> str:
        """A record's id, if it has one of its own."""
        name = catalogue.ids.get(path)
        return name if name and not catalogue.duplicate(path) else path

    names = distinct_names(map(label, selection.records))
    wanted: dict[str, Sequence[str] | None] = dict.fromkeys(selection.records)
    if not full:
        wanted = _open_records(engine, selection, report, leak_free, note)
    items = (
        CasePageRequest(names[label(entry["path"])], entry, wanted[entry["path"]])
        for entry in report.cases()
        if entry["path"] in wanted
    )
    failing: list[tuple[Listing, bool]] = []
    cases_of: dict[str, list[Listing]] = {key: [] for key in mutation.pages}
    with contextlib.closing(Archive()) as archive:
        task = partial(case_page, site=site, mutated=mutation.pages)
        for (name, entry, _), page in engine.map(task, items):
            _write_case(folder, name, page)
            if page.listing:
                archive.add(page.listing)
                if entry["verdict"] not in ("verified", "unproven"):
                    failing.append((page.listing, bug_is_back(entry)))
                cases_of.get(page.key, []).append(page.listing)
            else:
                note(f"{label(entry['path'])} is left out of the {tier} tier: {page.left_out}")
            advance()
        _write_assets(folder)
        if site.archive:
            failing.sort(key=lambda pair: (not pair[1], pair[0].id, pair[0].folder))
            _write_archive(folder, archive, site, named, failing)
    if site.mutation:
        mutation.write(folder, site, cases_of)
        folder.write("mutation/index.html", mutation.index(site, top="../", named=named))
    page_of = partial(render, site=site, top="", cases=names, named=named, **extra_pages)
    for extra_page in extra_pages:
        folder.write(f"{extra_page}.html", page_of(f"{extra_page}.html", front=False))
    if extra_pages and not site.archive:
        folder.write("index.html", page_of(f"{next(iter(extra_pages))}.html", front=True))
    elif not site.archive:
        folder.write("index.html", mutation.index(site, top="", named=named))
    with locked(catalogue.project):
        folder.publish()
    return archive.verdicts.total()


def _open_records(
    engine: Engine,
    selection: Selection,
    report: CheckReport,
    leak_free: bool,
    note: Callable[[str], None],
) -> dict[str, Sequence[str] | None]:
    """The records to publish, each with the files that it takes to try it, if they are known."""
    catalogue = selection.catalogue
    ids = {
        entry["path"]: entry["id"]
        for entry in report.cases()
        if entry["id"] and entry["verdict"] != "invalid"
    }
    found = open_cases(engine, catalogue, list(ids), leak_free=leak_free)
    wanted: dict[str, Sequence[str] | None] = {}
    reasons: dict[str, list[str]] = {}
    for path in selection.records:
        if path not in ids:
            reasons.setdefault("the record can't be read.", []).append(path)
        elif (skipped := found.skipped.get(ids[path])) and (leak_free or not skipped.violated):
            reasons.setdefault(skipped.reason, []).append(ids[path])
        else:
            wanted[path] = found.files.get(ids[path])
    for reason, names in reasons.items():
        note(f"{some(names)} {'are' if names[1:] else 'is'} left out of the open tier: {reason}")
    for warning in found.warnings:
        note(warning.removeprefix(f"{PROJECT}/"))
    return wanted


def _site_info(
    selection: Selection,
    report: CheckReport,
    tier: str,
    leak_free: bool,
    mutated: MutationResults,
    extra_pages: Collection[str],
    with_mutation: str,
) -> SiteInfo:
    gated = selection.records or report.mutants
    has_mutation = tier == "full" and bool(
        mutated.files
        or mutated.standing.changes
        or mutated.failure
        or report.mutants
        or not (selection.records or extra_pages)
    )
    return SiteInfo(
        tier,
        report.python,
        report.recorded_at,
        passed=not report.exit_code,
        gate=verdict_counts(report) if gated else "",
        mutation_failure=mutated.failure,
        history="history" in extra_pages,
        review="review" in extra_pages,
        mutation=has_mutation,
        archive=bool(selection.records) or not (has_mutation or extra_pages),
        leak_free=leak_free,
        options=tuple(run_options()),
        with_mutation=with_mutation,
    )


def _write_case(folder: SiteFolder, name: str, page: CasePage) -> None:
    for file, data in page.files.items():
        folder.write(f"case/{name}/{file}", [data])


def _write_assets(folder: SiteFolder) -> None:
    for name in _ASSETS:
        asset = files(__package__) / "assets" / name
        folder.write(f"assets/{name}", [asset.read_bytes()])


def _write_archive(
    folder: SiteFolder,
    archive: Archive,
    site: SiteInfo,
    named: NamedProblems,
    failing: list[tuple[Listing, bool]],
) -> None:
    """`failing` has the cases that broke the gate, each with whether its known bug is back."""
    folder.write("assets/cases.js", archive.script())
    page = render(
        "archive.html", site=site, top="", verdicts=archive.verdicts, named=named, failing=failing
    )
    folder.write("index.html", page)
    folder.write("all.html", render("all.html", site=site, top="", cases=archive.listings()))
