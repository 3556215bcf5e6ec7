"""What has become of a file since a commit: where it has moved, and the texts that it has had."""

import difflib
import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from faultbook.errors import InputError
from faultbook.records.project import Project
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.repository import Repository

_MOVED_SHARE = 0.5
"""A new file with this share of a lost file's lines is that file, as it is for git."""
_VERSIONS_AT_ONCE = 50
"""Starting git costs more than reading a file, but most readers stop before the last version."""
_DEFINITION = re.compile(r"^(?:async def|def|class) (\w+)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from|import)\b(?:\([^)]*\)|\\\n|[^\n#])*", re.MULTILINE)


def module_word(path: str) -> str:
    """The last part of the name by which a Python file is imported."""
    return posixpath.basename(path.removesuffix(".py").removesuffix("/__init__"))


def imports(source: str, word: str) -> bool:
    """Whether an import statement has that word."""
    return any(word in re.findall(r"\w+", statement) for statement in _IMPORT.findall(source))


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
        self._in_use = lru_cache(maxsize=256)(self._copy_in_use)

    def today(self, path: str, since: str) -> str | None:
        """None if the file is gone. Moves that are not committed yet count too."""
        if (self.project.root / path).is_file():
            return path
        for rewrite in self._follow(path, since):
            path = rewrite.path
        moved = path if (self.project.root / path).is_file() else self._uncommitted_move(path)
        return self._in_use(moved, since) if moved and moved.endswith(".py") else moved

    def versions(self, path: str, since: str) -> Iterator[str]:
        """Its committed texts after `since`, oldest first."""
        rewrites = list(self._follow(path, since))
        for start in range(0, len(rewrites), _VERSIONS_AT_ONCE):
            batch = rewrites[start : start + _VERSIONS_AT_ONCE]
            blobs = self._repository.blobs([rewrite.blob for rewrite in batch])
            for rewrite, data in zip(batch, blobs, strict=True):
                if data is not None and (
                    text := text_or_empty(rewrite.path, {rewrite.path: data}.__getitem__)
                ):
                    yield text

    def had_words(self, words: str, commit: str) -> bool:
        """Whether a Python file held them in that commit."""
        return bool(self.files_with(words, commit))

    def files_with(self, words: str, commit: str | None = None) -> list[str]:
        """The Python files that held them in that commit, or that hold them now."""
        options = ("-lzwF", "--no-full-name", "--no-color", "-e", words, commit or "--untracked")
        try:
            output = self._repository.ask("grep", *options, "--", "*.py")
        except InputError:  # git's way to say none
            return []
        paths = (os.fsdecode(path) for path in output.split(b"\0") if path)
        return [path.removeprefix(f"{commit}:") for path in paths]

    def _is_imported(self, path: str) -> bool:
        word = module_word(path)
        others = (other for other in self.files_with(word) if other != path)
        return any(imports(text_or_empty(other, self.project.read), word) for other in others)

    def _copy_in_use(self, moved: str, since: str) -> str:
        """Git follows the closest copy of a module. That may be a spare, which nothing imports."""
        if self._is_imported(moved):
            return moved
        text = text_or_empty(moved, self.project.read)
        alike = self._alike(text, [path for path in self._added(since) if path.endswith(".py")])
        # Small files share many lines by chance, so a copy must also have one of its definitions.
        own = set(_DEFINITION.findall(text))
        for path in alike:
            theirs = _DEFINITION.findall(text_or_empty(path, self.project.read))
            if own.intersection(theirs) and self._is_imported(path):
                return path
        return moved

    def _follow(self, path: str, since: str) -> Iterator[_Rewrite]:
        for rewrite in self._rewrites(since):
            if rewrite.old_path == path:
                path = rewrite.path
                yield rewrite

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
        text = text_or_empty(path, self._repository.revision("HEAD").read)
        kind = path.rpartition(".")[2]
        added = [other for other in self._added("HEAD") if other.rpartition(".")[2] == kind]
        return next(iter(self._alike(text, added)), None)

    def _added(self, since: str) -> list[str]:
        options = ("--name-only", "--no-renames", "--relative", "--diff-filter=A")
        untracked = self._repository.listing("ls-files", "--others", "--exclude-standard")
        return self._repository.listing("diff", *options, since) + untracked

    def _alike(self, text: str, paths: list[str]) -> list[str]:
        """Those that could be a later form of the text, the closest first."""
        lines, shares = text.splitlines(), {}
        for path in paths if lines else ():
            theirs = text_or_empty(path, self.project.read).splitlines()
            shares[path] = difflib.SequenceMatcher(None, lines, theirs).quick_ratio()
        close = (path for path, share in shares.items() if share >= _MOVED_SHARE)
        return sorted(close, key=lambda path: -shares[path])
