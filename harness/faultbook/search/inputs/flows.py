"""What a value in the source is made of, in terms of the entry's parameters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

Origin = tuple[Any, ...]
"""A parameter's name, then the keys that lead into it. None stands for any key."""
Size = tuple[str, bool]
"""A parameter's name, and whether its length is meant."""

LENGTH = object()
"""The key under which a parameter has its length."""


@dataclass(frozen=True)
class DataFlow:
    origins: frozenset[Origin] = frozenset()
    plain: bool = True
    """It is negative only if an input is."""
    total: bool = False
    gaps: frozenset[frozenset[Size]] = frozenset()
    """The pairs whose difference it holds."""

    @property
    def names(self) -> set[str]:
        return {origin[0] for origin in self.origins}

    def at(self, key: object) -> "DataFlow":
        return replace(self, origins=frozenset((*origin, key)[:5] for origin in self.origins))


def joined(flows: Iterable[DataFlow]) -> DataFlow:
    merged = list(flows)
    return DataFlow(
        frozenset().union(*(flow.origins for flow in merged)),
        all(flow.plain for flow in merged),
        any(flow.total for flow in merged),
        frozenset().union(*(flow.gaps for flow in merged)),
    )


def opposed(left: DataFlow, right: DataFlow) -> frozenset[frozenset[Size]]:
    one, other = ({(origin[0], LENGTH in origin) for origin in x.origins} for x in (left, right))
    return frozenset(map(frozenset, product(one - other, other - one)))
