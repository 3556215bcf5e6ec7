"""A selection of cases as a folder of programs, observations, JSONL and digests."""

import pickle
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from faultbook import __version__
from faultbook.errors import InputError
from faultbook.exchange.bundles import Bundle, Unexported, bundle, json_text
from faultbook.exchange.folder import publish, sha256
from faultbook.exchange.opening.withholding import withhold
from faultbook.exchange.private import PrivateFiles, private_files
from faultbook.exchange.readers.exported import PROJECT, ROWS
from faultbook.exchange.report_types import ExportedCase, ExportReport, ExportTier
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.report import CheckReport, json_bytes, recorded_at
from faultbook.records.catalogue import Catalogue
from faultbook.records.files import locked
from faultbook.records.project import Project


@dataclass(frozen=True)
class Export:
    manifest: ExportReport
    violated: bool
    warnings: list[str]


def export(
    engine: Engine,
    catalogue: Catalogue,
    paths: Sequence[str],
    out: Path,
    *,
    tier: ExportTier = "full",
    leak_free: bool = True,
    include: Sequence[str] = (),
    force: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Export:
    """Only cases that pass the gate are exported. Raises `InputError` and `HarnessError`."""
    project = engine.project
    check_request(catalogue, paths, out)
    private = private_files(project, include)
    with (
        tempfile.TemporaryDirectory(prefix="faultbook-") as folder,
        tempfile.TemporaryFile() as waiting,
        CheckReport() as report,
    ):
        # What the open tier may hold is known only when every case has said what it needs.
        # Until then the bundles wait on disk, so that memory does not grow with the catalogue.
        needs, violated = {}, False
        for made in _in_order(engine, paths, tier, leak_free, private):
            pickle.dump(made, waiting)
            if isinstance(made, Bundle):
                # With the private files, so that --include plays no part in the leak-free choice,
                # and a site that is published beside the export can make the same.
                needs[made.id] = made.used
            else:
                violated |= made.violated
            advance()
        waiting.seek(0)
        withheld, warnings = (
            withhold(catalogue, paths, needs, leak_free=leak_free) if tier == "open" else ({}, [])
        )
        draft = Path(folder)
        manifest = new_manifest(tier)
        manifest["recorded_at"] = report.recorded_at
        with (draft / ROWS).open("wb") as rows:
            for _ in paths:
                made = pickle.load(waiting)
                if isinstance(made, Unexported):
                    manifest["skipped"].append({"id": made.id, "reason": made.reason})
                elif reason := withheld.get(made.id) or made.refusal:
                    manifest["skipped"].append({"id": made.id, "reason": reason})
                else:
                    listed = _write(project, made, draft)
                    made.row["files"] = json_text(listed["files"])
                    rows.write(json_bytes(made.row) + b"\n")
                    report.add(made.entry)
                    manifest["cases"].append(listed)
        with (draft / "observations.json").open("wb") as stream:
            report.write(stream)
        (draft / "manifest.json").write_bytes(json_bytes(manifest) + b"\n")
        with locked(engine.project):
            publish(draft, out, force=force)
    return Export(manifest, violated, warnings)


@dataclass(frozen=True)
class OpenCases:
    files: dict[str, list[str]]
    """The project's files that each published case needs, by its id."""
    skipped: dict[str, Unexported]
    warnings: list[str]


def open_cases(
    engine: Engine, catalogue: Catalogue, paths: Sequence[str], *, leak_free: bool
) -> OpenCases:
    """What an open export holds. A site shows the same, so that both can be public."""
    needs, files, skipped = {}, {}, {}
    for made in _in_order(engine, paths, "open", leak_free, private_files(catalogue.project)):
        if isinstance(made, Unexported):
            skipped[made.id] = made
            continue
        needs[made.id], files[made.id] = made.used, made.files
        if made.refusal:
            skipped[made.id] = Unexported(made.id, made.refusal)
    withheld, warnings = withhold(catalogue, paths, needs, leak_free=leak_free)
    skipped |= {name: Unexported(name, reason) for name, reason in withheld.items()}
    return OpenCases({name: files[name] for name in files.keys() - skipped}, skipped, warnings)


def new_manifest(tier: ExportTier) -> ExportReport:
    return ExportReport(
        format=1,
        faultbook=__version__,
        tier=tier,
        python=platform.python_version(),
        recorded_at=recorded_at(),
        cases=[],
        skipped=[],
    )


def check_request(catalogue: Catalogue, paths: Sequence[str], out: Path) -> None:
    project, place = catalogue.project, out.resolve()
    if place.exists() and not place.is_dir():
        raise InputError("this is a file, but --out takes a folder.", str(out))
    if place == project.root or place.is_relative_to(project.root / "cases"):
        raise InputError("an export can't be the project's root, or lie in cases/.", str(out))
    if error := next(filter(None, map(catalogue.duplicate, paths)), None):
        raise error


def _in_order(
    engine: Engine, paths: Sequence[str], tier: ExportTier, leak_free: bool, private: PrivateFiles
) -> Iterator[Bundle | Unexported]:
    ready, due = {}, 0
    for path, made in engine.map(
        partial(bundle, tier=tier, leak_free=leak_free, private=private), paths
    ):
        ready[path] = made
        while due < len(paths) and paths[due] in ready:
            yield ready.pop(paths[due])
            due += 1


def _write(project: Project, made: Bundle, draft: Path) -> ExportedCase:
    """Gives the case's entry in the manifest."""
    for listed, text in made.programs:
        target = draft / listed["path"]
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            raise InputError(f"{made.id} or an attempt of it differs from another only in case.")
        target.write_bytes(text.encode())
    for path in made.files:
        if not (target := draft / PROJECT / path).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(project.root / path, target)
    return {
        "id": made.id,
        "digest": made.row["digest"],
        "programs": [listed for listed, _ in made.programs],
        "files": {path: sha256(draft / PROJECT / path) for path in made.files},
        "notes": made.notes,
    }
