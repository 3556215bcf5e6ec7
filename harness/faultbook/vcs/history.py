"""Reading a commit from git, without touching the working tree."""

from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.records.project import Project
from faultbook.vcs.repository import Repository, Revision


@dataclass(frozen=True)
class Commit:
    revision: Revision
    parent: Revision
    subject: str
    changed: dict[str, str | None]
    """By path from the root: the file's path before the commit, or None if it is new."""


def read_commit(project: Project, name: str) -> Commit:
    """A merge is read against its first parent."""
    repository = Repository.around(project.root)
    revision = repository.revision(name)
    shown = repository.ask("log", "-1", "--no-show-signature", "--format=%P%n%s", revision.id, "--")
    parents, _, subject = shown.decode(errors="replace").partition("\n")
    if not parents:
        raise InputError(f'"{name}" has no parent in this clone, so it shows no failure.')
    parent = parents.split()[0]
    options = ("-r", "-M", "--name-status", "--relative")
    fields = iter(repository.listing("diff-tree", *options, parent, revision.id))
    changed: dict[str, str | None] = {}
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] == "R" else old
        if status != "D":
            changed[new] = None if status == "A" else old
    return Commit(revision, Revision(repository, parent), subject.strip(), changed)
