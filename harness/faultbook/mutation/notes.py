"""What the user should know of a suite: tests that don't count, and what makes its mutants slow."""

from collections.abc import Collection, Iterator, Sequence

from faultbook.mutation.suite_plan import SuitePlan
from faultbook.pytest_runner.baseline import DJANGO


def _some(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def suite_notes(plan: SuitePlan, obstacles: Collection[str], collisions: bool) -> Iterator[str]:
    for test in sorted(plan.suite.forgiven):
        name = plan.names.get(test, test)
        yield f"{name} is flaky: it fails at times on the unchanged code, so it kills nothing."
    if plan.skipped:
        yield f"skipped here, or expected to fail: {_some(sorted(plan.skipped))}."
    for file in plan.description["load_tests"]:
        yield f"pytest does not call load_tests, so the tests that it adds to {file} are left out."
    if plan.description["lacks_django"]:
        yield f"some tests may be left out: {DJANGO}"
    if collisions:
        yield "slower: the workers disturbed each other's tests, so the run went on with one."
    if not plan.seen:
        yield "slower: each mutant meets every test, because the suite can't be run with probes."
    if not plan.coverage:
        return
    for obstacle in sorted(obstacles):
        yield f"slower: pytest starts anew more often, because {obstacle} as it collects."
    for judge in plan.description["judged_by"]:
        yield f"slower: survivors are confirmed by a new pytest, because of {judge}."
    unrepeatable = plan.coverage.unrepeatable - plan.suite.forgiven
    if tests := [name for test, name in plan.names.items() if test in unrepeatable]:
        yield f"slower: {_some(tests)} can't run twice in one process, so each run needs a new one."
