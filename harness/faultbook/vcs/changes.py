"""What has changed since a revision."""

from functools import cached_property

from faultbook.errors import InputError
from faultbook.records.builds import BuildError, is_python, read_text
from faultbook.records.model import Reader
from faultbook.records.project import Project
from faultbook.vcs.repository import Repository, Revision


def text_or_empty(path: str, read: Reader) -> str:
    """An absent or binary file reads as empty."""
    try:
        return read_text(path, read, python=is_python(path))
    except (BuildError, InputError):
        return ""


class Changes:
    """The working tree against a revision."""

    def __init__(self, project: Project, revision: str) -> None:
        self._project = project
        repository = Repository.around(project.root)
        self._revision = repository.revision(revision)
        self.paths: set[str] = set()
        """The files that differ, with those inside submodules."""
        self.tracked: set[str] = set()
        """Those of them that git knows."""
        self._compare(repository, self._revision, "")

    def _compare(self, repository: Repository, revision: Revision | None, prefix: str) -> None:
        """Without a revision to compare with, every file counts as new."""
        if revision:
            options = ("--name-only", "--no-renames", "--relative", "--ignore-submodules=dirty")
            tracked = set(repository.listing("diff", *options, revision.id))
        else:
            tracked = set(repository.listing("ls-files"))
        untracked = set(repository.listing("ls-files", "--others", "--exclude-standard"))
        # Git lists a clone that is no submodule as a folder, and none of its files.
        clones = {path for path in untracked if path.endswith("/")}
        for folder in [*repository.submodules(), *(path.removesuffix("/") for path in clones)]:
            if nested := repository.nested(folder):
                tracked.discard(folder)
                earlier = revision.submodules.get(folder) if revision else None
                self._compare(nested, earlier, f"{prefix}{folder}/")
        self.tracked |= {prefix + path for path in tracked}
        self.paths |= {prefix + path for path in tracked | (untracked - clones)}

    @cached_property
    def moves(self) -> dict[str, str]:
        """The earlier path of each file that git sees as moved."""
        options = ("--name-status", "-M", "--diff-filter=R", "--relative", self._revision.id)
        fields = self._revision.repository.listing("diff", *options)
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def before(self, path: str) -> str:
        return text_or_empty(path, self._revision.read)

    def now(self, path: str) -> str:
        return text_or_empty(path, self._project.read)
