"""Reading a Stryker report, and the witnesses that `strengthen` found for its survivors."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.records.builds import unix_lines
from faultbook.records.digests import text_digest
from faultbook.records.nodes import decode_text

_STATUSES = (*DETECTED, *UNDETECTED, "Ignored", "CompileError", "RuntimeError", "Pending")
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a boolean"}
_WITNESS = ("case", "call", "repair", "mutant")


@dataclass(frozen=True)
class Mutant:
    id: str
    operator: str
    status: str
    reason: str
    start: tuple[int, int]
    end: tuple[int, int]
    """Line and column, from 1. The end is exclusive."""
    replacement: str
    killed_by: tuple[str, ...]


@dataclass(frozen=True)
class MutatedFile:
    key: str
    source: str
    matrix: bool
    mutants: list[Mutant]
    """In the order of the source."""
    tests: Mapping[str, str]
    """The name of each test that reached or killed one of them, by id."""

    @property
    def statuses(self) -> Counter[str]:
        return Counter(each.status for each in self.mutants)


class _Json:
    """A part of a JSON file that knows where it is."""

    def __init__(self, value: Any, file: str, place: str = "") -> None:
        self._value, self._file, self._place = value, file, place

    @classmethod
    def load(cls, path: Path) -> "_Json":
        try:
            return cls(json.loads(decode_text(path.read_bytes(), str(path))), str(path))
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON: {error.msg}.", str(path), error.lineno) from None
        except (RecursionError, ValueError):
            raise InputError(
                "this JSON is too deep, or has too long a number.", str(path)
            ) from None

    def require(self, holds: bool, what: str) -> None:
        if not holds:
            raise InputError(f"{self._place.lstrip('.') or 'the file'} must be {what}.", self._file)

    def to(self, kind: type) -> Any:
        self.require(type(self._value) is kind, _KINDS[kind])
        return self._value

    def get(self, name: str, default: object = None) -> "_Json":
        return _Json(self.to(dict).get(name, default), self._file, f"{self._place}.{name}")

    def members(self) -> Iterator[tuple[str, "_Json"]]:
        return ((name, self.get(name)) for name in self.to(dict))

    def entries(self) -> Iterator["_Json"]:
        for at, item in enumerate(self.to(list)):
            yield _Json(item, self._file, f"{self._place}[{at}]")

    def texts(self) -> list[str]:
        items: list[str] = self.to(list)
        self.require(set(map(type, items)) <= {str}, "a list of texts")
        return items


def _position(data: _Json, lines: int) -> tuple[int, int]:
    line, column = data.get("line").to(int), data.get("column").to(int)
    data.require(1 <= line <= lines and column >= 1, "a place in the file's source")
    return line, column


def _mutant(data: _Json, lines: int) -> Mutant:
    status, location = data.get("status"), data.get("location")
    status.require(status.to(str) in _STATUSES, f"one of {', '.join(_STATUSES)}")
    start, end = (_position(location.get(name), lines) for name in ("start", "end"))
    location.require(start <= end, "a range that starts before it ends")
    return Mutant(
        data.get("id").to(str),
        data.get("mutatorName").to(str),
        status.to(str),
        data.get("statusReason", "").to(str),
        start,
        end,
        unix_lines(data.get("replacement", "").to(str)),
        tuple(dict.fromkeys(data.get("killedBy", []).texts())),
    )


def read_mutation(path: Path) -> list[MutatedFile]:
    return _files(_Json.load(path))


def mutated_files(report: Mapping[str, Any]) -> list[MutatedFile]:
    return _files(_Json(report, "the mutation report"))


def _files(report: _Json) -> list[MutatedFile]:
    names = {
        test.get("id").to(str): test.get("name").to(str)
        for _, file in report.get("testFiles", {}).members()
        for test in file.get("tests").entries()
    }
    files = []
    for key, file in report.get("files").members():
        source, entries = (
            unix_lines(file.get("source").to(str)),
            list(file.get("mutants").entries()),
        )
        lines = source.count("\n") + 1
        mutants = sorted((_mutant(each, lines) for each in entries), key=lambda each: each.start)
        used = {test for each in entries for test in each.get("coveredBy", []).texts()}
        used.update(test for each in mutants for test in each.killed_by)
        tests = {test: names.get(test, test) for test in sorted(used)}
        files.append(MutatedFile(key, source, file.get("matrix", False).to(bool), mutants, tests))
    return sorted(files, key=lambda each: each.key)


def read_witnesses(path: Path, files: list[MutatedFile]) -> dict[str, dict[str, dict[str, str]]]:
    """By file key and mutant id, where they were found for the same source."""
    data = _Json.load(path)
    data.get("format").require(data.get("format").to(int) == 1, "1")
    sources = {each.key: each.source for each in files}
    return {
        key: {
            name: {part: witness.get(part).to(str) for part in _WITNESS}
            for name, witness in file.get("witnesses").members()
        }
        for key, file in data.get("files").members()
        if key in sources and file.get("sha256").to(str) == text_digest(sources[key])
    }
