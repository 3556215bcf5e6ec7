"""How often, and how soon, `faultbook new` turns a bug and its fix into a verified record.

    python benchmarks/authoring.py [NAME ...] [--seed N] [--budget SECONDS]

Each entry of pairs/*.yaml is named after its function. The failure is the `repair` with `old`
replaced by `new`, and `example` is the one input given, on which both versions agree.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import yaml
from common import FAULTBOOK, Cost, machine, measure

from faultbook.search.calls.seeds import read_list

PAIRS = Path(__file__).with_name("pairs")


def load_pairs() -> dict[str, dict[str, str]]:
    files = sorted(PAIRS.glob("*.yaml"))
    return {name: pair for file in files for name, pair in yaml.safe_load(file.read_text()).items()}


def _result(source: str, name: str, example: str) -> str:
    names: dict[str, Any] = {}
    exec(source, names)
    args = read_list(example, name)
    result = names[name](*args)
    return repr((list(result) if hasattr(result, "__next__") else result, args))


def attempt(name: str, pair: dict[str, str], options: list[str]) -> tuple[Cost, dict[str, Any]]:
    """The cost of `new`, and its report. Raises if what it wrote does not pass `check --locked`."""
    repair, example = pair["repair"], pair["example"]
    failure = repair.replace(pair["old"], pair["new"])
    if failure == repair or _result(repair, name, example) != _result(failure, name, example):
        raise ValueError(f"{name} must have two versions, which agree on its example")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "cases").mkdir()
        (root / "fixed.py").write_text(repair)
        (root / "broken.py").write_text(failure)
        files = ["--repair", "fixed.py", "--failure", "broken.py", "--json", "new.json"]
        given = ["--entry", name, "--example", example, *options]
        cost = measure(
            [*FAULTBOOK, "new", "PAIR", *files, *given], root, codes=(0, 1), memory=False
        )
        report = json.loads((root / "new.json").read_text())
        if report["path"]:
            measure([*FAULTBOOK, "check", "--locked"], root, memory=False)
    return cost, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these pairs")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--budget", default="20", help="raise it on a busy machine")
    arguments = parser.parse_args()
    options = ["--seed", arguments.seed, "--budget", arguments.budget]
    pairs = load_pairs()
    costs, written = [], 0
    for name in arguments.names or pairs:
        cost, report = attempt(name, pairs[name], options)
        costs.append(cost)
        written += bool(report["path"])
        found = report["witnesses"][0]["call"] if report["path"] else "NOT FOUND"
        print(f"{name:18} {cost}  {report['trials']:6} trials  {found[:90]}", flush=True)
    print(f"{written} of {len(costs)} verified ({machine()})")
    for kind in ("wall", "cpu"):
        seconds = [getattr(each, kind) for each in costs]
        print(f"{kind}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
