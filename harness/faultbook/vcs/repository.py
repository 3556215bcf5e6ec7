"""Asking git, and reading a revision as a tree of files."""

from __future__ import annotations

import contextlib
import io
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from faultbook.errors import HarnessError, InputError
from faultbook.records.builds import is_python, read_text

_SUBMODULE_MODE = "160000 "
# Git gives these to a hook. They hold only in the hook's own folder, and never in a submodule.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


@dataclass(frozen=True)
class Repository:
    """A repository as seen from `folder`, to which all paths are relative."""

    folder: Path
    location: Mapping[str, str] = field(default_factory=dict)
    """Git's variables for a repository that it would not find from there."""

    @classmethod
    def around(cls, folder: Path) -> Repository:
        """The one whose `.git` is nearest, unless the environment names a nearer work tree."""
        git_dir, work_tree = os.environ.get("GIT_DIR"), os.environ.get("GIT_WORK_TREE", "")
        if not git_dir:
            return cls(folder)
        for top in (folder, *folder.parents):
            if (top / ".git").exists():
                return cls(folder)
            if os.path.isabs(work_tree) and top == Path(work_tree).resolve():
                break
        location = {"GIT_DIR": git_dir, "GIT_WORK_TREE": work_tree}
        return cls(folder, {name: os.path.abspath(path) for name, path in location.items()})

    def nested(self, path: str) -> Repository | None:
        """The submodule or clone that is checked out there, if one is."""
        folder = self.folder / path
        return Repository(folder) if (folder / ".git").exists() else None

    def ask(self, *arguments: str, also_fine: int = 0, feed: bytes | None = None) -> bytes:
        """Standard output. Raises `InputError` with git's own complaint, for another exit code."""
        inherited = {name: text for name, text in os.environ.items() if name not in _HOOK_VARIABLES}
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env={**inherited, **self.location},
                input=feed,
                capture_output=True,
            )
        except OSError as error:
            raise HarnessError(f"git could not be run: {error}") from None
        if done.returncode not in (0, also_fine):
            raise InputError(done.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
        return done.stdout

    def line(self, *arguments: str) -> str:
        return os.fsdecode(self.ask(*arguments)).rstrip("\n")

    def listing(self, command: str, *arguments: str) -> list[str]:
        """The fields that a command prints with `-z`."""
        output = self.ask(command, "-z", *arguments, "--")
        return [os.fsdecode(each) for each in output.split(b"\0") if each]

    def blobs(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """None for one that this clone lacks."""
        output = io.BytesIO(self.ask("cat-file", "--batch", feed="\n".join([*ids, ""]).encode()))
        for _ in ids:
            size = output.readline().split()[-1]
            yield output.read(int(size) + 1)[:-1] if size.isdigit() else None

    def ignores(self, path: str) -> bool:
        """False too where there is no repository, or no git."""
        try:
            return bool(self.ask("check-ignore", "--", path))
        except (InputError, HarnessError):
            return False

    def head(self) -> str:
        """Empty where there is no commit, no repository or no git."""
        try:
            return self.revision("HEAD").id
        except (InputError, HarnessError):
            return ""

    def submodules(self) -> list[str]:
        entries = self.listing("ls-files", "--stage")
        return [each.partition("\t")[2] for each in entries if each.startswith(_SUBMODULE_MODE)]

    def revision(self, name: str) -> Revision:
        try:
            found = self.ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        except InputError as error:
            raise InputError(f'"{name}" is not a git revision of this project: {error}') from None
        return Revision(self, found.decode().strip())


@dataclass(frozen=True)
class Revision:
    """A commit's files, with those of its submodules."""

    repository: Repository
    id: str

    @cached_property
    def submodules(self) -> dict[str, Revision]:
        """By path, those that are checked out and have the commit that this one names."""
        found = {}
        for entry in self.repository.listing("ls-tree", "-r", self.id):
            details, _, path = entry.partition("\t")
            if details.startswith(_SUBMODULE_MODE) and (nested := self.repository.nested(path)):
                with contextlib.suppress(InputError):  # as in a shallow clone
                    found[path] = nested.revision(details.split()[2])
        return found

    def read(self, path: str) -> bytes:
        """Raises `InputError` if there is no such file."""
        try:
            return self.repository.ask("cat-file", "blob", f"{self.id}:./{path}")
        except InputError:
            for folder, revision in self.submodules.items():
                if path.startswith(f"{folder}/"):
                    return revision.read(path.removeprefix(f"{folder}/"))
            raise

    def text(self, path: str) -> str:
        """Raises `BuildError` for a file that is not text."""
        return read_text(path, self.read, python=is_python(path))
