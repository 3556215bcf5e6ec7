"""The commands that follow from a review's findings."""

from collections.abc import Sequence

from faultbook.history.review.findings import ReviewReport
from faultbook.reports.commands import accept_command, strengthen_command


def add_commands(report: ReviewReport, arguments: Sequence[str]) -> None:
    """`arguments` make another command run the same tests in the same way."""
    for finding in report["findings"]:
        accept = accept_command(arguments, finding["id"])
        if finding["kind"] == "survivor":
            search = strengthen_command(["--source", finding["file"], *arguments], finding["id"])
            finding["next_step"] += f" `{search}` looks for one. If it changes nothing: `{accept}`"
        elif finding["kind"] == "bug-returned":
            finding["next_step"] += f" If it is undone on purpose: `{accept}`"
        elif finding["blocking"]:
            finding["next_step"] += f" To do without: `{accept}`"
