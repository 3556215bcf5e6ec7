"""Joining the reports of a run's shards into the report of the whole run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from faultbook import __version__
from faultbook.errors import InputError
from faultbook.exchange.grading import summarise
from faultbook.execution.scheduling.shards import gather
from faultbook.gate.report import CheckReport
from faultbook.mutation import stryker
from faultbook.mutation.choices import first_shard
from faultbook.reports.reading import complaining, read_cases

Report = dict[str, Any]
_EXPECTED = "a whole report of a run with --shard"
_SHOWN = {
    "command": "the command",
    "count": "the number of shards",
    "python": "Python's version",
    "faultbook": "Faultbook's version",
}
_DIGESTS = {
    "records": "the records differ",
    "code": "the project's Python files or its pyproject.toml differ",
    "selection": "the cases, mutants or samples that were chosen differ",
}


@dataclass(frozen=True)
class _Part:
    path: Path
    report: Report
    stamp: dict[str, Any]


def _read(path: Path, cases: CheckReport) -> _Part:
    with complaining(path, _EXPECTED):
        report = read_cases(path, cases.add)
        if "shard" not in report:
            raise InputError("this is not the report of a run with --shard.", str(path))
        stamp = report.pop("shard")
        known = stamp["command"] in ("check", "mutate", "grade")
        if report.get("format", 1) != 1 or not known:
            raise InputError(f"Faultbook {__version__} can't merge this report.", str(path))
        if stamp["index"] not in range(1, stamp["count"] + 1):
            raise ValueError
        return _Part(path, report, stamp)


def _mismatch(stamp: dict[str, Any], first: dict[str, Any]) -> str | None:
    for field, name in _SHOWN.items():
        if stamp[field] != first[field]:
            return f"{name} is {stamp[field]} here and {first[field]} there"
    for name, value in stamp["options"].items():
        if value != first["options"][name]:
            flag = f"--{name.replace('_', '-')}"
            return f"{flag} is {_word(value)} here and {_word(first['options'][name])} there"
    return next((cause for field, cause in _DIGESTS.items() if stamp[field] != first[field]), None)


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not given" if value in (None, []) else str(value)


def _read_shards(paths: Sequence[Path], cases: CheckReport) -> list[_Part]:
    """Every shard of one run, in order. The cases of `check` reports go to `cases`."""
    parts: dict[int, _Part] = {}
    files: dict[str, tuple[str, Path]] = {}
    for path in paths:
        part = _read(path, cases)
        first = next(iter(parts.values()), part)
        with complaining(path, _EXPECTED):
            cause, other = _mismatch(part.stamp, first.stamp), first.path
            for name, content in part.stamp["files"].items():
                if not cause and files.setdefault(name, (content, path))[0] != content:
                    cause, other = f"{name} differs", files[name][1]
        if cause:
            raise InputError(f"this is not of the same run as {other}: {cause}.", str(path))
        index, count = part.stamp["index"], part.stamp["count"]
        if (twin := parts.setdefault(index, part)) is not part:
            raise InputError(
                f"shard {index}/{count} is repeated: {twin.path} is it too.", str(path)
            )
    if len(parts) < count:
        absent = (f"{each}/{count}" for each in range(1, count + 1) if each not in parts)
        names = ", ".join(islice(absent, 10)) + ", …" * (count - len(parts) > 10)
        raise InputError(f"{count - len(parts)} of {count} shards missing: {names}.")
    return [parts[index] for index in sorted(parts)]


def _whole(parts: Sequence[_Part], found: int) -> None:
    if found != parts[0].stamp["total"]:
        raise ValueError


def _check(parts: Sequence[_Part], report: CheckReport) -> None:
    for entry in gather([part.report["mutants"] for part in parts]):
        report.add_mutant(entry)
    _whole(parts, report.size + len(report.mutants))
    if report.size != report.verdicts.total():
        raise ValueError
    report.locked, report.python = parts[0].report["locked"], parts[0].report["python"]
    report.recorded_at = min(part.report["recorded_at"] for part in parts)


def _mutate(parts: Sequence[_Part]) -> Report:
    report = parts[0].report
    for key, file in report["files"].items():
        hands = [part.report["files"][key]["mutants"] for part in parts]
        file["mutants"] = gather(hands, first_shard(key))
    _whole(parts, len(list(stryker.mutants(report))))
    return stryker.finish(report)


def _grade(parts: Sequence[_Part]) -> Report:
    results = gather([part.report["results"] for part in parts])
    _whole(parts, len(results))
    scores = summarise(results, parts[0].stamp["options"]["k"])
    notes = {name: said for part in parts for name, said in part.stamp["notes"].items()}
    scores["notes"] += [note for name in sorted(notes) for note in notes[name]]
    began = min(part.report["recorded_at"] for part in parts)
    return parts[0].report | scores | {"recorded_at": began, "results": results}


def merge(paths: Sequence[Path], cases: CheckReport) -> tuple[dict[str, Any], Report]:
    """The first shard's stamp, and the whole report. That of `check` is put into `cases`."""
    parts = _read_shards(paths, cases)
    stamp = parts[0].stamp
    try:
        if stamp["command"] == "check":
            _check(parts, cases)
            return stamp, {}
        return stamp, (_mutate if stamp["command"] == "mutate" else _grade)(parts)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(
            "the shards do not add up to the whole run: one was changed after it was written."
        ) from None
