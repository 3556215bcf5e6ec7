"""Applying `old` → `new` to a text. Python is matched as tokens, anything else as it stands."""

import difflib
import keyword
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from faultbook.records.model import Edit
from faultbook.values.display import one_line

# Not `tokenize`: that refuses fragments, and splits f-strings differently from 3.12 on.
_TOKEN = re.compile(
    r"(?P<skip>\s+|\#[^\n]*|\\\n)"
    r"|(?P<string>[rRbBuUfFtT]{0,2}(?:'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\""
    r"|'(?:\\.|[^\\'\n])*'|\"(?:\\.|[^\\\"\n])*\"))"
    r"|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?\w*|\w+"
    r"|\*\*=?|//=?|<<=?|>>=?|->|[-+*/%&|^@<>=!:]=|.",
    re.DOTALL,
)
_QUOTED = 120
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_STRING = re.compile(r"""[uU]?([a-zA-Z]*)('''|\"\"\"|'|")(.*)\2""", re.DOTALL)

Span = tuple[int, int]


class StaleEdit(Exception):
    """`old` does not match exactly once."""


@lru_cache(maxsize=16)
def _tokens(text: str) -> tuple[list[str], list[Span]]:
    found = [match for match in _TOKEN.finditer(text) if match.lastgroup != "skip"]
    return [match[0] for match in found], [match.span() for match in found]


def _text_matches(text: str, old: str) -> list[Span]:
    # A lookahead finds overlapping matches too, which make an edit ambiguous.
    starts = (match.start() for match in re.finditer(f"(?={re.escape(old)})", text))
    return [(start, start + len(old)) for start in starts]


def _token_matches(text: str, old: str) -> list[Span]:
    words, spans = _tokens(text)
    wanted = _tokens(old)[0]
    count = len(wanted)
    if not count:
        return []
    whole = [
        (spans[at][0], spans[at + count - 1][1])
        for at, word in enumerate(words)
        if word == wanted[0] and words[at : at + count] == wanted
    ]
    if whole:
        return whole
    # A part of a string is no token of its own, and can only be matched as text.
    # Code that is left only in a docstring is gone, but prose can be edited there.
    strings = _strings(text, docstrings=not _compiles(f"def _(): {old.strip()}"))
    exact, stripped = (
        [span for span in _text_matches(text, part) if _cuts(strings, *span)]
        for part in (old.strip("\n"), old.strip())
    )
    return exact or stripped or _reformatted_matches(text, old)


@lru_cache(maxsize=16)
def _unstyled(text: str) -> list[tuple[int, str]]:
    """The tokens with their indexes, less what a formatter chooses.

    That is the kind of quotes, a comma before a closing bracket, and brackets around a whole value.
    """
    words, spans = _tokens(text)
    dropped, opened = set(), []
    for at, word in enumerate(words):
        if word in _OPENERS:
            opened.append(at)
        elif word in _CLOSERS:
            if at and words[at - 1] == ",":
                dropped.add(at - 1)
            start = opened.pop() if opened else 0
            before = words[start - 1] if start else ""
            starts_value = keyword.iskeyword(before) or before in (",", ":") or before[-1:] == "="
            ends_value = (
                at + 1 == len(words)
                or words[at + 1] in (",", ":", *_CLOSERS)
                or "\n" in text[spans[at][1] : spans[at + 1][0]]
            )
            if word == ")" and starts_value and ends_value and at > start + 1:
                dropped |= {start, at}
    return [(at, _unquoted(word)) for at, word in enumerate(words) if at not in dropped]


def _unquoted(word: str) -> str:
    string = _STRING.fullmatch(word)
    return string[1].lower() + re.sub(r"""\\?['"]""", "'", f"'{string[3]}'") if string else word


def _depth(words: list[str]) -> int:
    return sum((word in _OPENERS) - (word in _CLOSERS) for word in words)


def _reformatted_matches(text: str, old: str) -> list[Span]:
    (words, spans), kept = _tokens(text), _unstyled(text)
    plain, indexes = [word for _, word in kept], [at for at, _ in kept] + [len(words)]
    wanted, depth = [word for _, word in _unstyled(old)], _depth(_tokens(old)[0])
    found = []
    for at, word in enumerate(plain):
        if [word] != wanted[:1] or plain[at : at + len(wanted)] != wanted:
            continue
        # The match takes in the dropped brackets that follow it, until `new` fits in its place.
        first, last = indexes[at], indexes[at + len(wanted) - 1]
        ends = range(last, indexes[at + len(wanted)])
        fitting = (end for end in ends if _depth(words[first : end + 1]) == depth)
        found += [(spans[first][0], spans[end][1]) for end in islice(fitting, 1)]
    return found


def _strings(text: str, *, docstrings: bool = True) -> list[Span]:
    words, spans = _tokens(text)
    return [
        (start, end)
        for previous, word, (start, end) in zip([":", *words], words, spans, strict=False)
        if word[-1] in "'\""
        and (docstrings or not (previous == ":" and _begins_line(text, start) and '"""' in word))
    ]


