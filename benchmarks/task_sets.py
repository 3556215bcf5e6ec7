"""HumanEval and MBPP as verified cases, and `grade` against their own assertions run plainly.

python benchmarks/task_sets.py CLONES WORK [--every N] [--wrong N]

CLONES holds https://github.com/openai/human-eval and https://github.com/deepseek-ai/DeepSeek-Coder,
which carries Google Research's MBPP. The programs are seeded mutants of the solutions.
"""

import argparse
import gzip
import json
import os
import random
import resource
import signal
import subprocess
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import psutil
from common import FAULTBOOK, machine, measure

from faultbook.mutation.operators.generation import generate

SETS = {
    "HumanEval": (
        "human-eval",
        "6d43fb980f9fee3c892a914eda09951f772ad10d",
        "data/HumanEval.jsonl.gz",
    ),
    "Mbpp": (
        "DeepSeek-Coder",
        "2f9fd85927c669dae3c0fbb2d607274023af243e",
        "Evaluation/MBPP/data/mbpp.jsonl",
    ),
}


def rows_of(clones: Path, clone: str, commit: str, path: str) -> list[dict[str, Any]]:
    data = subprocess.check_output(["git", "-C", clones / clone, "show", f"{commit}:{path}"])
    lines = (gzip.decompress(data) if path.endswith(".gz") else data).splitlines()
    return [json.loads(line) for line in lines]


def solution_and_test(row: dict[str, Any]) -> tuple[str, str]:
    if "code" in row:
        test = "\n".join([row["test_setup_code"], *row["test_list"]])
        return row["code"].replace("\r\n", "\n"), test
    return row["prompt"] + row["canonical_solution"], f"{row['test']}\ncheck({row['entry_point']})"


def plainly(source: str, test: str, seconds: float) -> bool | None:
    """Whether the program passes, in a fork. None if it ran out of time."""
    # Beyond what this process holds, which large libraries may already have taken past a GiB.
    memory = psutil.Process().memory_info().data + 2**30
    if not (child := os.fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            random.seed(0)
            exec(f"{source}\n{test}", {})
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return None if code == -signal.SIGPROF else code == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth task of MBPP.")
    parser.add_argument("--wrong", type=int, default=2000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    work, tasks = options.work, {}
    (work / "cases").mkdir(parents=True, exist_ok=True)
    for name, place in SETS.items():
        rows = rows_of(options.clones, *place)[:: options.every if name == "Mbpp" else 1]
        (work / f"{name}.json").write_text(json.dumps(rows))
        tasks |= {f"{name}/{str(row['task_id']).rpartition('/')[2]}": row for row in rows}
    files = [f"{name}.json" for name in SETS]
    command = [*FAULTBOOK, "import", *files, "--make-failures", "--force", "--json", "import.json"]
    print(machine(), "\nimport:", measure(command, work, memory=False))
    report = json.loads((work / "import.json").read_text())
    names = [entry["id"] for entry in report["imported"]]
    for name in SETS:
        made, offered = (sum(task.startswith(name) for task in ids) for ids in (names, tasks))
        print(f"{name}: {made} of {offered} tasks are verified cases", flush=True)
    for skipped in report["skipped"]:
        print(f"  {skipped['what']}: {skipped['reason']}", flush=True)

    chance, kinds = random.Random(0), Counter[str]()
    samples: list[tuple[str, str, bool]] = []
    for name in chance.sample(names, len(names)):
        if kinds["wrong"] >= options.wrong:
            break
        source, test = solution_and_test(tasks[name])
        samples.append((name, source, True))
        mutants = generate(source)
        for mutant in chance.sample(mutants, min(len(mutants), 8)):
            # An endless program would measure the time limits, which are not the data set's.
            passed = plainly(mutant.apply(source), test, 0.1)
            kinds[{True: "passing", False: "wrong", None: "too slow, left out"}[passed]] += 1
            if passed is not None:
                samples.append((name, mutant.apply(source), passed))
    lines = (json.dumps({"id": name, "source": source}) + "\n" for name, source, _ in samples)
    (work / "samples.jsonl").write_text("".join(lines))
    measure([*FAULTBOOK, "grade", "samples.jsonl", "--json", "grade.json"], work, memory=False)
    results = json.loads((work / "grade.json").read_text())["results"]
    differing = [
        r for r, (*_, passed) in zip(results, samples, strict=True) if r["passed"] != passed
    ]
    solved = len({name for name, *_ in samples})
    print(f"{solved} solutions and their mutants {dict(kinds)}: {len(differing)} verdicts differ")
    for result in differing:
        print(f"  line {result['line']}, {result['id']}: {result['reason'] or 'passed'}")


if __name__ == "__main__":
    main()
