"""Source text as highlighted lines, and two texts as the few lines in which they differ."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import PythonLexer, TextLexer, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

from faultbook.reports.site.html import text_html

Line = Sequence[tuple[str, str]]
"""Pieces of text, each after its CSS class."""
Span = tuple[int, int]
Marks = list[list[Span]]
"""The columns to mark in each of some rows."""

_CLASSES = (
    *((kind, "c") for kind in (Comment, String.Doc)),
    *((kind, "k") for kind in (Keyword, Operator.Word, Name.Tag)),
    *((kind, "f") for kind in (Name.Function, Name.Class, Name.Decorator, Name.Attribute)),
    (String, "s"),
    (Number, "n"),
)
_WORDS = re.compile(r"\d+\.\d+|\w+|\S")
_CONTEXT = 2
_MAX_DEPTH = 5  # the deepest indentation that site.css has a class for
_MAX_LEXED = 500_000  # characters; a longer text is shown plain, since Pygments is slow
_MAX_WORDS = 1000  # matching words takes quadratic time


@lru_cache(maxsize=32)
def _lexer(path: str | None) -> Lexer:
    lexer: Lexer = PythonLexer()
    if path and not path.endswith(".py"):
        try:
            lexer = get_lexer_for_filename(path)
        except ClassNotFound:
            lexer = TextLexer()
    return lexer


@lru_cache(maxsize=256)
def _class(token: object) -> str:
    return next((name for kind, name in _CLASSES if token in kind), "")  # type: ignore[operator]


def split(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


@lru_cache(maxsize=16)
def lexed(text: str, path: str | None) -> Sequence[Line]:
    """One entry for each line of `split`. A file without a path is Python."""
    rows = split(text)
    lines: list[list[tuple[str, str]]] = [[]]
    lexer = _lexer(path) if len(text) <= _MAX_LEXED else TextLexer()
    for _, token, value in lexer.get_tokens_unprocessed("\n".join(rows) + "\n"):
        name = _class(token)
        for at, piece in enumerate(value.split("\n")):
            if at:
                lines.append([])
            if lines[-1] and lines[-1][-1][0] == name:
                piece = lines[-1].pop()[1] + piece
            lines[-1].append((name, piece))
    return lines[: len(rows)]


def line_html(line: Line, marks: Sequence[Span] = ()) -> Markup:
    """`marks` are ranges of columns, in order."""
    out: list[str] = []
    at = 0
    edges = [edge for span in marks if span[0] < span[1] for edge in span]
    tags = ["<mark>", "</mark>"] * (len(edges) // 2)

    def put(name: str, text: str) -> None:
        if text:
            out.append(f'<i class="{name}">{text_html(text)}</i>' if name else text_html(text))

    for name, text in line:
        while edges and edges[0] <= at + len(text):
            cut = max(edges.pop(0) - at, 0)
            put(name, text[:cut])
            out.append(tags.pop(0))
            text, at = text[cut:], at + cut
        put(name, text)
        at += len(text)
    # The class makes a line that wraps hang further in than its own indentation.
    start = "".join(text for _, text in line[:2]).expandtabs(4)
    depth = min((len(start) - len(start.lstrip(" "))) // 4, _MAX_DEPTH)
    return Markup(f'<code class="d{depth}">{"".join(out + tags)}</code>')


@dataclass(frozen=True)
class Row:
    sign: str
    """`-`, `+`, a space, or nothing for lines that are left out."""
    number: int
    html: Markup


def _words(rows: Sequence[str]) -> list[tuple[int, re.Match[str]]]:
    """Each word, after the index of its row."""
    return [(at, word) for at, row in enumerate(rows) for word in _WORDS.finditer(row)]


def _marks(rows: Sequence[str], kept: Container[int]) -> Marks:
    """Covers the words whose index is not in `kept`. Neighbours in a row share a span."""
    marks: Marks = [[] for _ in rows]
    for index, (at, word) in enumerate(_words(rows)):
        if index in kept:
            continue
        start, end = word.span()
        if marks[at] and index - 1 not in kept:
            start, _ = marks[at].pop()
        marks[at].append((start, end))
    return marks


def _changed_words(old: Sequence[str], new: Sequence[str]) -> tuple[Marks, Marks]:
    """Texts that are very long, or have little in common, get no marks."""
    old_words = [word[0] for _, word in _words(old)]
    new_words = [word[0] for _, word in _words(new)]
    fewer, more = sorted((len(old_words), len(new_words)))
    old_kept: set[int] = set()
    new_kept: set[int] = set()
    if more <= _MAX_WORDS:
        matcher = SequenceMatcher(None, old_words, new_words, autojunk=False)
        for old_start, new_start, size in matcher.get_matching_blocks():
            old_kept.update(range(old_start, old_start + size))
            new_kept.update(range(new_start, new_start + size))
    if 2 * len(old_kept) <= fewer:
        return [[] for _ in old], [[] for _ in new]
    return _marks(old, old_kept), _marks(new, new_kept)


def _signed(sign: str, lines: Sequence[Line], start: int, marks: Marks) -> Iterator[Row]:
    for at, spans in enumerate(marks, start):
        yield Row(sign, at + 1, line_html(lines[at], spans))


class SourceDiff:
    """How `text` differs from `base`, which many implementations share and is lexed once."""

    def __init__(self, text: str, base: str, path: str | None) -> None:
        self._rows, self._base_rows = split(text), split(base)
        self._matcher = SequenceMatcher(None, self._rows, self._base_rows)
        self._base = lexed(base, path)
        self._lines: list[Line] = []
        self._changed: set[int] = set()
        for kind, start, end, base_start, base_end in self._matcher.get_opcodes():
            if kind == "equal":
                self._lines += self._base[base_start:base_end]
            elif start < end:
                self._lines += lexed("\n".join(self._rows[start:end]) + "\n", path)
                self._changed.update(range(start, end))

    def source(self) -> Iterator[tuple[bool, Markup]]:
        """Each line of the text, after whether it is one that differs."""
        return ((at in self._changed, line_html(line)) for at, line in enumerate(self._lines))

    def rows(self, *, base_first: bool = False) -> Iterator[Row]:
        """The text's own lines have a `-` and the base's a `+`, or the reverse."""
        for index, group in enumerate(self._matcher.get_grouped_opcodes(_CONTEXT)):
            if index:
                yield Row("", 0, Markup())
            for place, (kind, start, end, base_start, base_end) in enumerate(group, 1):
                if kind == "equal":
                    yield from self._context(start, end, place == 1, place == len(group))
                    continue
                own, base = _changed_words(
                    self._rows[start:end], self._base_rows[base_start:base_end]
                )
                if base_first:
                    yield from _signed("-", self._base, base_start, base)
                    yield from _signed("+", self._lines, start, own)
                else:
                    yield from _signed("-", self._lines, start, own)
                    yield from _signed("+", self._base, base_start, base)

    def _context(self, start: int, end: int, is_first: bool, is_last: bool) -> Iterator[Row]:
        """Unchanged lines, without blank ones at the outer edges of their group."""
        while is_first and start < end and not self._rows[start].strip():
            start += 1
        while is_last and start < end and not self._rows[end - 1].strip():
            end -= 1
        for at in range(start, end):
            yield Row(" ", at + 1, line_html(self._lines[at]))
