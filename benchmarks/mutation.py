"""Faultbook against mutmut, in turn: same code, same checks, 2 workers, whole command, cold.

python benchmarks/mutation.py [solver] [marginal] [algorithms] [cachetools] [inflection]
"""

import json
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import mutation_projects as projects
from common import FAULTBOOK, machine, measure, medians
from mutation_verdicts import compare

MUTMUT = [str(Path(sys.executable).with_name("mutmut")), "run", "--max-children", "2"]


class Contest:
    def __init__(self, folder, build):
        self.ours, self.theirs = folder / "ours", folder / "theirs"
        self.source, self.tests = build(self.ours)
        shutil.copytree(self.ours, self.theirs)
        self.json = folder / "report.json"

    @property
    def report(self):
        return json.loads(self.json.read_text(encoding="utf-8"))

    @property
    def mutants(self):
        return sum(len(file["mutants"]) for file in self.report["files"].values())

    def faultbook(self, *, records, cold=True, memory=False):
        if cold:
            shutil.rmtree(self.ours / ".faultbook", ignore_errors=True)
        suite = [] if records else ["--source", self.source, "--tests", self.tests]
        options = ["--operators", "mutmut", "--jobs", "2", "--json", self.json]
        return measure([*FAULTBOOK, "mutate", *suite, *options], self.ours, memory=memory)

    def mutmut(self, *, cold=True):
        if cold:
            shutil.rmtree(self.theirs / "scratch", ignore_errors=True)
        return measure(MUTMUT, self.theirs, memory=False)

    def race(self, name, repeats, modes, *, cold=True):
        ours = [partial(self.faultbook, records=mode == "records", cold=cold) for mode in modes]
        theirs, *costs = medians(repeats, partial(self.mutmut, cold=cold), *ours)
        print(f"{name}, {self.mutants} mutants: mutmut {theirs}")
        for mode, cost in zip(modes, costs, strict=True):
            print(f"  on {mode}: {cost}: {theirs.wall / cost.wall:.1f} times faster")
        for line in compare(self.report, self.theirs, self.tests) if cold else ():
            print(f"  verdicts: {line}")


def solver(folder):
    contest = Contest(folder, projects.solver)
    contest.race("FA-88216", 3, ["tests", "records"])
    contest.race("FA-88216, unchanged rerun", 3, ["records"], cold=False)


def marginal(folder):
    """The slope of CPU time between one copy of the solver and ten."""
    few, many = (Contest(folder / str(n), partial(projects.solver, copies=n)) for n in (1, 10))
    small, large = medians(5, *(partial(each.faultbook, records=True) for each in (few, many)))
    slope = 1000 * (large.cpu - small.cpu) / (many.mutants - few.mutants)
    peak = many.faultbook(records=True, memory=True).peak_mb
    print(f"each further mutant: {slope:.2f} ms of CPU; {many.mutants} mutants in {peak:.0f} MB")


def algorithms(folder):
    Contest(folder, projects.algorithms).race("algorithms", 1, ["tests", "records"])


def library(name, folder):
    Contest(folder, partial(projects.library, name=name)).race(name, 3, ["tests"])


if __name__ == "__main__":
    parts = {each.__name__: each for each in (solver, marginal, algorithms)}
    parts |= {name: partial(library, name) for name in projects.LIBRARIES}
    print(machine())
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
