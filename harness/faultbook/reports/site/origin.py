"""When a report of `mine` or `review` was made, and whether the code has moved on since."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from faultbook.mutation.fingerprint import Fingerprint, changes_since
from faultbook.records.project import Project
from faultbook.reports.commands import command
from faultbook.reports.site.json_parts import JsonPart
from faultbook.vcs.repository import Repository


@dataclass(frozen=True)
class Origin:
    name: str
    """Of the command."""
    path: str
    arguments: Sequence[str]
    commit: str = ""
    """HEAD at the time."""
    recorded_at: str = ""
    """Empty for the reports of earlier releases."""
    head: str = ""
    changes: Sequence[str] = ()
    """The files that have changed since."""

    @property
    def has_moved(self) -> bool:
        return bool(self.changes) or self.head != self.commit

    def command(self, *more: str) -> str:
        return command(self.name, *self.arguments, *more)

    @property
    def renewal(self) -> str:
        return self.command("--json", self.path)


def read_origin(
    name: str, report: JsonPart, path: Path, project: Project, arguments: Sequence[str]
) -> Origin:
    """`arguments` are for a report that has no scope."""
    if (scope := report.get("scope")).absent:
        return Origin(name, str(path), arguments)
    earlier: Fingerprint = {
        "folders": scope.get("folders").texts(),
        "digests": {file: digest.to(str) for file, digest in scope.get("digests").members()},
        "packages": {name: version.to(str) for name, version in scope.get("packages").members()},
        "arguments": scope.get("arguments").texts(),
    }
    return Origin(
        name,
        str(path),
        earlier["arguments"],
        scope.get("commit").to(str),
        scope.get("recorded_at").to(str),
        Repository.around(project.root).head(),
        changes_since(project, earlier),
    )
