"""A mutant: one splice into a source."""

from typing import Literal, NamedTuple

Operators = Literal["all", "mutmut"]
LOGIC = "logic"


class Mutant(NamedTuple):
    id: str
    operator: str
    start: int
    end: int
    """Offsets in characters, into the source with LF line ends."""
    replacement: str
    first_line: int
    last_line: int
    """Of the statement, or the header of the block, that holds the change."""
    function: tuple[int, int]
    """The first and last line of the function around it, or else of that statement."""
    wide: bool
    """It can change behaviour without its own lines being run, as dropping a `yield` does."""
    hidden: bool
    """Its function may be compiled by a decorator, and so run where no probe sees it."""
    in_function: bool = True
    kind: str = LOGIC
    """`logic`, or what it changes that most people would not test."""
    priority: int = 0
    """Among survivors, a higher one is likelier to be a real hole."""

    def apply(self, source: str) -> str:
        return source[: self.start] + self.replacement + source[self.end :]


def position(source: str, offset: int) -> tuple[int, int]:
    """Line and column, both from 1."""
    return source.count("\n", 0, offset) + 1, offset - source.rfind("\n", 0, offset)
