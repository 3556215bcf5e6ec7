"""What a reader needs to try a repair of a case whose own is withheld."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from faultbook.errors import BaselineError, InputError
from faultbook.exchange.needs import confined
from faultbook.execution.observations import ObservationEntry
from faultbook.execution.runner import Runner
from faultbook.execution.workspace.imports import declared_roots
from faultbook.gate.entries import CaseEntry
from faultbook.gate.single import run_implementation
from faultbook.records.builds import file_bytes
from faultbook.records.model import Case, Implementation
from faultbook.records.writer import record_yaml
from faultbook.reports.commands import command

_RECORD = "cases/case.yaml"
_OWN = "solution.py"
# `python source.zip` runs this. An ordinary unpacking would replace the reader's work.
_UNPACKER = """\
# Unpacks the case into {folder}/, and leaves alone the files that are there already.
import os
import sys
import zipfile

with zipfile.ZipFile(sys.argv[0]) as archive:
    for name in archive.namelist():
        if name.startswith("{folder}/") and not os.path.exists(name):
            archive.extract(name)
"""


@dataclass(frozen=True)
class TrialKit:
    members: dict[str, bytes]
    """Its part of source.zip."""
    own_file: str
    """The one to mend, which starts as the failure."""
    command: str


def trial_kit(
    runner: Runner,
    case: Case,
    entry: CaseEntry,
    folder: str,
    live: str | None,
    needs: Sequence[str] | None,
) -> TrialKit | None:
    """`live` is the file that the repair was. Without `needs`, only a case that needs no file of
    its project has a kit."""
    if not case.repair.withheld or (needs is None and not _stands_alone(runner, case, entry)):
        return None
    files = {path: runner.read(path) for path in needs or ()}
    own = live or _OWN
    files[own] = file_bytes(own, case.failure.source or "", b"")
    record = replace(case, contract=replace(case.contract, path=None), digests=None)
    if live:  # the checks import it from its place, so the reader's text must stand there
        record = replace(record, repair=Implementation("repair", file=live))
    files[_RECORD] = record_yaml(record).encode("utf-8", "surrogatepass")
    roots = [
        root
        for root in declared_roots(runner.project)
        if any(path.startswith(f"{root}/") for path in files)
    ]
    settings = f"[tool.faultbook]\npythonpath = {json.dumps(roots, ensure_ascii=False)}\n"
    files.setdefault("pyproject.toml", settings.encode())
    members = {f"{folder}/{path}": data for path, data in files.items()}
    members["__main__.py"] = _UNPACKER.format(folder=folder).encode()
    implementation = "repair" if live else f"{folder}/{own}"
    run = command("run", f"{folder}/{_RECORD}", "--root", folder, "--impl", implementation)
    return TrialKit(members, f"{folder}/{own}", run)


def _outcomes(observations: list[ObservationEntry]) -> list[tuple[bool, str | None]]:
    return [(seen["passed"], seen.get("outcome")) for seen in observations]


def _stands_alone(runner: Runner, case: Case, entry: CaseEntry) -> bool:
    """Whether its failure does with no project around it what the gate saw."""
    runs = [run for run in entry["runs"] if run["implementation"] == "failure"]
    try:
        with confined(runner, frozenset()):
            for run in runs:
                again = run_implementation(runner, case, "failure", run["variant"])
                outcomes = _outcomes(again.to_json()["observations"])
                if not again.loaded or outcomes != _outcomes(run["observations"]):
                    return False
    except (BaselineError, InputError):
        return False
    return bool(runs)
