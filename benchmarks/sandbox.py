"""Whether the sandbox changes a verdict on the mid-sized projects, and what it costs in time.

    python benchmarks/sandbox.py CLONES WORK [NAME ...] [--sample N] [--repeats N]

`mutate` judges one seeded sample of each project's mutants, cold, with and without the sandbox.
The runs take turns, and the times are medians. Set FAULTBOOK_ISOLATION to measure a weaker level.
It exits 1 if a verdict differs.
"""

import argparse
import json
import shutil
import statistics
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from common import Cost, machine, measure, medians
from libraries import Checkout, prepare
from projects import PROJECTS

# Whether a test fails first or runs out of time first can differ between any two runs.
_VERDICTS = {"Timeout": "Killed"}


def compare(checkout: Checkout, options: argparse.Namespace) -> tuple[float, int]:
    """Prints a project's row. Gives the ratio of the times, and how many verdicts differ."""
    report = checkout.environment / "sandbox.json"
    verdicts: dict[tuple[str, str], list[str]] = defaultdict(list)
    levels = {}

    def mutate(flag: str) -> Cost:
        shutil.rmtree(checkout.root / ".faultbook", ignore_errors=True)
        command = [checkout.program("faultbook"), "mutate", flag, f"--json={report}"]
        command += [f"--sample={options.sample}", f"--seed={options.seed}"]
        cost = measure(command, checkout.root, env=checkout.variables, memory=False)
        found = json.loads(report.read_bytes())
        levels[flag] = found["sandbox"]
        for path, file in found["files"].items():
            for mutant in file["mutants"]:
                status = _VERDICTS.get(mutant["status"], mutant["status"])
                verdicts[path, mutant["id"]].append(status)
        return cost

    flags = ("--sandbox", "--no-sandbox")
    inside, outside = medians(options.repeats, *(partial(mutate, flag) for flag in flags))
    level = levels[flags[0]]
    differences = [
        f"{path} {name}, with and without in turn: {', '.join(statuses)}"
        for (path, name), statuses in verdicts.items()
        if statuses != statuses[:1] * (2 * options.repeats)
    ]
    ratio = inside.wall / outside.wall
    print(
        f"| {checkout.library.name} | {level} | {len(verdicts)} | {len(differences)} "
        f"| {inside.wall:.1f} | {outside.wall:.1f} "
        f"| {ratio:.2f} | {inside.cpu / outside.cpu:.2f} |",
        flush=True,
    )
    for difference in differences:
        print(f"{checkout.library.name}: {difference}", file=sys.stderr)
    return ratio, len(differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(PROJECTS))
    parser.add_argument("--sample", type=int, default=300, help="mutants of each project")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROJECTS):
        parser.error(f"no such project: {', '.join(sorted(unknown))}")
    names = options.names or PROJECTS
    checkouts = [prepare(PROJECTS[name], options.clones, options.work) for name in names]
    print(f"{machine()}\n")
    print("| project | level | mutants | differ | with, s | without, s | ratio | of CPU time |")
    print("| --- " * 8 + "|")
    ratios, differences = zip(*(compare(checkout, options) for checkout in checkouts), strict=True)
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")
    sys.exit(any(differences))


if __name__ == "__main__":
    main()
