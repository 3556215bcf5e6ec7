"""A review as a pull request's comment, and as GitHub Actions shows it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from faultbook.history.review.findings import Finding, ReviewReport
from faultbook.reports.github_commands import Annotation, active, announce, markdown
from faultbook.reports.review.terminal import details, diff_rows, extent, outcome
from faultbook.reports.text import counted, lines

_ROOM = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""
_CUT = "\n_The rest is left out, to fit a comment. The job's log has it all._"
_UNFOLDED = 3
_CODE = re.compile(r"`([^`]+)`")


def _prose(text: str) -> str:
    """What stands in backticks is code. All else stays text."""
    pieces = map(markdown, _CODE.split(text))
    return "".join(f"<code>{piece}</code>" if at % 2 else piece for at, piece in enumerate(pieces))


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([fence + language, *lines(text), fence])


def _folded(summary: str, *blocks: str) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *blocks, "</details>"])


def _finding(finding: Finding, *, unfolded: bool) -> str:
    place = f"<code>{markdown(finding['file'])}:{finding['line']}</code>"
    word = "Blocks" if finding["blocking"] else "Advice"
    heading = f"<b>{word}</b> · {finding['kind']} · {place}<br>{_prose(finding['message'])}"
    blocks = [_fenced("diff", "\n".join(rows))] if (rows := diff_rows(finding)) else []
    blocks += [_prose(finding["evidence"]), _prose(finding["next_step"])]
    blocks += [_fenced("python", finding["test"])] if "test" in finding else []
    return "\n\n".join([heading, *blocks]) if unfolded else _folded(heading, *blocks)


def _listed(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield _folded(title, "\n".join(f"- {_prose(item)}" for item in items))


def _blocks(report: ReviewReport) -> Iterator[str]:
    yield f"## Faultbook review: {outcome(report)}"
    yield markdown(extent(report))
    if report["problem"]:
        yield _fenced("text", report["problem"])
    left = report["not_looked_at"]
    yield from _listed(f"Not looked at: {counted(len(left), 'part')}", left)
    for at, finding in enumerate(report["findings"]):
        yield _finding(finding, unfolded=finding["blocking"] and at < _UNFOLDED)
    accepted = [f"`{entry['id']}`: {entry['reason']}" for entry in report["accepted"]]
    yield from _listed("Accepted", accepted)
    yield from _listed("Notes", report["notes"])


def comment(report: ReviewReport) -> str:
    text = ""
    for block in _blocks(report):
        if len(text) + len(block) > _ROOM:
            return f"{text}{_CUT.strip()}\n"
        text += f"{block}\n\n"
    return text.removesuffix("\n")


def announce_review(report: ReviewReport, root: Path, *, err: bool) -> None:
    """Annotations and a step summary. Outside GitHub Actions, nothing is written."""
    if active():
        annotations = (
            Annotation(
                "error" if finding["blocking"] else "warning",
                finding["kind"],
                "\n".join([finding["message"], *details(finding)]),
                finding["file"],
                finding["line"],
            )
            for finding in report["findings"]
        )
        announce(annotations, (f"\n{block}" for block in _blocks(report)), root, err)
