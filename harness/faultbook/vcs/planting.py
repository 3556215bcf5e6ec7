"""Making commits that hold a bug, with no change to the user's files, index or branches."""

import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from faultbook.errors import InputError
from faultbook.vcs.repository import Repository

_PATHS_AT_ONCE = 200
# Fixed, so that the same files give the same commit.
SIGNATURE = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "Faultbook", "EMAIL": "", "DATE": "@0 +0000"}.items()
}


class Nursery:
    """A repository in `scratch` with an index and branches of its own, and the project's objects.

    So the project's repository knows each new commit, as it knows one of `git stash create`.
    """

    def __init__(self, root: Path, scratch: Path) -> None:
        self._root, self._project = root, Repository.around(root)
        try:
            objects = self._project.line("rev-parse", "--git-path", "objects")
        except InputError as error:
            raise InputError(f"commits need a git repository: {error}") from None
        store, self._changed = scratch / "store", scratch / "changed"
        self._changed.mkdir()
        hashing = self._project.line("rev-parse", "--show-object-format")
        Repository(scratch).ask("init", "-q", "--bare", f"--object-format={hashing}", str(store))
        shared = {"GIT_DIR": str(store), "GIT_OBJECT_DIRECTORY": str(root / objects), **SIGNATURE}
        self._real, self._own = (
            Repository(folder, {**shared, "GIT_WORK_TREE": str(folder)})
            for folder in (root, self._changed)
        )
        url = self._project.line("config", "--default", "", "remote.origin.url")
        hosted = re.search(r"[@/].*[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", url)
        self.name = hosted[1] if hosted and ":" in url else root.name
        """`owner/name` as its origin has it, or else the folder's name."""

    def tracked(self) -> list[str]:
        paths = self._project.listing("ls-files", "--recurse-submodules")
        return [p for p in paths if (self._root / p).is_file() or (self._root / p).is_symlink()]

    def tree(self, paths: Iterable[str]) -> str:
        """These files of the project as they are now, committed or not."""
        return _with_files(self._real, sorted(paths))

    def plant(self, tree: str, files: Mapping[str, bytes]) -> str:
        """A commit of the tree with these contents. It has no parent, which would show the fix."""
        self._own.ask("read-tree", tree)
        for path, data in files.items():
            copy = self._changed / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            copy.write_bytes(data)
            shutil.copymode(self._root / path, copy)
        planted = _with_files(self._own, list(files))
        commit = self._own.line("commit-tree", "--no-gpg-sign", "-m", "The project", planted)
        self._own.ask("update-ref", f"refs/heads/bug-{commit[:12]}", commit)
        return commit

    def patch(self, old: str, new: str) -> bytes:
        return self._own.ask("diff-tree", "-p", "--binary", old, new)

    def bundle(self, file: Path) -> None:
        """All the commits, as a file that `git clone` and `git fetch` read."""
        self._own.ask("-c", "pack.threads=1", "bundle", "create", "-q", str(file), "--branches")


def _with_files(repository: Repository, paths: list[str]) -> str:
    for at in range(0, len(paths), _PATHS_AT_ONCE):
        repository.ask("update-index", "--add", "--", *paths[at : at + _PATHS_AT_ONCE])
    return repository.line("write-tree")