def _cuts(strings: list[Span], start: int, end: int) -> bool:
    return any(left < start < right or left < end < right for left, right in strings)


def _line_before(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 : at]


def _begins_line(text: str, at: int) -> bool:
    return not _line_before(text, at).strip()


def matches(text: str, old: str, *, python: bool) -> list[Span]:
    """Every place that `old` names."""
    if python:
        return _token_matches(text, old)
    return _text_matches(text, old) or _text_matches(text, old.strip())


def apply_edit(text: str, edit: Edit, *, python: bool) -> str:
    if edit.all and edit.old in text:
        return text.replace(edit.old, edit.new)
    spans = matches(text, edit.old, python=python)
    quoted = one_line(edit.old, _QUOTED)
    if not spans:
        raise StaleEdit(f"`{quoted}` matches nothing{_nearest(text, edit.old)}")
    if len(spans) > 1 and not edit.all:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start, _ in spans[:10])
        raise StaleEdit(
            f"`{quoted}` matches {len(spans)} times (lines {lines}), but must match "
            "once. Add more of the text around it."
        )
    limit = len(text)
    # From the end, so that earlier spans stay where they are. One that overlaps is left.
    for start, end in reversed(spans):
        if end <= limit:
            text, limit = _replace(text, start, end, edit, python), start
    return text


def each_application(text: str, edit: Edit, *, python: bool) -> Iterator[str]:
    """The text with the edit made in one place, for each place that `old` names."""
    spans = matches(text, edit.old, python=python) if edit.old.strip() else []
    if edit.all and spans:
        yield apply_edit(text, edit, python=python)
    yield from (_replace(text, start, end, edit, python) for start, end in spans)


def _replace(text: str, start: int, end: int, edit: Edit, python: bool) -> str:
    before, matched, after = text[:start], text[start:end], text[end:]
    if not python:
        return before + (edit.new if matched == edit.old else edit.new.strip()) + after
    new, line = edit.new.strip(), _line_before(text, start)
    if _cuts(_strings(text), start, end):
        if "\n" not in new and matched == edit.old.strip("\n"):  # here spaces count
            return before + edit.new.strip("\n") + after
    elif after.partition("\n")[0].strip()[:1] not in ("", "#"):
        # A comment at the end of `new` would swallow the rest of the line.
        new = new[: max((right for _, right in _tokens(new)[1]), default=0)]
    if new and line and line == _margin(edit.old.strip("\n")):
        # `old` holds its line's indentation, so `new` can move the line into or out of a block.
        moved = before.removesuffix(line) + edit.new.strip("\n").rstrip() + after
        if _margin(edit.new.strip("\n")) and _compiles(moved):
            return moved
    if "\n" not in new:
        return before + new + after
    # Later lines are written either from the left edge, or as they stand in the file. Only the
    # compiler can tell which, so the likelier reading is taken unless just the other compiles.
    readings = [
        before + reading + after for reading in _readings(new, edit, matched, _margin(line))
    ]
    return next(filter(_compiles, readings), readings[0])


def _readings(new: str, edit: Edit, matched: str, indent: str) -> list[str]:
    """`new` as it is written, and shifted to the match's indentation. The likelier is first."""
    margin = _margin(edit.new.strip("\n"))
    if (edge := _left_edge(matched, edit.old, indent)) is not None:
        indent, margin = edge, ""
    first, *rest = new.split("\n")
    shifted = [indent + row.removeprefix(margin) if row else "" for row in rest]
    readings = [new, "\n".join([first, *shifted])]
    as_in_file = not margin and "\n" in matched and matched == edit.old.strip()
    return readings if as_in_file else readings[::-1]


def _left_edge(matched: str, old: str, indent: str) -> str | None:
    """Where the match leaves its first line's block: the indentation that `old` left out."""
    for (here, _), (there, _) in zip(_tokens(matched)[1][1:], _tokens(old)[1][1:], strict=False):
        if _begins_line(matched, here) and _begins_line(old, there):
            margin = _line_before(matched, here)
            if len(margin) < len(indent):
                return margin.removesuffix(_line_before(old, there))
    return None


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _nearest(text: str, old: str) -> str:
    wanted = one_line(old, _QUOTED)
    matcher = difflib.SequenceMatcher(b=wanted, autojunk=False)
    lines = text.split("\n")[:5000]
    height = old.strip().count("\n") + 1

    def likeness(at: int) -> tuple[int, float]:
        matcher.set_seq1(" ".join(" ".join(lines[at : at + height]).split())[:300])
        shared = sum(block.size for block in matcher.get_matching_blocks() if block.size > 1)
        return shared, matcher.ratio()

    code = [at for at, line in enumerate(lines) if line.strip() and line.strip()[0] != "#"]
    if not code:
        return "."
    best = max(code, key=likeness)
    nearest = one_line(" ".join(lines[best : best + height]), _QUOTED)
    return f". The nearest match is line {best + 1}: `{nearest}`"
