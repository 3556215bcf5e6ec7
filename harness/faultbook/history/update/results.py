"""What `update` reports. `schemas/update.schema.json` says what each field means."""

from typing import Literal, NotRequired, TypedDict

from faultbook.errors import ExitCode
from faultbook.execution.sandbox.policy import Level
from faultbook.gate import verdicts
from faultbook.gate.entries import GateVerdict, ProblemEntry
from faultbook.gate.rules import Problem


class UpdateEntry(TypedDict):
    id: str | None
    path: str
    title: str | None
    result: GateVerdict | Literal["updated", "unchanged"]
    changes: list[str]
    problems: list[ProblemEntry]
    diff: str


class UpdateReport(TypedDict):
    """`update --json`"""

    format: int
    written: bool
    cases: list[UpdateEntry]
    sandbox: NotRequired[Level]


def exit_code(report: UpdateReport) -> ExitCode:
    """A record that can be mended is no failure, whether or not it was saved."""
    left = (each["result"] for each in report["cases"] if each["problems"])
    return max((verdicts.exit_code(each, locked=False) for each in left), default=ExitCode.OK)


class Unmendable(Exception):
    """The record is left as it is, for these reasons."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems
