"""Differences between two `check` reports, as from two Python versions."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.reports.reading import complaining, read_cases
from faultbook.values.compare import difference
from faultbook.values.display import show
from faultbook.values.plain import decode


@dataclass(frozen=True)
class Change:
    case: str
    where: str
    message: str
    significant: bool


@dataclass(frozen=True)
class _Facts:
    """What is compared of one case or named mutant."""

    verdict: str
    tolerances: Mapping[str, tuple[float, float]]
    runs: Mapping[tuple[str, int], bool]
    observations: Mapping[tuple[str, int, str, int], tuple[bool, str | None, Any, Any]]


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
        data = read_cases(path, lambda each: report.add(str(each["id"] or each["path"]), each))
        if data["format"] != 1:
            raise InputError(
                f"format {data['format']} is not one that this Faultbook reads.", str(path)
            )
        if data["cases"] != []:
            raise ValueError
        for each in data.get("mutants", ()):
            report.add(f"{each['path']}::{each['name']}", each)
        report.passed = bool(data["passed"])
    return report


def _facts(entry: Mapping[str, Any]) -> _Facts:
    observations: dict[Any, Any] = {}
    runs = {}
    for run in entry.get("runs", ()):
        name = (str(run["implementation"]), int(run["variant"]))
        runs[name] = bool(run["passed"])
        for each in run["observations"]:
            key = (*name, str(each["check"]), 0)
            while key in observations:  # a variant may repeat a check
                key = (*key[:3], key[3] + 1)
            actual = each["actual"]
            observations[key] = (bool(each["passed"]), each.get("outcome"), decode(actual), actual)
    given = entry.get("tolerances", {})
    tolerances = {label: (abs(each["abs"]), abs(each["rel"])) for label, each in given.items()}
    return _Facts(str(entry["verdict"]), tolerances, runs, observations)


def changes(first: Report, second: Report) -> Iterator[Change]:
    if first.passed != second.passed:
        yield Change("", "the gate", f"{_word(first.passed)} → {_word(second.passed)}", True)
    for name in sorted(first.places.keys() | second.places.keys()):
        one, other = first.get(name), second.get(name)
        if one is None or other is None:
            yield Change(
                name, "verdict", f"only in the {'first' if one else 'second'} report", True
            )
            continue
        if one.verdict != other.verdict:
            yield Change(name, "verdict", f"{one.verdict} → {other.verdict}", True)
        for run, passed in one.runs.items():
            if other.runs.get(run, passed) != passed:
                flip = f"{_word(passed)} → {_word(not passed)}"
                yield Change(name, f"{run[0]}, variant {run[1]}", flip, True)
        for key in {**one.observations, **other.observations}:
            if found := _observation(key, one, other):
                yield Change(name, f'{key[0]}, variant {key[1]}, "{key[2]}"', *found)


def _word(passed: bool) -> str:
    return "passed" if passed else "failed"


def _observation(key: Any, one: _Facts, other: _Facts) -> tuple[str, bool] | None:
    if key not in one.observations or key not in other.observations:
        return f"only in the {'first' if key in one.observations else 'second'} report", False
    passed, outcome, value, written = one.observations[key]
    now_passed, now_outcome, now_value, now_written = other.observations[key]
    moved = f"{outcome or show(value, 60)} → {now_outcome or show(now_value, 60)}"
    if passed != now_passed:
        return f"{_word(passed)} → {_word(now_passed)} ({moved})", True
    if outcome != now_outcome:
        return moved, key[0] == "repair"
    exact = written != now_written and difference(now_value, value)
    if not exact:
        return None
    if exact.path:
        for step in exact.path:
            value, now_value = value[step], now_value[step]
        place = "".join(f"[{show(step, 40)}]" for step in exact.path)
        moved = f"at {place}: {show(value, 60)} → {show(now_value, 60)}"
    if key[0] != "repair":
        return moved, False
    tolerance = map(max, *(each.tolerances.get(key[2], (0.0, 0.0)) for each in (one, other)))
    beyond = bool(difference(other.observations[key][2], one.observations[key][2], *tolerance))
    return f"{moved} ({'beyond' if beyond else 'within'} tolerance)", beyond
