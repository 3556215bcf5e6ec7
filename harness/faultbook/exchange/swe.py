"""Cases with pytest checks as SWE-bench instances: a commit that has the bug, and its fix."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from faultbook.errors import InputError
from faultbook.exchange.bundles import Unexported, refusal
from faultbook.exchange.exporting import Export, check_request, new_manifest
from faultbook.exchange.folder import publish
from faultbook.exchange.needs import confined, named_files, opened_files
from faultbook.exchange.private import PrivateFiles, needs_private, private_files
from faultbook.exchange.report_types import SweRow
from faultbook.exchange.tiers import without_commit
from faultbook.execution.jobs import Job
from faultbook.execution.observations import program, with_tests
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.workspace.tree import is_record
from faultbook.gate.evidence import Bench, Evidence, examine
from faultbook.gate.report import json_bytes
from faultbook.gate.verdicts import judge
from faultbook.records.catalogue import Catalogue
from faultbook.records.checks.pytest_test import PytestAction
from faultbook.records.digests import case_digest
from faultbook.records.files import locked
from faultbook.records.model import Case
from faultbook.records.reader import load_case
from faultbook.secrets.masking import holds_secret
from faultbook.vcs.planting import Nursery

INSTANCES, BUNDLE = "instances.jsonl", "bugs.bundle"


@dataclass(frozen=True)
class PytestBug:
    id: str
    digest: str
    statement: str
    files: dict[str, bytes]
    """What the failure makes of each file that it changes."""
    needs: frozenset[str]
    failing: list[str]
    passing: list[str]


def pytest_bug(runner: Runner, path: str, *, private: PrivateFiles) -> PytestBug | Unexported:
    """The engine's task for one record. Raises `InputError` and `HarnessError`."""
    case = load_case(path, runner.read)
    if not any(check.pytest for check in case.checks.values()):
        return Unexported(case.id, "it has no pytest checks.")
    evidence = examine(runner, case)
    if refused := refusal(case, judge(case, evidence)):
        return refused
    if missed := private.among({case.path, *named_files(case)}):
        return Unexported(case.id, needs_private(missed))
    repair, failure = evidence.builds["repair"], evidence.builds["failure"]
    failing, passing = _test_results(runner, case, evidence)
    if not failing:
        return Unexported(case.id, "run together, none of its tests catches the failure.")
    needs = opened_files(runner, case)
    if read := private.among(needs):
        needs -= read
        with confined(runner, frozenset(needs | named_files(case))):
            failing, passing = _test_results(runner, case, evidence)
        if not failing:
            return Unexported(case.id, needs_private(read))
    told = without_commit(case)
    return PytestBug(
        case.id,
        case_digest(case),
        "\n\n".join(filter(None, [told.title, told.symptom, told.contract.statement])),
        dict(program(failure, repair, None, runner.read).files),
        frozenset(needs),
        failing,
        passing,
    )


def _test_results(runner: Runner, case: Case, evidence: Evidence) -> tuple[list[str], list[str]]:
    """Of the tests that pass on the repair: those that catch the failure, and those that pass."""
    repair, failure = evidence.builds["repair"], evidence.builds["failure"]
    bench = Bench(runner, _test_by_test(runner, case, evidence))
    fixed, broken = bench.run_repair(repair)[1], bench.run(failure, repair)[1]
    sound = {seen.check.label for seen in fixed.observations if seen.passed}
    tests = [seen for seen in broken.observations if seen.check.label in sound]
    return [t.check.label for t in tests if t.caught], [t.check.label for t in tests if t.passed]


def _test_by_test(runner: Runner, case: Case, evidence: Evidence) -> Case:
    """With one variant, and a check for each id that pytest prints. A check may name many."""
    checks = [check for check in case.checks.values() if check.pytest]
    repair = evidence.builds["repair"]
    loaded = with_tests(program(repair, repair, None, runner.read), checks)
    listed = runner.run(Job(loaded, [], listing=True)).load.value
    tests = {
        test: replace(check, label=test, action=PytestAction(test))
        for test in (listed["tests"] if listed else ())
        if not holds_secret(test)  # as a parameter; no other machine has a test of that name
        for check in checks
        if re.match(rf"{re.escape(str(check.action.payload()))}($|::|\[|/)", test)
    }
    return replace(case, checks=tests, written_variants=None)


def export_swe(
    engine: Engine,
    catalogue: Catalogue,
    paths: Sequence[str],
    out: Path,
    *,
    include: Sequence[str] = (),
    force: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Export:
    """Raises `InputError` and `HarnessError`."""
    check_request(catalogue, paths, out)
    manifest, violated, bugs = new_manifest("full"), False, []
    with tempfile.TemporaryDirectory(prefix="faultbook-") as folder:
        draft = Path(folder, "draft")
        draft.mkdir()
        nursery = Nursery(engine.project.root, Path(folder))
        private = private_files(engine.project, include)
        for _, made in engine.map(partial(pytest_bug, private=private), paths):
            if isinstance(made, Unexported):
                manifest["skipped"].append({"id": made.id, "reason": made.reason})
                violated |= made.violated
            else:
                bugs.append(made)
            advance()
        manifest["skipped"].sort(key=lambda each: each["id"])
        if not bugs and not violated:
            first = manifest["skipped"][0]
            raise InputError(f"no case fits --format swe. Of {first['id']}: {first['reason']}")
        # A record's edits spell out the fix, so records stay out of the commits.
        files = set(nursery.tracked()).union(*(bug.needs for bug in bugs))
        fixed = nursery.tree(path for path in files if not is_record(path))
        with (draft / INSTANCES).open("wb") as rows:
            for bug in sorted(bugs, key=lambda each: each.id):
                try:
                    rows.write(json_bytes(_row(bug, nursery, fixed)) + b"\n")
                except UnicodeDecodeError:
                    reason = "its patch is not UTF-8 text, which JSON needs."
                    manifest["skipped"].append({"id": bug.id, "reason": reason})
                    continue
                manifest["cases"].append(
                    {"id": bug.id, "digest": bug.digest, "programs": [], "files": {}, "notes": []}
                )
        if bugs:
            nursery.bundle(draft / BUNDLE)
        (draft / "manifest.json").write_bytes(json_bytes(manifest) + b"\n")
        with locked(engine.project):
            publish(draft, out, force=force)
    return Export(manifest, violated, [])


def _row(bug: PytestBug, nursery: Nursery, fixed: str) -> SweRow:
    commit = nursery.plant(fixed, bug.files)
    return {
        "instance_id": bug.id,
        "repo": nursery.name,
        "base_commit": commit,
        "patch": nursery.patch(commit, fixed).decode(),
        "test_patch": "",
        "problem_statement": bug.statement,
        "FAIL_TO_PASS": bug.failing,
        "PASS_TO_PASS": bug.passing,
    }
