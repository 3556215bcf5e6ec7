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

_WORTH_KEEPING = 200


def record_ids(project: Project) -> dict[str, str | None]:
    """Each record's id by its path, in path order; None where it has no readable id."""
    known = _load(project)
    # A file can change twice within one tick of the clock, so a recent stamp proves nothing.
    recent = time.time_ns() - 20_000_000
    root = f"{project.root}/"
    stamps, ids, changed = {}, {}, False
    for path in project.documents("cases"):
        try:
            status = os.stat(root + path)
            stamp = status.st_ctime_ns + status.st_size if status.st_ctime_ns < recent else 0
        except OSError:
            stamp = 0
        entry = known.get(path)
        if not (stamp and entry and entry[0] == stamp):
            entry, changed = (stamp, _scan(project, path)), True
        stamps[path], ids[path] = entry, entry[1]
    if changed and len(ids) >= _WORTH_KEEPING:
        with contextlib.suppress(OSError):
            write_file(
                project.cache_folder() / "index", zlib.compress(json.dumps(stamps).encode(), 1)
            )
    return ids


def _load(project: Project) -> dict[str, tuple[int, str | None]]:
    try:
        return dict(json.loads(zlib.decompress(project.read(f"{CACHE}/index"))))
    except (OSError, zlib.error, ValueError):
        return {}


def _scan(project: Project, path: str) -> str | None:
    """Parses only as far as the id."""
    try:
        depth, place, wanted = 0, 0, False
        for event in islice(yaml.parse(project.read(path)[:MAX_BYTES], LOADER), MAX_NODES):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                if wanted and isinstance(event, yaml.ScalarEvent):
                    return str(event.value)
                wanted = place % 2 == 0 and getattr(event, "value", None) == "id"
                place += 1
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                return None
        # It may come from an alias or a merge key.
        entry = read_document(path, project.read).named("a record").get("id")
        return entry[1].text("id") if entry else None
    except (OSError, yaml.YAMLError, InputError):
        return None
