"""The open tier's rules: what of a case may be published when its repair may not."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, get_args

from faultbook.exchange.opening.marks import MarkFinder, repaired_lines
from faultbook.exchange.report_types import ExportTier
from faultbook.gate.entries import CaseEntry
from faultbook.records.builds import Build, BuildError, build
from faultbook.records.digests import case_digest, text_digest
from faultbook.records.model import PROSE, Case, Digests, Implementation, Reader

TIERS = get_args(ExportTier)
_NAMED = 3  # so that a message stays on one line


class NotOpen(Exception):
    """Why a case has no place in the open tier. The reason quotes no code."""


def open_case(case: Case, read: Reader, *, strict: bool = False) -> Case:
    """The case with its repair withheld, and the others as full source. Raises `NotOpen`.

    Publish from this case alone: it has no edit, and no digest that depends on the repair.
    If `strict`, it also lacks the prose whose job is to explain the bug.
    """
    if case.repair.withheld:
        return replace(case, contract=replace(case.contract, path=None))
    try:
        repair = build(case.repair, case.repair, read)
        builds = {bad.name: build(bad, case.repair, read) for bad in case.bad}
    except BuildError as error:
        raise NotOpen(f"an implementation can't be built ({error.code}).") from None
    if objection := _objection(builds["failure"], repair):
        raise NotOpen(f'"failure" {objection}')
    fix = MarkFinder(repaired_lines(case, read))

    def harmless(text: str | None, *, explains: bool = False) -> str | None:
        return None if (strict and explains) or fix.in_prose(text or "") else text

    def as_source(bad: Implementation) -> Implementation:
        why = harmless(bad.why, explains=True)
        return replace(bad, source=builds[bad.name].source, file=None, edits=(), why=why)

    told = without_commit(case)
    prose: dict[str, Any] = {
        name: harmless(getattr(told, name), explains=name == "root_cause") for name in PROSE
    }
    opened = replace(
        told,
        **prose,
        title=harmless(told.title) or _plain_title(case),
        contract=replace(case.contract, path=None),
        # A check's origin may describe the mutant of the repair that it was found for.
        checks={label: replace(check, origin=None) for label, check in case.checks.items()},
        repair=Implementation("repair", withheld=True),
        failure=as_source(case.failure),
        attempts={
            name: as_source(attempt)
            for name, attempt in case.attempts.items()
            if not _objection(builds[name], repair) and not fix.in_code(builds[name].source)
        },
        digests=None,
    )
    sealed = {bad.name: text_digest(builds[bad.name].source) for bad in opened.bad}
    return replace(opened, digests=Digests(case_digest(opened), sealed)) if case.digests else opened


def _objection(built: Build, repair: Build) -> str | None:
    if f"\n{repair.source.rstrip()}\n" in f"\n{built.source.rstrip()}\n":
        return f"would ship {repair.path or 'the repair'} unchanged."
    return f"also edits {min(built.others)}, so it is not one source." if built.others else None


def without_commit(case: Case) -> Case:
    """The commit that a case was made from is its fix, and gave it its title and symptom."""
    origin = dict(case.origin or {})
    if origin.pop("commit", None) is None:
        return case
    return replace(case, origin=origin, title=_plain_title(case), symptom=None)


def _plain_title(case: Case) -> str:
    return f"A bug in {case.contract.entry or case.family}"


def open_entry(entry: CaseEntry, opened: Case) -> CaseEntry:
    """A `check` report's entry without the repair's runs, or messages that may quote it."""
    hidden = "The details are left out, since they may show the repair."
    return {
        **entry,
        "title": opened.title,
        "digest": case_digest(opened),
        "problems": [{"code": problem["code"], "message": hidden} for problem in entry["problems"]],
        "notes": [],
        "runs": [run for run in entry["runs"] if run["implementation"] in opened.implementations],
    }


def some(names: Collection[str], most: int = _NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(sorted(names)[:most]) + more
