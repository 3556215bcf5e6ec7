"""Asking git what has changed since a revision."""

import os
import subprocess

from faultbook.errors import HarnessError, InputError
from faultbook.records.builds import BuildError, is_python, read_text
from faultbook.records.model import Reader
from faultbook.records.project import Project


def git(project: Project, *arguments: str) -> bytes:
    """Standard output. Raises `InputError` with git's own complaint."""
    try:
        done = subprocess.run(["git", *arguments], cwd=project.root, capture_output=True)
    except OSError as error:
        raise HarnessError(f"git could not be run: {error}") from None
    if done.returncode:
        raise InputError(done.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return done.stdout


def commit_id(project: Project, revision: str) -> str:
    try:
        found = git(project, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except InputError as error:
        raise InputError(f'"{revision}" is not a git revision of this project: {error}') from None
    return found.decode().strip()


def _text(path: str, read: Reader) -> str:
    try:
        return read_text(path, read, python=is_python(path))
    except (BuildError, InputError):
        return ""


class Changes:
    """The working tree against a revision. An absent or binary file reads as empty."""

    def __init__(self, project: Project, revision: str) -> None:
        self._project = project
        self._commit = commit_id(project, revision)
        self.tracked = self._names(
            "diff", "--name-only", "--no-renames", "--relative", self._commit
        )
        self.paths = self.tracked | self._names("ls-files", "--others", "--exclude-standard")

    def _names(self, command: str, *arguments: str) -> set[str]:
        listing = git(self._project, command, "-z", *arguments, "--")
        return set(map(os.fsdecode, filter(None, listing.split(b"\0"))))

    def before(self, path: str) -> str:
        return _text(path, lambda name: git(self._project, "show", f"{self._commit}:./{name}"))

    def now(self, path: str) -> str:
        return _text(path, self._project.read)
