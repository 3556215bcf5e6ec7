"""What a reader can take away from a case's page."""

import base64
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import replace

from faultbook.errors import BaselineError, InputError
from faultbook.exchange.needs import confined
from faultbook.execution.observations import ObservationEntry
from faultbook.execution.runner import Runner
from faultbook.gate.entries import CaseEntry
from faultbook.gate.single import run_implementation
from faultbook.records.model import Case
from faultbook.records.writer import record_yaml


def bundle(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # its fixed date keeps the site reproducible
            member.external_attr = 0o644 << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def offline_script(files: Mapping[str, bytes]) -> bytes:
    """A page opened from a file may not download its neighbours, but may load them as a script."""
    encoded = {name: base64.b64encode(data).decode() for name, data in files.items()}
    return f"offerDownloads({json.dumps(encoded)});\n".encode()


def _conduct(observations: list[ObservationEntry]) -> list[tuple[bool, str | None]]:
    return [(each["passed"], each.get("outcome")) for each in observations]


def standalone_record(runner: Runner, case: Case, entry: CaseEntry) -> str | None:
    """A withheld case's record, if its failure does with no project around it what the gate saw."""
    runs = [run for run in entry["runs"] if run["implementation"] == "failure"]
    if not (case.repair.withheld and runs):
        return None
    try:
        with confined(runner, frozenset()):
            for run in runs:
                again = run_implementation(runner, case, "failure", run["variant"])
                conduct = _conduct(again.to_json()["observations"])
                if not again.loaded or conduct != _conduct(run["observations"]):
                    return None
    except (BaselineError, InputError):
        return None
    return record_yaml(replace(case, contract=replace(case.contract, path=None)))
