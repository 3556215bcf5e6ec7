"""One past fix against the change: is its bug back, or has it lost its test?

A test that fails after the change may only have been overtaken by it. So a bug counts as back
when a test fails in the very way that it does with the bug put back into the base.
"""

import contextlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NotRequired, TypedDict

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.tree import is_test
from faultbook.history.carry import Lost
from faultbook.history.fixes.fix import (
    Fix,
    PutBack,
    product_changes,
    put_back,
    put_back_whole,
    read_fix,
)
from faultbook.history.fixes.regressions import (
    RegressionTests,
    file_of,
    function_of,
    without_parameters,
)
from faultbook.history.mine.holes import look_into
from faultbook.history.report_types import MinedWitness
from faultbook.history.review.calls import SEARCH_SECONDS
from faultbook.history.review.comparison import (
    LineageAtBase,
    LineageInOneStep,
    ProjectAtBase,
    is_pytest_settings,
)
from faultbook.history.review.definitions import Tokens
from faultbook.history.review.diff import Diff, bag, shown
from faultbook.history.review.edited_tests import parsed
from faultbook.history.review.past_fixes import PastFix
from faultbook.history.review.sessions import (
    LIMITS,
    Symptoms,
    as_change,
    failures,
    is_misfit,
    narrowed,
    texts_of,
    witness_failure,
)
from faultbook.pytest_runner.control import Controls
from faultbook.pytest_runner.suite import Change, Options, Suite
from faultbook.records.builds import build, is_python
from faultbook.vcs.changes import text_or_empty
from faultbook.vcs.lineage import Lineage
from faultbook.vcs.repository import Revision
from faultbook.vcs.snapshots import checked_out

_SEARCHED_SHARE = 0.3
"""Of a fix's code, the change must take back this much for a call to be looked for."""


@dataclass(frozen=True)
class OldTests:
    """The base's form of the tests that the change weakens, or that fail after it."""

    suite: Suite
    whole: Suite
    """All the tests that the base runs."""
    at_base: Symptoms
    at_head: Symptoms


@dataclass(frozen=True)
class Setting:
    base: Revision
    at_base: ProjectAtBase
    suite: Suite
    edited: tuple[str, ...]
    """The test files that the change edits, and that are still there."""
    silenced: frozenset[str]
    """The tests that pytest no longer lets judge the code."""
    old_tests: OldTests | None
    lost: Counter[str]
    gained: Counter[str]
    """The words that the change takes out of the code, and those that it puts in."""
    written: frozenset[Tokens]
    """The code of each definition that it changes."""


class Verdict(TypedDict):
    kind: Literal["bug-returned", "guard-lost", "clear", "unknown"]
    places: NotRequired[list[tuple[str, str]]]
    """The path and name of each definition that the fix changed, as the base has them."""
    test: NotRequired[str]
    symptom: NotRequired[str]
    witness: NotRequired[MinedWitness]
    file: NotRequired[str]
    line: NotRequired[int]
    diff: NotRequired[str]
    """For a guard that is lost: the bug that would pass."""


def old_test_files(at_base: ProjectAtBase) -> Change:
    files = at_base.files.items()
    return {path: data for path, data in files if is_test(path) or is_pytest_settings(path)}


def judge_fix(setting: Setting, runner: Runner, past: PastFix) -> Verdict:
    """The engine's task."""
    if not past.share and setting.old_tests and "" in setting.old_tests.at_base:
        return {"kind": "unknown"}  # only the base's tests could tell, and they can't be run
    fix = read_fix(runner.project, past.heading.id)
    lineage = (LineageAtBase if past.is_direct else LineageInOneStep)(setting.at_base)
    for way in (put_back, put_back_whole):
        with contextlib.suppress(Lost):
            bug = way(product_changes(fix), lineage, fix.id)
            return _Judgement(setting, runner, fix, bug).verdict(may_search=past.is_searched)
    return {"kind": "clear"}  # the base had lost it already


