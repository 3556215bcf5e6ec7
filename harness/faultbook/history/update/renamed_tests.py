"""Finding the tests that a record's checks name, after a rename, a move or a change of ids.

Names and likeness only propose a successor. It is taken if it passes on the repair and catches
the bad versions that the check caught. If one fails on the repair, nothing is mended.
"""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from faultbook.errors import BaselineError, InputError
from faultbook.execution.jobs import Program
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.layout import is_test_module
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.pooling import suite_variant
from faultbook.gate.rules import Problem
from faultbook.history.update.past import Past
from faultbook.history.update.proof import Catches, catches
from faultbook.history.update.results import Unmendable
from faultbook.records.checks.expectations import ExpectedPass
from faultbook.records.checks.pytest_test import PytestAction
from faultbook.records.model import Case, Check
from faultbook.records.parts import clean_path
from faultbook.secrets.masking import holds_secret, mask
from faultbook.syntax.merge.units import units_of
from faultbook.vcs.changes import text_or_empty

_MOST_CANDIDATES = 400


def follow_test_files(case: Case, past: Past) -> Case:
    tests = {}
    for label, check in case.checks.items():
        file, separator, name = (check.pytest or "").partition("::")
        if file and (today := past.today(clean_path(file))) and today != clean_path(file):
            tests[label] = today + separator + name
    return _with_tests(case, tests)


def _with_tests(case: Case, tests: Mapping[str, str]) -> Case:
    checks = dict(case.checks)
    for label, test in tests.items():
        checks[label] = replace(checks[label], action=PytestAction(test))
    return replace(case, checks=checks)


def _without(case: Case, label: str) -> Case:
    variants = [tuple(each for each in labels if each != label) for labels in case.variants]
    if not all(variants):
        return case
    checks = {name: check for name, check in case.checks.items() if name != label}
    return replace(case, checks=checks, written_variants=case.written_variants and tuple(variants))


def _function(test: str) -> str:
    return test.partition("[")[0]


def _own_name(test: str) -> str:
    return _function(test).rpartition("::")[2]


