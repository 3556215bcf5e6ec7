"""The two sides of a review: the merge base, and the working tree."""

import configparser
import contextlib
import os
import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from faultbook.errors import InputError
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import is_record, is_test
from faultbook.pytest_runner.suite import Suite
from faultbook.records.project import Project
from faultbook.vcs.changes import Changes, text_or_empty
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
PROSE = (".md", ".rst")
_PYTEST_ONLY = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
_PYTEST_SETTINGS = (*_PYTEST_ONLY, "pyproject.toml", "tox.ini", "setup.cfg")
"""In the order in which pytest looks for them."""


def is_pytest_settings(path: str) -> bool:
    return posixpath.basename(path) in _PYTEST_SETTINGS


def _pytest_section(path: str, text: str) -> object:
    """The rest of such a file changes with every release, and bears on no test."""
    if posixpath.basename(path) in _PYTEST_ONLY:
        return text
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text).get("tool", {}).get("pytest")
        parser = configparser.RawConfigParser(strict=False)
        parser.read_string(text)
        return [parser.items(name) for name in parser.sections() if name.endswith("pytest")]
    except (ValueError, AttributeError, configparser.Error):  # pytest will say what is wrong
        return text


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
    """The base's contents of the files that the change edits or removes. A `conftest.py` or a
    file of settings that it adds is here too, empty, since pytest would find it by itself."""
    added: frozenset[str] = frozenset()
    moves: Mapping[str, str] = field(default_factory=dict)

    def read(self, path: str) -> bytes:
        if path in self.added:
            raise FileNotFoundError(2, "The base has no such file", path)
        return self.files[path] if path in self.files else super().read(path)

    @property
    def has_other_rules(self) -> bool:
        """Whether a file has changed that can decide which tests run in other files."""
        shared = (path for path in self.files if not is_test_module(path))
        return any(is_test(path) or is_pytest_settings(path) for path in shared)

    def with_its_settings(self, suite: Suite) -> Suite:
        """For a run on `files`, among which the change's new tests may be unable to load."""
        arguments = ["--continue-on-collection-errors"]
        if not self.added.isdisjoint(_PYTEST_ONLY):  # even empty, such a file hides the others
            sections = ((x, text_or_empty(x, self.read)) for x in _PYTEST_SETTINGS)
            arguments += [f"-c{path}" for path, x in sections if _pytest_section(path, x)][:1]
        program = replace(suite.program, pytest_args=(*suite.program.pytest_args, *arguments))
        return replace(suite, program=program)


class LineageAtBase(Lineage):
    """It follows a file no further than the base."""

    project: ProjectAtBase

    def today(self, path: str, since: str) -> str | None:
        found = path if path in self.project.files else super().today(path, since)
        return found and self.project.moves.get(found, found)


class LineageInOneStep(LineageAtBase):
    """To follow a function commit by commit takes seconds, which a long shot is not worth."""

    def versions(self, path: str, since: str) -> Iterator[str]:
        return iter(())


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
        found_by_name = (x for x in added if x.endswith("conftest.py") or is_pytest_settings(x))
        files |= dict.fromkeys(found_by_name, b"")
        return ProjectAtBase(
            **vars(self.project), files=files, added=added, moves=self.changes.moves
        )

    def _bearing_on_tests(self) -> Iterator[str]:
        """Code, and the data beside it. Of the settings at the top, only pytest's count."""
        changes = self.changes
        for path in changes.paths:
            file = self.project.root / path
            if path.endswith(PROSE) or file.is_symlink() or file.is_dir():
                continue
            is_data = any(file.parent.glob("*.py")) and "/" in path
            if is_pytest_settings(path):
                texts = changes.before(path), changes.now(path)
                if _pytest_section(path, texts[0]) != _pytest_section(path, texts[1]):
                    yield path
            elif path.endswith(".py") or is_test(path) or is_record(path) or is_data:
                yield path
