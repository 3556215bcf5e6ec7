"""What `new --commit` and `mine` make of public libraries' own histories.

python benchmarks/past_fixes.py new  CLONES WORK [NAME ...]
python benchmarks/past_fixes.py mine CLONES WORK [NAME ...]

`new` takes, from each library, the newest nine commits of the five years before the pinned one that
are no merges, have the word "fix" in their subject, change a test module, and change at most 60
lines of the package. `mine` goes through whole histories, and leaves each report in WORK.
"""

import argparse
import json
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from libraries import LIBRARIES, Checkout, prepare

import faultbook
from faultbook.records.builds import build

NAMES = ("cachetools", "humanize", "more-itertools", "python-dotenv", "python-semver", "tenacity")
FIXES_EACH, MOST_LINES, SECONDS_BACK = 9, 60, 5 * 365 * 24 * 3600


def git(checkout: Checkout, *arguments: str) -> str:
    command = ["git", *arguments]
    return subprocess.check_output(command, cwd=checkout.root, text=True, errors="replace")


def run(checkout: Checkout, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [checkout.program("faultbook"), *arguments]
    return subprocess.run(
        command, cwd=checkout.root, env=checkout.variables, capture_output=True, text=True
    )


def changed_lines(checkout: Checkout, commit: str) -> dict[str, int]:
    rows = git(checkout, "diff", "--numstat", "--no-renames", f"{commit}^", commit).splitlines()
    fields = [row.split("\t") for row in rows if row.endswith(".py")]
    return {path: int(added) + int(removed) for added, removed, path in fields}


def in_package(checkout: Checkout, path: str) -> bool:
    """Also from before the package moved under `src/`, or was a single module."""
    name = checkout.library.package.removeprefix("src/")
    return "test" not in path and path.removeprefix("src/").startswith((f"{name}/", f"{name}.py"))


def chosen_fixes(checkout: Checkout) -> Iterator[tuple[str, str]]:
    since = int(git(checkout, "log", "-1", "--format=%ct")) - SECONDS_BACK
    for row in git(
        checkout, "log", "--no-merges", f"--since={since}", "--format=%h %s"
    ).splitlines():
        commit, _, subject = row.partition(" ")
        if re.search(r"\bfix", subject, re.IGNORECASE):
            lines = changed_lines(checkout, commit)
            size = sum(count for path, count in lines.items() if in_package(checkout, path))
            if 0 < size <= MOST_LINES and any(Path(x).name.startswith("test_") for x in lines):
                yield commit, subject


def still_exists(checkout: Checkout, commit: str) -> bool:
    """Whether half of the lines that it added are in the package today. Layout doesn't count."""
    paths = [path for path in changed_lines(checkout, commit) if in_package(checkout, path)]
    diff = git(checkout, "diff", "-U0", f"{commit}^", commit, "--", *paths).splitlines()
    added = ["".join(row[1:].split()) for row in diff if re.match(r"\+(?!\+\+)\s*[^\s#]", row)]
    modules = (checkout.root / checkout.library.package).rglob("*.py")
    today = "".join("".join(path.read_text(encoding="utf-8").split()) for path in modules)
    return 2 * sum(row in today for row in added) >= len(added)


def is_red_with_the_bug_back(checkout: Checkout, case: faultbook.Case) -> bool:
    bad = build(case.failure, case.repair, lambda path: (checkout.root / path).read_bytes())
    texts = {str(bad.path): bad.source, **bad.others}
    try:
        for path, text in texts.items():
            (checkout.root / path).write_text(text, encoding="utf-8")
        return run(checkout, "check", case.id).returncode == 1
    finally:
        git(checkout, "checkout", "--quiet", "--", *texts)


def measure_new(checkout: Checkout) -> Counter[str]:
    counts = Counter[str]()
    for commit, subject in list(chosen_fixes(checkout))[:FIXES_EACH]:
        counts["fixes"] += 1
        if not still_exists(checkout, commit):
            continue
        counts["still exist"] += 1
        done = run(checkout, "new", commit, "--commit", commit, "--budget", "5")
        if done.returncode:
            print(f"  {commit} {subject}\n    {(done.stdout + done.stderr).strip()[:300]}")
            continue
        [case] = faultbook.load(f"cases/{commit}.yaml", root=checkout.root)
        counts["live records"] += bool(case.repair.file)
        counts["red with the bug back"] += is_red_with_the_bug_back(checkout, case)
    return counts


def reverse_patch_applies(checkout: Checkout, commit: str) -> bool:
    """Only the package's files are reverted, in an index of its own."""
    paths = [path for path in changed_lines(checkout, commit) if in_package(checkout, path)]
    if not paths:
        return False
    patch = git(checkout, "diff", "--full-index", commit, f"{commit}^", "--", *paths)
    variables = checkout.variables | {"GIT_INDEX_FILE": f"{checkout.root}.index"}
    subprocess.run(["git", "read-tree", "HEAD"], cwd=checkout.root, env=variables, check=True)
    # With a project's `merge=union`, git keeps both sides of a conflict and calls that clean.
    (checkout.root / ".git/info/attributes").write_text("*.py merge=text\n", encoding="utf-8")
    command = ["git", "apply", "--3way", "--cached"]
    done = subprocess.run(
        command, cwd=checkout.root, env=variables, input=patch.encode(), capture_output=True
    )
    return done.returncode == 0


def measure_mine(checkout: Checkout) -> Counter[str]:
    saved = checkout.root.with_name(f"{checkout.library.name}.mine.json")
    began = time.perf_counter()
    done = run(checkout, "mine", "--no-cache", "--budget", "1", "--json", str(saved))
    if done.returncode:
        raise RuntimeError(done.stderr)
    counts = Counter(seconds=round(time.perf_counter() - began))
    for entry in json.loads(saved.read_text(encoding="utf-8"))["commits"]:
        counts["commits"] += 1
        if entry["status"] != "skipped":
            counts["likely fixes"] += 1
            counts[entry["status"]] += 1
            counts["reverse patch applies"] += reverse_patch_applies(checkout, entry["commit"])
    return counts


def row(name: str, counts: Counter[str]) -> str:
    return f"{name}: {', '.join(f'{count} {column}' for column, count in counts.items())}"


def main() -> None:
    parts = {"new": measure_new, "mine": measure_mine}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    options = parser.parse_args()
    total = Counter[str]()
    for name in options.names or NAMES:
        checkout = prepare(LIBRARIES[name], options.clones, options.work)
        shutil.rmtree(checkout.root / "cases", ignore_errors=True)
        counts = parts[options.part](checkout)
        shutil.rmtree(checkout.root / "cases", ignore_errors=True)
        print(row(name, counts), flush=True)
        total += counts
    print(row("all", total))


if __name__ == "__main__":
    main()
