"""The speed of `faultbook mutate`: whole commands, in turn, cold, with 2 workers.

python benchmarks/mutation.py [PART ...] [--clones DIR --work DIR] [--library NAME]

libraries   against mutmut, on the mid-sized projects and the small libraries
baseline    500, 5,000 and 20,000 quick tests, against plain pytest
modules     80 modules with a test each, and 800
heavy       `mutate` against `check`, on a record whose check is heavy
tables      making the mutants of a table of 1,000 rows, and of 10,000
solver, algorithms, marginal   on records, and against mutmut on the same checks as tests
release     on records, against the `faultbook` command that --release names
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import mutation_projects as projects
import mutation_tools as tools
from common import FAULTBOOK, machine, measure, medians
from libraries import LIBRARIES, prepare
from mutation_verdicts import compare
from projects import PROJECTS

SUBJECTS = PROJECTS | LIBRARIES
MUTMUT = [str(Path(sys.executable).with_name("mutmut")), "run", "--max-children", "2"]
PLUGINS = ["pytest-benchmark", "pytest-cov", "pytest-randomly", "pytest-xdist"]
PEERS = {"mutmut": (tools.mutmut, []), "irradiate": (tools.irradiate, [tools.IRRADIATE])}
_GENERATE = """\
import resource, sys, time
from faultbook.mutation.operators.generation import generate

