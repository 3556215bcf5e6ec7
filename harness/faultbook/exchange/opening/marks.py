"""The lines by which a repair is known, and finding them again in code and in prose."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from faultbook.records.builds import build, unix_lines
from faultbook.records.model import Case, Reader

Mark = tuple[str, ...]
"""The tokens of a line, or of two adjacent lines, so that spacing does not count."""

_TOKEN = re.compile(r"\w+|\S")


@lru_cache(maxsize=2**14)  # cases that share a file repeat nearly all of its lines
def _tokens(text: str) -> Mark:
    return tuple(_TOKEN.findall(text.replace("'", '"')))


def _telling(marks: Iterable[Mark]) -> set[Mark]:
    """Without those, such as `else:`, that give nothing away."""
    return {mark for mark in marks if sum(token.replace("_", "a").isalnum() for token in mark) > 1}


def _code(text: str) -> tuple[list[Mark], list[Mark]]:
    """Its lines, and its pairs of adjacent lines, without comments and blank lines."""
    stripped = (line.strip().partition("  #")[0] for line in unix_lines(text).split("\n"))
    lines = [_tokens(line) for line in stripped if line[:1] not in ("", "#")]
    return lines, [(*first, ";", *second) for first, second in pairwise(lines)]


def repaired_lines(case: Case, read: Reader) -> set[Mark]:
    """The lines that the repair has and the failure lacks. Raises `BuildError`.

    A fix that only removes or moves lines shows in which lines are adjacent.
    """
    if case.repair.withheld:
        return set()
    (lines, pairs), (old_lines, old_pairs) = (
        _code(build(version, case.repair, read).source) for version in (case.repair, case.failure)
    )
    return _telling({*lines} - {*old_lines}) or _telling({*pairs} - {*old_pairs})


class MarkFinder:
    """Looks for many marks at once, in a time that does not grow with their number."""

    def __init__(self, marks: Collection[Mark]) -> None:
        self._marks = set(marks)
        # By a mark's first two tokens, so that a place in a text is tried at only a few lengths.
        self._lengths: dict[Mark, set[int]] = {}
        for mark in marks:
            self._lengths.setdefault(mark[:2], set()).add(len(mark))

    def in_prose(self, text: str) -> set[Mark]:
        tokens = _tokens(text)
        return self._marks.intersection(
            tokens[at : at + length]
            for at, start in enumerate(pairwise(tokens))
            for length in self._lengths.get(start, ())
        )

    def in_code(self, text: str) -> set[Mark]:
        """A part of a longer line is other code, but comments are prose."""
        comments = "\n".join(re.findall(r"#(.*)", text))
        lines, pairs = _code(text)
        return self._marks.intersection([*lines, *pairs]) | self.in_prose(comments)
