"""`new --commit` with no entry: the checks are the tests that catch the bug, or searched for."""

import contextlib
from dataclasses import replace

from faultbook.authoring.new import commits
from faultbook.authoring.new.creating import Creation, NewCaseOptions, create, destination
from faultbook.errors import InputError
from faultbook.execution.jobs import BARE
from faultbook.execution.runner import Runner
from faultbook.history.carry import Lost
from faultbook.history.fixes.catching import BugBench, Catch, Catcher
from faultbook.history.fixes.fix import Fix, PutBack, product_changes, put_back, read_fix
from faultbook.history.fixes.recording import sealed_record
from faultbook.history.fixes.regressions import RegressionTests
from faultbook.history.fixes.reviving import revive
from faultbook.records.files import create_file, locked
from faultbook.vcs.lineage import Lineage

_FORCED = (
    "the code has been rewritten since, so the failure is not exactly the fix undone. Make sure "
    "that it is the old bug."
)


def create_from_fix(runner: Runner, revision: str, options: NewCaseOptions) -> Creation:
    project = runner.project
    path = destination(runner, options)
    fix, lineage = read_fix(project, revision), Lineage(project)
    if not (changes := product_changes(fix)):
        raise InputError(f"{fix.id[:10]} changes no Python code of this project, tests aside.")
    suite, bug = project.tests or BARE, None
    try:
        bug = put_back(changes, lineage, fix.id)
        bench = BugBench(runner, bug)
        if catch := Catcher(bench, RegressionTests(fix, lineage), suite).catch():
            return _recorded(bench, fix, catch, options, path)
        why = "no test fails with the bug back"
    except Lost as loss:
        why = str(loss)
        if revival := revive(runner, fix, lineage, suite, None):
            with contextlib.suppress(Lost):
                return _recorded(revival.bench, fix, revival.catch, options, path)
    if bug is None:
        raise InputError(f"{fix.id[:10]} can't be undone in today's code: {why}.")
    made = _search(runner, fix, bug, options)
    made.notes[:0] = [f"{why}.", *([_FORCED] if bug.forced and made.case else [])]
    return made


def _recorded(
    bench: BugBench, fix: Fix, catch: Catch, options: NewCaseOptions, path: str
) -> Creation:
    """Raises `Lost`."""
    runner = bench.runner
    record = sealed_record(bench, fix.commit.heading, catch.alone, options.id, path)
    with locked(runner.project):
        create_file(runner.project.root / path, record.data(), force=options.force)
    case = record.case(runner.read)
    notes = [f"the bug is caught by {', '.join(case.failure.caught_by)}."]
    notes += [_FORCED] if bench.bug.forced else []
    return Creation(options.id, "", case=case, notes=notes)


def _search(runner: Runner, fix: Fix, bug: PutBack, options: NewCaseOptions) -> Creation:
    """Each changed function has its share of the time, until one gives a record."""
    pairs = commits.changed_entries(runner.project, fix, bug)
    made = Creation(options.id, "")
    if not pairs:
        made.notes.append("it changes no function or method. Name one with --entry.")
    for pair in pairs:
        try:
            tried = create(runner, pair, replace(options, budget=options.budget / len(pairs)))
        except InputError as error:
            made.notes.append(str(error))
            continue
        if tried.case:
            return tried
        made.trials += tried.trials
        made.notes += tried.notes
    return made
