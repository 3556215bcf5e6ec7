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
        return {each[0] for each in self.origins}

    def at(self, key: object) -> "DataFlow":
        return replace(self, origins=frozenset((*each, key)[:5] for each in self.origins))


def joined(flows: Iterable[DataFlow]) -> DataFlow:
    each = list(flows)
    return DataFlow(
        frozenset().union(*(flow.origins for flow in each)),
        all(flow.plain for flow in each),
        any(flow.total for flow in each),
        frozenset().union(*(flow.gaps for flow in each)),
    )


def opposed(left: DataFlow, right: DataFlow) -> frozenset[frozenset[Size]]:
    one, other = ({(each[0], LENGTH in each) for each in x.origins} for x in (left, right))
    return frozenset(map(frozenset, product(one - other, other - one)))
