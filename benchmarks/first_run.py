"""The first run on a mid-sized project: `mutate` and `mine` from the wheel, with no setting.

python benchmarks/first_run.py CLONES WORK [NAME ...] [--sample N] [--compare N] [--mine]

It runs `mutate --budget 60`, or else `--sample N`, with the Python that runs this script. The tests
must be those that pytest collects, and the compared verdicts those of plain pytest.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from common import machine, measure
from libraries import REPOSITORY, prepare
from plain_pytest import restore
from projects import PROJECTS, UNSEEN

from verdicts import draw, plain_outcomes

# About the shares of a real run, made sure of.
SHARES = {"Survived": 0.2, "NoCoverage": 0.03, "Timeout": 0.01, "Killed": 0.76}


def collected(checkout):
    command = [checkout.program("python"), "-m", "pytest", "--collect-only", "--verbosity=-1"]
    done = subprocess.run(
        command, cwd=checkout.root, env=checkout.plain_variables, capture_output=True, text=True
    )
    return {line for line in done.stdout.splitlines() if "::" in line and not line[0].isspace()}


def functions(tests):
    """Without their parameters, whose ids may hold the time."""
    return Counter(test.partition("[")[0] for test in tests)


def first_report(checkout, options):
    """Kept in WORK, so that verdicts can be compared later, when the machine need not be quiet."""
    saved = checkout.root.with_name(f"{checkout.library.name}.json")
    if not (options.reuse and saved.exists()):
        restore(checkout.root)
        limit = ["--sample", str(options.sample)] if options.sample else ["--budget", "60"]
        command = [checkout.program("faultbook"), "mutate", *limit, "--verbose", "--json", saved]
        cost = measure(command, checkout.root, env=checkout.variables, memory=False)
        saved.with_suffix(".log").write_text(cost.output, encoding="utf-8")
        print(f"  {cost.wall:.0f} s: {cost.output.strip().splitlines()[-1]}", flush=True)
    return json.loads(saved.read_bytes())


def problems(library, options):
    checkout = prepare(library, options.clones, options.work / "mutate")
    report = first_report(checkout, options)
    ours = {test["name"] for file in report["testFiles"].values() for test in file["tests"]}
    mine, theirs = functions(ours), functions(collected(checkout))
    if different := (mine - theirs) + (theirs - mine):
        yield f"{len(different)} tests are not pytest's, or are missing, such as {min(different)}"
    verdicts = draw(report, options.compare, 0, SHARES)
    whole = replace(library, tests=())
    outcomes = plain_outcomes(whole, list(report["files"]), verdicts, options)
    for verdict, outcome in zip(verdicts, outcomes, strict=True):
        if not verdict.agrees_with(outcome):
            yield f"{verdict.file} {verdict.id} is {verdict.status}, but plain pytest {outcome}"
    print(f"  {len(ours)} tests; {len(verdicts)} verdicts compared", flush=True)
    if options.mine:
        command = [checkout.program("faultbook"), "mine", "--limit", "100"]
        cost = measure(command, checkout.root, env=checkout.variables, memory=False)
        print(f"  mine, {cost.wall:.0f} s: {cost.output.strip().splitlines()[-2]}", flush=True)


def main():
    known = PROJECTS | UNSEEN
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for copies, environments and results")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--sample", type=int, help="so many mutants, in place of the budget")
    parser.add_argument("--compare", type=int, default=100, help="verdicts of each project")
    parser.add_argument("--mine", action="store_true", help="also run `mine --limit 100`")
    parser.add_argument("--reuse", action="store_true", help="take the reports of the last run")
    options = parser.parse_intermixed_args()
    options.work, options.faultbook = options.work.resolve(), REPOSITORY
    (options.work / "results").mkdir(parents=True, exist_ok=True)
    print(machine())
    is_wrong = False
    for name in options.names or PROJECTS:
        print(name, flush=True)
        for problem in problems(known[name], options):
            print(f"  WRONG: {problem}", flush=True)
            is_wrong = True
    return is_wrong


if __name__ == "__main__":
    sys.exit(main())
