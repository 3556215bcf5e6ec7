"""Applying `old` → `new` to a text. Python is matched as tokens, anything else as it stands."""

import difflib
import re
import warnings
from functools import lru_cache

from faultbook.records.model import Edit

# Not `tokenize`: that refuses fragments, and splits f-strings differently from 3.12 on.
_TOKEN = re.compile(
    r"(?P<skip>\s+|\#[^\n]*|\\\n)"
    r"|(?P<string>[rRbBuUfFtT]{0,2}(?:'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\""
    r"|'(?:\\.|[^\\'\n])*'|\"(?:\\.|[^\\\"\n])*\"))"
    r"|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?\w*|\w+"
    r"|\*\*=?|//=?|<<=?|>>=?|->|[-+*/%&|^@<>=!:]=|.",
    re.DOTALL,
)

Span = tuple[int, int]


class StaleEdit(Exception):
    """`old` does not match exactly once."""


@lru_cache(maxsize=16)
def _tokens(text: str) -> tuple[list[str], list[Span]]:
    found = [match for match in _TOKEN.finditer(text) if match.lastgroup != "skip"]
    return [match[0] for match in found], [match.span() for match in found]


def _text_matches(text: str, old: str) -> list[Span]:
    return [(m.start(), m.start() + len(old)) for m in re.finditer(f"(?={re.escape(old)})", text)]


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
    strings = [span for word, span in zip(words, spans, strict=True) if word[-1] in "'\""]
    return [
        (start, end)
        for start, end in _text_matches(text, old.strip())
        if any(left < start < right or left < end < right for left, right in strings)
    ]


def matches(text: str, old: str, *, python: bool) -> list[Span]:
    """Every place that `old` names."""
    if python:
        return _token_matches(text, old)
    return _text_matches(text, old) or _text_matches(text, old.strip())


def apply_edit(text: str, edit: Edit, *, python: bool) -> str:
    if edit.all and edit.old in text:
        return text.replace(edit.old, edit.new)
    spans = matches(text, edit.old, python=python)
    if not spans:
        raise StaleEdit(f"`{_short(edit.old)}` matches nothing{_nearest(text, edit.old)}")
    if len(spans) > 1 and not edit.all:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start, _ in spans[:10])
        raise StaleEdit(
            f"`{_short(edit.old)}` matches {len(spans)} times (lines {lines}), but must match "
            "once. Add more of the text around it."
        )
    limit = len(text)
    for start, end in reversed(spans):
        if end <= limit:
            text, limit = _replace(text, start, end, edit, python), start
    return text


def _replace(text: str, start: int, end: int, edit: Edit, python: bool) -> str:
    before, matched, after = text[:start], text[start:end], text[end:]
    if not python:
        return before + (edit.new if matched == edit.old else edit.new.strip()) + after
    new = edit.new.strip()
    line = before[before.rfind("\n") + 1 :]
    if new and line and line == _margin(edit.old.strip("\n")):
        # `old` holds its line's indentation, so `new` can move the line into or out of a block.
        moved = before.removesuffix(line) + edit.new.strip("\n").rstrip() + after
        if _margin(edit.new.strip("\n")) and _compiles(moved):
            return moved
    if "\n" not in new:
        return before + new + after
    indent, margin = _margin(line), _margin(edit.new.strip("\n"))
    first, *rest = new.split("\n")
    shifted = "\n".join([first, *(row and indent + row.removeprefix(margin) for row in rest)])
    # Later lines are written either from the left edge, or as they stand in the file.
    as_in_file = not margin and "\n" in matched and matched == edit.old.strip()
    readings = [
        before + each + after for each in ([new, shifted] if as_in_file else [shifted, new])
    ]
    return next(filter(_compiles, readings), readings[0])


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _short(text: str) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= 120 else f"{flat[:119]}…"


def _nearest(text: str, old: str) -> str:
    wanted = _short(old)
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
    nearest = _short(" ".join(lines[best : best + height]))
    return f". The nearest match is line {best + 1}: `{nearest}`"
