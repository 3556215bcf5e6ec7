"""`check --no-cache` against one Python process per implementation and variant.

python benchmarks/gate.py [--cases 200] [--repeats 3]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from common import CORES, FAULTBOOK, generated_case, machine, measure, medians, write_catalogue

LEAST_SPEED_UP = 5

_PROGRAM = """\
import json
{source}
observations = []
for label, args, expected in {checks!r}:
    actual = follow(*args)
    observations.append(
        {{"check": label, "actual": actual, "expected": expected, "passed": actual == expected}}
    )
passed = all(each["passed"] for each in observations)
print(json.dumps({{"observations": observations, "passed": passed}}))
"""

# The plain way at its best: programs written beforehand, and one process at a time on each core.
_PLAIN = """\
import json, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

def run(program):
    return program.stem, json.loads(subprocess.check_output([sys.executable, program]))

with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    results = dict(pool.map(run, sorted(Path("programs").glob("*.py"))))
Path("../plain.json").write_text(json.dumps(results))
"""


def write_programs(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for case in map(generated_case, range(count)):
        sources = {"repair": case["repair"]["source"]}
        for name, bad in {"failure": case["failure"], **case["attempts"]}.items():
            (edit,) = bad["edits"]
            sources[name] = sources["repair"].replace(edit["old"], edit["new"])
        for number, labels in enumerate(case["variants"], 1):
            checks = [(label, *case["checks"][label].values()) for label in labels]
            for name, source in sources.items():
                program = _PROGRAM.format(source=source, checks=checks)
                (folder / f"{case['id']} {name} {number}.py").write_text(program)


def count_same_runs(scratch: Path) -> int:
    """Raises unless both ways made exactly the same observations."""
    ours = {
        f"{case['id']} {run['implementation']} {run['variant']}": {
            "observations": run["observations"],
            "passed": run["passed"],
        }
        for case in json.loads((scratch / "report.json").read_bytes())["cases"]
        for run in case["runs"]
    }
    if ours != json.loads((scratch / "plain.json").read_bytes()):
        raise RuntimeError("the two ways made different observations")
    return len(ours)


def gate(scratch: Path, cases: int, repeats: int) -> bool:
    write_catalogue(scratch / "ours", cases)
    write_programs(scratch / "plain" / "programs", cases)
    # A bare environment, so that the plain way does not pay for what is installed beside Faultbook.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scratch / "env"], check=True)
    check = [*FAULTBOOK, "check", "--no-cache", "--json", "../report.json"]
    each = [str(scratch / "env/bin/python"), "-c", _PLAIN, str(CORES)]
    ours, plain = medians(
        repeats,
        partial(measure, check, scratch / "ours", memory=False),
        partial(measure, each, scratch / "plain", memory=False),
    )
    runs = count_same_runs(scratch)
    peak = measure(check, scratch / "ours").peak_mb
    speed_up = plain.wall / ours.wall
    print(f"{cases:,} cases, {runs:,} runs, the same observations both ways")
    print(f"  a process for each  {plain}")
    print(f"  check --no-cache    {ours}, {peak:.0f} MB, {runs / ours.wall:,.0f} runs a second")
    print(f"  {speed_up:.1f} times faster (target: at least {LEAST_SPEED_UP})")
    return speed_up >= LEAST_SPEED_UP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(f"{machine()}; medians of {options.repeats}")
    with tempfile.TemporaryDirectory() as name:
        fast = gate(Path(name), options.cases, options.repeats)
    return 0 if fast else 1


if __name__ == "__main__":
    sys.exit(main())
