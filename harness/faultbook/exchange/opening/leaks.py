"""Whose repaired lines show in which published text, and a short account of that."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from faultbook.exchange.opening.marks import Mark, MarkFinder, repaired_lines
from faultbook.exchange.tiers import open_case, some
from faultbook.records.builds import build
from faultbook.records.document import case_document
from faultbook.records.model import Case, Reader

_MAX_GROUPS = 8  # so that the summary fits on a screen


@dataclass
class Leaks:
    """Each of the first two mappings is by the id of the case that is given away."""

    by_cases: dict[str, set[str]] = field(default_factory=dict)
    """A case is among its own if its contract, say, quotes the fix."""
    by_files: dict[str, set[str]] = field(default_factory=dict)
    repairs: dict[str, str] = field(default_factory=dict)
    """Each case's repair, as its path or its digest."""
    paths: set[str] = field(default_factory=set)
    """Those of the repairs that are files."""


def find_leaks(
    cases: Callable[[], Iterable[Case]],
    read: Reader,
    files: Iterable[tuple[str, str]] = (),
    *,
    strict: bool = False,
) -> Leaks:
    """`cases` is called twice, so that none is kept in memory. `files` has names and texts."""
    leaks = Leaks()
    owners: dict[Mark, list[str]] = {}
    for case in cases():
        for mark in repaired_lines(case, read):
            owners.setdefault(mark, []).append(case.id)
        if not case.repair.withheld:
            repair = build(case.repair, case.repair, read)
            leaks.repairs[case.id] = repair.path or repair.digest
            leaks.paths.update(filter(None, [repair.path]))
    finder = MarkFinder(owners)

    def note(found: dict[str, set[str]], marks: set[Mark], where: str) -> None:
        for name in {name for mark in marks for name in owners[mark]}:
            found.setdefault(name, set()).add(where)

    for case in cases():
        opened = open_case(case, read, strict=strict)
        for bad in opened.bad:
            note(leaks.by_cases, finder.in_code(bad.source or ""), case.id)
            note(leaks.by_cases, finder.in_prose(bad.why or ""), case.id)
        for text in _prose(case_document(opened)):
            note(leaks.by_cases, finder.in_prose(text), case.id)
    for name, text in files:
        note(leaks.by_files, finder.in_code(text), name)
    return leaks


def _prose(document: Mapping[str, object]) -> Iterator[str]:
    def texts(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            for item in [*value, *value.values()] if isinstance(value, dict) else value:
                yield from texts(item)

    return texts([value for key, value in document.items() if key not in ("failure", "attempts")])


def leak_summary(leaks: Leaks, published: int) -> list[str]:
    """A line for each cause. A case counts once, under the first cause that it has."""
    causes: dict[str, list[str]] = {}
    for name in sorted(leaks.by_cases.keys() | leaks.by_files.keys()):
        causes.setdefault(_cause(name, leaks), []).append(name)
    if not causes:
        return []
    ranked = sorted(causes.items(), key=lambda pair: -len(pair[1]))
    total = sum(map(len, causes.values()))
    lines = [
        f"the repair of {total:,} of {published:,} published cases can be read off the rest. "
        "Without --no-leak-free, only the largest set that gives none away is published."
    ]
    for cause, names in ranked[:_MAX_GROUPS]:
        example = _example(names[0], leaks)
        lines.append(f"{some(names)}: {cause}. For example, {example}")
    if rest := [name for _, names in ranked[_MAX_GROUPS:] for name in names]:
        lines.append(f"{some(rest)}: for {len(ranked) - _MAX_GROUPS:,} more such causes.")
    return lines


def _siblings(name: str, leaks: Leaks) -> Collection[str]:
    others = leaks.by_cases.get(name, set()) - {name}
    return [other for other in others if leaks.repairs.get(other) == leaks.repairs[name]]


def _cause(name: str, leaks: Leaks) -> str:
    if _siblings(name, leaks):
        repair = leaks.repairs[name]
        shared = repair if repair in leaks.paths else "a repair"
        return f"cases share {shared}, so each one's failure has the others' lines mended"
    if name in leaks.by_cases.get(name, ()):
        return "the case's own contract, checks or comments quote the fix"
    if name in leaks.by_cases:
        return "an unrelated case has the same line"
    return "a shipped file has the same line"


def _example(name: str, leaks: Leaks) -> str:
    places = _siblings(name, leaks) or leaks.by_cases.get(name) or leaks.by_files[name]
    return f"a repaired line of {name} shows in the source of {some(places)}."
