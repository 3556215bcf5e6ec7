"""The fewest sets that between them hold everything."""

from collections.abc import Hashable, Mapping, Set
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)

_MAX_STEPS = 20_000  # The first cover is a greedy one, so stopping early costs only the proof.


def smallest_cover(sets: Mapping[Name, Set[Hashable]]) -> tuple[list[Name], bool]:
    """Names in their given order, and whether no smaller cover exists. Earlier names win ties.

    Every cover has a set that holds the scarcest member, so trying each of those sets in turn finds
    the smallest. That can take exponential time, so the search ends after a number of steps.
    """
    # The sets are bit masks, one bit a member, since each step subtracts several of them.
    bits: dict[Hashable, int] = {}
    masks = {
        name: sum(bits.setdefault(member, 1 << len(bits)) for member in sorted(members, key=repr))
        for name, members in sets.items()
    }
    holders = {bit: [name for name in masks if masks[name] & bit] for bit in bits.values()}
    scarcest = sorted(holders, key=lambda bit: len(holders[bit]))
    best: list[Name] | None = None
    steps = 0
    # Depth first, the largest gain first, so that the first cover found is a greedy one.
    stack: list[tuple[int, list[Name]]] = [(sum(holders), [])]
    while stack and (best is None or steps < _MAX_STEPS):
        left, chosen = stack.pop()
        steps += 1
        needed = len(chosen) + 1 if left else len(chosen)
        if best is not None and needed >= len(best):
            continue
        if not left:
            best = chosen
            continue
        options = holders[next(bit for bit in scarcest if bit & left)]
        rests: dict[int, Name] = {}
        for name in options:
            rests.setdefault(left & ~masks[name], name)
        ranked = sorted(rests, key=int.bit_count)
        stack += [(rest, [*chosen, rests[rest]]) for rest in reversed(ranked)]
    return [name for name in sets if name in (best or ())], not stack
