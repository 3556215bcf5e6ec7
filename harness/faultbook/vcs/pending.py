"""What the commit that is being made adds to. That is not HEAD for a first commit, or a merge."""

import os
import re
import tempfile

from faultbook.errors import InputError
from faultbook.vcs.planting import SIGNATURE
from faultbook.vcs.repository import Repository

_CONFLICT = re.compile(
    rb"^<{7,} .*?\n(.*?)^(?:\|{7,} |={7,}\r?\n).*?^>{7,} .*?\n", re.MULTILINE | re.DOTALL
)


def pending_base(repository: Repository) -> str:
    """A commit's id. One that has to be made is on no branch, like one of `git stash create`."""
    repository.ask("rev-parse", "--git-dir")  # outside a repository, git says so
    with tempfile.TemporaryDirectory(prefix="faultbook-") as scratch:
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        private = Repository(repository.folder, {**repository.location, **index, **SIGNATURE})
        head, other = resolve(repository, "HEAD"), resolve(repository, "MERGE_HEAD")
        if head and not other:
            return head
        parents = []
        if head and other:
            _read_merge(private, head, other, os.path.join(scratch, "resolved"))
            parents = ["-p", head, "-p", other]
        tree = private.line("write-tree")
        return private.line("commit-tree", "--no-gpg-sign", "-m", "Base", *parents, tree)


def resolve(repository: Repository, name: str) -> str | None:
    try:
        return repository.revision(name).id
    except InputError:
        return None


def _read_merge(private: Repository, head: str, other: str, scratch_file: str) -> None:
    """Fills the index with what git merges by itself, and with our side of each conflict."""
    top = Repository(private.folder / private.line("rev-parse", "--show-cdup"), private.location)
    options = ("--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories")
    tree, *conflicts = top.ask("merge-tree", *options, head, other, also_fine=1).split(b"\0")
    top.ask("-c", "core.splitIndex=false", "read-tree", tree.decode())
    for path in map(os.fsdecode, conflicts):
        if path.endswith(".py") and top.ask("ls-files", "--", f":(literal){path}"):
            with open(scratch_file, "wb") as file:
                file.write(_CONFLICT.sub(rb"\1", top.ask("cat-file", "blob", f":0:{path}")))
            blob = top.line("hash-object", "-w", "--no-filters", scratch_file)
            top.ask("update-index", "--cacheinfo", f"100644,{blob},{path}")
