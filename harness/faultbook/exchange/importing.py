"""Files of other formats as records: everything is read and checked before anything is written."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import json_lines, open_input, parse_json, read_input
from faultbook.exchange.readers import failure_map, humaneval
from faultbook.exchange.readers.exported import ROWS, read_exported
from faultbook.exchange.readers.failure_map_program import OPENING, implementation
from faultbook.exchange.readers.found import Draft, Skip, Unusable, parse_python
from faultbook.exchange.readers.mutants_json import read_mutants
from faultbook.exchange.report_types import ImportedFile, ImportReport, ImportStatus, SkippedPart
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.files import write_file
from faultbook.records.index import record_ids
from faultbook.records.model import Implementation
from faultbook.records.project import Project

_KINDS = (
    "a Failure Map page saved as text, a Failure Map program, mutants.json, HumanEvalPack JSONL, "
    "or the folder of an export"
)


def import_files(
    project: Project,
    files: Sequence[str],
    *,
    repair: str | None = None,
    tests: Sequence[str] = (),
    force: bool = False,
) -> ImportReport:
    """The report. Raises `InputError`."""
    importer = _Importer(project, _repair(repair), [project.relative(each) for each in tests])
    drafts: dict[str, Draft] = {}
    skipped = []
    for found in importer.everything(files):
        if isinstance(found, Skip):
            skipped.append(
                SkippedPart(file=found.file, line=found.line, what=found.what, reason=found.reason)
            )
        elif (first := drafts.setdefault(found.path.casefold(), found)).data != found.data:
            place = ":".join(str(part) for part in (first.file, first.line) if part)
            message = f"this and {place} both give {found.id or found.path}, but they differ."
            raise InputError(message, found.file, found.line)
    if repair and drafts and (importer.others or len(drafts) > 1):
        raise InputError("--repair goes with the page, or the programs, of one Failure Map case.")
    placed = list(_place(project, drafts.values(), force))
    # Records come last, so that an interrupted import leaves none without its files.
    for draft, status in sorted(placed, key=lambda pair: pair[0].kind != "file"):
        if status in ("wrote", "replaced"):
            write_file(project.root / draft.path, draft.data)
    imported: list[ImportedFile] = [
        {"kind": d.kind, "id": d.id, "path": d.path, "status": status, "notes": list(d.notes)}
        for d, status in placed
    ]
    return {"format": 1, "imported": imported, "skipped": skipped}


def _repair(file: str | None) -> Implementation:
    if file is None:
        return Implementation("repair", withheld=True)
    try:
        source = read_text(file, lambda path: Path(path).read_bytes(), python=True)
        parse_python(source, "the repair")
        whole = source.lstrip().startswith(OPENING) and "\ndef check(" in source
        return Implementation("repair", implementation(source) if whole else source)
    except BuildError as error:
        raise InputError(str(error)) from None
    except Unusable as error:
        raise InputError(str(error), file) from None


class _Importer:
    def __init__(self, project: Project, repair: Implementation, tests: Sequence[str]) -> None:
        self.project, self.repair, self.tests = project, repair, tests
        self.others = False
        """Whether a file was not Failure Map's."""

    def everything(self, files: Sequence[str]) -> Iterator[Draft | Skip]:
        programs = []
        for given in dict.fromkeys(files):
            file = os.path.join(given, ROWS) if os.path.isdir(given) else given
            if file.lower().endswith((".jsonl", ".ndjson")):
                yield from self._rows(file)
                continue
            if file.lower().endswith((".gz", ".zip", ".parquet")):
                raise InputError(f"unpack or convert this file. `import` reads {_KINDS}.", file)
            text = unix_lines(read_input(file))
            if text.lstrip().startswith(("{", "[{", "[\n")):
                yield from self._json(text, file)
            elif failure_map.is_page(text):
                yield from failure_map.read_page(text, file, self.repair)
            elif OPENING in text[:1000]:
                programs.append((file, text.strip() + "\n"))  # as a page's digest counts it
            else:
                raise InputError(f"this is not a file that `import` reads: {_KINDS}.", file)
        yield from failure_map.read_programs(programs, self.repair)

    def _json(self, text: str, file: str) -> Iterator[Draft | Skip]:
        if re.match(r'\s*\{.*"(task_id|record)": *["\d].*\}[ \t]*(\n|$)', text):
            yield from self._rows(file)
            return
        self.others = True
        document = parse_json(text, file)
        if not isinstance(document, dict) or "task_id" in document:
            raise InputError("a data set must be JSONL, with one object on each line.", file, 1)
        if not any(isinstance(each, dict) and "edits" in each for each in document.values()):
            raise InputError(f'no entry has "edits". `import` reads {_KINDS}.', file, 1)
        yield from read_mutants(document, file, self.project, self.tests)

    def _rows(self, file: str) -> Iterator[Draft | Skip]:
        self.others = True
        with open_input(file) as stream:
            for line, row in json_lines(stream, file):
                reader = read_exported if "record" in row else humaneval.read_problem
                yield from reader(row, file, line)


def _place(
    project: Project, drafts: Iterable[Draft], force: bool
) -> Iterator[tuple[Draft, ImportStatus]]:
    """Each draft at the path that it will have, with what writing it does."""
    homes = {name: path for path, name in record_ids(project).items() if name is not None}
    seen = set()
    for draft in drafts:
        if draft.id and draft.id in seen:
            raise InputError(f'the id "{draft.id}" is given twice.', draft.file, draft.line)
        seen.add(draft.id)
        draft = replace(draft, path=homes.get(draft.id or "", draft.path))
        target = project.root / draft.path
        own = project.root / "cases" if draft.kind == "case" else project.root
        if not target.resolve().is_relative_to(own.resolve()):
            raise InputError("a link leads out of the project here.", draft.path)
        if target.is_dir() or any(folder.is_file() for folder in target.parents):
            raise InputError("a file and a folder would need the same name here.", draft.path)
        if not target.exists():
            yield draft, "wrote"
        elif target.read_bytes() == draft.data:
            yield draft, "unchanged"
        elif draft.path == "pyproject.toml":
            yield replace(draft, notes=["the export's differs; compare their settings."]), "kept"
        elif force:
            yield draft, "replaced"
        else:
            what = f'the case "{draft.id}"' if draft.id in homes else "the file"
            message = f"{what} exists already, and differs. Use --force to replace it."
            raise InputError(message, draft.path)
