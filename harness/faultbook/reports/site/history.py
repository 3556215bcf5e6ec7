"""A report of `mine`, read and arranged for its page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from faultbook.history.report_types import MinedStatus, MinedWitness
from faultbook.records.project import Project
from faultbook.reports.reading import read_json
from faultbook.reports.site.code import Row, lexed, line_html
from faultbook.reports.site.json_parts import JsonPart
from faultbook.reports.site.origin import Origin, read_origin

_STATUSES = get_args(MinedStatus)
_FILE = re.compile(r"^--- .*\n\+\+\+ (.*)\n(?=@@ )", re.MULTILINE)
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


@dataclass(frozen=True)
class ShownCommit:
    commit: str
    subject: str
    status: str
    reason: str
    case: str
    caught_by: list[str]
    diff: str
    witness: MinedWitness | None
    elsewhere: bool = False

    def changes(self) -> Iterator[tuple[str, list[Row]]]:
        """Each file of the diff, with its rows."""
        _, *pieces = _FILE.split(self.diff)
        for path, hunks in zip(pieces[::2], pieces[1::2], strict=True):
            yield path, list(_rows(path, hunks))[1:]


def _rows(path: str, hunks: str) -> Iterator[Row]:
    """Each hunk follows a gap."""
    today = back = 0
    for text in hunks.removesuffix("\n").split("\n"):
        if hunk := _HUNK.match(text):
            today, back = int(hunk[1]), int(hunk[2])
            yield Row("", 0, line_html(()))
            continue
        sign = text[:1] or " "
        yield Row(sign, back if sign == "+" else today, line_html(lexed(text[1:], path)[0]))
        today, back = today + (sign != "+"), back + (sign != "-")


@dataclass(frozen=True)
class MinedHistory:
    origin: Origin
    commits: list[ShownCommit]
    notes: list[str]

    def having(self, status: str) -> list[ShownCommit]:
        """Those with a call that shows the bug come first."""
        chosen = (commit for commit in self.commits if commit.status == status)
        return sorted(chosen, key=lambda commit: (commit.elsewhere, not commit.witness))


def _witness(data: JsonPart) -> MinedWitness:
    call, repair, failure, test = (
        data.get(name).to(str) for name in ("call", "repair", "failure", "test")
    )
    return {"call": call, "repair": repair, "failure": failure, "test": test}


def _commit(data: JsonPart) -> ShownCommit:
    status, witness = data.get("status"), data.get("witness")
    status.require(status.to(str) in _STATUSES, f"one of {', '.join(_STATUSES)}")
    # It goes into a command that is pasted.
    data.get("commit").require(data.get("commit").to(str).isalnum(), "a commit's id")
    return ShownCommit(
        data.get("commit").to(str),
        data.get("subject").to(str),
        status.to(str),
        data.get("reason", "").to(str),
        data.get("case", "").to(str),
        data.get("caught_by", []).texts(),
        data.get("diff", "").to(str),
        None if witness.absent else _witness(witness),
        data.get("elsewhere", False).to(bool),
    )


def read_history(path: Path, project: Project) -> MinedHistory:
    report = JsonPart(read_json(path), str(path))
    report.require(not report.get("commits").absent, "a report of `mine --json`")
    report.get("format").require(report.get("format").to(int) == 1, "1")
    commits = [_commit(entry) for entry in report.get("commits").entries()]
    tests = [word for test in report.get("tests", []).texts() for word in ("--tests", test)]
    origin = read_origin("mine", report, path, project, tests)
    return MinedHistory(origin, commits, report.get("notes", []).texts())
