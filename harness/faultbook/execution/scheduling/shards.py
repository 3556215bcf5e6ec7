"""One of several parts of a run, and the stamp that shows which parts belong together."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict, TypeVar

from faultbook import __version__
from faultbook.errors import FaultbookError
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.tree import is_record, project_files
from faultbook.records.project import Project
from faultbook.vcs.repository import Repository

Item = TypeVar("Item")


@dataclass(frozen=True)
class Shard:
    """Items are dealt out in turn, so that slow neighbours go to different shards."""

    index: int
    """From 1."""
    count: int

    def take(self, items: Sequence[Item], first: int = 0) -> Sequence[Item]:
        """Dealing starts `first` shards on."""
        return items[(self.index - 1 - first) % self.count :: self.count]


WHOLE = Shard(1, 1)


def gather(parts: Sequence[Sequence[Item]], first: int = 0) -> list[Item]:
    """Undoes `take`, given every shard's items in order. Raises `ValueError` if they can't fit."""
    items: list[Any] = [None] * sum(map(len, parts))
    for at, part in enumerate(parts):
        if len(part) != len(range((at - first) % len(parts), len(items), len(parts))):
            raise ValueError("these are not the shards of one run")
        items[(at - first) % len(parts) :: len(parts)] = part
    return items


def _content(project: Project, path: str) -> str | None:
    """The same in a checkout with other line ends. None if it can't be read."""
    with contextlib.suppress(OSError, ValueError):
        if (project.root / path).is_file():
            return hashlib.sha256(project.read(path).replace(b"\r\n", b"\n")).hexdigest()[:32]
    return None


def _contents(project: Project, paths: Iterable[str]) -> str:
    total = hashlib.sha256()
    for path in sorted(paths):
        total.update(ascii((path, _content(project, path))).encode())
    return total.hexdigest()[:32]


class ShardStamp(TypedDict):
    """A report's `shard`. The schemas say what each field means."""

    command: str
    index: int
    count: int
    faultbook: str
    python: str
    options: dict[str, Any]
    records: str
    code: str
    selection: str
    total: int
    files: dict[str, str]
    whole: NotRequired[bool]
    notes: NotRequired[dict[str, list[str]]]


class Stamp:
    """Made before the work, so that it describes the files which the work then reads.

    Records, code and what git tracks always count. Other files count only where they are read:
    reports and logs, which differ from shard to shard, often lie in the project.
    """

    def __init__(self, engine: Engine, shard: Shard, command: str, **options: object) -> None:
        self._engine, project = engine, engine.project
        files = set(project_files(project))
        records = {*filter(is_record, files), *project.documents("cases")}
        self._fields: ShardStamp = {
            "command": command,
            "index": shard.index,
            "count": shard.count,
            "faultbook": __version__,
            "python": engine.python_version,
            "options": options,
            "records": _contents(project, records),
            "code": _contents(project, {*filter(_is_code, files), *_tracked(project)}),
            "selection": "",
            "total": 0,
            "files": {},
        }

    def finish(self, selection: object, total: int) -> ShardStamp:
        """The report's `shard`. `selection` and `total` describe the items of all the shards."""
        engine = self._engine
        data = sorted(path for path in engine.read if not _is_code(path))
        files = {path: found for path in data if (found := _content(engine.project, path))}
        shared = digest(ascii(selection))
        return {**self._fields, "selection": shared, "total": total, "files": files}


def _tracked(project: Project) -> list[str]:
    with contextlib.suppress(FaultbookError):  # there is no git, or no repository
        return Repository.around(project.root).listing("ls-files")
    return []


def _is_code(path: str) -> bool:
    return path.endswith(".py") or path == "pyproject.toml"