class SuccessorSearch:
    def __init__(self, runner: Runner, sealed: Case, past: Past, before: Catches) -> None:
        self.runner, self.sealed, self.past, self.before = runner, sealed, past, before
        self._listed: dict[str, list[str]] = {}

    def follow(self, case: Case, evidence: Evidence) -> Case:
        """A test that is gone for good is dropped only if it is known to have caught nothing."""
        if evidence.errors:
            return case
        now = catches(case, evidence)
        seen = [each for run in evidence.runs["repair"].values() for each in run.observations]
        failing = {each.check.label for each in seen if each.caught}
        for label, check in case.checks.items():
            due = self._due(label)
            if not check.pytest or label in failing or (label in now and due <= now[label]):
                continue
            listed = self._tests(case, check.pytest.partition("::")[0])
            there = any(_stands_for(check.pytest, test) for test in listed)
            # An id with parameters may have come to stand for another row of them.
            if there and not (label in now and "[" in check.pytest):
                continue
            if successor := self._successor(case, label, renamed=not there):
                case = _with_tests(case, {label: successor})
            elif not there and label in self.before and not due and self._is_gone(case, label):
                case = _without(case, label)
        return case

    def _due(self, label: str) -> frozenset[str]:
        named = frozenset(bad.name for bad in self.sealed.bad if label in bad.caught_by)
        return named | self.before.get(label, frozenset())

    def _is_gone(self, case: Case, label: str) -> bool:
        """Not if its file is there and merely can't be collected."""
        file = case.checks[label].action.test_file() or ""
        return bool(self._tests(case, file)) or not (self.runner.project.root / file).exists()

    def _successor(self, case: Case, label: str, *, renamed: bool) -> str | None:
        due, test = self._due(label), case.checks[label].pytest or ""
        taken = {check.pytest for name, check in case.checks.items() if name != label}
        namesake = None
        for group, likely in self._proposals(case, label, renamed=renamed):
            # A check that caught a bug may share its successor, as when two tests are merged.
            group = [each for each in dict.fromkeys(group) if due or each not in taken]
            group = [name for name in group if not holds_secret(name)]
            group.sort(key=lambda each: (each in taken, -SequenceMatcher(None, test, each).ratio()))
            found = self._try(case, label, group[:_MOST_CANDIDATES], must_pass=likely)
            fitting = [each for each in group if each in found and due <= found[each]]
            exact = [each for each in fitting if label not in self.before or found[each] == due]
            if fitting:
                return (exact or fitting)[0]
            namesake = namesake or next((x for x in found if _own_name(x) == _own_name(test)), None)
            if likely and group and not found:
                namesake = namesake or group[0]
        # The proof then says that it is skipped or catches nothing, and not that it is missing.
        return namesake if renamed else None

    def _proposals(
        self, case: Case, label: str, *, renamed: bool
    ) -> Iterator[tuple[list[str], bool]]:
        """Groups of today's tests, from the likeliest, and whether anything points to them."""
        test = case.checks[label].pytest or ""
        file, *names = _function(test).split("::")

        def ids(path: str) -> list[str]:
            listed = self._tests(case, path)
            return listed if "[" in test else [_function(each) for each in listed]

        yield [each for each in ids(file) if _function(each) == _function(test)], True
        if not (renamed and names):
            return
        then = self.sealed.checks[label].action.test_file() or ""
        if found := self.past.successor(then, ".".join(names)):
            function = "::".join([found[0], *found[1].split(".")])
            inside = [each for each in ids(found[0]) if _stands_for(function, each)]
            yield inside if "[" in test else [function][: len(inside)], True
        # An inherited test has no definition of its own to follow.
        namesakes = [each for each in ids(file) if _own_name(each) == names[-1]]
        yield namesakes, True
        # It may have been written anew, beyond recognition, or into another test.
        self._try(case, label, self._written_since(case, then, file), must_pass=True)
        # It may have been merged into another. But if it is still there and has stopped catching
        # the bad version, whatever catches that now is likely to see a different bug.
        if self._due(label) and not namesakes:
            yield self._tests(case, file), False

    def _written_since(self, case: Case, then: str, file: str) -> list[str]:
        """The new and edited tests of its file, or if that is gone, those of the new files."""
        project, older = self.runner.project, self.past.text(then)
        files = [file]
        if not (project.root / file).exists():
            changed = filter(is_test_module, self.past.changed_modules)
            files = [path for path in changed if not self.past.text(path)]
        tests = []
        for path in files:
            units = units_of(path, text_or_empty(path, project.read))
            names = {unit.own_name for unit in units if unit.text not in older}
            tests += [test for test in self._tests(case, path) if _own_name(test) in names]
        return list(dict.fromkeys(map(_function, tests)))[:_MOST_CANDIDATES]

    def _tests(self, case: Case, file: str) -> list[str]:
        if file not in self._listed:
            self._listed[file] = []
            base = Program(path=clean_path(case.repair.file or ""))
            with contextlib.suppress(InputError, BaselineError):
                suite = suite_variant(self.runner, base, [clean_path(file)], case.limits)
                self._listed[file] = [check.label for check in suite.checks]
        return self._listed[file]

    def _try(self, case: Case, label: str, tests: list[str], *, must_pass: bool) -> Catches:
        """Raises `Unmendable`."""
        if not tests:
            return {}
        checks = {test: Check(test, PytestAction(test), ExpectedPass()) for test in tests}
        trial = replace(case, checks=checks, written_variants=None)
        evidence = examine(self.runner, trial)
        observed = (seen for run in evidence.runs["repair"].values() for seen in run.observations)
        if must_pass and (failed := next((seen for seen in observed if seen.caught), None)):
            message = (
                f"the repair fails {mask(failed.check.label)}, which may have taken the place of "
                f'"{label}": {failed.reason()}'
            )
            raise Unmendable(Problem("repair-fails", message, case.checks[label].line))
        return catches(trial, evidence)


def _stands_for(name: str, test: str) -> bool:
    return test == name or test.startswith((f"{name}[", f"{name}::", f"{name}/"))
