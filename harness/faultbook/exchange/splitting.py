"""Evaluation splits in which related cases never part."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping

from faultbook.errors import InputError
from faultbook.exchange.jsonfiles import parse_json, read_input
from faultbook.exchange.report_types import SplitReport
from faultbook.records.builds import BuildError, build
from faultbook.records.model import Case, Reader

Tie = tuple[str, ...]
"""What cases can have in common. Its first part says what it is."""


def parse_ratios(text: str) -> dict[str, float]:
    ratios: dict[str, float] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, written = (word.strip() for word in part.partition("="))
        try:
            share = float(written)
        except ValueError:
            share = math.nan
        if not name or not 0 <= share <= 1:
            raise InputError(
                f"--ratios takes NAME=SHARE with shares from 0 to 1, as in train=0.8,test=0.2, "
                f'but it has "{part.strip()}".'
            )
        if name in ratios:
            raise InputError(f'--ratios names "{name}" twice.')
        ratios[name] = share
    # Thirds may be written as 0.33.
    if not math.isclose(total := math.fsum(ratios.values()), 1, abs_tol=0.0101):
        raise InputError(f"the shares of --ratios must add up to 1, but they add up to {total:g}.")
    return ratios


def read_kept(path: str, ratios: Mapping[str, float]) -> dict[str, str]:
    """The side of each case in an earlier `split --json`."""
    document = parse_json(read_input(path), path)
    splits = document.get("splits") if isinstance(document, dict) else None
    if not isinstance(splits, dict):
        raise InputError('this is not what `split --json` writes: it has no "splits".', path)
    sides: dict[str, str] = {}
    for side, ids in splits.items():
        if not isinstance(ids, list) or not all(isinstance(name, str) for name in ids):
            raise InputError(f'the split "{side}" must be a list of ids, each in quotes.', path)
        if ids and side not in ratios:
            raise InputError(f'it has the split "{side}", which --ratios must name too.', path)
        for name in ids:
            if sides.setdefault(name, side) != side:
                raise InputError(f'{name} is in both "{sides[name]}" and "{side}".', path)
    return sides


def ties(case: Case, read: Reader) -> Iterator[Tie]:
    if case.evaluation_group:
        yield "an evaluation group", case.evaluation_group.strip()
    yield "a contract", " ".join(case.contract.statement.split()), case.contract.entry or ""
    if not case.repair.withheld:
        try:
            # Cases that name one file have one digest too.
            yield "a repair", build(case.repair, case.repair, read).digest
        except BuildError as error:
            raise InputError(str(error), case.path, error.line) from None


class _Relations:
    def __init__(self, cases: Iterable[Case], read: Reader) -> None:
        self.links: dict[str, list[tuple[str, str]]] = {}
        first: dict[Tie, str] = {}
        for case in cases:
            self.links[case.id] = []
            for tie in ties(case, read):
                if (other := first.setdefault(tie, case.id)) != case.id:
                    self.links[case.id].append((other, tie[0]))
                    self.links[other].append((case.id, tie[0]))

    def reach(self, start: str) -> dict[str, tuple[str, str]]:
        """The cases tied to `start`, each with the one before it and what the two share."""
        found, queue = {start: (start, "")}, [start]
        for name in queue:
            for other, why in self.links[name]:
                if other not in found:
                    found[other] = name, why
                    queue.append(other)
        return found

    def groups(self) -> Iterator[list[str]]:
        seen: set[str] = set()
        for name in sorted(self.links):
            if name not in seen:
                seen.update(group := sorted(self.reach(name)))
                yield group

    def chain(self, one: str, other: str) -> str:
        found, steps = self.reach(other), []
        while one != other:
            following, why = found[one]
            steps.append(f"{one} shares {why} with {following}")
            one = following
        return "; ".join(steps)


def _draw(seed: int, name: str) -> float:
    """From 0 to 1, the same on every machine and release of Python."""
    data = hashlib.sha256(f"{seed} {name}".encode("utf-8", "surrogatepass")).digest()
    # 48 bits fit a float exactly.
    return int.from_bytes(data[:6], "big") / 2**48


def _side(room: Mapping[str, float], size: int, draw: float) -> str:
    """A random side among those with room for the group, or else the one with the most."""
    # Room is a share times a count, which rounding may leave just short of a whole number.
    fitting = {side: left for side, left in room.items() if left >= size - 1e-9}
    draw *= sum(fitting.values())
    for side, left in fitting.items():
        if (draw := draw - left) < 0:
            return side
    return max(room, key=room.__getitem__)


def split(
    cases: Iterable[Case],
    read: Reader,
    ratios: Mapping[str, float],
    *,
    seed: int = 0,
    kept: Mapping[str, str] | None = None,
) -> SplitReport:
    """The report. Raises `InputError` where `kept` sides are tied to each other."""
    relations, kept = _Relations(cases, read), kept or {}
    groups, total = list(relations.groups()), len(relations.links)
    splits: dict[str, list[str]] = {side: [] for side in ratios}
    free = []
    for group in groups:
        sides = {kept[name]: name for name in reversed(group) if name in kept}
        if len(sides) > 1:
            (left, one), (right, other), *_ = sorted(sides.items())
            raise InputError(
                f'{one} is kept in "{left}" and {other} in "{right}", but they must now stay '
                f"together: {relations.chain(one, other)}. Untie them, or split afresh."
            )
        if sides:
            splits[next(iter(sides))] += group
        else:
            free.append(group)
    # The largest first, so that the small ones can even the shares out.
    for group in sorted(free, key=lambda group: (-len(group), _draw(~seed, group[0]))):
        room = {side: r * total - len(splits[side]) for side, r in sorted(ratios.items()) if r}
        splits[_side(room, len(group), _draw(seed, group[0]))] += group
    notes = [f'"{side}" has no cases.' for side, ids in splits.items() if ratios[side] and not ids]
    if gone := sorted(kept.keys() - relations.links.keys()):
        notes.append(f"kept cases that are no longer in the catalogue: {', '.join(gone)}.")
    return {
        "format": 1,
        "seed": seed,
        "ratios": dict(ratios),
        "shares": {side: len(ids) / total for side, ids in splits.items()},
        "splits": {side: sorted(ids) for side, ids in splits.items()},
        "groups": groups,
        "notes": notes,
    }
