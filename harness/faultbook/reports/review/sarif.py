"""A review as SARIF 2.1.0, in the form that GitHub's code scanning takes."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from faultbook import __version__
from faultbook.history.review.findings import KINDS, Finding, Kind, ReviewReport
from faultbook.reports.github_commands import repository_prefix
from faultbook.reports.review.terminal import details
from faultbook.reports.text import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub shows 5,000 results of a run, and takes 10 MB after compression.
_MOST_RESULTS = 5000
_LONGEST_MESSAGE = 2000
_RULES: dict[Kind, tuple[str, str, str]] = {
    "bug-returned": (
        "A past bug is back",
        "The change undoes a fix from git's history, or from a record.",
        "Restore the fix. If it is undone on purpose, accept the finding with `faultbook accept`.",
    ),
    "guard-lost": (
        "A past bug has lost its test",
        "The tests of the base caught a past bug. After the change, they pass with it back.",
        "Keep a test that fails with the bug back.",
    ),
    "untested-change": (
        "No test notices this change",
        "All tests pass with the change undone, or none runs its new logic.",
        "Add a test that fails without the change.",
    ),
    "survivor": (
        "A mutant of a changed line survives",
        "All tests pass with a small fault planted in a changed line.",
        "Add a test that tells the two apart, or accept the mutant as equivalent.",
    ),
}


def _rule(kind: Kind) -> dict[str, Any]:
    title, description, remedy = _RULES[kind]
    return {
        "id": kind,
        "name": kind.title().replace("-", ""),
        "shortDescription": {"text": title},
        "fullDescription": {"text": description},
        "help": {"text": remedy},
        "defaultConfiguration": {"level": "note" if kind == "survivor" else "error"},
        "properties": {"tags": ["testing"]},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make a link, and braces a placeholder."""
    text = text if len(text) <= _LONGEST_MESSAGE else f"{text[: _LONGEST_MESSAGE - 1]}…"
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))}


def _result(finding: Finding, prefix: Path) -> dict[str, Any]:
    uri = quote(os.fsencode((prefix / finding["file"]).as_posix()))
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding["line"]},
    }
    advice = "note" if finding["kind"] == "survivor" else "warning"
    return {
        "ruleId": finding["kind"],
        "ruleIndex": KINDS.index(finding["kind"]),
        "level": "error" if finding["blocking"] else advice,
        "message": _message("\n".join([printable(finding["message"]), *details(finding)])),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"faultbookFinding/v1": finding["id"]},
    }


def sarif(report: ReviewReport, root: Path) -> dict[str, Any]:
    prefix, problem = repository_prefix(root), report["problem"]
    notices = [("error", problem)] if problem else []
    notices += [("warning", f"Not looked at: {what}") for what in report["not_looked_at"]]
    invocation = {
        "executionSuccessful": not problem,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(printable(text))} for level, text in notices
        ],
    }
    driver = {"name": "Faultbook", "semanticVersion": __version__, "rules": list(map(_rule, KINDS))}
    results = [_result(finding, prefix) for finding in report["findings"][:_MOST_RESULTS]]
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
