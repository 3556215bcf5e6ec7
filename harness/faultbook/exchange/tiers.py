"""The open tier's rules: what of a case may be published when its repair may not."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from faultbook.records.builds import BuildError, build, unix_lines
from faultbook.records.digests import case_digest, text_digest
from faultbook.records.model import Case, Digests, Implementation, Reader

TIERS = ("open", "full")
_NAMED = 3


class NotOpen(Exception):
    """Why a case has no place in the open tier. The reason quotes no code."""


@lru_cache(maxsize=4096)
def _flat(text: str) -> str:
    """Whole lines of ASCII, so that neither a margin nor a file's encoding hides a text."""
    lines = (line.strip() for line in text.encode("ascii", "ignore").decode().splitlines())
    return "".join(f"\n{line}" for line in lines if line) + "\n"


def holder(text: str, repairs: Mapping[str, str]) -> str | None:
    """Of the ids given by their repair's source, one whose whole repair is in a file's `text`."""
    flat = _flat(text)
    found = (name for source, name in repairs.items() if source.strip() and _flat(source) in flat)
    return next(found, None)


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
        digests=None,
    )
    sealed = {name: text_digest(built.source) for name, built in builds.items()}
    return replace(opened, digests=Digests(case_digest(opened), sealed)) if case.digests else opened


def open_entry(entry: Mapping[str, Any], opened: Case) -> dict[str, Any]:
    """A `check` report's entry without the repair's runs, or messages that may quote it."""
    hidden = "The details are left out, since they may show the repair."
    return {
        **entry,
        "digest": case_digest(opened),
        "problems": [{"code": each["code"], "message": hidden} for each in entry["problems"]],
        "notes": [],
        "runs": [run for run in entry["runs"] if run["implementation"] != "repair"],
    }


def code_lines(text: str) -> set[str]:
    """Without spacing, and without comments and lines such as `else:` that give nothing away."""
    lines = (line.strip() for line in unix_lines(text).split("\n"))
    telling = (line for line in lines if line[:1] != "#" and len(re.findall(r"\w+", line)) > 1)
    return {"".join(line.partition("  #")[0].split()) for line in telling}


def repaired_lines(case: Case, read: Reader) -> set[str]:
    """The `code_lines` that the repair has and the failure lacks. Raises `BuildError`."""
    if case.repair.withheld:
        return set()
    repair, failure = (build(each, case.repair, read) for each in (case.repair, case.failure))
    return code_lines(repair.source) - code_lines(failure.source)


def exposures(repaired: Mapping[str, Iterable[str]], opened: Iterable[Case]) -> Iterator[str]:
    """A warning for each case whose repaired lines, given by id, another case's source shows."""
    owners: dict[str, list[str]] = {}
    for name, lines in repaired.items():
        for line in lines:
            owners.setdefault(line, []).append(name)
    showing: dict[str, list[str]] = {}
    for case in opened:
        shown = {line for bad in case.bad for line in code_lines(bad.source or "")}
        for name in {name for line in shown for name in owners.get(line, ())} - {case.id}:
            showing.setdefault(name, []).append(case.id)
    for name, others in sorted(showing.items()):
        more = f" and {len(others) - _NAMED:,} more" if len(others) > _NAMED else ""
        named = ", ".join(others[:_NAMED])
        yield f"a repaired line of {name} shows in the source of {named}{more}."


@dataclass
class OpenTier:
    cases: list[Case] = field(default_factory=list)
    """As `open_case` gives them."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason, by id."""
    warnings: list[str] = field(default_factory=list)
    """For the publisher, not for the published files."""


def open_tier(cases: Iterable[Case], read: Reader) -> OpenTier:
    """All the rules at once, over cases that are published together."""
    tier, repaired = OpenTier(), {}
    for case in cases:
        try:
            tier.cases.append(open_case(case, read))
            repaired[case.id] = repaired_lines(case, read)
        except NotOpen as reason:
            tier.skipped[case.id] = str(reason)
    tier.warnings += exposures(repaired, tier.cases)
    return tier
