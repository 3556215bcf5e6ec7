"""A selection of cases as a folder of programs, observations, JSONL and digests."""

import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from faultbook import __version__
from faultbook.errors import InputError
from faultbook.exchange.bundles import Bundle, bundle, json_text
from faultbook.exchange.folder import publish, sha256
from faultbook.exchange.readers.exported import PROJECT, ROWS
from faultbook.exchange.withholding import withhold
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.report import CheckReport, json_bytes
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import Project


@dataclass
class Export:
    manifest: dict[str, Any]
    violated: bool = False
    warnings: list[str] = field(default_factory=list)


def export(
    engine: Engine,
    catalogue: Catalogue,
    paths: Sequence[str],
    out: Path,
    *,
    tier: str = "full",
    force: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Export:
    """Only cases that pass the gate are exported. Raises `InputError` and `HarnessError`."""
    project = engine.project
    _check_place(project, out)
    if error := next(filter(None, map(catalogue.duplicate, paths)), None):
        raise error
    with (
        tempfile.TemporaryDirectory(prefix="faultbook-") as folder,
        tempfile.TemporaryFile() as waiting,
        CheckReport() as report,
    ):
        # What the open tier may hold is known only when every case has said what it needs.
        needs = {}
        for made in _in_order(engine, paths, tier):
            pickle.dump(made, waiting)
            if not made.skipped:
                needs[made.id] = made.files
            advance()
        waiting.seek(0)
        withheld, warnings = withhold(catalogue, paths, needs) if tier == "open" else ({}, [])
        draft = Path(folder)
        header = {"python": report.python, "recorded_at": report.recorded_at}
        manifest: dict[str, Any] = {"format": 1, "faultbook": __version__, "tier": tier, **header}
        result = Export(manifest | {"cases": [], "skipped": []}, warnings=warnings)
        with (draft / ROWS).open("wb") as rows:
            for made in (pickle.load(waiting) for _ in paths):
                if reason := made.skipped or withheld.get(made.id):
                    result.manifest["skipped"].append({"id": made.id, "reason": reason})
                    result.violated |= made.violated
                else:
                    listed = _write(project, made, draft)
                    rows.write(json_bytes(made.row | {"files": json_text(listed["files"])}) + b"\n")
                    assert made.entry
                    report.add(made.entry)
                    result.manifest["cases"].append(listed)
        with (draft / "observations.json").open("wb") as stream:
            report.write(stream)
        (draft / "manifest.json").write_bytes(json_bytes(result.manifest) + b"\n")
        publish(draft, out, force=force)
    return result


def _check_place(project: Project, out: Path) -> None:
    place = out.resolve()
    if place.exists() and not place.is_dir():
        raise InputError("this is a file, but --out takes a folder.", str(out))
    if place == project.root or place.is_relative_to(project.root / "cases"):
        raise InputError("an export can't be the project's root, or lie in cases/.", str(out))


def _in_order(engine: Engine, paths: Sequence[str], tier: str) -> Iterator[Bundle]:
    ready, due = {}, 0
    for path, made in engine.map(partial(bundle, tier=tier), paths):
        ready[path] = made
        while due < len(paths) and paths[due] in ready:
            yield ready.pop(paths[due])
            due += 1


def _write(project: Project, made: Bundle, draft: Path) -> dict[str, Any]:
    """Gives the case's entry in the manifest."""
    assert made.entry
    for each in made.programs:
        target = draft / each["path"]
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            raise InputError(f"{made.id} or an attempt of it differs from another only in case.")
        target.write_bytes(each.pop("text").encode())
        each["sha256"] = sha256(target)
    for path in made.files:
        if not (target := draft / PROJECT / path).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(project.root / path, target)
    return {
        "id": made.id,
        "digest": made.entry["digest"],
        "programs": made.programs,
        "files": {path: sha256(draft / PROJECT / path) for path in made.files},
        "notes": made.notes,
    }
