"""The gate's problems as a page shows them: the cause, the line, and what to do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from faultbook.gate.entries import GateEntry, NamedEntry, ProblemEntry
from faultbook.records.builds import unix_lines
from faultbook.records.model import Reader
from faultbook.reports.commands import command
from faultbook.reports.site.code import Row, lexed, line_html

_CONTEXT = 2
_ID = re.compile(r"""^id:[ \t]*["']?([^\s"']+)""", re.MULTILINE)
_HINT = re.compile(r"\sIf (?:the code has moved on|that is intended), [^\n]*`faultbook [^\n]*")
_OTHERWISE = "Mend the record at that line. Then run the gate again."
_ADVICE = {
    "repair-fails": "Mend the code, or the check if the new result is the right one.",
    "not-caught": "Add a check that tells it from the repair, or put back the one that did.",
    "check-not-run": "Make the check run: a test that is skipped or not collected proves nothing.",
    "stale-edit": "Make the edit's old text match the code as it is now.",
    "broken-implementation": "Make it load, and differ from the repair by its bug alone.",
    "control-caught": "Loosen the check, or drop `survives` if the edit does change the behaviour.",
    "digest-mismatch": "Undo the change, or seal the record again if you meant it.",
    "error": "This is no verdict on the code. Remove the cause, and run the gate again.",
}
_RELAPSE = "Fix the bug in the code again, and leave the record as it is. Then run"
_OUTGROWN = ("stale-edit", "digest-mismatch")
"""The problems of a case whose code has moved on, which `update` mends."""


@dataclass(frozen=True)
class Excerpt:
    path: str
    line: int
    rows: list[Row]


@dataclass(frozen=True)
class ShownProblem:
    entry: ProblemEntry
    message: str
    """Without the terminal's advice, since the page has its own."""
    excerpt: Excerpt | None
    advice: str
    command: str


NamedProblems = Sequence[tuple[NamedEntry, list[ShownProblem]]]
"""Each named mutant, with its problems."""


def _text(path: str, read: Reader) -> str:
    """The file may be just what the gate could not read."""
    try:
        return unix_lines(read(path).decode("utf-8-sig", "replace"))
    except OSError:
        return ""


def written_id(path: str, read: Reader) -> str:
    """The id in a record that may not even be YAML."""
    found = _ID.search(_text(path, read))
    return found[1] if found else ""


def _place(entry: GateEntry, problem: ProblemEntry) -> tuple[str | None, int | None]:
    if (relapse := problem.get("relapse")) and relapse["file"]:
        return relapse["file"], relapse["line"]
    if problem["code"] == "invalid" and not problem["message"].startswith(f"{entry['path']}:"):
        return None, None  # it lies in a shared contract, which the message names
    return entry["path"], problem.get("line")


def _excerpt(path: str, line: int, read: Reader) -> Excerpt:
    rows = _text(path, read).removesuffix("\n").split("\n")
    line = min(line, len(rows))  # what is left open is noticed after the last line
    first = max(line - _CONTEXT, 1)
    lines = lexed("\n".join(rows[first - 1 : line + _CONTEXT]) + "\n", path)
    numbered = enumerate(map(line_html, lines), first)
    return Excerpt(path, line, [Row("!" if at == line else " ", at, html) for at, html in numbered])


def bug_is_back(entry: GateEntry) -> bool:
    return any("relapse" in problem for problem in entry["problems"])


def shown_problems(entry: GateEntry, read: Reader, options: Sequence[str]) -> list[ShownProblem]:
    shown = []
    for problem in entry["problems"]:
        is_outgrown = problem["code"] in _OUTGROWN and "id" in entry and "relapse" not in problem
        if is_outgrown and bug_is_back(entry):
            continue  # the record will fit again once the code is mended
        path, line = _place(entry, problem)
        words = [entry["path"], *options]
        shown.append(
            ShownProblem(
                problem,
                _HINT.sub("", problem["message"]),
                _excerpt(path, line, read) if path and line else None,
                _RELAPSE if "relapse" in problem else _ADVICE.get(problem["code"], _OTHERWISE),
                command("update", *words, "--write") if is_outgrown else command("check", *words),
            )
        )
    return shown
