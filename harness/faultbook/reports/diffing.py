"""Differences between two `check` reports, as from two Python versions."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from faultbook.errors import InputError
from faultbook.reports.reading import complaining, read_cases
from faultbook.values.compare import difference
from faultbook.values.display import show
from faultbook.values.plain import decode


class DiffEntry(TypedDict):
    case: str
    where: str
    message: str
    significant: bool


class DiffDocument(TypedDict):
    """`diff --json`"""

    format: int
    passed: bool
    differences: list[DiffEntry]


class _Spot(NamedTuple):
    """Which observation of a case."""

    implementation: str
    variant: int
    check: str
    repeat: int
    """A variant may have a check more than once."""


class _Seen(NamedTuple):
    passed: bool
    outcome: str | None
    value: Any
    written: object
    """The value as the report has it."""
    loose: bool


@dataclass(frozen=True)
class _Facts:
    """What is compared of one case or named mutant."""

    verdict: str
    tolerances: Mapping[str, tuple[float, float]]
    runs: Mapping[tuple[str, int], bool]
    observations: Mapping[_Spot, _Seen]


class Report:
    """Its entries wait on disk, so that memory does not grow with them."""

    passed = False

    def __init__(self) -> None:
        self.places: dict[str, int] = {}
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)

    def add(self, name: str, entry: Mapping[str, Any]) -> None:
        self.places[name] = self._spool.seek(0, os.SEEK_END)
        pickle.dump(_facts(entry), self._spool)

    def get(self, name: str) -> _Facts | None:
        if name not in self.places:
            return None
        self._spool.seek(self.places[name])
        facts: _Facts = pickle.load(self._spool)
        return facts


def read_report(path: Path) -> Report:
    report = Report()
    with complaining(path, "a report of `faultbook check --json`"):
        data = read_cases(path, lambda entry: report.add(str(entry["id"] or entry["path"]), entry))
        if data["format"] != 1:
            raise InputError(
                f"format {data['format']} is not one that this Faultbook reads.", str(path)
            )
        if data["cases"] != []:
            raise ValueError
        for mutant in data.get("mutants", ()):
            report.add(f"{mutant['path']}::{mutant['name']}", mutant)
        report.passed = bool(data["passed"])
    return report


def _facts(entry: Mapping[str, Any]) -> _Facts:
    observations: dict[_Spot, _Seen] = {}
    runs = {}
    for run in entry.get("runs", ()):
        name = (str(run["implementation"]), int(run["variant"]))
        runs[name] = bool(run["passed"])
        for observation in run["observations"]:
            spot = _Spot(*name, str(observation["check"]), repeat=0)
            while spot in observations:
                spot = spot._replace(repeat=spot.repeat + 1)
            passed, actual = bool(observation["passed"]), observation["actual"]
            loose = bool(observation.get("loose"))
            observations[spot] = _Seen(
                passed, observation.get("outcome"), decode(actual), actual, loose
            )
    given = entry.get("tolerances", {})
    tolerances = {
        label: (abs(tolerance["abs"]), abs(tolerance["rel"])) for label, tolerance in given.items()
    }
    return _Facts(str(entry["verdict"]), tolerances, runs, observations)


def changes(first: Report, second: Report) -> Iterator[DiffEntry]:
    if first.passed != second.passed:
        yield DiffEntry(case="", where="the gate", message=_flip(first.passed), significant=True)
    for name in sorted(first.places.keys() | second.places.keys()):
        for where, message, significant in _case_changes(first.get(name), second.get(name)):
            yield DiffEntry(case=name, where=where, message=message, significant=significant)


def _case_changes(one: _Facts | None, other: _Facts | None) -> Iterator[tuple[str, str, bool]]:
    """Each change's place and message, and whether it is significant."""
    if one is None or other is None:
        yield "verdict", f"only in the {'first' if one else 'second'} report", True
        return
    if one.verdict != other.verdict:
        yield "verdict", f"{one.verdict} → {other.verdict}", True
    for run, passed in one.runs.items():
        if other.runs.get(run, passed) != passed:
            yield f"{run[0]}, variant {run[1]}", _flip(passed), True
    for spot in {**one.observations, **other.observations}:
        if found := _observation(spot, one, other):
            yield f'{spot.implementation}, variant {spot.variant}, "{spot.check}"', *found


def _flip(passed_before: bool) -> str:
    return "passed → failed" if passed_before else "failed → passed"


def _observation(spot: _Spot, one: _Facts, other: _Facts) -> tuple[str, bool] | None:
    """What a bad implementation gives may change freely, as long as it still fails."""
    before, after = one.observations.get(spot), other.observations.get(spot)
    if before is None or after is None:
        return f"only in the {'first' if before else 'second'} report", False
    is_repair = spot.implementation == "repair"
    if before.passed != after.passed:
        return f"{_flip(before.passed)} ({_movement(before, after)})", True
    if before.outcome != after.outcome:
        return _movement(before, after), is_repair
    exact = before.written != after.written and difference(after.value, before.value)
    if not exact:
        return None
    moved = _movement(before, after, exact.path)
    if not is_repair:
        return moved, False
    if before.loose and after.loose and after.passed:
        return f"{moved} (the check accepts both)", False
    tolerances = [facts.tolerances.get(spot.check, (0.0, 0.0)) for facts in (one, other)]
    # The two reports may be of different records, so a change counts only beyond both tolerances.
    widest = map(max, *tolerances)
    beyond = bool(difference(after.value, before.value, *widest))
    return f"{moved} ({'beyond' if beyond else 'within'} tolerance)", beyond


def _movement(before: _Seen, after: _Seen, path: Sequence[Any] = ()) -> str:
    """Of the whole result, or of the element that `path` leads to."""
    old, new = before.value, after.value
    if not path:
        return f"{before.outcome or show(old, 60)} → {after.outcome or show(new, 60)}"
    for step in path:
        old, new = old[step], new[step]
    place = "".join(f"[{show(step, 40)}]" for step in path)
    return f"at {place}: {show(old, 60)} → {show(new, 60)}"
