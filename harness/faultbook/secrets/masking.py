"""Masking secrets in what the project's code gives back.

Call `mask(text)` on every text that was captured from that code: a failure's message, its output,
a test's id on its way into a report. It knows the values of this process's environment and of the
files that git ignores in each project that was given to `protect`, which every `Runner` does.
It runs in the harness, never in a worker. Judge first and mask afterwards, so that no verdict
depends on it; and where there is a choice, mask before shortening.

`holds_secret(value)` says that a result must not be pinned in a record or a test.
"""

import base64
import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from faultbook.secrets.finding import (
    SHORTEST,
    ignored_texts,
    is_record,
    known_ignored,
    secrets_in_text,
    secrets_in_variables,
    walk,
)
from faultbook.values.plain import Array, hashable

MASK = "***"
_ELLIPSES = ("...", "…")
_WHOLE_WORD_BELOW = 8
"""A shorter secret is masked only where it is a word of its own."""
_PIECE = re.compile(r"(?=.*\d)(?=.*[^\W\d])\S{10}")
"""A piece of a secret that no ordinary text has by chance. Pytest's diffs keep ten characters."""

_roots: set[Path] = set()


def protect(root: Path) -> None:
    """From now on, masks this project's secrets too. They are looked for when first needed."""
    _roots.add(root)
    for remembered in (known_ignored, _masker, _own_text, _is_public):
        remembered.cache_clear()


def mask(text: str) -> str:
    """With `***` in the place of each secret, or of what is left of one that was cut short."""
    return text if len(text) < SHORTEST else _masker().mask(text)


def mask_value(value: Any) -> Any:
    """A plain value with its texts masked. The very same object if it holds no secret."""
    kind = type(value)
    if kind is float or kind is bool or value is None:
        return value
    if kind is list or kind is tuple or kind is set or kind is frozenset:
        items = list(map(mask_value, value))
        if all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return kind(items)
    if kind is dict:
        pairs = list(value.items())
        masked = mask_value(pairs)
        return value if masked is pairs else {hashable(key): item for key, item in masked}
    if kind is Array:
        data = mask_value(value.data)
        return value if data is value.data else Array(data, value.shape)
    if kind is int:
        return MASK if value in _masker().numbers and not _is_public(str(value)) else value
    if kind is bytes:
        text = value.decode("utf-8", "surrogateescape")
        return value if (shown := mask(text)) == text else shown.encode("utf-8", "surrogateescape")
    if isinstance(value, Number):
        return value
    # A path or a UUID, say, is as secret as its text.
    text = str(value)
    return value if (shown := mask(text)) == text else shown


def holds_secret(value: Any) -> bool:
    return mask_value(value) is not value


def is_secret_file(root: Path, path: str, text: str) -> bool:
    """Whether a file's text must not be shown. Generated code is ignored too, but may be."""
    return path in known_ignored(root) and holds_secret(text)


def _spellings(secret: str) -> Iterator[str]:
    """As it is, as Python, JSON and URLs escape it, and in Base64, as in `Authorization: Basic`."""
    data = os.fsencode(secret)
    yield from (secret, repr(secret)[1:-1], repr(data)[2:-1], json.dumps(secret)[1:-1])
    yield from (quote(data), quote(data, safe=""), quote_plus(data))
    # Base64 works in threes, so there are three ways, less the ends that mix with the neighbours.
    for shift in range(3):
        encoded = base64.b64encode(bytes(shift) + data).decode()
        inner = encoded[-(-shift * 8 // 6) : (shift + len(data)) * 8 // 6]
        if len(inner) >= _WHOLE_WORD_BELOW:
            yield inner


class _Masker:
    """Takes a time that hardly grows with the number of secrets."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._whole = {spelling for secret in secrets for spelling in _spellings(secret)}
        # One text holds every spelling, so a piece of any is found with one `find`. The NULs mark
        # where each starts and ends, for secrets that were cut short.
        self._joined = "\0" + "\0".join(self._whole) + "\0"
        # Most places in a text begin no piece of a secret, and one look-up rules them out.
        self._starts = {self._joined[at : at + SHORTEST] for at in range(len(self._joined))}
        self.numbers = {int(text) for text in self._whole if re.fullmatch("[0-9]{1,99}", text)}

    def mask(self, text: str) -> str:
        parts, copied, skipped = [], 0, 0
        for start in range(len(text) - SHORTEST + 1):
            if start < skipped or text[start : start + SHORTEST] not in self._starts:
                continue
            if end := self._end_of_secret(text, start):
                skipped = end
                if not _is_public(text[start:end]):
                    parts += [text[copied:start], MASK]
                    copied = end
        return "".join([*parts, text[copied:]])

    def _end_of_secret(self, text: str, start: int) -> int | None:
        """Of the longest piece of a secret that starts here, and that is there by no chance."""
        found, place = None, 0
        for end in range(start + SHORTEST, len(text) + 1):
            piece = text[start:end]
            if (place := self._joined.find(piece, place)) < 0:
                break
            if piece in self._whole:
                in_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                is_secret = len(piece) >= _WHOLE_WORD_BELOW or not in_word
            else:
                is_secret = (
                    (text.startswith(_ELLIPSES, end) and f"\0{piece}" in self._joined)
                    or (text.endswith(_ELLIPSES, 0, start) and f"{piece}\0" in self._joined)
                    or bool(_PIECE.match(piece))
                )
            found = end if is_secret else found
        return found


@cache
def _masker() -> _Masker:
    secrets = set(secrets_in_variables(os.environ))
    for root in list(_roots):
        for path, text in ignored_texts(root).items():
            secrets.update(secrets_in_text(Path(path).stem, text))
    return _Masker(secrets)


@cache
def _is_public(text: str) -> bool:
    """What the project's code or records spell out is no secret, as with `PASSWORD=postgres`."""
    return text.encode("utf-8", "surrogatepass") in _own_text()


@cache
def _own_text() -> bytes:
    texts = []
    for root in list(_roots):
        ignored = known_ignored(root)
        for path in walk(root):
            if is_record(path) or (path.endswith(".py") and path not in ignored):
                with contextlib.suppress(OSError):
                    texts += [os.fsencode(path), (root / path).read_bytes()]
    return b"\0".join(texts)
