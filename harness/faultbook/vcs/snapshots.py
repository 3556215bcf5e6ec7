"""Earlier states of a project: the commits that made them, and one of them as real files."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from faultbook.vcs.repository import Repository, Revision


def commits_touching(repository: Repository, paths: Iterable[str], limit: int) -> list[Revision]:
    """Newest first. A path need not exist any more."""
    literal = [f":(literal){path}" for path in paths]
    listed = repository.ask("rev-list", f"--max-count={limit}", "HEAD", "--", *literal)
    return [Revision(repository, each) for each in listed.decode().split()]


def files_of(revision: Revision) -> list[str]:
    return revision.repository.listing("ls-tree", "-r", "--name-only", revision.id)


@contextlib.contextmanager
def checked_out(revision: Revision) -> Iterator[Path]:
    """A temporary copy of the project's root as it was. The repository's own index is not used."""
    repository = revision.repository
    with tempfile.TemporaryDirectory(prefix="faultbook-") as temporary:
        top = Path(temporary).resolve() / "tree"
        index = {"GIT_INDEX_FILE": os.path.join(temporary, "index")}
        private = Repository(repository.folder, {**repository.location, **index})
        private.ask("-c", "core.splitIndex=false", "read-tree", revision.id)
        private.ask("checkout-index", "--all", f"--prefix={top}/")
        root = top / os.fsdecode(repository.ask("rev-parse", "--show-prefix").rstrip(b"\n"))
        # A package may import a module that its build writes, such as the one with its version.
        ignored = ("--others", "--ignored", "--exclude-standard", "--directory")
        for path in repository.listing("ls-files", *ignored):
            copy = root / path
            inside = copy.parent.is_dir() and copy.parent.resolve().is_relative_to(top)
            if path.endswith(".py") and inside and not os.path.lexists(copy):
                shutil.copyfile(repository.folder / path, copy)
        yield root
