"""`mutate` with no settings in public libraries, and as a gate on their real commits.

python benchmarks/adoption.py budget CLONES WORK [NAME ...]
python benchmarks/adoption.py gate   CLONES WORK [NAME ...]

`budget` leaves each report in WORK, for `kinds.py`. `gate` takes the two newest commits on each
library's main line that change both its package and a test.
"""

import argparse
import json
import statistics
from itertools import islice
from pathlib import Path

from common import measure
from libraries import LIBRARIES, Checkout, prepare
from past_fixes import NAMES, changed_lines, git, in_package

COMMITS_EACH = 2


def seconds(checkout: Checkout, program: str, *arguments: str) -> float:
    """With the whole suite, slow tests included."""
    command = [checkout.program(program), *arguments]
    variables = checkout.variables | {"PYTEST_ADDOPTS": ""}
    return measure(command, checkout.root, codes=(0, 1), env=variables, memory=False).wall


def measure_budget(checkout: Checkout) -> None:
    saved = checkout.root.with_name(f"{checkout.library.name}.json")
    saved.unlink(missing_ok=True)
    options = ("--budget", "60", "--no-cache", "--json", str(saved))
    wall = seconds(checkout, "faultbook", "mutate", *options)
    report = json.loads(saved.read_text(encoding="utf-8"))
    files = report["files"].values()
    tried = [mutant for file in files for mutant in file["mutants"]]
    holes = sum(mutant["status"] == "Survived" and mutant["kind"] == "logic" for mutant in tried)
    low, high = report.get("interval", [report["score"]] * 2)
    print(
        f"{checkout.library.name}: {wall:.0f} s, {len(tried)} of "
        f"{sum(file['totalMutants'] for file in files)} mutants, score {report['score']:.1f} "
        f"({low:.1f} to {high:.1f}), {holes} logic survivors",
        flush=True,
    )


def has_code_and_a_test(checkout: Checkout, commit: str) -> bool:
    paths = changed_lines(checkout, commit)
    return any(in_package(checkout, path) for path in paths) and any(
        "test_" in path for path in paths
    )


def measure_gate(checkout: Checkout) -> list[float]:
    """Each commit's time, as a share of ten times the suite's plus 10 s."""
    commits = git(checkout, "rev-list", "--first-parent", "HEAD").split()
    shares = []
    for commit in islice(
        (commit for commit in commits if has_code_and_a_test(checkout, commit)), COMMITS_EACH
    ):
        git(checkout, "checkout", "--quiet", commit)
        suite = seconds(checkout, "python", "-m", "pytest", "-q")
        options = ("--since", "HEAD^", "--fail-on-new", "--no-cache")
        gate = seconds(checkout, "faultbook", "mutate", *options)
        shares.append(gate / (10 * suite + 10))
        print(f"{checkout.library.name} {commit[:7]}: suite {suite:.1f} s, gate {gate:.1f} s")
    git(checkout, "checkout", "--quiet", checkout.library.commit)
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=["budget", "gate"])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    options = parser.parse_args()
    shares = []
    for name in options.names or NAMES:
        checkout = prepare(LIBRARIES[name], options.clones, options.work)
        if options.part == "budget":
            measure_budget(checkout)
        else:
            shares += measure_gate(checkout)
    if shares:
        print(f"median, against ten times the suite plus 10 s: {statistics.median(shares):.2f}")


if __name__ == "__main__":
    main()
