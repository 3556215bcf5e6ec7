"""How many of a library's survivors `strengthen --write --budget 120` kills, with sound tests.

python benchmarks/strengthen.py CLONES WORK [NAME ...]

The modules were chosen by a rule, before any run. Of the files that `libraries.py` or
`projects.py` lists for a library, it takes the longest with at most 800 lines that is not a command
line, under the test file of its name if there is one.
more-itertools has no such file, and tenacity's suite sleeps.

Kills are counted by `mutate`, before and after. The new tests then run under plain pytest in 20
random orders, and under ruff with the library's own settings. Each result is saved in WORK, and a
second run carries on.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from common import FAULTBOOK, machine
from libraries import LIBRARIES, Checkout, prepare
from projects import PROJECTS

MODULES = {
    "packaging": ("src/packaging/utils.py", "tests/test_utils.py"),
    "python-dotenv": ("src/dotenv/variables.py", "tests/test_variables.py"),
    "humanize": ("src/humanize/number.py", "tests/test_number.py"),
    "python-semver": ("src/semver/version.py", "tests"),
    "cachetools": ("src/cachetools/__init__.py", "tests"),
    "inflection": ("inflection/__init__.py", "test_inflection.py"),
    "marshmallow": ("src/marshmallow/validate.py", "tests/test_validate.py"),
    "jinja": ("src/jinja2/utils.py", "tests/test_utils.py"),
    "attrs": ("src/attr/_version_info.py", "tests/test_version_info.py"),
    "starlette": ("starlette/applications.py", "tests/test_applications.py"),
    "django-filter": ("django_filters/filterset.py", "tests/test_filterset.py"),
}
ORDERS = 20
# Pytest is imported once. Each order has a new process, and so a fresh import of the library.
_SHUFFLED = """
import os, random, sys, pytest

class Shuffle:
    def pytest_collection_modifyitems(self, items):
        random.Random(seed).shuffle(items)

passed = 0
for seed in range(int(sys.argv[1])):
    if not os.fork():
        os._exit(pytest.main(["-qq", "-o", "addopts=", *sys.argv[2:]], plugins=[Shuffle()]))
    passed += os.wait()[1] == 0
print("\\n", passed)
"""


def _run(checkout: Checkout, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=checkout.root, env=checkout.plain_variables, capture_output=True, text=True
    )


def _faultbook(checkout: Checkout, *arguments: str) -> dict:
    python = f"--python={checkout.environment}"
    done = _run(checkout, *FAULTBOOK, *arguments, python, "--json", "-")
    if done.returncode:
        raise SystemExit(f"{checkout.library.name}: {done.stderr}")
    return json.loads(done.stdout)


def _statuses(checkout: Checkout, *arguments: str) -> dict[str, str]:
    (file,) = _faultbook(checkout, "mutate", *arguments)["files"].values()
    return {each["id"]: each["status"] for each in file["mutants"] if each["kind"] == "logic"}


def measure(checkout: Checkout) -> dict:
    """A row to print, and the share of the reached survivors that is killed."""
    library = checkout.library
    source, tests = MODULES[library.name]
    for earlier in checkout.root.glob("**/test_*_pinned.py"):
        earlier.unlink()
    target = [f"--source={source}", f"--tests={tests}"]
    before = _statuses(checkout, *target, "--focus=logic")
    reached = [name for name, status in before.items() if status == "Survived"]
    start = time.monotonic()
    report = _faultbook(checkout, "strengthen", *target, "--write", "--budget=120")
    seconds, (file,) = time.monotonic() - start, report["files"]
    checkout.root.with_suffix(".strengthen.json").write_text(json.dumps(report, indent=1))
    claimed = {name for test in file["tests"] for name in test["kills"]}
    killed, passes, clean = set(), "-", "-"
    if written := report["written"]:
        # The suite has let these through, so the new file alone decides.
        named = [f"--mutant={name}" for name in sorted(claimed)]
        after = _statuses(checkout, f"--source={source}", f"--tests={written[0]}", *named)
        killed = {name for name, status in after.items() if status in ("Killed", "Timeout")}
        shuffled = _run(
            checkout, checkout.program("python"), "-c", _SHUFFLED, str(ORDERS), *written
        )
        passes = shuffled.stdout.split()[-1]
        ruff = _run(
            checkout, str(Path(sys.executable).with_name("ruff")), "check", "--no-fix", *written
        )
        clean = "clean" if ruff.returncode == 0 else f"FAILS\n{ruff.stdout}{ruff.stderr}"
    hits = len(killed.intersection(reached))
    row = (
        f"{library.repository} {library.commit[:8]} {source}: {hits} of {len(reached)} reached "
        f"survivors killed, {len(killed) - hits} of {len(file['survivors']) - len(reached)} "
        f"unreached, {len(claimed - killed)} claimed wrongly; "
        f"{len(file['tests'])} tests in {seconds:.0f} s; "
        f"{passes} of {ORDERS} orders pass; ruff {clean}"
    )
    return {"row": row, "share": hits / len(reached) if reached else None}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the tests that strengthen writes.")
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MODULES))
    options = parser.parse_args()
    shares = []
    for name in options.names or MODULES:
        library, root = (LIBRARIES | PROJECTS)[name], options.work.resolve() / name
        checkout = Checkout(library, root, root.with_name(f"{name}.env"))
        if not checkout.environment.exists():
            prepare(library, options.clones, options.work)
        if not (saved := root.with_name(f"{name}.result.json")).exists():
            saved.write_text(json.dumps(measure(checkout)), encoding="utf-8")
        result = json.loads(saved.read_text(encoding="utf-8"))
        shares += [] if result["share"] is None else [result["share"]]
        print(result["row"], flush=True)
    print(f"median of {len(shares)}: {statistics.median(shares):.0%} ({machine()})")


if __name__ == "__main__":
    main()
