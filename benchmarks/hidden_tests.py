"""How many real bugs `mine` writes a test for, once the tests that catch them are hidden.

python benchmarks/hidden_tests.py CLONES WORK [NAME ...] [--most N]

The rule was stated before any run. Of each mid-sized project it takes the newest 15 commits that

- are no merges, change a test, and are likely fixes by `mine`'s own rule;
- can be undone in the pinned code without overwriting later work;
- then fail one of the tests that came with them, and at most five functions in those tests' files.

Those functions are deleted, for all of a project's fixes at once, and `mine COMMIT` is asked with
its default budget. A bug that another test still catches is not counted. A test counts if plain
pytest passes it, and fails it with the bug written into the files. Nothing was tuned on attrs.

Each result is saved in WORK, and a second run carries on.
"""

import argparse
import ast
import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from common import FAULTBOOK, machine
from libraries import Checkout, prepare
from projects import PROJECTS

from faultbook.execution.runner import Runner
from faultbook.execution.workspace.layout import is_test_module
from faultbook.history.carry import Lost, NothingToCarry
from faultbook.history.fixes.fix import product_changes, put_back, read_fix
from faultbook.history.fixes.regressions import RegressionTests, without_parameters
from faultbook.history.fixes.sessions import new_failures
from faultbook.history.mine.picking import objections
from faultbook.records.builds import build
from faultbook.records.project import find_project
from faultbook.vcs.history import read_log
from faultbook.vcs.lineage import Lineage

FIXES_A_PROJECT, MOST_FAILING = 15, 5


def chosen_fixes(checkout: Checkout) -> Iterator[dict]:
    """Each with the files that have its bug, and the tests that fail on them."""
    project = replace(find_project(checkout.root), python=checkout.program("python"))
    log = [entry for entry in read_log(project, "HEAD", None) if len(entry.heading.parents) == 1]
    unlikely, lineage = objections(project, log), Lineage(project)
    with closing(Runner(project)) as runner:
        for entry in log:
            if unlikely[entry.heading.id] or not any(map(is_test_module, entry.lines)):
                continue
            fix = read_fix(project, entry.heading.id)
            try:
                bug = put_back(product_changes(fix), lineage, fix.id)
            except (Lost, NothingToCarry):
                continue
            own = RegressionTests(fix, lineage)
            if bug.forced or not own.units:
                continue
            built = build(bug.failure, bug.repair, project.read)
            texts = {bug.path: built.source, **built.others}
            files = {path: text.encode() for path, text in texts.items()}
            failures = new_failures(runner, files, own.files, None)
            failing = {without_parameters(failure.name or "") for failure in failures}
            failing = {x for x in failing if not x.startswith(checkout.library.deselected)}
            is_loaded = all("::" in test for test in failing)
            if is_loaded and any(map(own.includes, failing)) and len(failing) <= MOST_FAILING:
                heading = entry.heading
                yield {
                    "commit": heading.id,
                    "subject": heading.subject,
                    "bug": texts,
                    "tests": sorted(failing),
                }


def hide(root: Path, test: str) -> None:
    """In its class, or else in whichever class of the file it is inherited from."""
    path, *owners, name = test.split("::")
    rows = (root / path).read_text(encoding="utf-8").split("\n")
    tree = ast.parse("\n".join(rows))
    scopes = [node for node in ast.walk(tree) if isinstance(node, ast.Module | ast.ClassDef)]
    scopes.sort(key=lambda scope: getattr(scope, "name", "") != "".join(owners[-1:]))
    for node in [x for scope in scopes for x in scope.body if getattr(x, "name", "") == name][:1]:
        first = min(part.lineno for part in [node, *node.decorator_list])
        rows[first - 1 : node.end_lineno] = [" " * node.col_offset + "pass"]
    (root / path).write_text("\n".join(rows), encoding="utf-8")


def set_up(name: str, clones: Path, work: Path) -> tuple[Checkout, list[dict]]:
    root = work.resolve() / name
    checkout = Checkout(PROJECTS[name], root, root.with_name(f"{name}.env"))
    saved = root.with_name(f"{name}.fixes.json")
    if not saved.exists():
        if not checkout.environment.exists():
            prepare(checkout.library, clones, work)
        fixes = list(islice(chosen_fixes(checkout), FIXES_A_PROJECT))
        for test in {test for fix in fixes for test in fix["tests"]}:
            hide(root, test)
        saved.write_text(json.dumps(fixes), encoding="utf-8")
    return checkout, json.loads(saved.read_text(encoding="utf-8"))


def exit_code(checkout: Checkout, test: str, texts: dict[str, str]) -> int:
    """Of plain pytest, with these files written. A hang counts as a failed test."""
    before = {path: (checkout.root / path).read_bytes() for path in texts}
    command = [checkout.program("python"), "-B", "-m", "pytest", "-qx", test]
    try:
        for path, text in texts.items():
            (checkout.root / path).write_text(text, encoding="utf-8")
        variables = checkout.plain_variables
        done = subprocess.run(
            command, cwd=checkout.root, env=variables, capture_output=True, timeout=15
        )
        return done.returncode
    except subprocess.TimeoutExpired:
        return 1
    finally:
        for path, data in before.items():
            (checkout.root / path).write_bytes(data)


def ask(checkout: Checkout, fix: dict) -> dict:
    span, python = f"{fix['commit']}^!", f"--python={checkout.environment}"
    command, began = [*FAULTBOOK, "mine", span, python, "--json", "-"], time.monotonic()
    report = subprocess.check_output(
        command, cwd=checkout.root, env=checkout.variables, stderr=subprocess.DEVNULL
    )
    (entry,) = json.loads(report)["commits"]
    result = {**entry, "seconds": time.monotonic() - began, "holds": False}
    if witness := entry["witness"]:
        file = checkout.root / witness["file"]
        try:
            file.write_text(witness["test"], encoding="utf-8")
            codes = [exit_code(checkout, witness["file"], texts) for texts in ({}, fix["bug"])]
        finally:
            file.unlink()
        result["holds"] = codes == [0, 1]
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="a folder of this benchmark's own")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PROJECTS))
    parser.add_argument("--most", type=int, default=1000, help="stop after so many more fixes")
    options = parser.parse_args()
    left = options.most
    for name in options.names or PROJECTS:
        checkout, fixes = set_up(name, options.clones, options.work)
        counts = Counter(chosen=len(fixes))
        for fix in fixes:
            saved = checkout.root.with_name(f"{name}.{fix['commit'][:8]}.result.json")
            if not saved.exists() and left:
                left -= 1
                saved.write_text(json.dumps(ask(checkout, fix), indent=1), encoding="utf-8")
            if saved.exists():
                result = json.loads(saved.read_text(encoding="utf-8"))
                counts[result["status"]] += 1
                counts["with a test that holds"] += result["holds"]
                counts["with one that does not"] += bool(result["witness"]) - result["holds"]
                counts["seconds"] += round(result["seconds"])
        print(f"{name}: {', '.join(f'{n} {column}' for column, n in counts.items())}", flush=True)
    print(machine())


if __name__ == "__main__":
    main()
