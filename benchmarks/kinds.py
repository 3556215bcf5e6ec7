"""How often a survivor's kind agrees with a reader's judgement of it.

python benchmarks/kinds.py REPORTS [--seed N] [--tuning] [--show]

REPORTS is a folder of NAME.json, each from `faultbook mutate --budget 60 --json NAME.json` in a
library of `libraries.py`. Survivors are classified anew from the source in the report, so a change
to the rules needs no new run. `kinds.yaml` holds the labels, and `--show` prints the survivors
that have none.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from faultbook.mutation.mutants import LOGIC, Mutant, position
from faultbook.mutation.operators.generation import generate

LABELS = Path(__file__).with_suffix(".yaml")
DRAWN = 100


class Survivor(NamedTuple):
    name: str
    """The library's, then the mutant's id."""
    source: str
    mutant: Mutant

    def shown(self) -> str:
        source, mutant = self.source, self.mutant
        before = source[: mutant.start].rpartition("\n")[2].lstrip()
        after = source[mutant.end :].partition("\n")[0]
        change = f"[{source[mutant.start : mutant.end]} => {mutant.replacement}]"
        line = position(source, mutant.start)[0]
        return f"{self.name} {line}: {' '.join((before + change + after).split())}"


def survivors(reports: Path) -> Iterator[Survivor]:
    for report in sorted(reports.glob("*.json")):
        for path, file in json.loads(report.read_bytes())["files"].items():
            wanted = {mutant["id"] for mutant in file["mutants"] if mutant["status"] == "Survived"}
            for mutant in generate(file["source"], path) if wanted else ():
                if mutant.id in wanted:
                    yield Survivor(f"{report.stem}/{mutant.id}", file["source"], mutant)


def drawn(pool: list[Survivor], seed: int) -> list[Survivor]:
    """By a hash of each name, so that a survivor which changes kind displaces only one other."""
    order = sorted(
        pool, key=lambda survivor: hashlib.sha256(f"{seed} {survivor.name}".encode()).digest()
    )
    return order[:DRAWN]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare survivors' kinds with their labels.")
    parser.add_argument("reports", type=Path, help="the folder of mutation reports")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--tuning", action="store_true", help="also draw those used for tuning")
    parser.add_argument("--show", action="store_true", help="print those that have no label")
    options = parser.parse_args()
    sets = yaml.safe_load(LABELS.read_bytes())
    labels = {name: text.partition(",")[0] for part in sets.values() for name, text in part.items()}
    everyone = list(survivors(options.reports))
    print(
        f"{len(everyone)} survivors: {dict(Counter(survivor.mutant.kind for survivor in everyone))}"
    )
    pool = [
        survivor for survivor in everyone if options.tuning or survivor.name not in sets["tuning"]
    ]
    for title, is_logic in [("logic", True), ("other kinds", False)]:
        group = [survivor for survivor in pool if (survivor.mutant.kind == LOGIC) == is_logic]
        sample = drawn(group, options.seed)
        counts = Counter(labels.get(survivor.name, "unlabelled") for survivor in sample)
        print(f"{title}, {len(sample)} of {len(group)}: {dict(counts.most_common())}")
        for survivor in (
            sorted(sample, key=lambda survivor: everyone.index(survivor)) if options.show else ()
        ):
            if survivor.name not in labels:
                print(f"  {survivor.shown()}")


if __name__ == "__main__":
    main()
