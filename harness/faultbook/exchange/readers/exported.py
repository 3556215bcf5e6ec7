"""Rows of Faultbook's own export, with the project files that lie beside it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import parse_json
from faultbook.exchange.readers.found import Draft, Skip
from faultbook.records.files import file_name
from faultbook.records.nodes import parse_bytes
from faultbook.records.parts import clean_path, escapes_root
from faultbook.records.project import is_yaml
from faultbook.records.reader import read_case

ROWS, PROJECT = "cases.jsonl", "project"
_RELATIVE_IMPORT = re.compile(r"(?m)^[ \t]*from +\.[\w.]* +import\b")


def _inside(written: str, file: str, line: int) -> str:
    path = clean_path(written)
    # Hidden folders hold hooks and settings that other tools run.
    if escapes_root(path) or any(part.startswith(".") for part in path.split("/")[:-1]):
        raise InputError(f'"{written}" is outside the project, or in a hidden folder.', file, line)
    return path


def _project_file(path: str, digest: object, file: str, line: int) -> bytes:
    folder = Path(file).parent / PROJECT
    source = folder / path
    if not source.is_file() or not source.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"the case needs {source}, which is not there.", file, line)
    data = source.read_bytes()
    if hashlib.sha256(data).hexdigest() != digest:
        raise InputError(f"{source} has changed since it was exported.", file, line)
    return data


def read_exported(row: Mapping[str, Any], file: str, line: int) -> Iterator[Draft | Skip]:
    if not all(isinstance(row.get(name), str) for name in ("record", "path", "files")):
        raise InputError('an exported row needs text in "record", "path" and "files".', file, line)
    listed = parse_json(row["files"], file, line)
    if not isinstance(listed, dict):
        raise InputError('"files" must give a digest for each path.', file, line)
    if row.get("tier") == "open" and ":" in str(row.get("entry")):
        yield Skip(file, line, str(row.get("id")), "its probe needs the repair, which is withheld.")
        return
    if row.get("tier") == "open" and _RELATIVE_IMPORT.search(str(row.get("failure"))):
        reason = "its relative imports need the repair's place, which an open record lacks."
        yield Skip(file, line, str(row.get("id")), reason)
        return
    digests = {_inside(written, file, line): digest for written, digest in listed.items()}
    files = {path: _project_file(path, digest, file, line) for path, digest in digests.items()}
    path, data = _inside(row["path"], file, line), row["record"].encode("utf-8", "surrogatepass")

    def read(wanted: str) -> bytes:
        if wanted not in files:
            raise FileNotFoundError(2, "it is not in the export")
        return files[wanted]

    try:
        case = read_case(parse_bytes(data, path), read)
    except InputError as error:
        raise InputError(f"the row's record is invalid: {error}", file, line) from None
    if not path.startswith("cases/") or not is_yaml(path) or "/_" in path or "/." in path:
        path = f"cases/{file_name(case.id)}.yaml"
    yield Draft("case", path, data, file, line, case.id)
    yield from (Draft("file", name, content, file, line) for name, content in files.items())
