"""What GitHub Actions reads: workflow commands and the step summary, within its limits."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click

from faultbook.reports.text import lines, printable

MAX_ANNOTATIONS = 10
"""Of each level, in one step."""
_MAX_MESSAGE = 4096
_MAX_TITLE = 255
# The characters that a workflow command's message must escape, and those of its properties.
_DATA = "%\r\n"
_PROPERTY = _DATA + ":,"
_MAX_SUMMARY = 2**20 - 1024  # GitHub drops a summary over 1 MiB; the rest is room for `_CUT`
_CUT = "\n_The rest is left out, to keep within GitHub's limit for a summary._\n"
# What starts markup or a link. An underscore inside a word starts none.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.I)


@dataclass(frozen=True)
class Annotation:
    level: str
    title: str
    message: str
    path: str | None = None
    """From the project's root."""
    line: int | None = None


def active() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _escaped(text: str, limit: int, special: str) -> str:
    text = re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", text[: limit + 1])
    # The cut must not leave half of an escape.
    return text if len(text) <= limit else re.sub("%.?$", "", text[: limit - 1]) + "…"


def repository_prefix(root: Path) -> Path:
    """The way from the repository's top down to the project's root."""
    folders = (root, *root.parents)
    # A checkout may lie below the workspace, or have come without its .git.
    top = next((folder for folder in folders if (folder / ".git").exists()), None)
    if top is None and (workspace := os.environ.get("GITHUB_WORKSPACE")):
        top = Path(workspace).resolve()
    return root.relative_to(top) if top and top in folders else Path()


def commands(annotations: Sequence[Annotation], root: Path) -> Iterator[str]:
    prefix = repository_prefix(root)
    for annotation in annotations:
        properties = {
            "file": annotation.path and (prefix / annotation.path).as_posix(),
            "line": annotation.line,
            "title": printable(annotation.title),
        }
        written = ",".join(
            f"{name}={_escaped(str(value), _MAX_TITLE if name == 'title' else 4096, _PROPERTY)}"
            for name, value in properties.items()
            if value
        )
        message = _escaped("\n".join(lines(annotation.message)), _MAX_MESSAGE, _DATA)
        yield f"::{annotation.level} {written}::{message}"


def markdown(text: object) -> str:
    """One line that stays text in a heading, a table or a `<pre>`."""
    shown = printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", shown)


def append_summary(blocks: Iterable[str]) -> None:
    """Whole blocks, for as long as they fit beside what the step has written already."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    with open(path, "ab") as stream:
        room = _MAX_SUMMARY - os.fstat(stream.fileno()).st_size
        for block in blocks:
            data = f"{block}\n".encode()
            if len(data) > room:
                if room >= 0:
                    stream.write(_CUT.encode())
                return
            room -= stream.write(data)


def announce(
    annotations: Iterable[Annotation], blocks: Iterable[str], root: Path, err: bool
) -> None:
    pending = iter(annotations)
    shown = list(islice(pending, MAX_ANNOTATIONS))
    if hidden := sum(1 for _ in pending):
        message = f"GitHub has no room for {hidden:,} more. See the step's summary or its log."
        shown.append(Annotation("notice", "Faultbook", message))
    for line in commands(shown, root):
        click.echo(line, err=err)
    try:
        append_summary(blocks)
    except OSError as error:  # the verdict stands without it
        click.echo(f"warning: the step summary can't be written: {error.strerror}.", err=True)
