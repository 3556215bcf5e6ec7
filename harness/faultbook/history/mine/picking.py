"""Which commits are likely to be fixes, by their message and the size of their change."""

import re
from collections.abc import Sequence

from faultbook.execution.workspace.layout import is_product
from faultbook.execution.workspace.tree import is_test
from faultbook.records.project import Project
from faultbook.vcs.history import LogEntry, merged_commits

SMALL_LINES = 40
"""A change to the source of up to this many lines, beside a change to tests, is a likely fix."""
MAX_LINES = 400

_FIX = re.compile(
    r"\b(?:(?:bug|hot)?fix\w*|bugs?|regression|crash\w*|incorrect\w*|correct(?:ly|s|ed)?|wrong\w*"
    r"|broken|prevent\w*|off.by.one|overflow|leak|deadlock|race|mistake|repair\w*)\b",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"\b(?:fix(?:e[sd])?):? +(?:#|gh-|https?://)\w", re.IGNORECASE)
_TICKETS = re.compile(r"^(?:fix(?:e[sd])? +#\d+[:,.]? *)+", re.IGNORECASE)
"""Many a feature's title starts with the ticket that it closes."""
_CHORE = re.compile(
    r"\b(?:typos?|spelling|docs?|docstrings?|documentation|comments?(?= *$)|readme|changelog"
    r"|lint\w*|flake8|ruff|pylint|pep ?8|black|isort|pyupgrade|pre-commit|(?:code |coding )style"
    r"|mypy|pyright|typing|type[ -](?:hint|annotation|check)\w*|annotations?|stubs?|coverage"
    r"|bump\w*|refactor\w*|clean ?ups?|python ?2|py2\w*|supported [\w ]*versions)\b",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"(?:[\w.#/ -]{1,20}: *)?(?:add|feat|implement|introduce|support|drop|remov|delet|deprecat"
    r"|renam|mov|simplif|speed|faster|perf|optimi[sz]|release|prepare|revert|chore|test|style)",
    re.IGNORECASE,
)


def _objection(entry: LogEntry) -> str | None:
    """Why it is no likely fix."""
    heading = entry.heading
    modules = [path for path in entry.lines if path.endswith(".py") and is_product(path)]
    size = sum(entry.lines[path] for path in modules)
    if not heading.parents:
        return "it has no parent in this clone"
    if not modules:
        return "it changes no Python code, tests and tooling aside"
    if size > MAX_LINES:
        return f"it changes {size:,} lines of code, which is more than one fix"
    if chore := _CHORE.search(heading.title):
        return f'its title speaks of "{chore[0]}"'
    title = _TICKETS.sub("", heading.title)
    if _FIX.search(title):
        return None
    if _OTHER_WORK.match(title):
        return "its title speaks of other work than a fix"
    if _CLOSES.search(heading.title) or _CLOSES.search(heading.body):
        return None
    if size <= SMALL_LINES and any(map(is_test, entry.lines)):
        return None
    return "its message speaks of no fix, and it is no small change with a test"


def objections(project: Project, log: Sequence[LogEntry]) -> dict[str, str | None]:
    """For each commit, why it is skipped. A merge counts if none of its own commits does."""
    found = {entry.heading.id: _objection(entry) for entry in log}
    for entry in reversed(log):
        heading = entry.heading
        if len(heading.parents) > 1 and found[heading.id] is None:
            merged = merged_commits(project, heading)
            if not _FIX.search(heading.title) or any(found.get(x, "") is None for x in merged):
                found[heading.id] = "it is a merge, whose commits are looked at one by one"
    return found
