"""The counters behind the probes of `execution/probes.py`."""

from __future__ import annotations

import builtins
import mmap
from itertools import compress

NAME = "__probes__"
"""A builtin, so that no module's own names change."""
_BYTES = 8
_PAGE = 4096
_BLANK = bytes(_PAGE)

# The file's first half is the job's own, and the second is for the processes that it starts.
_ATTACH = """\
import builtins, mmap
with open({file!r}, "r+b") as stream:
    counters = memoryview(mmap.mmap(stream.fileno(), 0)).cast("Q")
builtins.{name} = counters[len(counters) // 2 :]"""


def attachment(file: str) -> str:
    """A statement by which any process that loads a probed source finds the counters."""
    code = _ATTACH.format(file=file, name=NAME)
    # The source may have given any builtin's name another meaning.
    module = '__import__("builtins")'
    return f'"{NAME}" in {module}.__dict__ or {module}.exec({code!a}, {{}})'


class Counters:
    def __init__(self, count: int, file: str | None) -> None:
        self._half = (count * _BYTES // _PAGE + 1) * _PAGE
        if file is None:
            self._memory = mmap.mmap(-1, 2 * self._half)
        else:
            with open(file, "w+b") as stream:
                stream.truncate(2 * self._half)
                self._memory = mmap.mmap(stream.fileno(), 0)
        setattr(builtins, NAME, memoryview(self._memory).cast("Q"))

    def take(self) -> tuple[dict[int, int], dict[int, int]]:
        """By probe, the counts since the last call: of this process and its forks, and others."""
        return self._take(0), self._take(self._half)

    def _take(self, origin: int) -> dict[int, int]:
        counts: dict[int, int] = {}
        # One test runs little of a large project, so most pages are passed over at a glance.
        for start in range(origin, origin + self._half, _PAGE):
            if (page := self._memory[start : start + _PAGE]) != _BLANK:
                self._memory[start : start + _PAGE] = _BLANK
                values = memoryview(page).cast("Q").tolist()
                counts.update(compress(enumerate(values, (start - origin) // _BYTES), values))
        return counts
