"""An implementation as the full texts that it stands for."""

import codecs
import io
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import islice

from faultbook.records.digests import files_digest, text_digest
from faultbook.records.edits import StaleEdit, apply_edit, each_application
from faultbook.records.model import Edit, Implementation, Reader
from faultbook.records.parts import clean_path


class BuildError(Exception):
    """`code` is the gate's problem code."""

    def __init__(self, code: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.code, self.line = code, line


@dataclass(frozen=True)
class Build:
    """All texts have LF line ends."""

    source: str
    path: str | None = None
    """The live file that `source` is, or stands in for."""
    others: Mapping[str, str] = field(default_factory=dict)
    """Other project files that it changes."""

    @property
    def digest(self) -> str:
        if not self.others:
            return text_digest(self.source)
        return files_digest({self.path or "": self.source, **self.others})


def is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, read: Reader, *, python: bool, line: int | None = None) -> str:
    try:
        data = read(path)
        return decode_source(data) if python else unix_lines(data.decode("utf-8-sig"))
    except OSError as error:
        reason = str(error.strerror)
        if isinstance(error, FileNotFoundError):
            reason += ". Paths start at the project's root, which --root can set"
    except (SyntaxError, UnicodeDecodeError) as error:
        reason = f"it is not UTF-8{', and has no fitting coding line' if python else ''} ({error})"
    raise BuildError("broken-implementation", f"{path} can't be read: {reason}.", line)


def file_bytes(path: str, text: str, original: bytes) -> bytes:
    """`text` as it would be saved in place of `original`."""
    if is_python(path):
        # The new text's own coding line decides, since an edit may have changed that too.
        head = io.BytesIO(text[:1000].encode("ascii", "replace"))
        try:
            return text.encode(tokenize.detect_encoding(head.readline)[0], "backslashreplace")
        except SyntaxError:  # an unknown coding, which importing the file will report
            return text.encode("utf-8", "backslashreplace")
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    return mark + (text.replace("\n", "\r\n") if b"\r\n" in original else text).encode()


def build(implementation: Implementation, repair: Implementation, read: Reader) -> Build:
    """Raises `BuildError`."""
    path = clean_path(repair.file) if repair.file else None
    if implementation.source is not None:
        return Build(unix_lines(implementation.source), path)
    if implementation.file:
        file = clean_path(implementation.file)
        return Build(read_text(file, read, python=is_python(file), line=implementation.line), path)
    texts: dict[str | None, str] = {path: build(repair, repair, read).source}
    originals = {}
    for edit in implementation.edits:
        target = clean_path(edit.file) if edit.file else path
        python = target is None or is_python(target)
        if target is not None and target not in texts:
            try:
                texts[target] = originals[target] = read_text(target, read, python=python)
            except BuildError as error:
                raise BuildError("stale-edit", str(error), edit.line) from None
        try:
            texts[target] = apply_edit(texts[target], edit, python=python)
        except StaleEdit as error:
            message = f"in {target or 'the repair'}, {error}"
            raise BuildError("stale-edit", message, edit.line) from None
    others = {name: texts[name] for name, text in originals.items() if texts[name] != text}
    return Build(texts[path], path, others)


def placements(edits: Sequence[Edit], live: Build, read: Reader) -> Iterator[Build]:
    """A build for each choice of places, where an `old` matches several. Raises `BuildError`."""
    if not edits:
        yield live
        return
    edit, path = edits[0], clean_path(edits[0].file or live.path or "")
    python = is_python(path)
    text = live.source if path == live.path else live.others.get(path)
    text = read_text(path, read, python=python) if text is None else text
    for edited in islice(each_application(text, edit, python=python), 1 if edit.all else None):
        if path == live.path:
            built = Build(edited, path, live.others)
        else:
            built = Build(live.source, live.path, {**live.others, path: edited})
        yield from placements(edits[1:], built, read)
