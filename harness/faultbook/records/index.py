"""Which record holds which id, remembered so that one case of thousands opens at once."""

import contextlib
import json
import os
import time
import zlib
from itertools import islice

import yaml

from faultbook.errors import InputError
from faultbook.records.files import write_file
from faultbook.records.nodes import LOADER, MAX_BYTES, MAX_DEPTH, MAX_NODES
from faultbook.records.parts import read_document
from faultbook.records.project import CACHE, Project

_WORTH_KEEPING = 200  # records; fewer are scanned too quickly for an index file to matter


def record_ids(project: Project) -> dict[str, str | None]:
    """Each record's id by its path, in path order; None where it has no readable id."""
    # A file can change twice within one tick of the clock, so a recent stamp proves nothing.
    recent = time.time_ns() - 20_000_000
    root = f"{project.root}/"
    paths = list(project.documents("cases"))
    stamps = [_stamp(root + path, recent) for path in paths]
    old_paths, old_stamps, ids = _load(project)
    if paths != old_paths or stamps != old_stamps or 0 in stamps:
        known = dict(zip(zip(old_paths, old_stamps, strict=True), ids, strict=True))
        ids = [
            known[path, stamp] if stamp and (path, stamp) in known else _scan(project, path)
            for path, stamp in zip(paths, stamps, strict=True)
        ]
        if len(paths) >= _WORTH_KEEPING:
            with contextlib.suppress(OSError):
                data = zlib.compress(json.dumps([paths, stamps, ids]).encode(), 1)
                write_file(project.cache_folder() / "index", data)
    return dict(zip(paths, ids, strict=True))


def _stamp(file: str, recent: int) -> int:
    """0 where none can be trusted."""
    try:
        status = os.stat(file)
    except OSError:
        return 0
    return status.st_ctime_ns + status.st_size if status.st_ctime_ns < recent else 0


def _load(project: Project) -> tuple[list[str], list[int], list[str | None]]:
    """As columns, which are quick to read and to compare whole."""
    try:
        paths, stamps, ids = json.loads(zlib.decompress(project.read(f"{CACHE}/index")))
    except (OSError, zlib.error, ValueError):
        return [], [], []
    return paths, stamps, ids


def _scan(project: Project, path: str) -> str | None:
    """Parses only as far as the id."""
    try:
        # At depth 1, keys and values take turns. `wanted` says that the last key was "id".
        depth, place, wanted = 0, 0, False
        for event in islice(yaml.parse(project.read(path)[:MAX_BYTES], LOADER), MAX_NODES):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                if wanted and isinstance(event, yaml.ScalarEvent):
                    return str(event.value)
                wanted = place % 2 == 0 and getattr(event, "value", None) == "id"
                place += 1
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > MAX_DEPTH:
                return None
        # It may come from an alias or a merge key.
        entry = read_document(path, project.read).named("a record").get("id")
        return entry[1].text("id") if entry else None
    except (OSError, yaml.YAMLError, InputError):
        return None
