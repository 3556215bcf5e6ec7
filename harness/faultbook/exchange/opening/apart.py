"""The largest set of names of which no two conflict: a maximum independent set."""

from collections.abc import Iterator, Mapping
from functools import cache

EXACT_UP_TO = 40
"""The exact search is exponential, so a larger tangle is first thinned by a rule of thumb."""


def largest_apart(conflicts: Mapping[str, set[str]]) -> frozenset[str]:
    """Conflicts go both ways, and no name has one with itself. Ties go by the order of names."""

    def tangles(names: frozenset[str]) -> Iterator[frozenset[str]]:
        left = set(names)
        while left:
            found = [left.pop()]
            for name in found:
                near = conflicts[name] & left
                left -= near
                found += near
            yield frozenset(found)

    def loneliest(names: frozenset[str]) -> str:
        return min(names, key=lambda name: (len(conflicts[name] & names), name))

    @cache
    def exact(tangle: frozenset[str]) -> frozenset[str]:
        # A largest set holds any given name or else one of its neighbours, or it could grow.
        first = loneliest(tangle)
        choices = [first, *sorted(conflicts[first] & tangle)]
        return max((best(tangle - conflicts[name] - {name}) | {name} for name in choices), key=len)

    def best(names: frozenset[str]) -> frozenset[str]:
        chosen: set[str] = set()
        due = list(tangles(names))
        while due:
            tangle = due.pop()
            if len(tangle) <= EXACT_UP_TO:
                chosen |= exact(tangle)
            else:
                # Taking the name with the fewest conflicts rules out the fewest others.
                chosen.add(name := loneliest(tangle))
                due += tangles(tangle - conflicts[name] - {name})
        return frozenset(chosen)

    return best(frozenset(conflicts))
