"""Following a record's files, and its entry, to where they are now."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from faultbook.execution.workspace.imports import declared_roots, locate
from faultbook.execution.workspace.tree import project_files
from faultbook.history.update.past import Past
from faultbook.records.builds import is_python
from faultbook.records.checks.call import CallAction
from faultbook.records.checks.expectations import ExpectedCondition
from faultbook.records.digests import text_digest
from faultbook.records.model import Case, Check, Implementation
from faultbook.records.parts import clean_path
from faultbook.records.project import Project
from faultbook.syntax.parsing import find_function, parse
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.snapshots import files_of


def with_bad(case: Case, change: Callable[[Implementation], Implementation]) -> Case:
    attempts = {name: change(each) for name, each in case.attempts.items()}
    return replace(case, failure=change(case.failure), attempts=attempts)


def follow_file(past: Past, written: str | None) -> str | None:
    """One that has not moved stays as it was written, and so does one that is gone."""
    today = past.today(clean_path(written)) if written else None
    return today if written and today and today != clean_path(written) else written


def follow_files(past: Past, implementation: Implementation) -> Implementation:
    edits = tuple(replace(each, file=follow_file(past, each.file)) for each in implementation.edits)
    return replace(implementation, file=follow_file(past, implementation.file), edits=edits)


def follow(case: Case, past: Past) -> Case:
    moved = with_bad(case, lambda bad: follow_files(past, bad))
    moved = replace(moved, repair=follow_files(past, case.repair))
    return _follow_entry(case, moved, past)


def follow_by_digest(case: Case, project: Project) -> Case:
    """With no history, a repair that was moved and not changed is still known by its digest."""
    if not (case.repair.file and case.digests) or (project.root / case.repair.file).exists():
        return case
    sealed = case.digests.implementations.get("repair")
    modules = filter(is_python, project_files(project, ""))
    same = [path for path in modules if text_digest(text_or_empty(path, project.read)) == sealed]
    return replace(case, repair=replace(case.repair, file=same[0])) if len(same) == 1 else case


def _follow_entry(case: Case, moved: Case, past: Past) -> Case:
    if not (case.contract.entry and case.repair.file):
        return moved
    project = past.project
    probe, _, name = case.contract.entry.rpartition(":")
    then = _module_file(past, probe) if probe else clean_path(case.repair.file)
    if then is None:
        return moved
    home, today = past.today(then), name
    if home is None or not _has(text_or_empty(home, project.read), name):
        home, today = past.successor(then, name) or (home, name)
    if home is None:
        return moved
    if probe and home != then:
        probe = locate(project, home, declared_roots(project))[0]
    elif not probe and home != clean_path(moved.repair.file or ""):
        moved = replace(moved, repair=replace(moved.repair, file=home))
    renamed = _renamed_parameters(
        _parameters(past.text(then), name), _parameters(text_or_empty(home, project.read), today)
    )
    requires = case.contract.requires and _with_names(case.contract.requires, renamed)
    ensures = case.contract.ensures and _with_names(case.contract.ensures, renamed)
    entry = f"{probe}:{today}" if probe else today
    checks = {label: _with_keywords(check, renamed) for label, check in case.checks.items()}
    contract = replace(case.contract, entry=entry, requires=requires, ensures=ensures)
    return replace(moved, contract=contract, checks=checks)


def _module_file(past: Past, module: str) -> str | None:
    stem = module.replace(".", "/")
    endings = (f"/{stem}.py", f"/{stem}/__init__.py")
    files = [path for path in files_of(past.revision) if f"/{path}".endswith(endings)]
    return min(files, key=len, default=None)


def _has(source: str, name: str) -> bool:
    """Whether a module still offers the name, if only by importing it or as an alias."""
    tree = parse(source)
    first = name.partition(".")[0]
    for statement in tree.body:
        match statement:
            case ast.Import(names) | ast.ImportFrom(_, names):
                if any((each.asname or each.name) == first for each in names):
                    return True
            case ast.Assign([ast.Name(bound)]) if bound == first:
                return True
            case ast.ClassDef(bound) if bound == name:
                return True
    return bool(find_function(tree, name))


def _parameters(source: str, name: str) -> list[str]:
    function = find_function(parse(source), name)
    if function is None:
        return []
    listed = function.args
    return [each.arg for each in (*listed.posonlyargs, *listed.args, *listed.kwonlyargs)]


def _renamed_parameters(then: list[str], now: list[str]) -> dict[str, str]:
    pairs = zip(then, now, strict=False)
    return {old: new for old, new in pairs if old not in now and new not in then}


def _with_names(condition: str, renamed: Mapping[str, str]) -> str:
    names = r"""(["']).*?\1|(?<![\w.])\w+"""  # a string is matched only to be passed over
    return re.sub(names, lambda found: renamed.get(found[0], found[0]), condition)


def _with_keywords(check: Check, renamed: Mapping[str, str]) -> Check:
    if not isinstance(check.action, CallAction):
        return check
    kwargs = {renamed.get(name, name): value for name, value in check.action.kwargs.items()}
    expectation = check.expectation
    if isinstance(expectation, ExpectedCondition):
        condition = _with_names(expectation.condition, renamed)
        if condition != expectation.condition:
            expectation = replace(expectation, condition=condition)
    return replace(check, action=replace(check.action, kwargs=kwargs), expectation=expectation)
