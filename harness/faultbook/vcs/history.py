"""Reading a commit from git, without touching the working tree."""

import os
from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.records.builds import is_python, read_text
from faultbook.records.project import Project
from faultbook.vcs.git import commit_id, git


@dataclass(frozen=True)
class Commit:
    project: Project
    id: str
    parent: str
    subject: str
    changed: dict[str, str | None]
    """By path from the root: the file's path before the commit, or None if it is new."""

    def text(self, revision: str, path: str) -> str:
        """Raises `BuildError` for a file that is not text."""

        def read(name: str) -> bytes:
            return git(self.project, "cat-file", "blob", f"{revision}:./{name}")

        return read_text(path, read, python=is_python(path))


def read_commit(project: Project, revision: str) -> Commit:
    """A merge is read against its first parent."""
    commit = commit_id(project, revision)
    shown = git(project, "log", "-1", "--no-show-signature", "--format=%P%n%s", commit, "--")
    parents, _, subject = shown.decode(errors="replace").partition("\n")
    if not parents:
        raise InputError(f'"{revision}" has no parent in this clone, so it shows no failure.')
    parent = parents.split()[0]
    listing = git(
        project, "diff-tree", "-r", "-z", "-M", "--name-status", "--relative", parent, commit
    )
    fields = iter(map(os.fsdecode, listing.split(b"\0")[:-1]))
    changed: dict[str, str | None] = {}
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] == "R" else old
        if status != "D":
            changed[new] = None if status == "A" else old
    return Commit(project, commit, parent, subject.strip(), changed)
