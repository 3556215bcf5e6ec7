"""Making a test case as short and plain as it can be, while it still shows what it showed."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import TypeVar

Found = TypeVar("Found")
Case = TypeVar("Case")


def shrink(
    start: Found,
    reductions: Callable[[Found], Iterable[tuple[Hashable, Case]]],
    first_that_holds: Callable[[Found, list[Case]], Found | None],
    *,
    batch: int,
    rounds: int,
    deadline: float,
) -> Found:
    """Greedily, as Hypothesis does: it takes the first reduction that holds, and starts again.

    `reductions` gives the most promising first, each with a key, and no key is tried twice. They
    are tried `batch` at a time, since a job of its own for each may cost more than they do.
    """
    tried: set[Hashable] = set()

    def untried(found: Found) -> Iterator[Case]:
        for key, case in reductions(found):
            if key not in tried:
                tried.add(key)
                yield case

    best, waiting = start, untried(start)
    for _ in range(rounds):
        if monotonic() > deadline or not (cases := list(islice(waiting, batch))):
            break
        if (better := first_that_holds(best, cases)) is not None:
            best, waiting = better, untried(better)
    return best
