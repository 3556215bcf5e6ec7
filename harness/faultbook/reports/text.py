"""Users' text as terminal lines in which it stays text."""

import re
import unicodedata
from collections.abc import Sequence

import click

# Control characters, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# CI runners obey a line that starts with `::`, or that holds `##[`.
_COMMAND = re.compile(r"(?<=^:)(?=:)|(?<=##)(?=\[|vso\[)")


def printable(text: object) -> str:
    """On one line, with control characters spelt out."""
    spelt = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))
    body = spelt.lstrip()
    return spelt[: len(spelt) - len(body)] + _COMMAND.sub(r"\\", body)


def lines(text: object, indent: str = "") -> list[str]:
    """With its own line breaks and tabs kept."""
    return [indent + printable(line.expandtabs(4)) for line in str(text).rstrip("\n").split("\n")]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (
        character for character in click.unstyle(text) if not unicodedata.combining(character)
    )
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def table(header: Sequence[str], rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Aligned columns, never wrapped, so that each row can be searched for."""
    cells = [list(header), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = (
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in cells
    )
    first, *rest = (indent + row.rstrip() for row in padded)
    return [click.style(first, bold=True), *rest]
