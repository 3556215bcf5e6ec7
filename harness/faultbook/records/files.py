"""Writing files so that a run which is killed midway leaves each one whole."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from faultbook.errors import InputError

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` in one step."""
    if path.exists() and not path.is_file():  # a device or pipe can't be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.tmp")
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
    if os.path.lexists(path) and not force:
        raise InputError("the file exists already. Use --force to replace it.", str(path))
    write_file(path, data)


def rewrite_file(path: Path, old: bytes, new: bytes) -> None:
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
