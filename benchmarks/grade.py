"""`grade --no-cache` against one Python process per candidate, on the same cores.

python benchmarks/grade.py [--candidates 5000] [--cases 50] [--repeats 1]

The plain way has no sandbox, so `grade` is timed both with its own and without.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import yaml
from common import CORES, FAULTBOOK, generated_case, machine, measure, medians

LEAST_SPEED_UP = 10  # like for like, so without the sandbox

_CHECKS = """
import json
print(json.dumps([label for label, args, expected in {checks!r} if follow(*args) != expected]))
"""
# The plain way at its best: programs written beforehand, and one process at a time on each core.
_PLAIN = """\
import json, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

def run(program):
    return json.loads(subprocess.check_output([sys.executable, program]))

with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    results = list(pool.map(run, sorted(Path("programs").glob("*.py"))))
Path("plain.json").write_text(json.dumps(results))
"""


def write_candidates(scratch: Path, candidates: int, count: int) -> None:
    """Cases of one variant of 7 checks. No two candidates are alike, and a third pass."""
    for folder in ("project/cases", "programs"):
        (scratch / folder).mkdir(parents=True)
    cases = [generated_case(number) for number in range(count)]
    for case in cases:
        case["checks"] = {label: case["checks"][label] for label in case.pop("variants")[0]}
        text = yaml.safe_dump(case, sort_keys=False)
        (scratch / "project/cases" / f"{case['id']}.yaml").write_text(text)
    with (scratch / "samples.jsonl").open("w") as samples:
        for number in range(candidates):
            case = cases[number * count // candidates]
            (edit,) = case["failure"]["edits"]
            step = [edit["old"], edit["new"], "max(-limit, step) / 2"][number % 3]
            source = case["repair"]["source"].replace(edit["old"], step)
            source = source.replace("levels", f"levels_{number}")
            samples.write(json.dumps({"id": case["id"], "source": source}) + "\n")
            checks = [(label, *check.values()) for label, check in case["checks"].items()]
            (scratch / f"programs/{number:07}.py").write_text(
                source + _CHECKS.format(checks=checks)
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--candidates", type=int, default=5000)
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_candidates(scratch, given.candidates, given.cases)
        grade = [*FAULTBOOK, "grade", "../samples.jsonl", "--no-cache", "--jobs", str(CORES)]
        ways = "--sandbox", "--no-sandbox"
        commands = ([*grade, way, "--json", f"../graded{way}.json"] for way in ways)
        *ours, plain = medians(
            given.repeats,
            *(partial(measure, command, scratch / "project", memory=False) for command in commands),
            partial(measure, [sys.executable, "-c", _PLAIN, str(CORES)], scratch, memory=False),
        )
        failed = json.loads((scratch / "plain.json").read_text())
        for way in ways:
            results = json.loads((scratch / f"graded{way}.json").read_text())["results"]
            if [result["failed"] for result in results] != failed:
                raise RuntimeError(f"grade {way} and the plain way disagree on which checks fail")
    print(f"{machine()}\n{len(failed):,} candidates, {failed.count([]):,} passing; all ways agree")
    print(f"a process for each: {plain}")
    for way, cost in zip(ways, ours, strict=True):
        print(f"grade {way}: {cost}; {plain.wall / cost.wall:.1f} times faster")
    return int(plain.wall / ours[-1].wall < LEAST_SPEED_UP)


if __name__ == "__main__":
    sys.exit(main())
