"""Which local variable could be mistaken for which."""

import re
from collections import Counter

import libcst as cst

from faultbook.mutation.operators.syntax import Site, Syntax

_FAMILIES = [
    *("xyz", "ijk", "uv", "abc", "mn"),
    *(pair.split() for pair in ("lo hi", "low high", "lower upper", "left right", "min max")),
    *(pair.split() for pair in ("row col", "rows cols", "start end", "width height", "sin cos")),
]
_BINDERS = (cst.AssignTarget, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr)
_GROUPS = (cst.Element, cst.StarredElement, cst.Tuple, cst.List)


def _binder(site: Site) -> Site | None:
    """The node that gives this name a value, if that is why it stands here."""
    while site.parent and isinstance(site.parent.node, _GROUPS):
        site = site.parent
    parent = site.parent.node if site.parent else None
    if isinstance(parent, _BINDERS) and parent.target is site.node:
        return site.parent
    named = isinstance(parent, cst.Param | cst.AsName) and parent.name is site.node
    return site.parent if named else None


def _look_alikes(name: str) -> list[str]:
    """q1 gives q0 and q2, base_x gives base_y, and `left` gives `right`."""
    found = []
    for digit in re.finditer(r"\d", name):
        steps = (int(digit[0]) + step for step in (-1, 1))
        found += [f"{name[: digit.start()]}{step}{name[digit.end() :]}" for step in steps]
    for word in re.finditer(r"[a-z]+|(?<=[a-z])[A-Z]$", name):
        # In a word of two letters the last may be the axis, as in `dx` and `vy`.
        ends = [word.span(), *([(word.end() - 1, word.end())] if len(word[0]) == 2 else [])]
        for start, end in ends:
            part = name[start:end]
            for family in map(list, _FAMILIES):
                if part.lower() in family:
                    at = family.index(part.lower())
                    near = family[max(at - 1, 0) : at] + family[at + 1 : at + 2]
                    found += [
                        name[:start] + (other.upper() if part.isupper() else other) + name[end:]
                        for other in near
                    ]
    return list(dict.fromkeys(found))


class Variables:
    def __init__(self, syntax: Syntax) -> None:
        self.names: set[str] = set()
        """Every name in the source."""
        self._visible: dict[tuple[Site | None, str], list[tuple[int, int]]] = {}
        self._bindings: Counter[tuple[Site | None, str]] = Counter()
        for site in syntax.sites:
            if isinstance(site.node, cst.Name):
                self.names.add(site.node.value)
                if binder := _binder(site):
                    key = (site.function, site.node.value)
                    self._visible.setdefault(key, []).append(self._reach(site, binder, syntax))
                    self._bindings[key] += not isinstance(binder.node, cst.CompFor)

    @staticmethod
    def _reach(site: Site, binder: Site, syntax: Syntax) -> tuple[int, int]:
        """Roughly where the name has a value, so that a mutant is more than a NameError."""
        if isinstance(binder.node, cst.CompFor | cst.Param):
            owners = (cst.BaseComp, cst.Lambda, cst.FunctionDef)
            owner = next(outer for outer in binder.lineage() if isinstance(outer.node, owners))
            return owner.start, owner.end
        return syntax.head(site.statement)[1], len(syntax.source)

    def is_local(self, site: Site, name: str) -> bool:
        return site.function is not None and (site.function, name) in self._visible

    def rebound(self, site: Site, name: str) -> bool:
        """Whether the name gets a value in more than one place."""
        return self._bindings[site.function, name] > 1

    def neighbours(self, site: Site, name: str) -> list[str]:
        """The variables that could be read here instead."""
        parent = site.parent.node if site.parent else None
        label = site.node in (getattr(parent, part, None) for part in ("attr", "keyword", "name"))
        if label or _binder(site) or not self.is_local(site, name):
            return []
        return [
            other
            for other in _look_alikes(name)
            if any(
                start <= site.start < end
                for start, end in self._visible.get((site.function, other), ())
            )
        ]
