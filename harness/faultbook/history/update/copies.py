"""Telling moved code from a spare copy, on which a record would pass whatever became of the bug."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from faultbook.execution.workspace.layout import is_product
from faultbook.execution.workspace.tree import project_files
from faultbook.gate.rules import Problem
from faultbook.history.update.past import Past
from faultbook.records.model import Case
from faultbook.records.parts import clean_path
from faultbook.records.project import Project
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.lineage import imports, module_word

Uses = Callable[[str, str], bool]
"""Whether a source uses a name."""

_UNUSED, _TESTED, _USED = range(3)
_ADVICE = "If it is the live code, name it in the record by hand, and run `faultbook seal`."


def dead_copy(sealed: Case, mended: Case, project: Project, past: Past | None) -> list[Problem]:
    """The new file or entry must be used as the old one was, or else have no rival."""
    old, new = (clean_path(case.repair.file or "") for case in (sealed, mended))
    old_name, new_name = _entry(sealed), _entry(mended)
    if (old, old_name) == (new, new_name):
        return []
    paths = (path for path in project_files(project) if path.endswith(".py"))
    today = {path: text_or_empty(path, project.read) for path in paths}

    def use_then(word: str, uses: Uses, skipped: str | None = None) -> int:
        if not past:
            return _UNUSED
        holders = past.lineage.files_with(word, past.revision.id)
        return _use({path: past.text(path) for path in holders}, word, uses, skipped)

    problem = partial(Problem, "broken-implementation", line=sealed.repair.line)
    if old != new:
        use = _use(today, module_word(new), imports, new)
        if use < use_then(module_word(old), imports, old):
            return [
                problem(f"{new} may be a dead copy: it is not imported as {old} was. {_ADVICE}")
            ]
        for path in filter(is_product, today) if use == _UNUSED and new_name else ():
            is_newcomer = not (past and _defines(past.text(path), new_name))
            if path != new and _defines(today[path], new_name) and is_newcomer:
                return [problem(f"{new} may be a dead copy: {path} has {new_name} too. {_ADVICE}")]
    if old_name != new_name and _use(today, new_name, _mentions) < use_then(old_name, _mentions):
        return [
            problem(f"{new_name} may be a dead copy: it is not used as {old_name} was. {_ADVICE}")
        ]
    return []


def _entry(case: Case) -> str:
    """The function or class of the repair's own that checks call. A probe is neither."""
    entry = case.contract.entry or ""
    return "" if ":" in entry else entry.partition(".")[0]


def _use(texts: Mapping[str, str], word: str, uses: Uses, skipped: str | None = None) -> int:
    users = [path for path, text in texts.items() if path != skipped and uses(text, word)]
    return max((_USED if is_product(path) else _TESTED for path in users), default=_UNUSED)


def _defines(source: str, name: str) -> bool:
    return bool(re.search(rf"^(?:async def|def|class) {re.escape(name)}\b", source, re.MULTILINE))


def _mentions(source: str, name: str) -> bool:
    """Other than where it is defined."""
    return bool(re.search(rf"(?<!def )(?<!class )\b{re.escape(name)}\b", source))
