"""Joining the reports of a run's shards into the report of the whole run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from faultbook import __version__
from faultbook.errors import InputError
from faultbook.exchange.grading.summary import summarise
from faultbook.exchange.report_types import GradeReport
from faultbook.execution.sandbox.policy import Level, weakest
from faultbook.execution.scheduling.shards import ShardStamp, gather
from faultbook.gate.entries import CheckDocument
from faultbook.gate.report import CheckReport
from faultbook.mutation import stryker
from faultbook.mutation.choices import first_shard
from faultbook.reports.reading import MALFORMED, complaining, read_cases

_EXPECTED = "a whole report of a run with --shard"
_MAX_NAMED = 10


@dataclass(frozen=True)
class ShardFile:
    path: Path
    stamp: ShardStamp
    report: Any
    """Of the type that the stamp's command writes."""


def _read(path: Path, cases: CheckReport) -> ShardFile:
    report = read_cases(path, cases.add)
    if "shard" not in report:
        raise InputError("this is not the report of a run with --shard.", str(path))
    stamp: ShardStamp = report.pop("shard")
    if stamp["command"] not in ("check", "mutate", "grade") or report.get("format", 1) != 1:
        raise InputError(f"Faultbook {__version__} can't merge this report.", str(path))
    _require(stamp["index"] in range(1, stamp["count"] + 1))
    return ShardFile(path, stamp, report)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("a report was changed after it was written")


def _mismatch(stamp: ShardStamp, other: ShardStamp) -> str | None:
    """The first thing that shows two shards to be of different runs."""
    settings = {
        "the command": (stamp["command"], other["command"]),
        "the number of shards": (stamp["count"], other["count"]),
        "Python's version": (stamp["python"], other["python"]),
        "Faultbook's version": (stamp["faultbook"], other["faultbook"]),
    }
    for name, (here, there) in settings.items():
        if here != there:
            return f"{name} is {here} here and {there} there"
    for name, here in stamp["options"].items():
        if here != (there := other["options"][name]):
            return f"--{name.replace('_', '-')} is {_word(here)} here and {_word(there)} there"
    if stamp["records"] != other["records"]:
        return "the records differ"
    if stamp["code"] != other["code"]:
        return "the project's Python files, its pyproject.toml or other files in git differ"
    if stamp["selection"] != other["selection"]:
        return "the cases, mutants or samples that were chosen differ"
    return None


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not given" if value in (None, []) else str(value)


def _require_same_run(shard: ShardFile, first: ShardFile, readers: dict[str, ShardFile]) -> None:
    """`readers` keeps the first shard that read each data file, since not all read the same."""

    def refusal(other: ShardFile, cause: str) -> InputError:
        return InputError(f"this is not of the same run as {other.path}: {cause}.", str(shard.path))

    if cause := _mismatch(shard.stamp, first.stamp):
        raise refusal(first, cause)
    for name, digest in shard.stamp["files"].items():
        reader = readers.setdefault(name, shard)
        if reader.stamp["files"][name] != digest:
            raise refusal(reader, f"{name} differs")


def read_shards(paths: Sequence[Path], cases: CheckReport) -> list[ShardFile]:
    """Every shard of one run, in order. The cases of `check` reports go to `cases`."""
    shards: dict[int, ShardFile] = {}
    readers: dict[str, ShardFile] = {}
    for path in paths:
        with complaining(path, _EXPECTED):
            shard = _read(path, cases)
            _require_same_run(shard, next(iter(shards.values()), shard), readers)
        index, count = shard.stamp["index"], shard.stamp["count"]
        if index in shards:
            message = f"shard {index}/{count} is repeated: {shards[index].path} is it too."
            raise InputError(message, str(path))
        shards[index] = shard
    if missing := count - len(shards):
        absent = (f"{number}/{count}" for number in range(1, count + 1) if number not in shards)
        names = ", ".join(islice(absent, _MAX_NAMED))
        more = ", …" if missing > _MAX_NAMED else ""
        raise InputError(f"{missing} of {count} shards missing: {names}{more}.")
    return [shards[index] for index in sorted(shards)]


@contextmanager
def _adding_up() -> Iterator[None]:
    try:
        yield
    except MALFORMED:
        raise InputError(
            "the shards do not add up to the whole run: one was changed after it was written."
        ) from None


def _level(reports: Sequence[Any], field: str) -> Level | None:
    """The weakest of the sandbox. None for the reports of earlier releases, which name none."""
    if not any(field in report for report in reports):
        return None
    return weakest(report[field] for report in reports)


@_adding_up()
def merge_check(shards: Sequence[ShardFile], whole: CheckReport) -> None:
    """Completes `whole`, which `read_shards` has given the cases."""
    reports: list[CheckDocument] = [shard.report for shard in shards]
    for entry in gather([report["mutants"] for report in reports]):
        whole.add_mutant(entry)
    _require(whole.size + len(whole.mutants) == shards[0].stamp["total"])
    _require(whole.size == whole.verdicts.total())  # no record came twice
    whole.locked, whole.python = reports[0]["locked"], reports[0]["python"]
    whole.sandbox = _level(reports, "sandbox")
    whole.recorded_at = min(report["recorded_at"] for report in reports)


@_adding_up()
def merge_mutate(shards: Sequence[ShardFile]) -> stryker.MutationReport:
    reports: list[stryker.MutationReport] = [shard.report for shard in shards]
    whole = reports[0]
    for key, file in whole["files"].items():
        by_shard = [report["files"][key]["mutants"] for report in reports]
        file["mutants"] = gather(by_shard, first_shard(key))
    _require(len(list(stryker.mutants(whole))) == shards[0].stamp["total"])
    if level := _level(reports, "sandbox"):
        whole["sandbox"] = level
    if "scope" in whole:  # each shard has the digests of what its own mutants read
        scope, parts = whole["scope"], [report["scope"] for report in reports]
        scope["recordedAt"] = min(part["recordedAt"] for part in parts)
        digests = {path: digest for part in parts for path, digest in part["digests"].items()}
        scope["digests"] = dict(sorted(digests.items()))
    return stryker.finish(whole)


@_adding_up()
def merge_grade(shards: Sequence[ShardFile]) -> GradeReport:
    reports: list[GradeReport] = [shard.report for shard in shards]
    results = gather([report["results"] for report in reports])
    _require(len(results) == shards[0].stamp["total"])
    options = shards[0].stamp["options"]
    summary = summarise(results, options["k"], options.get("by"))
    notes = {name: said for shard in shards for name, said in shard.stamp["notes"].items()}
    for name in sorted(notes):
        summary["notes"] += notes[name]
    began = min(report["recorded_at"] for report in reports)
    whole: GradeReport = {**reports[0], **summary, "recorded_at": began, "results": results}
    if level := _level(reports, "sandbox_level"):
        whole["sandbox_level"] = level
    return whole
