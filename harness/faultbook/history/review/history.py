"""`bug-returned` and `guard-lost`, from git's history."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from faultbook.execution.jobs import BARE
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.dependencies import digest
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.layout import is_test_module
from faultbook.history.fixes.regressions import file_of, function_of, without_parameters
from faultbook.history.review.calls import gives
from faultbook.history.review.comparison import Comparison, ProjectAtBase
from faultbook.history.review.definitions import Definition
from faultbook.history.review.diff import Diff, Edit, bag, shown
from faultbook.history.review.edited_tests import EditedTests, parsed, standing_alone
from faultbook.history.review.findings import Finding
from faultbook.history.review.past_fixes import PastFix
from faultbook.history.review.relapses import OldTests, Setting, Verdict, judge_fix, old_test_files
from faultbook.history.review.sessions import LIMITS, Symptoms, failures, narrowed
from faultbook.pytest_runner.suite import Suite
from faultbook.values.display import one_line
from faultbook.vcs.changes import text_or_empty

_MOST_FAILING = 20
"""A change that fails more tests has broken something basic, and the first of them tell what."""
_SYMPTOM_WIDTH = 200


def failing_tests(engine: Engine, suite: Suite) -> list[str]:
    [(_, failed)] = engine.map(_whole_suite, [suite])
    functions = dict.fromkeys(without_parameters(test) for test in failed if "::" in test)
    return list(functions)[:_MOST_FAILING]


def _whole_suite(runner: Runner, suite: Suite) -> Symptoms:
    return failures(runner, suite, {})


def in_suite(test: Definition, targets: Sequence[str]) -> bool:
    places = (target.partition("::")[0] for target in targets)
    return tuple(targets) == BARE or any(map(PurePosixPath(test.path).is_relative_to, places))


def _old_run(suite: Suite, at_base: ProjectAtBase, runner: Runner, side: str) -> Symptoms:
    return failures(runner, suite, at_base.files if side == "base" else old_test_files(at_base))


class History:
    def __init__(
        self, engine: Engine, comparison: Comparison, diff: Diff, edited: EditedTests
    ) -> None:
        self._engine, self._comparison = engine, comparison
        self._diff, self._edited = diff, edited
        self.verdicts: dict[PastFix, Verdict] = {}
        self._old_runs: dict[str, OldTests] = {}

    def judge(
        self,
        fixes: Sequence[PastFix],
        tests: Sequence[Definition],
        silenced: Sequence[str],
        suite: Suite,
    ) -> None:
        """`tests` include the `silenced`. Raises `OutOfTime`, and keeps the verdicts so far."""
        if not fixes:
            return
        comparison, diff = self._comparison, self._diff
        changes, at_base = comparison.changes, comparison.at_base
        texts = [(path, changes.now(path)) for path in sorted({*at_base.files, *at_base.added})]
        names = [(test.path, test.name) for test in tests]
        state = digest(comparison.base.id, texts, names, silenced, suite.program)
        before = bag([*(edit.old for edit in diff.edits), *diff.removed])
        after = bag(edit.new for edit in diff.edits)
        edited = (new.path for _, new in self._edited.modules if new.definitions)
        setting = Setting(
            comparison.base,
            at_base,
            suite,
            tuple(filter(is_test_module, edited)),
            frozenset(silenced),
            self._old_tests(tests, silenced, suite, state) if tests else None,
            before - after,
            after - before,
            frozenset(edit.new.code for edit in diff.edits),
        )
        task = partial(judge_fix, setting)
        for fix, verdict in self._engine.map(
            task,
            fixes,
            key=lambda x: f"review {state} {x.heading.id} {x.is_direct} {x.is_searched}",
        ):
            self.verdicts[fix] = verdict

    def _old_tests(
        self, tests: Sequence[Definition], silenced: Sequence[str], today: Suite, state: str
    ) -> OldTests:
        if state in self._old_runs:
            return self._old_runs[state]
        at_base = self._comparison.at_base
        whole = at_base.with_its_settings(Suite(today.program, LIMITS))
        files = [*(test.path for test in tests), *map(file_of, silenced)]
        # A test in a module of helpers runs wherever a class inherits it.
        files = files if all(map(is_test_module, files)) else []
        suite = narrowed(whole, files, [test.own_name for test in tests])
        task = partial(_old_run, suite, at_base)
        runs = dict(self._engine.map(task, ["base", "head"], key=lambda x: f"review {state} {x}"))
        return self._old_runs.setdefault(state, OldTests(suite, whole, runs["base"], runs["head"]))

    def unexplained(
        self, tests: Sequence[Definition], accepted: Container[str]
    ) -> list[Definition]:
        """Without those that show a bug back. They return with its fix, and so guard again."""
        showing = {
            function_of(verdict.get("test", ""))
            for fix, verdict in self.verdicts.items()
            if verdict["kind"] == "bug-returned" and _id(verdict["kind"], fix) not in accepted
        }
        return [test for test in tests if test.own_name not in showing]

    def findings(self) -> Iterator[tuple[Finding, Sequence[Edit]]]:
        """Each with the changes that it accounts for."""
        explained = set()
        for fix in sorted(self.verdicts, key=lambda fix: (-fix.share, fix.heading.id)):
            verdict = self.verdicts[fix]
            # Two fixes of one line may fail one test alike. The closer one is named.
            sign = (verdict.get("test", fix), verdict.get("symptom"))
            if verdict["kind"] == "guard-lost":
                yield self._lost(fix, verdict), ()
            elif verdict["kind"] == "bug-returned" and sign not in explained:
                explained.add(sign)
                yield self._returned(fix, verdict)

    def _returned(self, fix: PastFix, verdict: Verdict) -> tuple[Finding, Sequence[Edit]]:
        places = [(path, name) for path, name in verdict["places"]]
        edits = [x for x in self._diff.edits if x.old and (x.old.path, x.old.name) in places]
        name = _id("bug-returned", fix)
        file, line = returned_at(edits, self._diff, places[0][0] if places else ".")
        finding: Finding = {
            "id": name,
            "kind": "bug-returned",
            "blocking": "test" in verdict or "witness" in verdict,
            "file": file,
            "line": line,
            "message": f"This undoes {_title(fix)}.",
            "evidence": "The code is as it was before that fix, but no test or call shows a bug.",
            "next_step": "Restore the fix.",
            "commit": fix.heading.id,
        }
        if edits and edits[0].old:
            finding["diff"] = shown(edits[0].old.text, edits[0].new.text)
        if witness := verdict.get("witness"):
            call, fixed, now = witness["call"], witness["repair"], witness["failure"]
            finding["evidence"] = f"`{call}` {gives(now)} again. With the fix it {gives(fixed)}."
            finding["test"] = witness["test"]
        elif test := verdict.get("test"):
            how = _symptom(verdict)
            finding["evidence"] = f"The base's `{test}` fails just as it does with that bug: {how}."
            if any(old.own_name == function_of(test) for old in self._edited.weakened):
                self._add_source(finding, test)
        if "test" in finding:
            finding["next_step"] += " Add this test to guard it."
        return finding, edits

    def _lost(self, fix: PastFix, verdict: Verdict) -> Finding:
        name, test = _id("guard-lost", fix), verdict["test"]
        finding: Finding = {
            "id": name,
            "kind": "guard-lost",
            "blocking": True,
            "file": verdict["file"],
            "line": verdict["line"],
            "message": f"The tests no longer catch the bug of {_title(fix)}.",
            "evidence": f"With that bug back, the base's `{test}` fails: {_symptom(verdict)}. "
            "After the change, the whole suite passes.",
            "next_step": "Keep a test of it that runs.",
            "diff": verdict["diff"],
            "commit": fix.heading.id,
        }
        if witness := verdict.get("witness"):
            finding["test"] = witness["test"]
        else:
            self._add_source(finding, test)
        return finding

    def _add_source(self, finding: Finding, test: str) -> None:
        module = parsed(file_of(test), text_or_empty(file_of(test), self._comparison.at_base.read))
        if source := standing_alone(module, function_of(test)):
            finding["test"] = source


def returned_at(edits: Sequence[Edit], diff: Diff, path: str) -> tuple[str, int]:
    """A bug may also come back through other code than its fix changed, or by a deletion."""
    near = [*edits, *(edit for edit in diff.edits if edit.new.path == path)]
    edit = next(iter(near or diff.edits), None)
    return (edit.new.path, edit.line) if edit else (path, 1)


def _id(kind: str, fix: PastFix) -> str:
    return f"{kind}:{fix.heading.id[:7]}"


def _title(fix: PastFix) -> str:
    return f'commit {fix.heading.id[:7]}, "{one_line(fix.heading.title, 100)}"'


def _symptom(verdict: Verdict) -> str:
    first_row = re.sub(r" \([^()]*:\d+\)$", "", verdict["symptom"]).partition("\n")[0]
    return f"`{one_line(first_row, _SYMPTOM_WIDTH)}`"
