"""The two sides of a review: the merge base, and the working tree."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from faultbook.errors import InputError
from faultbook.execution.workspace.tree import is_record, is_test
from faultbook.records.project import Project
from faultbook.vcs.changes import Changes
from faultbook.vcs.history import merge_base
from faultbook.vcs.lineage import Lineage
from faultbook.vcs.pending import resolve
from faultbook.vcs.repository import Repository, Revision

_COMMIT_VARIABLES = (
    "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",  # GitLab, where the job runs on the merged result
    "CI_MERGE_REQUEST_DIFF_BASE_SHA",
)
_BRANCH_VARIABLES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",  # Azure Pipelines
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CHANGE_TARGET",  # Jenkins
    "CI_DEFAULT_BRANCH",  # GitLab, outside a merge request
)
_USUAL_BRANCHES = ("main", "master", "trunk")
_PROSE = (".md", ".rst")


def default_base(repository: Repository) -> str:
    """The pull request's base in CI, and else the default branch."""
    repository.ask("rev-parse", "--git-dir")  # outside a repository, git says so
    for commit in filter(None, map(os.environ.get, _COMMIT_VARIABLES)):
        return commit
    for branch in filter(None, map(os.environ.get, _BRANCH_VARIABLES)):
        names = [prefix + branch.removeprefix("refs/heads/") for prefix in ("origin/", "")]
        # If neither is here, the error about the first says how to fetch it.
        return next((name for name in names if resolve(repository, name)), names[0])
    if resolve(repository, "origin/HEAD"):
        return repository.line("rev-parse", "--abbrev-ref", "origin/HEAD")
    usual = (prefix + branch for prefix in ("origin/", "") for branch in _USUAL_BRANCHES)
    if found := next((name for name in usual if resolve(repository, name)), None):
        return found
    if len(repository.ask("for-each-ref", "refs/heads", "refs/remotes").splitlines()) <= 1:
        return "HEAD"  # there is no other branch, or no commit yet
    raise InputError(
        "this clone does not say which is the default branch. Name the one to compare with, as in "
        "--base origin/main. In CI, fetch it first."
    )


@dataclass(frozen=True, eq=False)
class ProjectAtBase(Project):
    """It reads as the base did, though the working tree is left alone."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    """The base's contents of the files that the change edits or removes."""
    added: frozenset[str] = frozenset()
    moves: Mapping[str, str] = field(default_factory=dict)

    def read(self, path: str) -> bytes:
        if path in self.added:
            raise FileNotFoundError(2, "The base has no such file", path)
        return self.files[path] if path in self.files else super().read(path)


class LineageAtBase(Lineage):
    """It follows a file no further than the base."""

    project: ProjectAtBase

    def today(self, path: str, since: str) -> str | None:
        found = path if path in self.project.files else super().today(path, since)
        return found and self.project.moves.get(found, found)


class Comparison:
    def __init__(self, project: Project, base: str | None) -> None:
        self.project, self.repository = project, Repository.around(project.root)
        try:
            self.name = base or default_base(self.repository)
            self.base = Revision(self.repository, merge_base(project, self.name))
        except InputError as error:
            raise InputError(f"there is nothing to compare with: {error}") from None
        self.changes = Changes(project, self.base.id)

    @cached_property
    def at_base(self) -> ProjectAtBase:
        files: dict[str, bytes] = {}
        paths = set(self._bearing_on_tests())
        for path in sorted(paths):
            with contextlib.suppress(InputError):  # it is new
                files[path] = self.base.read(path)
        added = frozenset(paths - files.keys())
        return ProjectAtBase(
            **vars(self.project), files=files, added=added, moves=self.changes.moves
        )

    def _bearing_on_tests(self) -> Iterator[str]:
        """Code, and the data beside it. Files at the top are settings, which stay as they are."""
        for path in self.changes.paths:
            file = self.project.root / path
            if path.endswith(_PROSE) or file.is_symlink() or file.is_dir():
                continue
            is_data = any(file.parent.glob("*.py")) and "/" in path
            if path.endswith(".py") or is_test(path) or is_record(path) or is_data:
                yield path