class _Judgement:
    def __init__(self, setting: Setting, runner: Runner, fix: Fix, bug: PutBack) -> None:
        self._setting, self._runner, self._fix, self._bug = setting, runner, fix, bug
        read = setting.at_base.read
        texts = texts_of(build(bug.failure, bug.repair, read))
        self._base_with_bug = {**setting.at_base.files, **as_change(texts)}
        paths = list(filter(is_python, texts))
        fixed = [parsed(path, text_or_empty(path, read)) for path in paths]
        self._undoing = Diff(fixed, [parsed(path, texts[path]) for path in paths])

    def verdict(self, *, may_search: bool) -> Verdict:
        guards = self._guards()
        found = self._back_by_a_test(guards) or self._back_by_a_call(may_search)
        found = found or self._unguarded(guards)
        olds = [*(edit.old for edit in self._undoing.edits if edit.old), *self._undoing.removed]
        return {**found, "places": [(old.path, old.name) for old in olds]}

    def _guards(self) -> Symptoms:
        """Of the old tests, those that catch the bug at the base."""
        if not (old := self._setting.old_tests):
            return {}
        failed = failures(self._runner, old.suite, self._base_with_bug)
        return {test: how for test, how in failed.items() if test and not _fails(test, old.at_base)}

    def _back_by_a_test(self, guards: Symptoms) -> Verdict | None:
        if not (old := self._setting.old_tests):
            return None
        alike = [test for test, how in guards.items() if old.at_head.get(test) == how]
        # An error such as a missing name is also how every test of a feature ends once it is gone.
        if not alike or (all(is_misfit(guards[test]) for test in alike) and not self._share()):
            return None
        at_base = self._setting.at_base
        control = failures(self._runner, old.suite, at_base.files)
        again = failures(self._runner, old.suite, old_test_files(at_base))
        for test in alike:
            if again.get(test) == guards[test] and not _fails(test, control):
                return {"kind": "bug-returned", "test": test, "symptom": guards[test]}
        return None

    def _share(self) -> float:
        """How much of the fix's code the change takes back."""
        edits, setting = self._undoing.edits, self._setting
        if edits and all(edit.new.code in setting.written for edit in edits):
            return 1.0
        fixed = bag([*(edit.old for edit in edits), *self._undoing.removed])
        broken = bag(edit.new for edit in edits)
        added, removed = fixed - broken, broken - fixed
        taken_back = (added & setting.lost).total() + (removed & setting.gained).total()
        return taken_back / max(added.total() + removed.total(), 1)

    def _back_by_a_call(self, may_search: bool) -> Verdict | None:
        if self._bug.forced or (share := self._share()) < _SEARCHED_SHARE:
            return None
        witness = self._witness_at_base() if may_search else None
        if not witness or is_misfit(witness["repair"]):
            edits = self._undoing.edits
            is_exact = edits and all(edit.new.code in self._setting.written for edit in edits)
            return {"kind": "bug-returned"} if share == 1 and is_exact else None
        path = self._bug.path
        now = witness_failure(self._runner, witness, path, {})
        if now is None or now != witness_failure(self._runner, witness, path, self._base_with_bug):
            return None
        if witness_failure(self._runner, witness, path, self._setting.at_base.files) is not None:
            return None
        return {"kind": "bug-returned", "witness": witness}

    def _witness_at_base(self) -> MinedWitness | None:
        with (
            checked_out(self._setting.base) as root,
            contextlib.closing(Runner(replace(self._runner.project, root=root))) as runner,
        ):
            # That copy is no repository, so the history is read in the real one.
            return self._witness(runner, self._bug, LineageAtBase(self._setting.at_base))

    def _witness(self, runner: Runner, bug: PutBack, lineage: Lineage) -> MinedWitness | None:
        # To record the calls of a whole suite takes longer than the search.
        own = RegressionTests(self._fix, lineage).files
        targets = own or self._setting.suite.program.tests
        present = tuple(x for x in targets if (runner.project.root / file_of(x)).exists())
        return look_into(runner, bug, SEARCH_SECONDS, present).witness

    def _unguarded(self, guards: Symptoms) -> Verdict:
        setting, runner, old = self._setting, self._runner, self._setting.old_tests
        if not guards or not old:
            return {"kind": "clear"}
        try:
            bug = put_back(product_changes(self._fix), Lineage(runner.project), self._fix.id)
        except Lost:
            return {"kind": "clear"}  # its code is gone too
        texts = texts_of(build(bug.failure, bug.repair, runner.read))
        change = as_change(texts)
        # Most edited tests still catch it, and they are far quicker to ask than the whole suite.
        # But a file that is named to pytest runs even if the project now leaves it out.
        homes = [path for path in map(file_of, guards) if (runner.project.root / path).exists()]
        today = Suite(setting.suite.program, LIMITS)
        for files, names in ((homes, list(map(function_of, guards))), (setting.edited, [])):
            quick = narrowed(today, files, names)
            if files and not setting.silenced and any(failures(runner, quick, change)):
                return {"kind": "clear"}
        shown_by = self._still_a_bug(guards, bug, change)
        if not shown_by:
            return {"kind": "clear"}
        attempt = Controls(setting.suite).attempt(runner, change, None, Options(fork_at=None))
        if attempt.kills or attempt.broken:
            return {"kind": "unknown" if attempt.broken else "clear"}
        # The old tests were run by name, which also runs those that the base had left out.
        if guards.keys().isdisjoint(failures(runner, old.whole, self._base_with_bug)):
            return {"kind": "clear"}
        fixed = text_or_empty(bug.path, runner.read)
        line, diff = _first_difference(fixed, texts[bug.path]), shown(fixed, texts[bug.path])
        return {**shown_by, "file": bug.path, "line": line, "diff": diff}

    def _still_a_bug(self, guards: Symptoms, bug: PutBack, change: Change) -> Verdict | None:
        """The change may have made the fix needless, and then its test may go."""
        old = self._setting.old_tests
        assert old
        if fitting := [test for test in guards if not _fails(test, old.at_head)]:
            files = {**old_test_files(self._setting.at_base), **change}
            failed = failures(self._runner, old.suite, files)
            # Overwriting later work may give another bug, which then fails in another way.
            caught = (
                x for x in fitting if x in failed and (not bug.forced or failed[x] == guards[x])
            )
            if test := next(caught, None):
                return {"kind": "guard-lost", "test": test, "symptom": failed[test]}
            # One that today's code has skipped says nothing either way.
            if self._setting.silenced.isdisjoint(map(without_parameters, fitting)):
                return None
        witness = not bug.forced and self._witness(self._runner, bug, Lineage(self._runner.project))
        if not witness or is_misfit(witness["repair"]):
            return None
        test = next(iter(guards))
        return {"kind": "guard-lost", "test": test, "symptom": guards[test], "witness": witness}


def _fails(test: str, failed: Mapping[str, str]) -> bool:
    return test in failed or file_of(test) in failed or "" in failed


def _first_difference(one: str, other: str) -> int:
    pairs = enumerate(zip(one.split("\n"), other.split("\n"), strict=False), 1)
    return next((number for number, (ours, theirs) in pairs if ours != theirs), 1)
