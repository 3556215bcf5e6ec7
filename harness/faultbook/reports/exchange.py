"""What import, export, split and grade did, for a terminal."""

from collections import Counter
from collections.abc import Iterator

from faultbook.exchange.report_types import PLANTED, ExportReport, ImportReport, SplitReport
from faultbook.exchange.swe import BUNDLE, INSTANCES
from faultbook.exchange.tiers import some
from faultbook.reports.text import counted, printable, table

_NAMED = 8


def import_lines(report: ImportReport) -> Iterator[str]:
    for entry in report["imported"]:
        yield printable(f"{entry['status']} {entry['path']}")
        yield from (printable(f"  {note}") for note in entry["notes"] if note != PLANTED)
    reasons, said = Counter(part["reason"] for part in report["skipped"]), Counter[str]()
    for part in report["skipped"]:
        reason = part["reason"]
        said[reason] += 1
        if said[reason] > 10:
            if said[reason] == reasons[reason]:
                yield printable(f"skipped {said[reason] - 10:,} more: {reason}")
            continue
        place = f"{part['file']}:{part['line']}" if part["line"] else part["file"]
        yield printable(f"skipped {part['what']} ({place}): {part['reason']}")
    kinds = Counter(entry["kind"] for entry in report["imported"])
    done = [counted(kinds["case"], "case")]
    if kinds["mutants"]:
        done.append(f"{counted(kinds['mutants'], 'file')} of named mutants")
    if kinds["file"]:
        done.append(counted(kinds["file"], "project file"))
    planted = sum(PLANTED in entry["notes"] for entry in report["imported"])
    if report["imported"]:
        yield (
            f"Imported {', '.join(done)}; skipped {counted(len(report['skipped']), 'part')}. "
        ) + (
            f"Planted a bug in {planted:,}, which passed the gate."
            if planted
            else "No code was run: read it, then run `faultbook check`."
        )
    else:
        yield "Nothing was imported."


def _remarks(manifest: ExportReport) -> Iterator[str]:
    """Cases of which the same is said share a line."""
    said: dict[tuple[str, str], list[str]] = {}
    for case in manifest["cases"]:
        for note in case["notes"]:
            said.setdefault(("note:", note), []).append(case["id"])
    for entry in manifest["skipped"]:
        said.setdefault(("skipped", entry["reason"]), []).append(entry["id"])
    for (word, text), names in said.items():
        yield printable(f"{word} {some(names, _NAMED)}: {text}")


def swe_lines(manifest: ExportReport, out: str) -> Iterator[str]:
    yield from _remarks(manifest)
    yield printable(
        f"Exported {counted(len(manifest['cases']), 'case')} to {out}/{INSTANCES}; skipped "
        f"{len(manifest['skipped']):,}. Each base_commit has the bug, and its patch mends it. "
        f"To get the commits elsewhere, clone {out}/{BUNDLE}."
    )


def export_lines(manifest: ExportReport, out: str) -> Iterator[str]:
    cases = manifest["cases"]
    yield from _remarks(manifest)
    programs = counted(sum(len(case["programs"]) for case in cases), "program")
    files = counted(len({path for case in cases for path in case["files"]}), "project file")
    yield printable(
        f"Exported {counted(len(cases), 'case')} to {out} ({manifest['tier']} tier): "
        f"{programs}, {files}; skipped {len(manifest['skipped']):,}."
    )


def split_lines(report: SplitReport) -> Iterator[str]:
    rows = [
        (name, f"{len(ids):,}", f"{report['shares'][name]:.1%}", f"{report['ratios'][name]:.1%}")
        for name, ids in report["splits"].items()
    ]
    yield from table(("split", "cases", "share", "asked"), rows)
    groups = report["groups"]
    largest = counted(max(map(len, groups)), "case")
    yield f"{counted(len(groups), 'group')} that can't be parted; the largest has {largest}."
    yield from (printable(f"note: {note}") for note in report["notes"])
