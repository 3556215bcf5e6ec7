"""What `review` says of public projects' merged commits.

python benchmarks/review.py merged        CLONES WORK [NAME ...]
python benchmarks/review.py without-tests CLONES WORK [NAME ...]
python benchmarks/review.py fixes         CLONES WORK [NAME ...]

`merged` goes back along the first parents from the pinned commit. It takes each commit that
changes from 1 to 400 lines of Python outside tests, documents and tooling, and whose suite passes
in today's environment. Each is reviewed as it was merged, with no cache, and timed against plain
pytest. A commit whose review runs no test is taken to have the suite of the one after it.

`without-tests` goes the same way. It takes each of those commits whose changed tests fail on its
parent's code, while its parent's tests pass on its own code, and reviews it with those.

`fixes` takes the newest commits that are no merges, have the word "fix" in their subject, and
change both code and tests. It reverts each in the pinned commit or, where git can't, ten commits
after the fix on the main line. It counts if the tests then pass, while the fix's own do not.

Each result stays in WORK/results with its text, so that a run resumes, and each block can be read.
"""

import contextlib
import re
import statistics
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from common import machine
from histories import Clone, Paused, clones, parser_for

MOST_LINES, COMMITS_LATER = 400, 10
SUITE_RUNS, SPARE_SECONDS = 3, 10
"""What a review may cost."""
COUNTS = {
    "merged": {"attrs": 4, "django-filter": 21, "jinja": 35, "marshmallow": 34, "starlette": 6},
    "without-tests": {"attrs": 0, "django-filter": 5, "jinja": 6, "marshmallow": 6, "starlette": 3},
    "fixes": {"attrs": 8, "django-filter": 1, "jinja": 4, "marshmallow": 13, "starlette": 4},
}
"""Quick suites get more. The rules find no more in django-filter, and more fixes only in attrs."""
OTHERS_COUNT = 8

Result = dict[str, Any]


def review(clone: Clone, base: str) -> Result:
    return clone.faultbook("review", "--no-cache", f"--base={base}")


