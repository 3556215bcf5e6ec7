"""One record's folder of the site: its page and its downloads. The engine's task."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.errors import InputError
from faultbook.exchange.needs import named_files
from faultbook.exchange.tiers import NotOpen, open_case, open_entry
from faultbook.execution.runner import Runner
from faultbook.gate.entries import CaseEntry
from faultbook.gate.report import json_bytes
from faultbook.records.digests import case_digest
from faultbook.records.document import case_document
from faultbook.records.model import Case
from faultbook.records.parts import clean_path
from faultbook.records.reader import load_case
from faultbook.reports.commands import with_options
from faultbook.reports.site.archive import Listing
from faultbook.reports.site.case_view import CaseView, Shown
from faultbook.reports.site.downloads import bundle, offline_script
from faultbook.reports.site.html import render
from faultbook.reports.site.problems import shown_problems, written_id
from faultbook.reports.site.trial_kit import TrialKit, trial_kit
from faultbook.secrets.masking import is_secret_file
from faultbook.values.plain import encode


@dataclass(frozen=True)
class SiteInfo:
    """What every page says of the whole."""

    tier: str
    python: str
    recorded_at: str
    passed: bool
    gate: str
    """The gate's counts. Empty if it had nothing to run."""
    mutation_failure: str
    history: bool
    """Whether there is a page of past bugs."""
    review: bool = False
    mutation: bool = False
    """Whether there is a mutation page to go to."""
    archive: bool = True
    """Whether there are cases. Without any, another page is the front page."""
    leak_free: bool = False
    options: tuple[str, ...] = ()
    """Those of this run, for the commands on the pages."""
    with_mutation: str = ""


class CasePageRequest(NamedTuple):
    folder: str
    entry: CaseEntry
    needs: Sequence[str] | None
    """The project's files with which an open case runs. None if they are not to be published."""


@dataclass
class CasePage:
    listing: Listing | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    key: str = ""
    """Its `file_key`."""
    left_out: str | None = None
    """Why it has no place in the site."""


def file_key(case: Case) -> str:
    """The name of its repair in a mutation report."""
    return clean_path(case.repair.file) if case.repair.file else f"{case.id}/repair.py"


def case_page(
    runner: Runner, request: CasePageRequest, *, site: SiteInfo, mutated: Mapping[str, str]
) -> CasePage:
    """`mutated` has each file key's page."""
    folder, entry, needs = request
    if entry["verdict"] == "invalid":
        name, cause = written_id(entry["path"], runner.read), entry["problems"][0]["message"]
        listing = Listing(folder, entry["id"] or name, entry["path"], "", "", "invalid", cause)
        problems = shown_problems(entry, runner.read, site.options)
        page = render("invalid.html", site=site, top="../../", listing=listing, problems=problems)
        return CasePage(listing, {"index.html": b"".join(page)})
    case = load_case(entry["path"], runner.read)
    _require(entry["digest"] in (None, case_digest(case)), case)
    for path in sorted(named_files(case)):
        with suppress(OSError):  # the page says that the file is missing
            text = runner.read(path).decode("utf-8", "surrogateescape")
            if is_secret_file(runner.project.root, path, text):
                return CasePage(left_out=f"git ignores {path}, which holds a secret.")
    live = case.repair.file and clean_path(case.repair.file)
    if site.tier == "open":
        try:
            case = open_case(case, runner.read, strict=site.leak_free)
        except NotOpen as reason:
            return CasePage(left_out=str(reason))
        entry = open_entry(entry, case)
    kit = trial_kit(runner, case, entry, f"try-{folder}", live, needs)
    files = _files(case, entry, runner, site, mutated.get(file_key(case)), kit)
    group, symptom = case.evaluation_group or "", case.symptom or ""
    listing = Listing(folder, case.id, case.title, case.family, group, entry["verdict"], symptom)
    return CasePage(listing, files, file_key(case))


def _require(unchanged: bool, case: Case) -> None:
    """A page never sets one version's source beside another's results."""
    if not unchanged:
        raise InputError("this case changed while the report was made. Run it again.", case.path)


def _files(
    case: Case,
    entry: CaseEntry,
    runner: Runner,
    site: SiteInfo,
    mutation: str | None,
    kit: TrialKit | None,
) -> dict[str, bytes]:
    view = CaseView(case, entry, runner.read)
    digests = {shown.name: shown.digest for shown in view.shown}
    _require(all(digests[run["implementation"]] == run["sha256"] for run in entry["runs"]), case)
    data = {
        "format": 1,
        "tier": site.tier,
        "python": site.python,
        "recorded_at": site.recorded_at,
        "record": encode(case_document(case)),
        "result": entry,
        "sources": {shown.name: _downloads(shown) for shown in view.shown},
    }
    files = {"case.json": json_bytes(data) + b"\n"}
    zipped = {}
    for shown in view.shown:
        for at, file in enumerate(shown.files):
            files[file.download] = file.data
            if at:
                zipped[f"{shown.anchor}/{file.path}"] = files[file.download]
    files["source.zip"] = bundle(files | zipped | (kit.members if kit else {}))
    page = render(
        "case.html",
        site=site,
        top="../../",
        view=view,
        mutation=mutation,
        notes=[with_options(note, site.options) for note in entry["notes"]],
        problems=shown_problems(entry, runner.read, site.options),
        kit=kit,
    )
    return files | {"downloads.js": offline_script(files), "index.html": b"".join(page)}


def _downloads(shown: Shown) -> list[dict[str, str | None]]:
    return [{"download": file.download, "path": file.path} for file in shown.files]