source = open(sys.argv[1]).read()
generate("x = 1")  # so that imports are not timed
began = time.perf_counter()
count = len(generate(source))
print(count, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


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

    def faultbook(self, *, records, cold=True, memory=False, program=FAULTBOOK):
        if cold:
            shutil.rmtree(self.ours / ".faultbook", ignore_errors=True)
        suite = [] if records else ["--source", self.source, "--tests", self.tests]
        options = ["--operators", "mutmut", "--jobs", "2", "--json", self.json]
        return measure([*program, "mutate", *suite, *options], self.ours, memory=memory)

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


def solver(folder, options):
    contest = Contest(folder, projects.solver)
    contest.race("FA-88216", 3, ["tests", "records"])
    contest.race("FA-88216, unchanged rerun", 3, ["records"], cold=False)


def marginal(folder, options):
    """The slope of CPU time between one copy of the solver and ten."""
    few, many = (Contest(folder / str(n), partial(projects.solver, copies=n)) for n in (1, 10))
    small, large = medians(5, *(partial(size.faultbook, records=True) for size in (few, many)))
    slope = 1000 * (large.cpu - small.cpu) / (many.mutants - few.mutants)
    peak = many.faultbook(records=True, memory=True).peak_mb
    print(f"each further mutant: {slope:.2f} ms of CPU; {many.mutants} mutants in {peak:.0f} MB")


def algorithms(folder, options):
    Contest(folder, projects.algorithms).race("algorithms", 1, ["tests", "records"])


def release(folder, options):
    if not options.release:
        print("against a release: not run, since --release was not given")
        return
    for build in (projects.solver, projects.algorithms):
        run = partial(Contest(folder / build.__name__, build).faultbook, records=True)
        now, then = medians(5, run, partial(run, program=[options.release.absolute()]))
        print(f"{build.__name__}: {now}: {now.wall / then.wall:.2f} times the release's time")


def baseline(folder, options):
    for count in (500, 5_000, 20_000):
        ours, theirs = folder / f"ours-{count}", folder / f"plain-{count}"
        for root in (ours, theirs):
            projects.quick_tests(root, count)
        plain = measure([sys.executable, "-m", "pytest", "-q", "tests"], theirs, memory=False)
        command = [*FAULTBOOK, "mutate", "--source=subject", "--tests=tests", "--jobs=2"]
        cost = measure(["timeout", str(options.cap), *command], ours, codes=(0, 124), memory=False)
        stopped = " (stopped)" if cost.wall >= options.cap else ""
        ratio = f"{cost.wall / plain.wall:.1f} times plain pytest's {plain.wall:.1f} s"
        print(f"baseline of {count} tests: {cost.wall:.1f} s{stopped}, {ratio}")


def modules(folder, options):
    costs = []
    for count in (80, 800):
        projects.many_modules(folder / str(count), count)
        costs.append(measure([*FAULTBOOK, "mutate", "--jobs=2"], folder / str(count)))
        print(f"{count} modules: {costs[-1]}")
    time, memory = costs[1].wall / costs[0].wall, costs[1].peak_mb / costs[0].peak_mb
    print(f"ten times the modules take {time:.1f} times the time, and {memory:.1f} the memory")


def heavy(folder, options):
    projects.heavy_check(folder)
    programs = {"now": FAULTBOOK} | ({"the release": [options.release]} if options.release else {})
    for name, program in programs.items():
        check, mutate = (
            measure([*program, command, "--no-cache"], folder, memory=False)
            for command in ("check", "mutate")
        )
        print(f"{name}: mutate {mutate}: {mutate.cpu / check.cpu:.1f} times the CPU of check")


def tables(folder, options):
    costs = []
    for rows in (1_000, 10_000):
        (folder / "table.py").write_text(projects.table(rows), encoding="utf-8")
        limits = ["timeout", str(options.cap), "prlimit", f"--data={2 * 2**30}"]
        command = [*limits, sys.executable, "-c", _GENERATE, "table.py"]
        try:
            count, seconds, peak_kb = measure(command, folder, memory=False).output.split()
        except RuntimeError as error:
            print(f"table of {rows} rows: not made in {options.cap} s and 2 GB: {error}")
            return
        costs.append(1000 * float(seconds) / int(count))
        megabytes = int(peak_kb) / 1024
        print(f"table of {rows} rows: {count} mutants, {costs[-1]:.3f} ms each, {megabytes:.0f} MB")
    print(f"a mutant of the larger table takes {costs[1] / costs[0]:.2f} times as long")


def attempt(name, run):
    """Prints how one run went. Returns its lap, or None."""
    try:
        lap = run()
    except tools.NoResult as problem:
        print(f"  {name}: {problem}")
        return None
    print(f"  {name}: {lap}")
    return lap


def race_on(library, work, options):
    """The ratios that this library gives, by their heading. None where a run gave no result."""

    def checkout(folder, packages=()):
        return prepare(library, options.clones or work / "clones", work / folder, packages=packages)

    print(library.name)
    theirs = {}
    for name in options.peers:
        tool, packages = PEERS[name]
        theirs[name] = attempt(name, partial(tool, checkout(name, packages), options.peer_cap))
    ratios = dict.fromkeys(f"mutants a second, over {name}'s" for name in theirs)
    if not any([*theirs.values(), options.rerun, options.spawn, options.plugins, not theirs]):
        return ratios
    own = checkout("faultbook")
    ours = attempt("Faultbook", partial(tools.faultbook, own, options.cap))
    if not ours:
        sys.exit(f"Faultbook gave no result on {library.name}, so no mean would be fair.")

    ratios = {
        heading: lap and ours.rate / lap.rate
        for heading, lap in zip(ratios, theirs.values(), strict=True)
    }
    if options.rerun:
        rerun = partial(tools.faultbook, own, options.cap, cold=False)
        lap = attempt("unchanged", rerun)
        ratios["seconds of a rerun with no edit"] = lap and lap.seconds
        source = own.root / library.source[-1]
        function = projects.edit_a_function(source / "__init__.py" if source.is_dir() else source)
        lap = attempt(f"after an edit to {function}", rerun)
        ratios["time of a rerun, over the cold run's"] = lap and lap.seconds / ours.seconds
    if options.spawn:
        lap = attempt("with spawn", partial(tools.faultbook, own, options.cap, spawn=True))
        ratios["time with spawn, over fork"] = lap and lap.seconds / ours.seconds
    if options.plugins:
        run = partial(tools.faultbook, checkout("plugins", PLUGINS), options.cap)
        lap = attempt("with the plugins", run)
        ratios["time with the plugins, over without"] = lap and lap.seconds / ours.seconds
    return ratios


def libraries(folder, options):
    names = options.library or SUBJECTS
    results = {name: race_on(SUBJECTS[name], options.work or folder, options) for name in names}
    for heading in next(iter(results.values())):
        print(heading)
        ratios = {name: result[heading] for name, result in results.items()}
        for name, ratio in ratios.items():
            print(f"  {name:16}{f'{ratio:.2f}' if ratio else 'left out: stalled or failed'}")
        if known := [ratio for ratio in ratios.values() if ratio]:
            mean = statistics.geometric_mean(known)
            print(f"  geometric mean  {mean:.2f}, from {min(known):.2f} to {max(known):.2f}")


def main():
    functions = (libraries, baseline, modules, heavy, tables, solver, marginal, algorithms, release)
    parts = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--clones", type=Path, help="the folder of the libraries' clones")
    parser.add_argument("--work", type=Path, help="keep checkouts and environments here")
    parser.add_argument("--library", action="append", choices=SUBJECTS, help="only this one")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=["mutmut"])
    parser.add_argument("--plugins", action="store_true", help=f"also with {', '.join(PLUGINS)}")
    parser.add_argument("--rerun", action="store_true", help="also unchanged, and after an edit")
    parser.add_argument("--spawn", action="store_true", help="also with that start method")
    parser.add_argument("--cap", type=int, default=600, help="seconds before a run is stopped")
    parser.add_argument("--peer-cap", type=int, default=120, help="the same, for another tool")
    parser.add_argument("--release", type=Path, help="the `faultbook` command of a release")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch), options)


if __name__ == "__main__":
    main()
