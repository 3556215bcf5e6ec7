"""A review from start to end. What may block comes first, in case the budget runs out."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import PurePosixPath

from faultbook.errors import BaselineError, ExitCode
from faultbook.execution.jobs import BARE, Program
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine, OutOfTime
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import is_record, is_test, project_files
from faultbook.gate.pooling import records_by_file
from faultbook.history.review import calls, findings
from faultbook.history.review.comparison import PROSE, Comparison
from faultbook.history.review.definitions import Module
from faultbook.history.review.diff import Diff, Edit
from faultbook.history.review.edited_tests import EditedTests, pytest_id
from faultbook.history.review.exemptions import lines_for_elsewhere, waived_lines
from faultbook.history.review.findings import KINDS, Finding, ReviewReport
from faultbook.history.review.history import History, failing_tests, in_suite
from faultbook.history.review.past_fixes import MOST_DEPENDENT, MOST_TESTS, Lookup, PastFix
from faultbook.history.review.records import returned_bugs
from faultbook.history.review.silenced_tests import silenced_tests
from faultbook.history.review.survivors import Survivors
from faultbook.history.review.trials import Trials
from faultbook.history.review.untested import UntestedChanges
from faultbook.mutation import choices
from faultbook.mutation.adoption.failing import without_failing_tests
from faultbook.mutation.adoption.target import TargetOptions, find_target
from faultbook.mutation.observer import Observer
from faultbook.mutation.planning import Prepared, prepare
from faultbook.mutation.subjects import (
    Subject,
    case_subjects,
    is_test_file,
    source_files,
    source_subject,
)
from faultbook.pytest_runner.baseline import NO_SCORE
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Limits
from faultbook.records.named import load_mutant_set
from faultbook.secrets.masking import mask
from faultbook.vcs.history import is_shallow

_SHALLOW = "this clone is shallow, so older fixes are missing. `git fetch --unshallow` brings them."
_UNTIMED = Limits(seconds=60.0)
"""For a test of a suite that has had no baseline."""
_NOT_DATA = (".py", ".pyc", ".pyi", "py.typed", *PROSE)
_ROUNDS = 3
"""When the whole suite catches what was thought to survive, the next in line has its turn."""


@dataclass(frozen=True)
class Request(TargetOptions):
    base: str | None = None
    budget: float | None = None
    fail_on: Collection[str] = ()


def review(engine: Engine, request: Request, begin: Callable[[str], None]) -> ReviewReport:
    """`begin` hears of each phase. Raises `InputError` and `HarnessError`."""
    return _Review(engine, request, begin).run()


def exit_code(report: ReviewReport) -> ExitCode:
    if any(finding["blocking"] for finding in report["findings"]):
        return ExitCode.VIOLATED
    return ExitCode.BAD_INPUT if report["problem"] else ExitCode.OK


def _key(base: str, question: calls.Question) -> str:
    """Without its tests, whose order depends on how long each took."""
    return digest("review", base, question.path, question.mutant)


class _Review:
    def __init__(self, engine: Engine, request: Request, begin: Callable[[str], None]) -> None:
        self._engine, self._project, self._request = engine, engine.project, request
        self._begin = begin
        self._end = request.budget and time.monotonic() + request.budget
        self._comparison = Comparison(self._project, request.base)
        self._changes = self._comparison.changes
        self._target = find_target(self._project, replace(request, suite=True))
        sets = (load_mutant_set(x, self._project.read) for x in self._project.documents("mutants"))
        self._accepted = {name: x.reason for own in sets for name, x in own.findings.items()}
        self._report: ReviewReport = {
            "format": 1,
            "base": self._comparison.name,
            "merge_base": self._comparison.base.id,
            "passed": False,
            "problem": None,
            "findings": [],
            "accepted": [],
            "looked_at": {"changes": 0, "fixes": 0, "mutants": 0},
            "not_looked_at": [],
            "notes": [self._target.note] if self._target.note else [],
        }
        self._found: dict[str, Finding] = {}
        self._explained: list[Edit] = []
        """The changes that have a finding which says all there is to say."""
        files = source_files(self._project, self._target.source, self._target.tests)
        self._sources = list(filter(self._target.includes, files))
        self._diff, self._edited = (
            self._read_diff(),
            EditedTests(self._changes, self._comparison.at_base),
        )

    def run(self) -> ReviewReport:
        self._begin("Running the tests")
        prepared: list[Prepared] = []
        with self._within(1.0):
            prepared = self._baselines()
        self._begin("Looking up past fixes")
        self._past_bugs(prepared)
        edits = [edit for edit in self._diff.edits if edit not in self._explained]
        new_tests = set(map(pytest_id, self._edited.new))
        self._report["looked_at"]["changes"] += len(self._diff.edits) - len(edits)
        self._report["looked_at"]["changes"] += len(self._diff.removed)
        trials = Trials(self._engine, prepared, new_tests)
        self._leave_out([edit for edit in edits if not trials.covers(edit.new.path)], prepared)
        self._judge_changes([edit for edit in edits if trials.covers(edit.new.path)], trials)
        return self._finished()

    @contextlib.contextmanager
    def _within(self, share: float) -> Iterator[None]:
        """Ends the block once it has had this share of what is left of the budget."""
        now = time.monotonic()
        self._engine.deadline = self._end and now + share * max(self._end - now, 0.0)
        try:
            yield
        except OutOfTime:
            pass
        except BaselineError as error:
            cause = str(error).replace(NO_SCORE, "").removeprefix("repair-fails: ")
            cause = cause.replace("the unchanged code", "the code")
            self._report["problem"] = f"the change can't be judged until its tests pass: {cause}"
        finally:
            self._engine.deadline = None

    @property
    def _can_go_on(self) -> bool:
        return not self._end or time.monotonic() < self._end

    def _why_not(self) -> str:
        if self._report["problem"]:
            return "the tests fail"
        return "the budget ran out" if self._end else "its tests give no steady result"

    def _is_source(self, path: str) -> bool:
        """Also of a file that is gone."""
        target, file = self._target, PurePosixPath(path)
        if (self._project.root / path).exists():
            return path in self._sources
        # Where the modules at the top are the source, one that is gone is no longer among them.
        places = [*target.source, *(x.removesuffix(PurePosixPath(x).name) for x in self._sources)]
        inside = any(file.is_relative_to(x) if x else "/" not in path for x in places)
        return inside and file.suffix == ".py" and not is_test_file(path, target.tests)

    def _read_diff(self) -> Diff:
        changes, old, new = self._changes, [], []
        paths = list(filter(self._is_source, sorted(changes.paths)))
        names = (path.removesuffix(".py").split("/") for path in (*self._sources, *paths))
        own = frozenset(name for parts in names for name in parts)
        for path in paths:
            try:
                before, after = (Module(path, x(path), own) for x in (changes.before, changes.now))
            except (SyntaxError, ValueError, RecursionError) as error:
                self._report["not_looked_at"].append(f"{path}: it can't be parsed: {error}")
            else:
                old.append(before)
                new.append(after)
        packages = tuple({f"{x.rpartition('/')[0]}/" for x in self._sources})
        data = (x for x in changes.paths if x.startswith(packages) and not x.endswith(_NOT_DATA))
        if data_files := sorted(filter(self._target.includes, filterfalse(is_test, data))):
            more = f" and {len(data_files) - 1:,} more" if data_files[1:] else ""
            self._report["not_looked_at"].append(f"{data_files[0]}{more}: only Python is undone")
        return Diff(old, new, changes.moves)

    @cached_property
    def _subject(self) -> Subject:
        """The changed files under the project's suite."""
        paths = list(dict.fromkeys(edit.new.path for edit in self._diff.edits))
        subject = source_subject(self._project, paths, self._target.tests)
        program = Program(sources=tuple(paths), pytest_args=self._target.pytest_args)
        subject = replace(subject, program=program)
        if self._target.skip_failing:
            subject, skipped = without_failing_tests(self._engine, subject)
            if skipped:
                self._report["notes"].append(
                    f"left out, as failing or flaky: {', '.join(skipped)}."
                )
        return subject

    @cached_property
    def _records(self) -> dict[str, list[str]]:
        """By the changed file that they guard."""
        guarded = records_by_file(self._engine, Catalogue(self._project).ids)
        return {path: own for path, own in guarded.items() if path in self._changes.paths}

    def _baselines(self) -> list[Prepared]:
        paths = {edit.new.path for edit in self._diff.edits}
        if not paths:
            return []
        records = [record for path in sorted(paths) for record in self._records.get(path, ())]
        subjects = list(case_subjects(self._engine, records)) if records else []
        has_suite = self._target.tests != BARE or any(
            map(is_test_module, project_files(self._project))
        )
        if has_suite or not any(self._project.documents("cases")):
            subjects.insert(0, self._subject)
        return prepare(self._engine, subjects, "all", True, Observer())

    def _past_bugs(self, prepared: Sequence[Prepared]) -> None:
        comparison, diff = self._comparison, self._diff
        weakened, dependent = (
            [test for test in tests if in_suite(test, self._target.tests)]
            for tests in (self._edited.weakened, self._edited.dependent)
        )
        is_code_changed = diff.edits or diff.removed
        if not (is_code_changed or weakened or dependent or comparison.at_base.has_other_rules):
            return
        lookup = Lookup(comparison, diff)
        history = History(self._engine, comparison, diff, self._edited)
        left = self._report["not_looked_at"]
        fixes: list[PastFix] = []
        is_done = False
        with self._within(0.5 if prepared else 1.0):
            if not self._can_go_on:
                raise OutOfTime
            self._known_bugs()
            planned = next((x.plan.suite for x in prepared if not x.plan.subject.cases), None)
            suite = planned.suite if planned else replace(self._subject.suite, limits=_UNTIMED)
            if self._report["problem"]:
                silenced, failing = [], failing_tests(self._engine, suite)
            else:
                untimed, failing = replace(suite, limits=_UNTIMED, measured=None), []
                silenced = silenced_tests(self._engine, untimed, comparison.at_base, suite.measured)
            tests = lookup.telling([*weakened, *self._edited.at_base(silenced)], MOST_TESTS)
            tests += [*lookup.telling(dependent, MOST_DEPENDENT), *self._edited.at_base(failing)]
            history.judge(fixes := lookup.undone(), tests, silenced, suite)
            tests = history.unexplained(tests, self._accepted)
            fixes += (guarded := lookup.guarded_by(tests, self._sources))
            history.judge(guarded, tests, silenced, suite)
            is_done = True
        for finding, edits in history.findings():
            self._add(finding, edits if finding["blocking"] else ())
        judged = [fix for fix, verdict in history.verdicts.items() if verdict["kind"] != "unknown"]
        self._report["looked_at"]["fixes"] += len(judged)
        if not is_done and len(judged) == len(fixes):
            left.append(f"past fixes: {self._why_not()}")
        for fix in (fix for fix in fixes if fix not in judged):
            why = "the tests fail" if fix in history.verdicts else self._why_not()
            left.append(f'the past fix {fix.heading.id[:7]}, "{fix.heading.title}": {why}')
        left += [
            f"past fixes of {path}: git can't give its history" for path in sorted(lookup.unread)
        ]
        if too_many := lookup.left_out - {fix.heading.id for fix in fixes}:
            left.append(
                f"{len(too_many):,} of the older fixes: the change bears on too many tests. "
                "`faultbook mine` tries them all"
            )
        if lookup.passed_over:
            self._report["notes"].append(
                "of the functions that the affected tests name, only the newest fixes were tried."
            )
        if is_shallow(self._project):
            self._report["notes"].append(_SHALLOW)

    def _known_bugs(self) -> None:
        """A record that the change edits or removes still counts."""
        at_base = self._comparison.at_base
        records = [record for own in self._records.values() for record in own]
        records += (x for x in at_base.files if is_record(x) and x.startswith("cases/"))
        records = [path for path in dict.fromkeys(records) if path not in at_base.added]
        for finding, edits in returned_bugs(self._engine, at_base, records, self._diff):
            self._add(finding, edits)
        self._report["looked_at"]["fixes"] += len(records)

    def _leave_out(self, edits: Sequence[Edit], prepared: Sequence[Prepared]) -> None:
        causes = {path: cause for own in prepared for path, cause in own.left_out.items()}
        for path in dict.fromkeys(edit.new.path for edit in edits):
            is_cut_short = not prepared and (self._report["problem"] or not self._can_go_on)
            why = self._why_not() if is_cut_short else "no test or record guards it"
            self._report["not_looked_at"].append(f"{path}: {causes.get(path, why)}")

    def _judge_changes(self, edits: Sequence[Edit], trials: Trials) -> None:
        if not edits:
            return
        modules = {edit.new.path: edit.new.module for edit in edits}
        waived = {x: waived_lines(modules[x], self._target.exclude_lines) for x in modules}
        elsewhere = {path: lines_for_elsewhere(module) for path, module in modules.items()}
        untested = UntestedChanges(self._diff, edits, trials, waived, elsewhere)
        on_new_lines = choices.on_new_lines(self._changes)
        blocking = "survivor" in self._request.fail_on
        survivors = Survivors(edits, trials, self._target, on_new_lines, waived, blocking=blocking)
        self._try(trials, untested, survivors)

        for judgement in untested.judgements:
            edit = judgement.edit
            if finding := untested.finding(judgement):
                self._add(finding, [edit] if finding["blocking"] else ())
            if untested.is_judged(judgement) or (finding and finding["blocking"]):
                self._report["looked_at"]["changes"] += 1
            else:
                place = f"{edit.new.path}:{edit.line}"
                self._report["not_looked_at"].append(f"{edit.title} at {place}: {self._why_not()}")
        shortlist = survivors.shortlist(self._explained)
        for placed in shortlist:
            if trials.fate(*placed) == "survived":
                self._add(survivors.finding(placed), ())
        is_cut_short = self._end or self._report["problem"]
        tried = [placed for placed in survivors.chosen if trials.fate(*placed) != "untried"]
        unconfirmed = [x for x in shortlist if self._end and trials.fate(*x) == "pending"]
        self._report["looked_at"]["mutants"] = len(tried) - len(unconfirmed)
        if unconfirmed or (is_cut_short and survivors.due(self._explained)):
            left = len(survivors.chosen) - len(tried) + len(unconfirmed)
            self._report["not_looked_at"].append(f"{left} of the mutants: {self._why_not()}")

    def _try(self, trials: Trials, untested: UntestedChanges, survivors: Survivors) -> None:
        """The whole suite is the dearest step, so it comes last, and only for what is reported."""
        if self._can_go_on:
            self._begin("Undoing the changes")
            with self._within(0.4):
                trials.screen(untested.to_screen())

        def blocked() -> list[Edit]:
            return [own.edit for own in untested.judgements if untested.may_block(own)]

        def confirm_blocks() -> None:
            # Each by itself, since two parts of one change are the likeliest to hide each other.
            for placed in untested.shown_by_calls():
                trials.confirm([placed])

        def screen_mutants() -> None:
            last = None
            while (due := survivors.due(blocked())) and due != last:  # else the time is up
                self._begin("Trying mutants")
                trials.screen(last := due)

        def confirm_rest() -> None:
            self._begin("Confirming")
            trials.confirm([*untested.to_confirm(), *survivors.shortlist(blocked())])

        steps: list[tuple[Callable[[], None], float]] = [
            (partial(self._search, untested), 0.5),
            (confirm_blocks, 1.0),
            (screen_mutants, 0.5),
            (confirm_rest, 1.0),
        ]
        for step, share in steps * _ROUNDS:
            if self._can_go_on and not self._report["problem"]:
                with self._within(share):
                    step()

    def _search(self, untested: UntestedChanges) -> None:
        if not (questions := untested.questions()):
            return
        self._begin("Looking for calls")
        base, files = self._comparison.base, self._comparison.at_base.files
        task = partial(calls.find_call, files)
        answers = self._engine.map(task, questions, key=lambda x: _key(base.id, x))
        for question, answer in answers:
            questions[question].answers[question.mutant] = answer

    def _add(self, finding: Finding, explained: Sequence[Edit]) -> None:
        self._found.setdefault(finding["id"], finding)
        self._explained += explained

    def _finished(self) -> ReviewReport:
        report = self._report
        for name, finding in self._found.items():
            if name in self._accepted:
                report["accepted"].append({"id": name, "reason": self._accepted[name]})
                continue
            finding["blocking"] |= finding["kind"] in self._request.fail_on
            finding["evidence"] = mask(finding["evidence"])
            report["findings"].append(finding)
        report["findings"].sort(
            key=lambda found: (not found["blocking"], KINDS.index(found["kind"]))
        )
        report["passed"] = exit_code(report) == ExitCode.OK
        findings.remember(self._project, list(self._found.values()))
        return report
