"""Which of a folder's files git ignores."""

import posixpath
import tempfile
from dataclasses import dataclass
from pathlib import Path

from faultbook.errors import HarnessError, InputError
from faultbook.vcs.repository import Repository


@dataclass(frozen=True)
class Ignored:
    paths: frozenset[str]
    """Files, and folders that are ignored with all that they hold."""

    def __contains__(self, path: str) -> bool:
        while path and path not in self.paths:
            path = posixpath.dirname(path.rstrip("/"))
        return bool(path)


def ignored_files(root: Path) -> Ignored:
    """Raises `HarnessError` if there is a `.gitignore`, but no git to read it."""
    repository = Repository.around(root)
    try:
        # A repository that ignores the whole project is not the project's.
        if not repository.ignores("."):
            return Ignored(frozenset(_listed(repository)))
    except (InputError, HarnessError):
        pass
    if not (root / ".gitignore").exists():
        return Ignored(frozenset())
    # As in an unpacked archive or on a cluster: the rules hold, though no file is tracked.
    with tempfile.TemporaryDirectory(prefix="faultbook-") as empty:
        Repository(Path(empty)).ask("init", "-q", "--bare")
        stand_in = Repository(root, {"GIT_DIR": empty, "GIT_WORK_TREE": str(root)})
        return Ignored(frozenset(_listed(stand_in)))


def _listed(repository: Repository) -> list[str]:
    flags = "--others", "--ignored", "--exclude-standard", "--directory"
    paths = [path.rstrip("/") for path in repository.listing("ls-files", *flags)]
    for folder in repository.submodules():
        if nested := repository.nested(folder):
            paths += [f"{folder}/{path}" for path in _listed(nested)]
    return paths
