"""What `mine` makes of the mid-sized projects, and how its records stand up to later commits.

python benchmarks/mined_bugs.py unguarded CLONES WORK [NAME ...]
python benchmarks/mined_bugs.py replay    CLONES WORK [NAME ...]

`unguarded` mines the main line back from the pinned commit, 25 commits at a time and without a
search, until a project has `--count` unguarded bugs. It prints each with its diff, to be read.

`replay` goes `--count` commits back along the main line, and mines back from there in the same
steps, until it has three records or has seen 100 commits. It then runs `check --locked`, and never
`update`, on each later commit that changes a file which a record names. For a record that goes
red, it says whether the functions that it edits, or the tests that it names, differ as syntax
trees from those at its seal.

Each result stays in WORK/results, so that a run resumes.
"""

import ast
import contextlib
import shutil
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from typing import Any

from common import machine
from histories import Clone, Paused, clones, parser_for
from replay import buggy_names, definitions

import faultbook

STRETCH, MOST_STRETCHES, MOST_RECORDS = 25, 4, 3


def main_line(clone: Clone) -> list[str]:
    return clone.git("rev-list", "--first-parent", clone.pinned).split()


def mined(clone: Clone) -> Iterator[dict[str, Any]]:
    def mine(span: str) -> dict[str, Any]:
        clone.git("checkout", "--quiet", "--force", "--detach", clone.pinned)
        return clone.faultbook("mine", span, "--budget=0")

    marks = main_line(clone)[::STRETCH]
    for newer, older in pairwise(marks):
        result = clone.kept(f"{newer[:7]}-mined", partial(mine, f"{older}..{newer}"))
        if not result["report"]:
            raise RuntimeError("\n".join(result["text"]))
        yield from result["report"]["commits"]


def unguarded(clone: Clone, count: int, counts: Counter[str]) -> None:
    for entry in mined(clone):
        counts[entry["status"]] += 1
        if entry["status"] == "unguarded":
            print(f"{entry['commit'][:7]} {entry['subject']}\n{entry['reason']}\n{entry['diff']}\n")
            if counts["unguarded"] == count:
                return


def own_code(clone: Clone, names: dict[str, list[str]]) -> dict[str, str | None]:
    """The syntax tree of each of these definitions, which go by their file."""
    trees: dict[str, str | None] = {}
    for path, own in names.items():
        file = clone.root / path
        found = dict(definitions(ast.parse(file.read_bytes()))) if file.exists() else {}
        trees |= {f"{path}:{name}": found.get(name) for name in own}
    return trees


def write_records(clone: Clone, commit: str, span: str) -> dict[str, Any]:
    clone.reset(commit)
    result = clone.faultbook("mine", span, "--budget=0", "--write")
    ids = [entry["case"] for entry in (result["report"] or {}).get("commits", ()) if entry["case"]]
    records = {}
    for case in faultbook.load(*ids[:MOST_RECORDS], root=clone.root) if ids else ():
        names = {case.repair.file: sorted(buggy_names(clone.root, case))}
        for path, _, test in (check.pytest.partition("::") for check in case.checks.values()):
            names.setdefault(path, []).append(test.replace("::", "."))
        text = (clone.root / case.path).read_text(encoding="utf-8")
        records[case.id] = {"text": text, "names": names, "code": own_code(clone, names)}
    return {"text": result["text"], "records": records}


def check(clone: Clone, commit: str, records: dict[str, Any]) -> dict[str, Any]:
    clone.reset(commit)
    shutil.rmtree(clone.root / "cases", ignore_errors=True)
    (clone.root / "cases").mkdir()
    for name, record in records.items():
        (clone.root / f"cases/{name}.yaml").write_text(record["text"], encoding="utf-8")
    result = clone.faultbook("check", "--locked")
    red = [case["id"] for case in result["report"]["cases"] if case["verdict"] != "verified"]
    changed = {x: own_code(clone, records[x]["names"]) != records[x]["code"] for x in red}
    return {"seconds": result["seconds"], "text": result["text"], "red": changed}


def replay(clone: Clone, count: int, counts: Counter[str]) -> None:
    line = main_line(clone)
    old, records = line[count], {}
    for newer, older in islice(pairwise(line[count::STRETCH]), MOST_STRETCHES):
        if len(records) < MOST_RECORDS:
            write = partial(write_records, clone, old, f"{older}..{newer}")
            records |= clone.kept(f"{old[:7]}-{newer[:7]}-records", write)["records"]
    records = dict(islice(records.items(), MOST_RECORDS))
    counts["records"] += len(records)
    for commit in reversed(line[:count]):
        paths = set(clone.git("diff", "--name-only", f"{commit}^", commit).splitlines())
        touched = {name: x for name, x in records.items() if not paths.isdisjoint(x["names"])}
        if not touched:
            continue
        result = clone.kept(f"{old[:7]}-{commit[:7]}-check", partial(check, clone, commit, touched))
        counts["checks after an edit to a record's files"] += len(touched)
        for name, is_changed in result["red"].items():
            why = "its own code or tests changed" if is_changed else "for another reason"
            print(f"  {name} went red at {commit[:7]}: {why}")
            counts[f"red, {why}"] += 1
            del records[name]


def main() -> None:
    # The counts give 30 bugs over the five projects, and 100 later commits of each.
    parts = {"unguarded": (unguarded, 6), "replay": (replay, 100)}
    parser = parser_for(__doc__, list(parts))
    parser.add_argument("--count", type=int, help="how many for each project")
    options = parser.parse_args()
    measure, count = parts[options.part]
    print(machine())
    for clone in clones(options):
        counts = Counter[str]()
        with contextlib.suppress(Paused):
            measure(clone, options.count or count, counts)
        shutil.rmtree(clone.root / "cases", ignore_errors=True)
        print(f"{clone.name}: {', '.join(f'{n} {what}' for what, n in counts.items())}", flush=True)


if __name__ == "__main__":
    main()
