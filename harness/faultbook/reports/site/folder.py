"""The site's folder, in which only files that an earlier report wrote are replaced or removed."""

import contextlib
import hashlib
import os
import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from faultbook.errors import InputError
from faultbook.records.files import draft_of, remove_stray_drafts, replacing

MANIFEST = ".faultbook-site"
# No part of a name starts with a dot, so none leads out of the folder.
_LINE = re.compile(r"([0-9a-f]{64})  (\w[\w.-]*(?:/\w[\w.-]*)*)\s*", re.ASCII)
_ADVICE = "Move it away, or give --out another folder."
_DIGESTS = "SELECT digest FROM old WHERE name = ?"


def _digest(path: Path) -> str | None:
    """None for anything but a plain file."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class SiteFolder:
    """Files wait in a draft until `publish`, so a run that fails leaves the earlier site whole."""

    def __init__(self, path: Path) -> None:
        self.path, self._draft = path, draft_of(path / "site")
        # On disk, so that memory does not grow with the site.
        self._files = sqlite3.connect("")

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            stack.callback(self._files.close)
            self._files.executescript(
                "CREATE TABLE old (name, digest, PRIMARY KEY (name, digest));"
                "CREATE TABLE new (name PRIMARY KEY, digest);"
            )
            self._read_manifest()
            self._claim("index.html")  # the likeliest clash, said before the gate has run
            stack.pop_all()
        remove_stray_drafts(self.path)
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()
        shutil.rmtree(self._draft, ignore_errors=True)

    def _read_manifest(self) -> None:
        self._files.executemany("INSERT OR IGNORE INTO old VALUES (?, ?)", self._manifest())

    def _manifest(self) -> Iterator[tuple[str, str]]:
        path = self.path / MANIFEST
        if not os.path.lexists(path):
            return
        message = f"this is not the list of a report's files. {_ADVICE}"
        if path.is_symlink() or not path.is_file():
            raise InputError(message, str(path))
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            for number, line in enumerate(stream, 1):
                if found := _LINE.fullmatch(line):
                    yield found[2], found[1]
                elif line.strip():
                    raise InputError(message, str(path), number)

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        draft, digest = self._draft / name, hashlib.sha256()
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            for chunk in chunks:
                stream.write(chunk)
                digest.update(chunk)
        self._files.execute("INSERT INTO new VALUES (?, ?)", [name, digest.hexdigest()])

    def _claim(self, name: str) -> None:
        """Raises unless the place is free, or holds just what a report put there."""
        target = self.path / name
        for part in Path(name).parents[:-1]:
            folder = self.path / part
            if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
                raise InputError(f"the site needs a folder of its own here. {_ADVICE}", str(folder))
        if not os.path.lexists(target):
            return
        known = [row[0] for row in self._files.execute(_DIGESTS, [name])]
        if not known:
            raise InputError(f"no report wrote this, so it was left alone. {_ADVICE}", str(target))
        if _digest(target) not in known:
            message = f"this has changed since a report wrote it, so it was left alone. {_ADVICE}"
            raise InputError(message, str(target))

    def _names(self, query: str) -> Iterator[str]:
        return (row[0] for row in self._files.execute(query))

    def _record(self, query: str) -> None:
        with replacing(self.path / MANIFEST) as stream:
            rows = self._files.execute(f"{query} ORDER BY name")
            stream.writelines(f"{digest}  {name}\n".encode() for name, digest in rows)

    def publish(self) -> None:
        """Call it with the project `locked`."""
        self._read_manifest()  # another report may have come in between
        for name in self._names("SELECT name FROM old UNION SELECT name FROM new"):
            self._claim(name)
        # If this run is killed from here on, the next still knows every file as its own.
        self._record("SELECT * FROM old UNION SELECT * FROM new")
        for name in self._names("SELECT name FROM old EXCEPT SELECT name FROM new"):
            (self.path / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                for part in Path(name).parents[:-1]:
                    (self.path / part).rmdir()
        for name in self._names("SELECT name FROM new"):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self._draft / name).replace(self.path / name)
        self._record("SELECT * FROM new")
