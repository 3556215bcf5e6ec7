"""What `review` says of public projects' merged commits.

python benchmarks/review.py commits CLONES WORK [NAME ...]
python benchmarks/review.py fixes   CLONES WORK [NAME ...]

`commits` goes back along the first parents from the pinned commit. It takes each commit that
changes from 1 to 400 lines of Python outside tests, documents and tooling, and whose suite passes
in today's environment. Each is reviewed as it was merged, with no cache, and timed against plain
pytest. If its tests fail on its parent's code, it is reviewed again with its parent's tests.

`fixes` takes the newest commits that are no merges, have the word "fix" in their subject, change
both code and tests, and that git can still revert in both. It reverts each in the pinned commit,
and counts it if the suite then passes, while the pinned commit's tests do not.

Every report is left in WORK/reports, so that each block can be read.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import machine
from libraries import Checkout, prepare
from projects import PROJECTS, UNSEEN

from faultbook.execution.workspace.layout import is_product
from faultbook.execution.workspace.tree import is_test

MOST_LINES = 400
SUITE_RUNS, SPARE_SECONDS = 3, 10
"""What a review may cost."""


class Replay:
    def __init__(self, checkout: Checkout, reports: Path) -> None:
        self.checkout, self.reports = checkout, reports
        self.counts: Counter[str] = Counter()
        self.costs: list[float] = []
        """Each review's time, as a share of what it may cost."""

    def git(self, *arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=self.checkout.root, text=True, errors="replace")

    def reset(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "--force", "-d")
        shutil.rmtree(self.checkout.root / ".faultbook", ignore_errors=True)

    def restore(self, commit: str, paths: list[str]) -> None:
        self.git("restore", f"--source={commit}", "--staged", "--worktree", "--", *paths)

    def changed(self, commit: str) -> tuple[dict[str, int], list[str]]:
        """The lines of each file of code, and the files of the tests."""
        rows = self.git("diff", "--numstat", "--no-renames", f"{commit}^", commit).splitlines()
        fields = [row.split("\t") for row in rows]
        code = [row for row in fields if row[2].endswith(".py") and is_product(row[2])]
        lines = {path: int(added) + int(removed) for added, removed, path in code}
        return lines, [path for _, _, path in fields if is_test(path)]

    def suite_seconds(self) -> float | None:
        """None if plain pytest fails."""
        command = [self.checkout.program("python"), "-m", "pytest", "-xq", "-p", "no:cacheprovider"]
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.checkout.root, env=self.checkout.plain_variables, capture_output=True
        )
        return None if done.returncode else time.perf_counter() - began

    def review(self, base: str, label: str) -> tuple[list[dict[str, Any]], float]:
        """Its findings, and the seconds that it took."""
        file = self.reports / f"{self.checkout.library.name}-{label}.json"
        command = [sys.executable, "-m", "faultbook", "review", "--no-cache", f"--base={base}"]
        command += [f"--python={self.checkout.environment}", f"--json={file}"]
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.checkout.root, env=self.checkout.variables, capture_output=True
        )
        seconds = time.perf_counter() - began
        file.with_suffix(".txt").write_bytes(done.stdout + done.stderr)
        self.counts["without a verdict"] += done.returncode not in (0, 1)
        findings = json.loads(file.read_bytes())["findings"] if done.returncode in (0, 1) else []
        said = Counter(f"{x['kind']}{' (blocks)' * x['blocking']}" for x in findings)
        print(f"  {label}: exit {done.returncode}, {seconds:.1f} s, {dict(said)}", flush=True)
        return findings, seconds

    def commits(self) -> Iterator[None]:
        """Yields after each commit that counts."""
        pinned = self.checkout.library.commit
        for commit in self.git("rev-list", "--first-parent", "--min-parents=1", pinned).split():
            code, tests = self.changed(commit)
            if not 1 <= sum(code.values()) <= MOST_LINES:
                continue
            self.reset(commit)
            if (suite := self.suite_seconds()) is None:
                self.counts["left out, as their suites fail"] += 1
                continue
            print(f"{self.git('log', '-1', '--format=%h %s').strip()} (suite {suite:.1f} s)")
            findings, seconds = self.review(f"{commit}^", f"{commit[:7]}-merged")
            self.costs.append(seconds / (SUITE_RUNS * suite + SPARE_SECONDS))
            self.counts["commits"] += 1
            self.counts["blocked as merged"] += any(x["blocking"] for x in findings)
            if tests:
                self._without_tests(commit, list(code), tests)
            yield

    def _without_tests(self, commit: str, code: list[str], tests: list[str]) -> None:
        self.restore(f"{commit}^", code)
        if self.suite_seconds() is not None:
            return
        self.reset(commit)
        self.restore(f"{commit}^", tests)
        if self.suite_seconds() is None:
            self.counts["whose old tests fail by themselves"] += 1
            return
        findings, _ = self.review(f"{commit}^", f"{commit[:7]}-without-tests")
        self.counts["with their tests taken out"] += 1
        self.counts["then reported"] += bool(findings)
        self.counts["then blocked"] += any(x["blocking"] for x in findings)

    def fixes(self) -> Iterator[None]:
        pinned = self.checkout.library.commit
        options = ("--no-merges", "--min-parents=1", "--format=%H %s")
        for row in self.git("log", *options, pinned).splitlines():
            commit, _, subject = row.partition(" ")
            if not re.search(r"\bfix", subject, re.IGNORECASE):
                continue
            code, tests = self.changed(commit)
            self.reset(pinned)
            if not (code and tests and self._revert(commit, list(code))):
                continue
            if self.suite_seconds() is not None or not self._revert(commit, tests):
                continue
            if self.suite_seconds() is None:
                continue
            print(f"{commit[:7]} {subject}")
            findings, _ = self.review(pinned, f"{commit[:7]}-undone")
            named = [x for x in findings if x["kind"] == "bug-returned"]
            self.counts["fixes undone"] += 1
            self.counts["named"] += any(x.get("commit") == commit for x in named)
            yield

    def _revert(self, commit: str, paths: list[str]) -> bool:
        patch = self.git("diff", commit, f"{commit}^", "--", *paths).encode()
        command = ["git", "apply", "--3way"]
        done = subprocess.run(command, cwd=self.checkout.root, input=patch, capture_output=True)
        return not done.returncode


def main() -> None:
    known = PROJECTS | UNSEEN
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["commits", "fixes"])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--count", type=int, default=20, help="how many for each project")
    parser.add_argument("--ready", action="store_true", help="use what is in WORK as it is")
    options = parser.parse_args()
    work = options.work.resolve()
    (work / "reports").mkdir(parents=True, exist_ok=True)
    print(machine())
    for name in options.names or PROJECTS:
        checkout = Checkout(known[name], work / name, work / f"{name}.env")
        if not options.ready:
            checkout = prepare(known[name], options.clones, work)
        replay = Replay(checkout, work / "reports")
        for _ in zip(range(options.count), getattr(replay, options.what)(), strict=False):
            pass
        replay.reset(checkout.library.commit)
        print(f"{name}: {', '.join(f'{count} {what}' for what, count in replay.counts.items())}")
        if replay.costs:
            share = statistics.median(replay.costs)
            print(f"median time: {share:.2f} of {SUITE_RUNS} runs of the suite + {SPARE_SECONDS} s")


if __name__ == "__main__":
    main()
