"""Whether every exported program of a catalogue prints and exits as `faultbook run` does.

python benchmarks/export_parity.py [CASE...] [--root DIR] [--tier full] [--jobs N]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from common import CORES, FAULTBOOK, machine

from faultbook.execution.runner import Runner
from faultbook.gate.report import json_bytes
from faultbook.gate.single import run_implementation
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import find_project


def differences(catalogue: Catalogue, out: str, case: dict[str, Any]) -> int:
    """`run` is called as a function, which spares starting it once for each program."""
    count, record = 0, catalogue.one(case["id"])
    with closing(Runner(catalogue.project)) as runner:
        for program in case["programs"]:
            run = run_implementation(runner, record, program["implementation"], program["variant"])
            wanted = json_bytes(run.to_json()) + b"\n", int(not run.passed)
            done = subprocess.run(
                [sys.executable, program["path"]], cwd=out, stdout=subprocess.PIPE
            )
            if (found := (done.stdout, done.returncode)) != wanted:
                print(f"{program['path']} gives {found}, but run gives {wanted}", flush=True)
                count += 1
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parent.parent)
    parser.add_argument("--tier", default="full")
    parser.add_argument("--jobs", type=int, default=CORES)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        export = ["export", *given.cases, "--out", out, f"--tier={given.tier}", f"-j{given.jobs}"]
        subprocess.run([*FAULTBOOK, *export], cwd=given.root, check=True)
        cases = json.loads(Path(out, "manifest.json").read_bytes())["cases"]
        programs = [program for case in cases for program in case["programs"]]
        compare = partial(differences, Catalogue(find_project(given.root)), out)
        with ThreadPoolExecutor(given.jobs) as pool:
            different = sum(pool.map(compare, cases))
    print(f"{machine()}\n{len(programs):,} programs of {len(cases):,} cases; {different:,} differ")
    return int(bool(different) or not programs)


if __name__ == "__main__":
    sys.exit(main())
