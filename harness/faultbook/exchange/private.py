"""The project files that no export holds: those that git ignores, unless `--include` names them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from faultbook.errors import InputError
from faultbook.exchange.tiers import some
from faultbook.records.project import Project
from faultbook.vcs.ignored import Ignored, ignored_files


@dataclass(frozen=True)
class PrivateFiles:
    root: Path
    ignored: Ignored
    included: tuple[str, ...] = ()

    def among(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if self._is_private(path)}

    def _is_private(self, path: str) -> bool:
        # An export holds what a link leads to.
        target, names = (self.root / path).resolve(), [path]
        if target.is_relative_to(self.root):
            names.append(target.relative_to(self.root).as_posix())
        if any(PurePosixPath(name).is_relative_to(top) for name in names for top in self.included):
            return False
        return any(name in self.ignored for name in names)


def private_files(project: Project, include: Sequence[str] = ()) -> PrivateFiles:
    """`include` has files and folders, from the working directory. Raises `InputError`."""
    for path in include:
        if not os.path.lexists(path):
            raise InputError("--include names this, but there is no such file or folder.", path)
    included = tuple(map(project.relative, include))
    return PrivateFiles(project.root, ignored_files(project.root), included)


def needs_private(paths: set[str]) -> str:
    """Why a case is skipped."""
    return f"it needs {some(paths)}, which git ignores. To publish that, name it with --include."
