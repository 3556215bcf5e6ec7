"""Results of earlier runs, reused only while all that they depended on is unchanged."""

import contextlib
import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

from faultbook.execution.scheduling.dependencies import Dependencies, digest
from faultbook.records.project import Project

_KEEP_DAYS = 30
_FLUSH_SECONDS = 0.05  # writes share a transaction, and a killed run still loses few of them
# Nothing is synced: an entry that a power cut damages is noticed in `_load`, and is only a miss.
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, day INTEGER, data BLOB);
CREATE INDEX IF NOT EXISTS age ON entries (day);
CREATE TABLE IF NOT EXISTS outputs (path TEXT PRIMARY KEY);
"""


class Cache:
    """A cache that fails is a cache that misses: its errors become warnings."""

    def __init__(
        self, project: Project, outputs: Sequence[str], warn: Callable[[str], None]
    ) -> None:
        self._project, self._warn = project, warn
        self._pending: dict[str, bytes] = {}
        self._flushed = time.monotonic()
        self._database: sqlite3.Connection | None = None
        self._rebuilt = False
        self._open()
        known = {f"{path}/" for path in outputs}
        with self._guarded() as database:
            if database:
                with database:
                    database.executemany("INSERT OR IGNORE INTO outputs VALUES (?)", zip(known))
                known |= {str(path) for (path,) in database.execute("SELECT path FROM outputs")}
        self.dependencies = Dependencies(project, known, self._memo)
        self._environment = self.dependencies.environment()
        self._state = lru_cache(maxsize=256)(self._state_of)

    def _open(self) -> None:
        with self._guarded():
            self._database = sqlite3.connect(
                self._project.cache_folder() / "results-1.db", timeout=30
            )
            # Switching to WAL does not wait for a second run that is doing the same.
            for _ in range(50):
                with contextlib.suppress(sqlite3.OperationalError):
                    self._database.execute("PRAGMA journal_mode = WAL")
                    break
                time.sleep(0.02)
            self._database.executescript(_SCHEMA)

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[sqlite3.Connection | None]:
        try:
            yield self._database
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if self._database:
                self._database.close()
            self._database = None
            if self._rebuilt or isinstance(error, OSError) or "locked" in str(error):
                self._warn(f"the cache can't be used, so this run goes without it: {error}")
                return
            self._rebuilt = True
            with contextlib.suppress(OSError):
                for file in self._project.cache_folder().glob("results-1.db*"):
                    file.unlink()
            self._open()

    def _load(self, key: str) -> Any:
        row = None
        with self._guarded() as database:
            if database:
                row = database.execute("SELECT data FROM entries WHERE key = ?", [key]).fetchone()
        # zlib's checksum and the repeated key expose damage that SQLite does not notice.
        with contextlib.suppress(zlib.error, ValueError, TypeError):
            stored, value = json.loads(zlib.decompress(self._pending.get(key) or (row or [b""])[0]))
            return value if stored == key else None
        return None

    def _store(self, key: str, value: object) -> None:
        self._pending[key] = zlib.compress(json.dumps([key, value]).encode(), 1)

    def _memo(self, key: str, work_out: Callable[[], str]) -> str:
        if (value := self._load(key)) is None:
            self._store(key, value := work_out())
        return str(value)

    def _state_of(self, group: str) -> tuple[str | None, Sequence[str]]:
        names = self._load(group)
        return (None, ()) if names is None else (self.dependencies.state(names), names)

    def get(self, key: str) -> tuple[Any, Sequence[str]] | None:
        """The value and its dependencies."""
        if not (entry := self._load(digest(self._environment, key))):
            return None
        state, dependencies = self._state(entry[0])
        return (entry[2], dependencies) if entry[1] == state else None

    def put(self, key: str, value: object, dependencies: Collection[str]) -> None:
        if state := self.dependencies.state(dependencies):
            # Thousands of mutants share one list of dependencies.
            group = digest(sorted(dependencies))
            if group not in self._pending:
                self._store(group, sorted(dependencies))
            self._store(digest(self._environment, key), [group, state, value])
        if time.monotonic() - self._flushed > _FLUSH_SECONDS:
            self.flush()

    def flush(self) -> None:
        today = int(time.time() // 86400)
        rows = [(key, today, data) for key, data in self._pending.items()]
        with self._guarded() as database:
            if database and rows:
                with database:
                    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                    database.execute("DELETE FROM entries WHERE day < ?", [today - _KEEP_DAYS])
        self._pending.clear()
        self._state.cache_clear()
        self._flushed = time.monotonic()

    def close(self) -> None:
        self.flush()
        if self._database:
            self._database.close()