def sized_commits(clone: Clone) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each with its files of code, and of tests."""
    for commit in clone.git("rev-list", "--first-parent", "--min-parents=1", clone.pinned).split():
        code, tests = clone.changed(commit)
        if 1 <= sum(code.values()) <= MOST_LINES:
            yield commit, list(code), tests


def merged(clone: Clone) -> Iterator[tuple[str, Result]]:
    def time_suite(commit: str) -> float | None:
        clone.reset(commit)
        return clone.suite_seconds()

    def measure(commit: str) -> Result:
        clone.reset(commit)
        return review(clone, f"{commit}^")

    suite = None
    for commit, _, _ in sized_commits(clone):
        timed = partial(clone.kept, f"{commit[:7]}-suite", partial(time_suite, commit))
        if not (suite := suite or timed()):
            continue
        result = clone.kept(f"{commit[:7]}-merged", partial(measure, commit))
        if result["exit"] or any(result["report"]["looked_at"].values()):
            suite = timed()
        if suite:
            yield commit, result | {"allowed": SUITE_RUNS * suite + SPARE_SECONDS}


def without_tests(clone: Clone) -> Iterator[tuple[str, Result]]:
    def counts(commit: str, code: list[str], tests: list[str]) -> bool:
        def passes(taken_out: list[str]) -> bool:
            clone.reset(commit)
            if taken_out:
                clone.restore(f"{commit}^", taken_out)
            return clone.suite_seconds(tests) is not None

        return not passes(code) and passes(tests) and passes([])

    def measure(commit: str, tests: list[str]) -> Result:
        clone.reset(commit)
        clone.restore(f"{commit}^", tests)
        return review(clone, f"{commit}^")

    for commit, code, tests in sized_commits(clone):
        if tests and clone.kept(f"{commit[:7]}-tested", partial(counts, commit, code, tests)):
            yield commit, clone.kept(f"{commit[:7]}-without-tests", partial(measure, commit, tests))


def fixes(clone: Clone) -> Iterator[tuple[str, Result]]:
    main_line = clone.git("rev-list", "--first-parent", "--reverse", clone.pinned).split()

    def revert(commit: str, base: str, paths: list[str]) -> bool:
        clone.reset(base)
        patch = clone.git("diff", commit, f"{commit}^", "--", *paths).encode()
        command = ["git", "apply", "--3way"]
        done = subprocess.run(command, cwd=clone.root, input=patch, capture_output=True)
        return not done.returncode

    def base_for(commit: str, code: list[str], tests: list[str]) -> str | None:
        descendants = set(
            clone.git("rev-list", "--ancestry-path", f"{commit}..{clone.pinned}").split()
        )
        later = [other for other in main_line if other in descendants][COMMITS_LATER - 1 :]
        base = next(
            (x for x in [clone.pinned, *later[:1]] if revert(commit, x, code + tests)), None
        )
        if not base or clone.suite_seconds(tests if base == clone.pinned else ()) is None:
            return None
        return base if revert(commit, base, code) and clone.suite_seconds(tests) is None else None

    def measure(commit: str, base: str, paths: list[str]) -> Result:
        revert(commit, base, paths)
        return review(clone, base)

    log = clone.git("log", "--no-merges", "--min-parents=1", "--format=%H %s", clone.pinned)
    for commit, _, subject in (row.partition(" ") for row in log.splitlines()):
        if not re.search(r"\bfix", subject, re.IGNORECASE):
            continue
        lines, tests = clone.changed(commit)
        code, name = list(lines), commit[:7]
        base = code and tests and clone.kept(f"{name}-base", partial(base_for, commit, code, tests))
        if base:
            yield commit, clone.kept(f"{name}-undone", partial(measure, commit, base, code + tests))


def tally(commit: str, result: Result) -> Counter[str]:
    findings = result["report"]["findings"] if result["report"] else []
    said = Counter(found["kind"] + " (blocks)" * found["blocking"] for found in findings)
    allowed = f" of {result['allowed']:.1f}" if "allowed" in result else ""
    print(
        f"  {commit[:7]}: exit {result['exit']}, {result['seconds']:.1f}{allowed} s, {dict(said)}"
    )
    returned = [found.get("commit") for found in findings if found["kind"] == "bug-returned"]
    facts = {
        "commits": True,
        "without a verdict": result["exit"] not in (0, 1),
        "reported": bool(findings),
        "blocked": result["exit"] == 1,
        "named as a returned bug": commit in returned,
    }
    return Counter({fact: int(holds) for fact, holds in facts.items()})


def summary(name: str, counts: Counter[str], costs: list[float]) -> None:
    print(f"{name}: {', '.join(f'{count} {what}' for what, count in counts.items())}", flush=True)
    if costs:
        share, within = statistics.median(costs), sum(cost <= 1 for cost in costs)
        print(
            f"  median time: {share:.2f} of {SUITE_RUNS} runs of the suite + {SPARE_SECONDS} s; "
            f"{within} within that"
        )


def main() -> None:
    parts = {"merged": merged, "without-tests": without_tests, "fixes": fixes}
    parser = parser_for(__doc__, list(parts))
    parser.add_argument("--count", type=int, help="how many for each project")
    options = parser.parse_args()
    print(machine())
    total, all_costs = Counter[str](), list[float]()
    for clone in clones(options):
        counts, costs = Counter[str](), []
        count = options.count or COUNTS[options.part].get(clone.name, OTHERS_COUNT)
        with contextlib.suppress(Paused):
            for commit, result in islice(parts[options.part](clone), count):
                counts.update(tally(commit, result))
                costs += [result["seconds"] / result["allowed"]] if "allowed" in result else []
        summary(clone.name, counts, costs)
        total.update(counts)
        all_costs += costs
    summary("all", total, all_costs)


if __name__ == "__main__":
    main()
