"""A `check` report. Entries wait on disk, so that memory does not grow with the catalogue."""

import datetime
import json
import os
import platform
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, Self

from faultbook.errors import ExitCode, InputError
from faultbook.execution.sandbox.policy import Level
from faultbook.execution.scheduling.shards import ShardStamp
from faultbook.gate.entries import CaseEntry, CheckDocument, CheckHeader, GateEntry, NamedEntry
from faultbook.gate.verdicts import exit_code


def recorded_at() -> str:
    """Now, or SOURCE_DATE_EPOCH."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        now = datetime.datetime.now(datetime.UTC)
        moment = datetime.datetime.fromtimestamp(int(epoch), datetime.UTC) if epoch else now
    except (ValueError, OverflowError, OSError):
        raise InputError(f'SOURCE_DATE_EPOCH must be seconds since 1970, not "{epoch}".') from None
    return moment.isoformat(timespec="seconds")


def json_bytes(data: object) -> bytes:
    """Strict JSON. A lone surrogate, which UTF-8 can't hold, becomes its JSON escape."""
    return json.dumps(data, ensure_ascii=False, allow_nan=False).encode("utf-8", "backslashreplace")


class _Spooled(NamedTuple):
    """Where a record's entry lies in the spool."""

    id: str | None
    start: int
    size: int


class CheckReport:
    def __init__(self, *, locked: bool = False) -> None:
        self.locked = locked
        self.python = platform.python_version()
        self.recorded_at = recorded_at()
        self.sandbox: Level | None = None
        self.shard: ShardStamp | None = None
        self.verdicts: Counter[str] = Counter()
        self.mutants: list[NamedEntry] = []
        # By `locked`, which a merge learns only after the cases.
        self._codes = dict.fromkeys((False, True), ExitCode.OK)
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, _Spooled] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __contains__(self, path: str) -> bool:
        return path in self._places

    @property
    def size(self) -> int:
        """How many different records it holds."""
        return len(self._places)

    def add(self, entry: CaseEntry) -> None:
        data = json_bytes(entry)
        start = self._spool.seek(0, os.SEEK_END)
        self._spool.write(data)
        self._places[entry["path"]] = _Spooled(entry["id"], start, len(data))
        self.verdicts[entry["verdict"]] += 1
        self._count(entry)

    def add_mutant(self, entry: NamedEntry) -> None:
        self.mutants.append(entry)
        self._count(entry)

    def _count(self, entry: GateEntry) -> None:
        for locked, code in self._codes.items():
            self._codes[locked] = max(code, exit_code(entry["verdict"], locked=locked))

    @property
    def exit_code(self) -> ExitCode:
        return self._codes[self.locked]

    def _read(self, path: str) -> bytes:
        place = self._places[path]
        self._spool.seek(place.start)
        return self._spool.read(place.size)

    def _paths(self) -> list[str]:
        """In id order. Records without an id come last."""
        keys = [(place.id is None, place.id or "", path) for path, place in self._places.items()]
        return [path for _, _, path in sorted(keys)]

    def entry(self, path: str) -> CaseEntry:
        entry: CaseEntry = json.loads(self._read(path))
        return entry

    def cases(self) -> Iterator[CaseEntry]:
        """In id order."""
        return map(self.entry, self._paths())

    def header(self) -> CheckHeader:
        header: CheckHeader = {
            "format": 1,
            "python": self.python,
            "recorded_at": self.recorded_at,
            "passed": self.exit_code == ExitCode.OK,
            "locked": self.locked,
        }
        if self.sandbox:
            header["sandbox"] = self.sandbox
        if self.shard:
            header["shard"] = self.shard
        return header

    def to_json(self) -> CheckDocument:
        return {**self.header(), "cases": list(self.cases()), "mutants": self.mutants}

    def write(self, stream: BinaryIO) -> None:
        """`to_json`, with each case on a line of its own."""
        stream.write(json_bytes(self.header())[:-1] + b', "cases": [')
        for at, path in enumerate(self._paths()):
            stream.write((b",\n" if at else b"\n") + self._read(path))
        stream.write(b'\n], "mutants": ' + json_bytes(self.mutants) + b"}\n")
