"""How many wrong programs, none an edit of the repair, `faultbook strengthen --checks` catches.

    python benchmarks/examiner.py [NAME ...] [--half tuned|unseen] [--checks N] [--seed N]

Each task of examiner.yaml is named after its function. The record gets the `statement`, the
`repair` and the one `example`. It never sees the other `solutions`, or `draw`, which makes valid
inputs. A wrong program is a mutant of a solution that differs from the repair on the example or on
one of 300 draws. They are kept in the folder `--cache`.
"""

import argparse
import contextlib
import copy
import gc
import hashlib
import json
import random
import signal
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from common import FAULTBOOK, machine, measure

from faultbook.values.compare import difference

Task = dict[str, Any]
Answer = tuple[list[Any], Any]
"""Arguments, with the repair's result or the class of its error."""
_DRAWS = 300
_TOLERANCE = 1e-9
_CALL_SECONDS = 0.05


def _out_of_time(*_: object) -> None:
    raise TimeoutError


def result(code: Any, name: str, args: list[Any]) -> Any:
    names: dict[str, Any] = {}
    signal.setitimer(signal.ITIMER_PROF, _CALL_SECONDS)
    try:
        exec(code, names)
        return names[name](*copy.deepcopy(args))
    except Exception as error:
        return type(error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def answers(name: str, task: Task, calls: Iterable[list[Any]]) -> list[Answer]:
    code = compile(task["repair"], name, "exec")
    return [(args, result(code, name, args)) for args in calls]


def fails(source: str, name: str, expected: Iterable[Answer]) -> bool:
    code = compile(source, name, "exec")
    for args, wanted in expected:
        actual = result(code, name, args)
        if isinstance(wanted, type) or isinstance(actual, type):
            if actual is not wanted:
                return True
        elif difference(actual, wanted, _TOLERANCE, _TOLERANCE):
            return True
    return False


def draws(task: Task) -> list[list[Any]]:
    """It shares no code with the search."""
    rng = random.Random(0)
    whole = rng.randint

    def nested(depth: int) -> list[Any]:
        deeper = (depth and rng.random() < 0.4 for _ in range(whole(0, 3)))
        return [nested(depth - 1) if each else whole(-3, 9) for each in deeper]

    names = {
        "whole": whole,
        "nested": nested,
        "one": lambda *options: rng.choice(options),
        "ints": lambda few, many, low, high: [whole(low, high) for _ in range(whole(few, many))],
        "text": lambda letters, few, many: "".join(rng.choices(letters, k=whole(few, many))),
    }
    return [eval(task["draw"], dict(names)) for _ in range(_DRAWS)]


def wrong_programs(name: str, task: Task, cache: Path) -> tuple[int, list[str]]:
    """How many fail the example, and the sources of those that pass it."""
    file = cache / hashlib.sha256(json.dumps(task).encode()).hexdigest()
    with contextlib.suppress(FileNotFoundError):
        plain, subtle = json.loads(file.read_text())
        return plain, subtle
    from faultbook.mutation.operators.generation import generate

    example, drawn = answers(name, task, [task["example"]]), answers(name, task, draws(task))
    if any(fails(source, name, example + drawn) for source in task["solutions"]):
        raise ValueError(f"a solution to {name} is not correct")
    mutants = [each.apply(source) for source in task["solutions"] for each in generate(source)]
    passing = [each for each in mutants if not fails(each, name, example)]
    found = len(mutants) - len(passing), [each for each in passing if fails(each, name, drawn)]
    file.write_text(json.dumps(found))
    return found


def record(name: str, task: Task) -> dict[str, Any]:
    ((args, expected),) = answers(name, task, [task["example"]])
    return {
        "format": 1,
        "id": name,
        "title": "It returns nothing",
        "family": "Examiner",
        "contract": {"statement": task["statement"], "entry": name},
        "checks": {"example": {"args": args, "expect": expected}},
        "repair": {"source": task["repair"]},
        "failure": {"source": f"def {name}(*args):\n    return None\n"},
    }


def run(tasks: dict[str, Task], options: list[str]) -> tuple[dict[str, list[Any]], list[str]]:
    """The new checks of each task, and the task of each correct solution that then fails."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "cases").mkdir()
        for name, task in tasks.items():
            (root / "cases" / f"{name}.yaml").write_text(yaml.safe_dump(record(name, task)))
        rows = ({"id": name, "source": x} for name in tasks for x in tasks[name]["solutions"])
        (root / "solutions.jsonl").write_text("\n".join(map(json.dumps, rows)))
        strengthen = ["strengthen", "--write", "--json", "checks.json", *options]
        measure([*FAULTBOOK, *strengthen], root, memory=False)
        grade = ["grade", "solutions.jsonl", "--json", "grades.json"]
        measure([*FAULTBOOK, *grade], root, codes=(0, 1), memory=False)
        grades = json.loads((root / "grades.json").read_text())["results"]
        files = json.loads((root / "checks.json").read_text())["files"]
    checks = {file["key"].partition("/")[0]: file["checks"] for file in files}
    return checks, [each["id"] for each in grades if not each["passed"]]


def tally(name: str, task: Task, checks: list[Any], cache: Path) -> Counter[str]:
    plain, subtle = wrong_programs(name, task, cache)
    witnesses = answers(name, task, (each["args"] for each in checks if each["kills"]))
    others = answers(name, task, (each["args"] for each in checks if not each["kills"]))
    left = [each for each in subtle if not fails(each, name, witnesses)]
    return Counter(
        solutions=len(task["solutions"]),
        wrong=plain + len(subtle),
        example=len(subtle),
        witnesses=len(left),
        filled=sum(not fails(each, name, others) for each in left),
    )


def prepare() -> None:
    """Wrong programs run in this process, where a collection would look like a hang."""
    signal.signal(signal.SIGPROF, _out_of_time)
    warnings.simplefilter("ignore")
    gc.disable()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these tasks")
    parser.add_argument("--half", choices=["tuned", "unseen"])
    parser.add_argument("--checks", default="16")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--seconds", type=float, default=3, help="of search for each task")
    parser.add_argument("--cache", type=Path, default=Path(".faultbook/examiner"))
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    prepare()
    every = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
    halves = {name: "unseen" if at % 2 else "tuned" for at, name in enumerate(every)}
    names = [name for name in arguments.names or every if arguments.half in (None, halves[name])]
    tasks = {name: every[name] for name in names}
    options = ["--checks", arguments.checks, "--seed", arguments.seed, "-j", "1"]
    checks, rejected = run(tasks, [*options, "--budget", str(arguments.seconds * len(tasks))])
    totals = {halves[name]: Counter[str]() for name in names}
    for name, task in tasks.items():
        counts = tally(name, task, checks[name], arguments.cache)
        totals[halves[name]] += counts + Counter(rejected=rejected.count(name))
        missed = f"misses {counts['filled']} of {counts['wrong']}"
        verdict = "REJECTS A SOLUTION" if name in rejected else ""
        print(f"{name:20} {1 + len(checks[name]):3} checks  {missed:18} {verdict}")
    for half, total in totals.items():
        print(f"{half}: {total['rejected']} of {total['solutions']} correct solutions fail")
        for stage in ("example", "witnesses", "filled"):
            caught = total["wrong"] - total[stage]
            print(
                f"  {stage:10} catches {caught} of {total['wrong']}: {caught / total['wrong']:.1%}"
            )
    print(machine())


if __name__ == "__main__":
    main()
