"""How many records `faultbook update --write` keeps verified through a library's later history.

python benchmarks/replay.py CLONES WORK [NAME ...]

Records are mined at the last commit that is three years older than the pinned one. The history is
then replayed in one or more equal steps, with nothing but `update --write` after each.
"""

import argparse
import ast
import json
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from libraries import LIBRARIES, Checkout, prepare

import faultbook
from faultbook.records.builds import build

NAMES = ("cachetools", "humanize", "more-itertools", "python-dotenv", "python-semver", "tenacity")
SECONDS_BACK = 3 * 365 * 24 * 3600
OLD_NEEDS = {"python-dotenv": ("sh>=2",)}
"""What the tests of that time import, and today's do not."""
COLUMNS = ("records", "code exists", "verified untouched", "verified updated")


def git(checkout: Checkout, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=checkout.root, text=True).strip()


def report(checkout: Checkout, *arguments: str) -> Any:
    command = [checkout.program("faultbook"), *arguments, "--json", "-"]
    done = subprocess.run(
        command, cwd=checkout.root, env=checkout.variables, capture_output=True, text=True
    )
    if not done.stdout:
        raise RuntimeError(f"{' '.join(command)} exited {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def verified(checkout: Checkout, *options: str) -> set[str]:
    cases = report(checkout, "check", *options)["cases"]
    return {case["id"] for case in cases if case["verdict"] == "verified"}


def history(checkout: Checkout) -> list[str]:
    """The main line, from the old commit to the pinned one."""
    head = checkout.library.commit
    date = int(git(checkout, "log", "-1", "--format=%ct", head)) - SECONDS_BACK
    old = git(checkout, "rev-list", "-1", "--first-parent", f"--before={date}", head)
    return [
        old,
        *git(checkout, "rev-list", "--first-parent", "--reverse", f"{old}..{head}").split(),
    ]


def mine(checkout: Checkout, commits: int, most: int) -> list[faultbook.Case]:
    """Leaves the records of the newest fixes in `cases/`."""
    shutil.rmtree(checkout.root / "cases", ignore_errors=True)
    found = report(checkout, "mine", f"--limit={commits}", "--budget=0.1", "--write")["commits"]
    ids = [each["case"] for each in found if each["status"] == "guarded" and each["case"]]
    cases = faultbook.load(*ids, root=checkout.root) if ids else []
    for case in cases:
        if case.id not in ids[:most]:
            (checkout.root / case.path).unlink()
    return [case for case in cases if case.id in ids[:most]]


def definitions(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The name and code of each function, method and assigned name."""
    for node in scope.body:
        match node:
            case ast.ClassDef(name):
                yield from definitions(node, f"{prefix}{name}.")
            case (
                ast.FunctionDef(name)
                | ast.AsyncFunctionDef(name)
                | ast.Assign([ast.Name(name)])
                | ast.AnnAssign(ast.Name(name))
            ):
                yield prefix + name, ast.dump(node)


def buggy_names(root: Path, case: faultbook.Case) -> set[str]:
    """The definitions that the failure changes."""
    bad = build(case.failure, case.repair, lambda path: (root / path).read_bytes())
    names = set()
    for path, text in {str(bad.path): bad.source, **bad.others}.items():
        if path.endswith(".py"):
            good = set(definitions(ast.parse((root / path).read_bytes())))
            names |= {name for name, _ in good - set(definitions(ast.parse(text)))}
    return names


def defined_names(checkout: Checkout) -> set[str]:
    modules = (checkout.root / checkout.library.package).rglob("*.py")
    return {name for path in modules for name, _ in definitions(ast.parse(path.read_bytes()))}


def replay(checkout: Checkout, options: argparse.Namespace) -> Counter[str]:
    commits = history(checkout)
    git(checkout, "checkout", "--quiet", commits[0])
    cases = mine(checkout, options.commits, options.records)
    if not cases:
        return Counter()
    names = {case.id: buggy_names(checkout.root, case) for case in cases}
    git(checkout, "checkout", "--quiet", commits[-1])
    untouched = verified(checkout)
    for step in range(1, options.steps + 1):
        git(checkout, "checkout", "--quiet", commits[(len(commits) - 1) * step // options.steps])
        last = report(checkout, "update", "--write")
    kept, today = verified(checkout, "--locked"), defined_names(checkout)
    # By name alone, so that what `update` fails to find is not thereby called gone.
    existing = kept | {name for name, own in names.items() if not own or own & today}
    for entry in last["cases"]:
        if entry["id"] not in kept:
            reasons = [each["message"].partition("\n")[0] for each in entry["problems"]]
            print(f"  {'lost' if entry['id'] in existing else 'gone'} {entry['id']}:", *reasons[:1])
    return Counter(dict(zip(COLUMNS, map(len, (cases, existing, untouched, kept)), strict=True)))


def row(name: str, counts: Counter[str]) -> str:
    return f"{name}: {', '.join(f'{counts[column]} {column}' for column in COLUMNS)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts and environments")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--commits", type=int, default=80, help="the --limit of `mine`")
    parser.add_argument("--records", type=int, default=5, help="the most for one library")
    parser.add_argument("--steps", type=int, default=1, help="how often `update` is run")
    options = parser.parse_args()
    total = Counter[str]()
    for name in options.names or NAMES:
        needs = OLD_NEEDS.get(name, ())
        counts = replay(
            prepare(LIBRARIES[name], options.clones, options.work, packages=needs), options
        )
        print(row(name, counts), flush=True)
        total += counts
    print(row("all", total))
    print(f"kept: {total['verified updated'] / max(total['code exists'], 1):.0%}")


if __name__ == "__main__":
    main()
