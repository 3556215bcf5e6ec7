"""An export's folder: drafted aside, then put in place of an earlier export and nothing else."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from faultbook.errors import InputError
from faultbook.records.files import remove_stray_drafts, replacing, write_file
from faultbook.records.parts import escapes_root

SUMS = "SHA256SUMS"
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _sum_line(path: str, digest: str) -> str:
    """As `sha256sum` writes it."""
    name = path.translate(str.maketrans(_ESCAPES))
    mark = "" if name == path else "\\"
    return f"{mark}{digest}  {name}\n"


def _earlier(out: Path) -> dict[str, str]:
    """The digests of the export that `out` holds, by path."""
    if not (out / SUMS).is_file() or not (out / "manifest.json").is_file():
        return {}
    plain = {escape: character for character, escape in _ESCAPES.items()}
    listed = re.findall(r"(?m)^\\?([0-9a-f]{64})  (.+)$", os.fsdecode((out / SUMS).read_bytes()))
    found = {re.sub(r"\\.", lambda m: plain.get(m[0], m[0]), path): sum_ for sum_, path in listed}
    return {path: sum_ for path, sum_ in found.items() if not escapes_root(path)}


def publish(draft: Path, out: Path, *, force: bool) -> None:
    """Raises `InputError` before it changes anything. Call it with the project `locked`."""
    files = (path for path in draft.rglob("*") if path.is_file())
    sums = {path.relative_to(draft).as_posix(): sha256(path) for path in files}
    earlier = _earlier(out)
    touched = {*sums, *earlier} if earlier else {*sums, SUMS}
    for path in sorted(touched):
        target = out / path
        if not target.resolve().is_relative_to(out.resolve()):
            raise InputError("a link leads out of the export's folder here.", str(target))
        if target.is_dir():
            raise InputError("this is a folder, but the export has a file there.", str(target))
        known = (sums.get(path), earlier.get(path))
        if target.exists() and not force and sha256(target) not in known:
            raise InputError(
                "no export wrote this file as it stands. Use --force to replace it.", str(target)
            )
    for folder in {(out / path).parent for path in touched}:
        remove_stray_drafts(folder)
    # First, so that an open export never lies beside the repairs of a full one.
    for path in earlier.keys() - sums.keys():
        (out / path).unlink(missing_ok=True)
        for folder in Path(path).parents[:-1]:
            with suppress(OSError):
                (out / folder).rmdir()
    for path in sums:
        with (draft / path).open("rb") as source, replacing(out / path) as stream:
            shutil.copyfileobj(source, stream)
        if os.access(draft / path, os.X_OK):
            shutil.copymode(draft / path, out / path)
    write_file(out / SUMS, os.fsencode("".join(_sum_line(*pair) for pair in sorted(sums.items()))))
