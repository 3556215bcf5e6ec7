"""Cases with pytest checks as SWE-bench instances: a commit that has the bug, and its fix."""

import json
import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from faultbook.errors import InputError
from faultbook.exchange import swe_harness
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
from faultbook.execution.workspace.imports import declared_roots, plan_imports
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
    roots: list[str]
    """The folders from which the project's modules are imported."""
    arguments: list[str]
    """For pytest."""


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
    told, project = without_commit(case), runner.project
    broken = program(failure, repair, None, runner.read)
    imports = plan_imports(project, broken, declared_roots(project))
    tests = (str(check.action.payload()) for check in case.checks.values() if check.pytest)
    return PytestBug(
        case.id,
        case_digest(case),
        "\n\n".join(filter(None, [told.title, told.symptom, told.contract.statement])),
        dict(broken.files),
        frozenset(needs),
        failing,
        passing,
        [*imports.roots, *imports.beside],
        [*project.pytest_args, *dict.fromkeys(tests)],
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
        manifest["skipped"].sort(key=lambda skipped: skipped["id"])
        if not bugs and not violated:
            first = manifest["skipped"][0]
            raise InputError(f"no case fits --format swe. Of {first['id']}: {first['reason']}")
        # A record's edits spell out the fix, so records stay out of the commits.
        files = set(nursery.tracked()).union(*(bug.needs for bug in bugs))
        files = {path for path in files if not is_record(path)}
        fixed = nursery.tree(files)
        spellings = Counter(name.lower() for name in catalogue.ids.values() if name)
        with (draft / INSTANCES).open("wb") as rows:
            for bug in sorted(bugs, key=lambda bug: bug.id):
                name = swe_harness.instance_id(bug.id, has_twin=spellings[bug.id.lower()] > 1)
                try:
                    # In ASCII, since the harness also ends a line at U+2028 and its like.
                    rows.write(json.dumps(_row(bug, name, nursery, fixed, files)).encode() + b"\n")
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


def _test_files(bug: PytestBug, files: Collection[str]) -> list[str]:
    """Those that a fix need not touch. A doctest may lie in the very file that has the bug."""
    tests = {test.partition("::")[0] for test in [*bug.failing, *bug.passing]}
    conftests = {path for path in files if posixpath.basename(path) == "conftest.py"}
    return sorted((tests.intersection(files) | conftests) - bug.files.keys())


def _row(bug: PytestBug, name: str, nursery: Nursery, fixed: str, files: Collection[str]) -> SweRow:
    commit = nursery.plant(fixed, bug.files)
    parser, failing, passing = swe_harness.as_logged(bug.failing, bug.passing)
    script = swe_harness.eval_script(commit, _test_files(bug, files), bug.roots, bug.arguments)
    return {
        "instance_id": name,
        "repo": nursery.name,
        "base_commit": commit,
        "patch": nursery.patch(commit, fixed).decode(),
        "test_patch": "",
        "problem_statement": bug.statement,
        "FAIL_TO_PASS": failing,
        "PASS_TO_PASS": passing,
        "case_id": bug.id,
        "version": fixed[:12],
        "image": swe_harness.image(name, commit),
        "eval_script": script,
        "log_parser": parser,
        "eval_type": swe_harness.EVAL_TYPE,
    }
