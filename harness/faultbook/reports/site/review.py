"""A report of `review`, read and arranged for its page."""

from dataclasses import dataclass
from pathlib import Path

from faultbook.records.project import Project
from faultbook.reports.reading import read_json
from faultbook.reports.site.code import Row, lexed, line_html
from faultbook.reports.site.json_parts import JsonPart
from faultbook.reports.site.origin import Origin, read_origin

_TEXTS = ("id", "kind", "file", "message")
_OPTIONAL_TEXTS = ("evidence", "next_step", "diff", "commit", "test")


@dataclass(frozen=True)
class ShownFinding:
    blocking: bool
    line: int
    id: str
    kind: str
    file: str
    message: str
    evidence: str
    next_step: str
    diff: str
    commit: str
    test: str

    def rows(self) -> list[Row]:
        """The report gives no numbers for these lines."""
        return [
            Row(text[:1] or " ", 0, line_html(lexed(f"{text[1:]}\n", self.file)[0]))
            for text in self.diff.removesuffix("\n").split("\n")
        ]


@dataclass(frozen=True)
class ShownReview:
    origin: Origin
    base: str
    passed: bool
    problem: str
    findings: list[ShownFinding]
    accepted: dict[str, str]
    """The reason for each, by id."""
    not_looked_at: list[str]
    notes: list[str]


def _finding(data: JsonPart) -> ShownFinding:
    return ShownFinding(
        data.get("blocking").to(bool),
        data.get("line").to(int),
        *(data.get(name).to(str) for name in _TEXTS),
        *(data.get(name, "").to(str) for name in _OPTIONAL_TEXTS),
    )


def read_review(path: Path, project: Project) -> ShownReview:
    report = JsonPart(read_json(path), str(path))
    report.require(not report.get("findings").absent, "a report of `review --json`")
    report.get("format").require(report.get("format").to(int) == 1, "1")
    base, accepted = report.get("base").to(str), report.get("accepted", []).entries()
    return ShownReview(
        read_origin("review", report, path, project, ["--base", base]),
        base,
        report.get("passed").to(bool),
        report.get("problem", "").to(str),
        list(map(_finding, report.get("findings").entries())),
        {entry.get("id").to(str): entry.get("reason").to(str) for entry in accepted},
        report.get("not_looked_at", []).texts(),
        report.get("notes", []).texts(),
    )
