"""What has become of a file since a commit: where it has moved, and the texts that it has had."""

import contextlib
import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from faultbook.errors import InputError
from faultbook.records.builds import BuildError, is_python, read_text
from faultbook.records.project import Project
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.repository import Repository

_MOVED_SHARE = 0.5
"""A new file with this share of a lost file's lines is that file, as it is for git."""


@dataclass(frozen=True)
class _Rewrite:
    """What one commit did to one file."""

    old_path: str
    path: str
    blob: str


class Lineage:
    """It follows the first parents of HEAD, so a merged branch is one step."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._repository = Repository.around(project.root)
        self._rewrites = lru_cache(maxsize=8)(self._read_rewrites)
        self._text = lru_cache(maxsize=1024)(self._read_text)

    def today(self, path: str, since: str) -> str | None:
        """None if the file is gone. Moves that are not committed yet count too."""
        if (self.project.root / path).is_file():
            return path
        for rewrite in self._follow(path, since):
            path = rewrite.path
        return path if (self.project.root / path).is_file() else self._uncommitted_move(path)

    def versions(self, path: str, since: str) -> Iterator[str]:
        """Its committed texts after `since`, oldest first."""
        for rewrite in self._follow(path, since):
            with contextlib.suppress(BuildError, InputError):  # not text, or not in this clone
                yield self._text(rewrite.path, rewrite.blob)

    def had_words(self, words: str, commit: str) -> bool:
        """Whether a Python file held them in that commit."""
        try:
            self._repository.ask("grep", "--quiet", "-wF", "-e", words, commit, "--", "*.py")
        except InputError:  # git's way to say no
            return False
        return True

    def _follow(self, path: str, since: str) -> Iterator[_Rewrite]:
        for rewrite in self._rewrites(since):
            if rewrite.old_path == path:
                path = rewrite.path
                yield rewrite

    def _read_text(self, path: str, blob: str) -> str:
        data = self._repository.ask("cat-file", "blob", blob)
        return read_text(path, lambda _: data, python=is_python(path))

    def _read_rewrites(self, since: str) -> list[_Rewrite]:
        span = f"{since}..HEAD"
        # Until a branch is merged, the main line's commits do not hold what was done on it.
        descendants = set(self._repository.ask("rev-list", "--ancestry-path", span).split())
        options = ("--first-parent", "-m", "--reverse", "--raw", "--no-abbrev", "-M", "--relative")
        fields = iter(
            self._repository.listing("log", "--no-show-signature", "--format=%H", *options, span)
        )
        rewrites, counts = [], False
        for field in fields:
            if not field.lstrip().startswith(":"):
                counts = field.strip().encode() in descendants
                continue
            *_, blob, status = field.split()
            old_path = next(fields)
            path = next(fields) if status[0] in "RC" else old_path
            if counts and status[0] in "MRA":
                rewrites.append(_Rewrite(old_path, path, blob))
        return rewrites

    def _uncommitted_move(self, path: str) -> str | None:
        repository = self._repository
        lines = text_or_empty(path, repository.revision("HEAD").read).splitlines()
        options = ("--name-only", "--no-renames", "--relative", "--diff-filter=A")
        added = repository.listing("diff", *options, "HEAD")
        added += repository.listing("ls-files", "--others", "--exclude-standard")
        shares = {}
        for other in added:
            if lines and other.rpartition(".")[2] == path.rpartition(".")[2]:
                theirs = text_or_empty(other, self.project.read).splitlines()
                shares[other] = difflib.SequenceMatcher(None, lines, theirs).quick_ratio()
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= _MOVED_SHARE else None
