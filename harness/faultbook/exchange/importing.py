"""Files of other formats as records: everything is read and checked before anything is written."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import repeat
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import json_lines, parse_json, read_whole, unpacked
from faultbook.exchange.readers import failure_map
from faultbook.exchange.readers.exported import ROWS, read_exported
from faultbook.exchange.readers.failure_map_program import OPENING, implementation
from faultbook.exchange.readers.found import Draft, Skip, Unusable, parse_python
from faultbook.exchange.readers.mutants_json import read_mutants
from faultbook.exchange.readers.tasks import BuglessTask, read_task
from faultbook.exchange.report_types import (
    PLANTED,
    ImportedFile,
    ImportReport,
    ImportStatus,
    SkippedPart,
)
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.files import file_name, locked, write_file
from faultbook.records.index import record_ids
from faultbook.records.model import Case, Implementation
from faultbook.records.project import Project

_KINDS = (
    "a Failure Map page saved as text, a Failure Map program, mutants.json, the JSON of a task "
    "set, or the folder of an export"
)
_ROW_FIELD = re.compile(r'"(task_id|record)": *["\d]|"(input_output|public_tests)":')
_NEEDS_A_BUG = "it has no bug. With --make-failures, its code is run to choose one."

_Found = Draft | BuglessTask | Skip
FailureMaker = Callable[[Sequence[Sequence[Case]]], Iterable[bytes | InputError]]
"""Takes the readings of each task that has no bug, and gives its record or why there is none."""


def import_files(
    project: Project,
    files: Sequence[str],
    *,
    repair: str | None = None,
    tests: Sequence[str] = (),
    force: bool = False,
    make_failures: FailureMaker | None = None,
) -> ImportReport:
    """The report. Raises `InputError`."""
    importer = _Importer(project, _repair(repair), [project.relative(path) for path in tests])
    drafts: dict[str, Draft] = {}
    skipped = []
    for found in _with_failures(list(importer.everything(files)), make_failures):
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
    with locked(project):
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

    def everything(self, files: Sequence[str]) -> Iterator[_Found]:
        programs = []
        for given in dict.fromkeys(files):
            file = os.path.join(given, ROWS) if os.path.isdir(given) else given
            name = file.lower().removesuffix(".gz")
            if name.endswith((".tar", ".zip", ".parquet")):
                raise InputError(f"unpack or convert this file. `import` reads {_KINDS}.", file)
            with unpacked(file) as stream:
                is_array = stream.peek().removeprefix(BOM_UTF8).lstrip().startswith(b"[")
                if name.endswith((".jsonl", ".ndjson")) and not is_array:
                    yield from self._rows(json_lines(stream, file), file)
                    continue
                text = unix_lines(read_whole(stream, file))
            if re.match(r"\s*(\{|\[\s*[][{])", text) or (is_array and "json" in name[-6:]):
                yield from self._json(text, file)
            elif failure_map.is_page(text):
                yield from failure_map.read_page(text, file, self.repair)
            elif OPENING in text[:1000]:
                programs.append((file, text.strip() + "\n"))  # as a page's digest counts it
            else:
                raise InputError(f"this is not a file that `import` reads: {_KINDS}.", file)
        yield from failure_map.read_programs(programs, self.repair)

    def _json(self, text: str, file: str) -> Iterator[_Found]:
        first = text.lstrip().partition("\n")[0].rstrip()
        if first[0] + first[-1] == "{}" and _ROW_FIELD.search(first):
            yield from self._rows(json_lines(BytesIO(text.encode()), file), file)
            return
        self.others = True
        document = parse_json(text, file)
        if isinstance(document, list) and all(isinstance(row, dict) for row in document):
            yield from self._rows(((None, row) for row in document), file)
            return
        if not isinstance(document, dict) or "task_id" in document:
            raise InputError("a data set must be an array of objects, or have one a line.", file, 1)
        if not any(isinstance(entry, dict) and "edits" in entry for entry in document.values()):
            raise InputError(f'no entry has "edits". `import` reads {_KINDS}.', file, 1)
        yield from read_mutants(document, file, self.project, self.tests)

    def _rows(
        self, rows: Iterable[tuple[int | None, dict[str, Any]]], file: str
    ) -> Iterator[_Found]:
        self.others = True
        for line, row in rows:
            if "record" in row:
                yield from read_exported(row, file, line or 1)
            else:
                yield read_task(row, file, line)


def _with_failures(found: list[_Found], maker: FailureMaker | None) -> Iterator[Draft | Skip]:
    """Runs no code before every file has been read."""
    tasks = [part.readings for part in found if isinstance(part, BuglessTask)]
    made = iter(maker(tasks)) if maker and tasks else repeat(InputError(_NEEDS_A_BUG))
    for part in found:
        if not isinstance(part, BuglessTask):
            yield part
            continue
        name, record = part.readings[0].id, next(made)
        if isinstance(record, InputError):
            yield Skip(part.file, part.line, name, record.message)
        else:
            path = f"cases/{file_name(name)}.yaml"
            yield Draft("case", path, record, part.file, part.line, name, [PLANTED, *part.notes])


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
