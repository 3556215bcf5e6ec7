"""Are the verdicts of `faultbook mutate` those of plain pytest, on public projects as they come?

python benchmarks/verdicts.py CLONES WORK [NAME ...] [--each N] [--seed N]

Results are kept in WORK as they come, so a run that is interrupted resumes. A project is mutated
again once Faultbook's code has changed. The exit code is 1 if a verdict differs, a file has
changed, or a whole run compares fewer than 1,000 verdicts.
"""

import argparse
import hashlib
import json
import os
import queue
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import machine, measure
from libraries import LIBRARIES, REPOSITORY, prepare
from plain_pytest import HUNG, PASSED, PlainPytest, mutated, restore
from rich.console import Console
from rich.table import Table

WORKERS = 2
WANTED = 1000
UNDETECTED = ("Survived", "NoCoverage")
# Of a quota, where there are so many. Undetected mutants are the rarer, and the likelier wrong.
SHARES = {"Survived": 0.45, "NoCoverage": 0.2, "Timeout": 0.05, "Killed": 0.3}


@dataclass(frozen=True)
class Verdict:
    file: str
    id: str
    line: int
    status: str
    text: str
    """The whole file, mutated."""

    def agrees_with(self, outcome):
        return (self.status in UNDETECTED) == (outcome == PASSED)


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def contents(root):
    """Every file, link and folder of a project, but for Faultbook's own folder."""
    found = {}
    for path in root.rglob("*"):
        name = path.relative_to(root)
        if name.parts[0] == ".faultbook":
            continue
        if path.is_symlink():
            found[str(name)] = os.readlink(path)
        else:
            found[str(name)] = (path.stat().st_mode, path.is_file() and digest(path.read_bytes()))
    return found


def mutate(library, options):
    """The report of a cold run, the seconds that it took, and the paths that it changed."""
    code = [path.read_bytes() for path in sorted(options.faultbook.glob("harness/**/*.py"))]
    key = digest(library.commit, library.arguments, library.deselected, code)
    kept = options.work / "results" / f"{library.name}-{key}.json"
    if not kept.exists():
        folder, report = options.work / "mutate", kept.with_suffix(".report")
        checkout = prepare(library, options.clones, folder, faultbook=options.faultbook)
        restore(checkout.root)
        before = contents(checkout.root)
        command = [checkout.program("faultbook"), "mutate", *library.arguments]
        command += ["--jobs", str(WORKERS), "--json", report]
        cost = measure(command, checkout.root, env=checkout.variables, memory=False)
        after = contents(checkout.root)
        changed = sorted(name for name in before | after if before.get(name) != after.get(name))
        kept.write_text(json.dumps([json.loads(report.read_bytes()), cost.wall, changed]))
        report.unlink()
    return json.loads(kept.read_bytes())


def draw(report, quota, seed, shares=SHARES):
    """Up to `quota` verdicts: each status's share first, and then any others."""
    mutants = [
        (name, mutant)
        for name, file in report["files"].items()
        for mutant in file["mutants"]
        if mutant["status"] in SHARES
    ]
    mutants.sort(key=lambda pair: digest(seed, pair[0], pair[1]["id"]))
    within_share, others, seen = [], [], Counter()
    for name, mutant in mutants:
        status = mutant["status"]
        seen[status] += 1
        group = within_share if seen[status] <= shares[status] * quota else others
        group.append((name, mutant))
    return [
        Verdict(
            file=name,
            id=mutant["id"],
            line=mutant["location"]["start"]["line"],
            status=mutant["status"],
            text=mutated(report["files"][name]["source"], mutant),
        )
        for name, mutant in (within_share + others)[:quota]
    ]


def plain_outcomes(library, files, verdicts, options):
    """How plain pytest ends on each. Every worker has a copy and an environment of its own."""

    def place(verdict):
        key = digest(library.commit, library.tests, library.deselected, verdict.file, verdict.text)
        return options.work / "results" / f"{library.name}-{key}.txt"

    idle = queue.SimpleQueue()

    def set_up(worker):
        folder = options.work / f"plain-{worker}"
        checkout = prepare(library, options.clones, folder, faultbook=options.faultbook)
        idle.put(PlainPytest(checkout, files))

    def judge(verdict):
        plain, texts = idle.get(), {verdict.file: verdict.text}
        try:
            outcome = plain.run(texts, plain.limit)
            if outcome == HUNG and not verdict.agrees_with(outcome):
                outcome = plain.run(texts, 5 * plain.limit)  # it may only be slow
        finally:
            idle.put(plain)
        return outcome

    if missing := [verdict for verdict in verdicts if not place(verdict).exists()]:
        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(set_up, range(WORKERS)))
            # Only this thread stores, so a run that Ctrl-C cuts short is never taken for a kill.
            for verdict, outcome in zip(missing, pool.map(judge, missing), strict=True):
                place(verdict).write_text(outcome)
    return [place(verdict).read_text() for verdict in verdicts]


def examine(library, options, table):
    """Adds the project's row. Returns how many verdicts were compared, and what is wrong."""
    print(f"{library.name}: mutating", flush=True)
    try:
        report, seconds, changed = mutate(library, options)
    except RuntimeError as error:
        table.add_row(library.name, "failed")
        return 0, [str(error)]
    statuses = Counter(m["status"] for file in report["files"].values() for m in file["mutants"])
    verdicts = draw(report, options.each or library.quota, options.seed)
    print(f"{library.name}: comparing {len(verdicts)} of {statuses.total()} verdicts", flush=True)
    outcomes = plain_outcomes(library, list(report["files"]), verdicts, options)
    differences = [
        f"{verdict.file}:{verdict.line} {verdict.id} is {verdict.status}, "
        f"but plain pytest {outcome}"
        for verdict, outcome in zip(verdicts, outcomes, strict=True)
        if not verdict.agrees_with(outcome)
    ]
    drawn = Counter(verdict.status for verdict in verdicts)
    table.add_row(
        library.name,
        f"{seconds:.0f} s",
        f"{len(verdicts)}/{statuses.total()}",
        *(f"{drawn[status]}/{statuses[status]}" for status in SHARES),
        str(len(differences)),
        str(len(changed)),
    )
    return len(verdicts), differences + [f"{name} is not as it was" for name in changed]


def arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for copies, environments and results")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(LIBRARIES))
    parser.add_argument("--each", type=int, help="verdicts a project, instead of its quota")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--faultbook", type=Path, default=REPOSITORY, help="the one to examine")
    options = parser.parse_intermixed_args()
    for name in options.names:
        if name not in LIBRARIES:
            parser.error(f"no such library: {name}")
        if not (options.each or LIBRARIES[name].quota):
            parser.error(f"{name} has no quota of verdicts: give --each")
    options.work = options.work.resolve()
    return options


def main():
    options = arguments()
    (options.work / "results").mkdir(parents=True, exist_ok=True)
    headings = ["project", "mutate", "compared", *SHARES, "differ", "files changed"]
    table = Table(*headings, box=None)
    total, problems = 0, []
    for name in options.names or [name for name, library in LIBRARIES.items() if library.quota]:
        compared, wrong = examine(LIBRARIES[name], options, table)
        total += compared
        problems += [f"{name}: {line}" for line in wrong]
    if total < WANTED and not (options.names or options.each):
        problems.append(f"fewer than {WANTED} verdicts were compared")
    Console(width=130).print(table)
    print(f"{total} verdicts compared, with seed {options.seed}. {machine()}", *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
