"""The archive's rows. They wait on disk, so that memory does not grow with the catalogue."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from faultbook.reports.site.html import visible
from faultbook.values.display import one_line

_MAX_TEXT = 400  # the browser loads every case's row at once


class Listing(NamedTuple):
    """In the order that archive.js reads."""

    folder: str
    id: str
    title: str
    family: str
    group: str
    verdict: str
    symptom: str


class Archive:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self._rows = sqlite3.connect("")  # a temporary file, which SQLite removes itself
        self._rows.execute("CREATE TABLE rows (unread, id, folder, data)")

    def close(self) -> None:
        self._rows.close()

    def add(self, listing: Listing) -> None:
        symptom = one_line(listing.symptom, _MAX_TEXT)
        row = Listing(*map(visible, listing._replace(symptom=symptom)))
        values = [not row.id, row.id, row.folder, json.dumps(row, separators=(",", ":"))]
        self._rows.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", values)
        self.verdicts[row.verdict] += 1

    def _data(self) -> Iterator[str]:
        query = "SELECT data FROM rows ORDER BY unread, id, folder"
        return (row[0] for row in self._rows.execute(query))

    def listings(self) -> Iterator[Listing]:
        """In id order."""
        return (Listing(*json.loads(data)) for data in self._data())

    def script(self) -> Iterator[bytes]:
        """A page opened from a file may load a script, but may not fetch JSON."""
        yield b"const CASES = [\n"
        yield from (f"{data},\n".replace("<", "\\u003c").encode() for data in self._data())
        yield b"];\n"
