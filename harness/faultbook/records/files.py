"""Writing files so that neither a kill nor a second command loses anything."""

import hashlib
import os
import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from faultbook.errors import HarnessError, InputError
from faultbook.records.project import CACHE, Project

# Windows takes these names for devices, in any folder and with any ending.
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_DRAFT_ENDING = ".faultbook-draft"
_DRAFT = re.compile(rf"\..*\.(\d{{1,9}})-[0-9a-f]{{8}}{re.escape(_DRAFT_ENDING)}", re.DOTALL)
_NEVER_WRITTEN = frozenset({".git", ".tox", ".nox", "node_modules", "__pycache__"})
_LOCK_SECONDS = 120  # the longest holder copies a whole export into place
_CLOCK_SLACK_SECONDS = 5  # a process's start is known only roughly


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """No other command changes the project's files during this block. Blocks must not nest.

    The lock is SQLite's, as it works on every system and ends with its process.
    """
    with ExitStack() as stack:
        try:
            file = project.cache_folder() / "lock"
            database = stack.enter_context(closing(sqlite3.connect(file, timeout=_LOCK_SECONDS)))
            database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            # A read-only project has no lock, and can still be exported.
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                message = f"another command has been writing to this project for {_LOCK_SECONDS} s."
                raise HarnessError(message) from None
        yield


def draft_of(path: Path) -> Path:
    """A new name beside `path`, which says what process it belongs to."""
    return path.with_name(f".{path.name[:50]}.{os.getpid()}-{os.urandom(4).hex()}{_DRAFT_ENDING}")


def remove_stray_drafts(folder: str | Path, names: Iterable[str] | None = None) -> None:
    """Those that killed runs left in this folder. This process must have none there."""
    with suppress(OSError):
        for name in os.listdir(folder) if names is None else names:
            if name.endswith(_DRAFT_ENDING) and _is_stray(draft := Path(folder, name)):
                if draft.is_dir():
                    shutil.rmtree(draft, ignore_errors=True)
                else:
                    draft.unlink(missing_ok=True)


def _is_stray(draft: Path) -> bool:
    import psutil

    if not (found := _DRAFT.fullmatch(draft.name)):
        return False
    try:
        owner = psutil.Process(int(found[1]))
        # Its number may have passed to another, as it does with each start of a container.
        is_younger = owner.create_time() > draft.lstat().st_mtime + _CLOCK_SLACK_SECONDS
        return is_younger or owner.pid == os.getpid() or owner.status() == psutil.STATUS_ZOMBIE
    except (psutil.Error, OSError) as error:
        return isinstance(error, psutil.NoSuchProcess)


def tidy(project: Project) -> None:
    """Removes the stray drafts of the whole project."""
    if not any((project.root / mark).exists() for mark in (CACHE, "cases", "pyproject.toml")):
        return  # any folder at all, which may be huge
    linked = {str(project.root / path) for path in project.link}
    for folder, folders, files in os.walk(project.root):
        remove_stray_drafts(folder, [*folders, *files])
        is_bulk = "pyvenv.cfg" in files or "conda-meta" in folders or folder in linked
        folders[:] = [] if is_bulk else [name for name in folders if name not in _NEVER_WRITTEN]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` in one step."""
    if path.exists() and not path.is_file():  # a device or pipe can't be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        with draft.open("wb") as stream:
            yield stream
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def create_file(path: Path, data: bytes, *, force: bool) -> None:
    """Call it with the project `locked`. A command that has --force advises it by itself."""
    if os.path.lexists(path) and not force:
        raise InputError("the file exists already, so it was left alone.", str(path))
    write_file(path, data)


def rewrite_file(path: Path, old: bytes, new: bytes) -> None:
    """Call it with the project `locked`."""
    if path.read_bytes() != old:
        raise InputError("the file changed while the command ran, so it was left alone.", str(path))
    if new != old:
        write_file(path, new)


def file_name(text: str) -> str:
    """An id or a name as one safe path component. Different texts give different names."""
    safe = re.sub(r"[^A-Za-z0-9._-]+", "-", text)[:80].strip("._-")
    if safe == text and safe and not _RESERVED.fullmatch(safe):
        return safe
    digest = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:8]
    return f"{safe.replace('.', '-')}-{digest}".lstrip("-")
