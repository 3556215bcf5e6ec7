"""A project's files as one value, for a machine that does not have them."""

import gzip
import io
import os
import pickle
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from faultbook.errors import InputError
from faultbook.execution.process import platform
from faultbook.execution.workspace.imports import declared_roots
from faultbook.execution.workspace.tree import entries, is_foreign
from faultbook.records.project import Project

MAX_BYTES = 2**30  # the command, the scheduler and each worker hold the snapshot in memory
_MAX_LINKS = 8  # so many links to folders, one inside another, are taken for a cycle


class Snapshot:
    """The project's own files and its `link` folders, without the command's `outputs`."""

    def __init__(self, project: Project, outputs: Collection[str]) -> None:
        self._project, self._outputs = project, outputs
        self._unlinked = replace(project, link=())
        found = list(self._walk("", 0))
        sizes = {path: entry.stat().st_size for path, entry, link in found if not link}
        if sum(sizes.values()) > MAX_BYTES:
            raise InputError(
                f"the project is over the limit of {MAX_BYTES >> 30} GiB that is sent to a "
                f"cluster. Its largest file is {max(sizes, key=sizes.__getitem__)}."
            )
        self._paths = {path for path, _, _ in found}
        self._links = tuple(f"{path}/" for path, _, link in found if link)
        packed = io.BytesIO()
        with gzip.open(packed, "wb", 1) as stream:
            # A worker can't tell which folders are installed here.
            pickle.dump(replace(project, pythonpath=tuple(declared_roots(project))), stream)
            for path, entry, link in found:
                content = link or (None if entry.is_dir() else project.read(path))
                stream.write(pickle.dumps((path, entry.stat().st_mode, content)))
        self.data = packed.getvalue()

    def _walk(self, folder: str, links: int) -> Iterator[tuple[str, os.DirEntry[str], str | None]]:
        """With each entry, where it leads if it stays a link. Other links are followed."""
        root = self._project.root
        for entry in entries(os.path.join(root, folder)):
            path = folder + entry.name
            if path in self._outputs or not os.access(entry.path, os.R_OK):
                continue
            real = Path(entry.path).resolve() if entry.is_symlink() else None
            if (
                real
                and real.is_relative_to(root)
                and f"{os.sep}." not in str(real)[len(str(root)) :]
            ):
                yield path, entry, os.path.relpath(real, root / folder)
            elif entry.is_file():
                yield path, entry, None
            elif real and (links == _MAX_LINKS or root.is_relative_to(real)):
                continue  # it leads round in a circle
            elif entry.is_dir() and self._is_sent(path, entry):
                yield path, entry, None
                yield from self._walk(f"{path}/", links + bool(real))

    def _is_sent(self, path: str, entry: os.DirEntry[str]) -> bool:
        listed = any(f"{linked}/".startswith(f"{path}/") for linked in self._project.link)
        return listed or not is_foreign(self._unlinked, path, entry)

    def lacks(self, path: str) -> bool:
        """Whether this file of the project is here, but was not sent."""
        return (
            path not in self._paths
            and not os.path.isabs(path)
            and not path.startswith((*self._links, ".hypothesis/", ".pytest_cache/"))
            and os.path.isfile(self._project.root / path)
        )


def unpack(data: bytes, folder: Path) -> Project:
    """The root keeps its name, which code and pytest can see."""
    with gzip.open(io.BytesIO(data)) as stream:
        project: Project = pickle.load(stream)
        root = folder / (project.root.name or "root")
        root.mkdir()
        while stream.peek(1):
            path, mode, content = pickle.load(stream)
            target = root / path
            if content is None:
                target.mkdir()
            elif isinstance(content, str):
                target.symlink_to(content)
            else:
                target.write_bytes(content)
                target.chmod(mode & 0o777)
    method = project.start_method if platform.can_fork() else "spawn"
    return replace(project, root=root, start_method=method)
