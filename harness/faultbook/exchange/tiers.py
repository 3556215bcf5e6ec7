"""The open tier's rules: what of a case may be published when its repair may not."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import get_args

from faultbook.exchange.report_types import ExportTier
from faultbook.gate.entries import CaseEntry
from faultbook.records.builds import BuildError, build, unix_lines
from faultbook.records.digests import case_digest, text_digest
from faultbook.records.model import Case, Digests, Implementation, Reader

TIERS = get_args(ExportTier)
_NAMED = 3


class NotOpen(Exception):
    """Why a case has no place in the open tier. The reason quotes no code."""


def open_case(case: Case, read: Reader) -> Case:
    """The case with its repair withheld, and the others as full source. Raises `NotOpen`.

    Publish from this case alone: it has no edit, and no digest that depends on the repair.
    """
    if case.repair.withheld:
        return replace(case, contract=replace(case.contract, path=None))
    try:
        repair = build(case.repair, case.repair, read)
        builds = {bad.name: build(bad, case.repair, read) for bad in case.bad}
    except BuildError as error:
        raise NotOpen(f"an implementation can't be built ({error.code}).") from None
    for name, built in builds.items():
        if f"\n{repair.source.rstrip()}\n" in f"\n{built.source.rstrip()}\n":
            raise NotOpen(f'"{name}" would ship {repair.path or "the repair"} unchanged.')
        if built.others:
            raise NotOpen(f'"{name}" also edits {min(built.others)}, so it is not one source.')
    failure, *attempts = (
        replace(bad, source=builds[bad.name].source, file=None, edits=()) for bad in case.bad
    )
    opened = replace(
        case,
        contract=replace(case.contract, path=None),
        # A check's origin may describe the mutant of the repair that it was found for.
        checks={label: replace(check, origin=None) for label, check in case.checks.items()},
        repair=Implementation("repair", withheld=True),
        failure=failure,
        attempts={attempt.name: attempt for attempt in attempts},
        # The commit that a case was made from is its fix.
        origin={key: value for key, value in (case.origin or {}).items() if key != "commit"},
        digests=None,
    )
    sealed = {name: text_digest(built.source) for name, built in builds.items()}
    return replace(opened, digests=Digests(case_digest(opened), sealed)) if case.digests else opened


def open_entry(entry: CaseEntry, opened: Case) -> CaseEntry:
    """A `check` report's entry without the repair's runs, or messages that may quote it."""
    hidden = "The details are left out, since they may show the repair."
    return {
        **entry,
        "digest": case_digest(opened),
        "problems": [{"code": each["code"], "message": hidden} for each in entry["problems"]],
        "notes": [],
        "runs": [run for run in entry["runs"] if run["implementation"] != "repair"],
    }


def _code_lines(text: str) -> list[str]:
    """Without spacing, comments and blank lines."""
    lines = (line.strip().partition("  #")[0] for line in unix_lines(text).split("\n"))
    return [line for line in lines if line[:1] not in ("", "#")]


def _telling(pieces: Iterable[str]) -> set[str]:
    """Without those, such as `else:`, that give nothing away."""
    return {"".join(each.split()) for each in pieces if len(re.findall(r"\w+", each)) > 1}


def _marks(text: str) -> tuple[set[str], set[str]]:
    """Its lines, and its pairs of adjacent lines."""
    lines = _code_lines(text)
    return _telling(lines), _telling(map(";".join, pairwise(lines)))


def repaired_lines(case: Case, read: Reader) -> set[str]:
    """The lines that the repair has and the failure lacks. Raises `BuildError`.

    A fix that only removes or moves lines shows in which lines are adjacent.
    """
    if case.repair.withheld:
        return set()
    (lines, pairs), (old_lines, old_pairs) = (
        _marks(build(each, case.repair, read).source) for each in (case.repair, case.failure)
    )
    return lines - old_lines or pairs - old_pairs


def sources(opened: Case) -> tuple[str, list[str]]:
    return opened.id, [bad.source or "" for bad in opened.bad]


def exposures(
    repaired: Mapping[str, Iterable[str]], published: Iterable[tuple[str, Iterable[str]]]
) -> Iterator[str]:
    """A warning for each case whose repaired lines, given by id, another name's texts show."""
    owners: dict[str, list[str]] = {}
    for name, lines in repaired.items():
        for line in lines:
            owners.setdefault(line, []).append(name)
    showing: dict[str, list[str]] = {}
    for other, texts in published:
        shown = {mark for text in texts for marks in _marks(text) for mark in marks}
        for name in {name for mark in shown for name in owners.get(mark, ())} - {other}:
            showing.setdefault(name, []).append(other)
    for name, others in sorted(showing.items()):
        yield f"a repaired line of {name} shows in the source of {some(others)}."


def some(names: Collection[str], most: int = _NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(sorted(names)[:most]) + more
