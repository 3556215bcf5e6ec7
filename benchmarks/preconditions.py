"""How often the checks that `faultbook strengthen` writes reject a correct rewrite.

    python benchmarks/preconditions.py [NAME ...] [--file FILE] [--seed N] [--seconds S]

Each entry of preconditions.yaml is named after its function. The record gets the `repair` and the
three `examples`, and is never told the precondition, `valid`. The `rewrite` is correct wherever
that holds, and differs from the repair on the call `outside`.
"""

import argparse
import copy
import inspect
import json
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from common import FAULTBOOK, machine, measure

from faultbook.values.compare import difference

Entry = dict[str, Any]
_TOLERANCE = 1e-9


def _function(source: str, name: str) -> Any:
    names: dict[str, Any] = {}
    exec(source, names)
    return names[name]


def is_valid(name: str, entry: Entry, args: list[Any]) -> bool:
    given = inspect.signature(_function(entry["repair"], name)).bind(*args).arguments
    try:
        return bool(eval(f"({entry['valid']})", {"np": np, "math": math, **given}))
    except (LookupError, ValueError, TypeError):
        return False


def _agree(name: str, entry: Entry, args: list[Any]) -> bool:
    expected = _function(entry["repair"], name)(*copy.deepcopy(args))
    try:
        actual = _function(entry["rewrite"], name)(*copy.deepcopy(args))
    except (LookupError, ValueError, ArithmeticError):
        return False
    return not difference(actual, expected, _TOLERANCE, _TOLERANCE)


def record(name: str, entry: Entry) -> dict[str, Any]:
    examples, repair = entry["examples"], _function(entry["repair"], name)
    if not all(is_valid(name, entry, each) and _agree(name, entry, each) for each in examples):
        raise ValueError(f"{name} needs valid examples, on which its two versions agree")
    if is_valid(name, entry, entry["outside"]) or _agree(name, entry, entry["outside"]):
        raise ValueError(f"{name} needs an invalid call on which its two versions differ")
    tolerance = {"abs": _TOLERANCE, "rel": _TOLERANCE}
    return {
        "format": 1,
        "id": name,
        "title": "It returns nothing",
        "family": "Preconditions",
        "contract": {"statement": "As the repair.", "entry": name, "tolerance": tolerance},
        "checks": {
            f"example {number}": {"args": args, "expect": repair(*copy.deepcopy(args))}
            for number, args in enumerate(examples, 1)
        },
        "repair": {"source": entry["repair"]},
        "failure": {"source": f"def {name}(*args):\n    return None\n"},
    }


def run(entries: dict[str, Entry], options: list[str]) -> tuple[list[Entry], set[str]]:
    """What `strengthen` reported of each repair, and the names whose rewrite then fails."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "cases").mkdir()
        for name, entry in entries.items():
            (root / "cases" / f"{name}.yaml").write_text(yaml.safe_dump(record(name, entry)))
        lines = (json.dumps({"id": name, "source": e["rewrite"]}) for name, e in entries.items())
        (root / "rewrites.jsonl").write_text("\n".join(lines))
        strengthen = ["strengthen", "--write", "-j", "1", "--json", "checks.json", *options]
        measure([*FAULTBOOK, *strengthen], root, memory=False)
        grade = ["grade", "rewrites.jsonl", "--json", "grades.json"]
        measure([*FAULTBOOK, *grade], root, codes=(0, 1), memory=False)
        grades = json.loads((root / "grades.json").read_text())["results"]
        files = json.loads((root / "checks.json").read_text())["files"]
    return files, {each["id"] for each in grades if not each["passed"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these functions")
    parser.add_argument("--file", type=Path, default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("--seed", default="0")
    parser.add_argument("--seconds", type=float, default=2, help="of search for each function")
    arguments = parser.parse_args()
    entries = yaml.safe_load(arguments.file.read_text())
    entries = {name: entries[name] for name in arguments.names or entries}
    budget = str(arguments.seconds * len(entries))
    files, rejected = run(entries, ["--seed", arguments.seed, "--budget", budget])
    survivors = exposed = checks = invalid = 0
    for file in files:
        name = file["key"].partition("/")[0]
        calls = [check["args"] for check in file["checks"]]
        outside = [args for args in calls if not is_valid(name, entries[name], args)]
        killed = sum(each["status"] == "exposed" for each in file["survivors"])
        survivors, exposed = survivors + len(file["survivors"]), exposed + killed
        checks, invalid = checks + len(calls), invalid + len(outside)
        verdict = "REJECTED" if name in rejected else "accepted"
        print(f"{name:20} {verdict}  {killed} of {len(file['survivors'])} exposed  {outside or ''}")
    print(f"{len(rejected)} of {len(entries)} correct rewrites are rejected ({machine()})")
    print(f"{checks} checks expose {exposed} of {survivors} survivors")
    print(f"{invalid} of the checks break a precondition")


if __name__ == "__main__":
    main()
