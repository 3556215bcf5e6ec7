"""How the gate scales with the catalogue. Exits 1 if a target is missed.

python benchmarks/scale.py [SMALL] [LARGE]
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from common import FAULTBOOK, Cost, machine, measure, medians, write_catalogue

Figure = tuple[str, float, str, float]
"""What was measured, its value, and the target: "at most" or "at least" so much."""


def copy_catalogue(records: list[Path], source: Path, root: Path) -> Path:
    for record in records:
        target = root / record.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(record, target)
    return root


def check(root: Path, count: int, jobs: int, *, cold: bool = True) -> Cost:
    """With `--json`. A cold run starts with neither the cache nor the index, and fills both."""
    if cold:
        shutil.rmtree(root / ".faultbook", ignore_errors=True)
    cost = measure([*FAULTBOOK, "check", "-j", str(jobs), "--json", root.parent / "report"], root)
    last = cost.output.splitlines()[-1]
    if f"{count:,} verified" not in last or (f"({count:,} cached)" in last) == cold:
        raise RuntimeError(f"the run was not what it should measure: {last}")
    print(f"  check, {count:,} cases, --jobs {jobs}, {'cold' if cold else 'rerun'}: {cost}")
    return cost


def figures(folder: Path, small: int, large: int) -> Iterator[Figure]:
    roots = {large: folder / "large"}
    records = write_catalogue(roots[large], large)
    roots[small] = copy_catalogue(records[:small], roots[large], folder / "small")
    alone = copy_catalogue(records[:1], roots[large], folder / "alone")
    run = [*FAULTBOOK, "run", "GEN-000000", "--impl", "repair"]
    measure(run, alone, memory=False)  # so that no timed run compiles Faultbook

    one = check(roots[small], small, 1)
    cold = {}
    for count in (small, large):
        cold[count] = check(roots[count], count, 2)
        if count == small:
            yield (
                f"2 workers against 1, {small:,} cases",
                one.wall / cold[small].wall,
                "at least",
                1.7,
            )
        again = check(roots[count], count, 2, cold=False)
        yield f"rerun against cold, {count:,} cases", cold[count].wall / again.wall, "at least", 5
        yield f"peak MB, {count:,} cases", max(cold[count].peak_mb, again.peak_mb), "at most", 500
        among, single = medians(
            7, *(partial(measure, run, root, memory=False) for root in (roots[count], alone))
        )
        print(f"  run, one case of {count:,}: {among}; of 1: {single}")
        yield f"run, {count:,} cases against 1", among.wall / single.wall, "at most", 2
    growth = (cold[large].wall / large) / (cold[small].wall / small)
    yield f"time a case, {large:,} against {small:,}", growth, "at most", 1.2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", nargs="?", type=int, default=2_000)
    parser.add_argument("large", nargs="?", type=int, default=20_000)
    sizes = parser.parse_args()
    if not 1 < sizes.small < sizes.large:
        parser.error("give two sizes above 1, the smaller first.")
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    print(machine())
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for what, value, bound, target in figures(Path(folder), sizes.small, sizes.large):
            met = value <= target if bound == "at most" else value >= target
            missed |= not met
            print(f"{what}: {value:.2f} ({bound} {target:g}{'' if met else '; MISSED'})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
