"""The little of `libcst.matchers` that mutmut's operators use.

Importing the real module takes half a second of every cold run, since it makes a dataclass for
each kind of node.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType

import libcst as cst

_REAL = "libcst.matchers"
_KINDS = (
    *(cst.Name, cst.Lambda, cst.Attribute, cst.AugAssign, cst.ComparisonTarget),
    *(cst.BinaryOperation, cst.UnaryOperation, cst.BooleanOperation),
)
_ANYTHING = object()


@dataclass(frozen=True)
class _NodePattern:
    kinds: tuple[type, ...]
    fields: dict[str, object] = field(default_factory=dict)

    def __or__(self, other: "_NodePattern") -> "_NodePattern":
        assert not self.fields and not other.fields
        return _NodePattern(self.kinds + other.kinds)


def _matches(value: object, pattern: object) -> bool:
    if not isinstance(pattern, _NodePattern):
        return pattern is _ANYTHING or value == pattern
    return type(value) in pattern.kinds and all(
        _matches(getattr(value, name), inner) for name, inner in pattern.fields.items()
    )


def _maker(kind: type) -> Callable[..., _NodePattern]:
    def make(value: object = _ANYTHING, **fields: object) -> _NodePattern:
        return _NodePattern((kind,), fields if value is _ANYTHING else {"value": value, **fields})

    return make


@contextmanager
def light_matchers() -> Iterator[None]:
    """What is imported meanwhile gets these in place of the real ones, unless those are loaded."""
    light = ModuleType(_REAL)
    vars(light).update({kind.__name__: _maker(kind) for kind in _KINDS})
    vars(light).update(matches=_matches, DoNotCare=lambda: _ANYTHING)
    sys.modules.setdefault(_REAL, light)
    try:
        yield
    finally:
        if sys.modules[_REAL] is light:
            del sys.modules[_REAL]
