"""Reading commits from git, without touching the working tree."""

from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.records.project import Project
from faultbook.vcs.pending import pending_base, resolve
from faultbook.vcs.repository import Repository, Revision

_FORMAT = "--format=%H%n%P%n%s%n%b"


@dataclass(frozen=True)
class CommitHeading:
    id: str
    parents: tuple[str, ...]
    subject: str
    body: str

    @property
    def title(self) -> str:
        """A forge's merge has the pull request's title as the first line of its body."""
        merged = len(self.parents) > 1 and self.subject.startswith("Merge ")
        return self.body.partition("\n")[0] if merged and self.body else self.subject


@dataclass(frozen=True)
class Commit:
    heading: CommitHeading
    revision: Revision
    parent: Revision
    changed: dict[str, str | None]
    """By path from the root: the file's path before the commit, or None if it is new."""


@dataclass(frozen=True)
class LogEntry:
    heading: CommitHeading
    lines: dict[str, int]
    """How many lines it added to or took from each file. For a merge, against its first parent."""


def _heading(text: str) -> CommitHeading:
    name, parents, subject, body = f"{text}\n\n\n".split("\n", 3)
    return CommitHeading(name, tuple(parents.split()), subject.strip(), body.strip())


def read_commit(project: Project, name: str) -> Commit:
    """A merge is read against its first parent."""
    repository = Repository.around(project.root)
    revision = repository.revision(name)
    shown = repository.ask("log", "-1", "--no-show-signature", _FORMAT, revision.id, "--")
    heading = _heading(shown.decode(errors="replace"))
    if not heading.parents:
        raise InputError(f'"{name}" has no parent in this clone, so it shows no failure.')
    parent = heading.parents[0]
    options = ("-r", "-M", "--name-status", "--relative")
    fields = iter(repository.listing("diff-tree", *options, parent, revision.id))
    changed: dict[str, str | None] = {}
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] == "R" else old
        if status != "D":
            changed[new] = None if status == "A" else old
    return Commit(heading, revision, Revision(repository, parent), changed)


def read_log(project: Project, span: str, limit: int | None) -> list[LogEntry]:
    """The commits of a range, newest first."""
    repository = Repository.around(project.root)
    options = ["--no-show-signature", _FORMAT, "--numstat", "--no-renames", "--relative"]
    options += ["--diff-merges=first-parent", f"--max-count={-1 if limit is None else limit}"]
    try:
        output = repository.ask("log", "-z", *options, "--end-of-options", span, "--")
    except InputError as error:
        raise InputError(f'the history of "{span}" can\'t be read: {error}') from None
    entries: list[LogEntry] = []
    for field in filter(None, output.decode(errors="replace").split("\0")):
        added, tab, rest = field.lstrip("\n").partition("\t")
        if tab and "\n" not in added:
            removed, _, path = rest.partition("\t")
            entries[-1].lines[path] = 0 if added == "-" else int(added) + int(removed)
        else:
            entries.append(LogEntry(_heading(field), {}))
    return entries


def merged_commits(project: Project, merge: CommitHeading) -> set[str]:
    """Those that a merge brought in."""
    span = f"{merge.parents[0]}..{merge.id}"
    return set(Repository.around(project.root).ask("rev-list", span).decode().split()) - {merge.id}


def is_shallow(project: Project) -> bool:
    answer = Repository.around(project.root).ask("rev-parse", "--is-shallow-repository")
    return answer.strip() == b"true"


def merge_base(project: Project, name: str) -> str:
    """The last commit that HEAD, with any merge that is under way, shares with a revision."""
    repository = Repository.around(project.root)
    if name == "HEAD":
        return pending_base(repository)
    try:
        merging = filter(None, [resolve(repository, "MERGE_HEAD")])
        return repository.line("merge-base", repository.revision(name).id, "HEAD", *merging)
    except InputError as error:
        cause = str(error) or f'HEAD and "{name}" share no commit.'
        if is_shallow(project):
            branch = name.removeprefix("origin/")
            wanted = f" +{branch}:refs/remotes/{name}" if branch != name else ""
            cause += (
                f"\nThis clone is shallow. Run `git fetch --unshallow origin{wanted}`, or give "
                "actions/checkout `fetch-depth: 0`."
            )
        raise InputError(cause) from None
