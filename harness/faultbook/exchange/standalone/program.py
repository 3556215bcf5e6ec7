"""An exported program's run: its checks in, the observations line and an exit code out."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from faultbook.exchange.standalone.process import Process
from faultbook.values.demands import Answer, expected_json, first_unmet, is_loose, is_simple
from faultbook.values.iterators import without_strays
from faultbook.values.plain import decode, to_json

if TYPE_CHECKING:
    from faultbook.exchange.standalone.contents import CallerJob, ExportedCheck, ExportedGlobals
    from faultbook.execution.worker.messages import OutcomeFields

_START_SECONDS = 600  # libraries load in this time, which is no verdict, so it is generous
_ENDING = ("timeout", "memory", "crashed")


class _Fault(Exception):
    """The checks could not be run, which is no verdict."""


def main(program: ExportedGlobals) -> int:
    """`program` holds the globals of the exported file."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    checks = program["CHECKS"]
    outcomes: list[OutcomeFields] = []
    try:
        while len(outcomes) < len(checks):
            outcomes += _outcomes(program, len(outcomes))
        observations = list(map(_observation, checks, outcomes))
    except (_Fault, OSError, ImportError) as error:
        print(f"The checks could not be run: {error}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return 130
    passed = all(seen["passed"] for seen in observations)
    line = json.dumps({"observations": observations, "passed": passed}, ensure_ascii=False)
    sys.stdout.buffer.write(line.encode("utf-8", "backslashreplace") + b"\n")
    return 0 if passed else 1


def _observation(check: ExportedCheck, outcome: OutcomeFields) -> dict[str, object]:
    kind, actual = outcome["kind"], decode(outcome.get("value"))
    if "iterators" in check:
        actual = without_strays(actual, outcome.get("iterators", ()), check["iterators"])
    demands = decode(check["demands"])
    detail, message = outcome.get("detail", ""), outcome.get("message", "")
    answer = Answer(kind, actual, outcome.get("classes", ()), detail, message)
    built = {key: decode(data) for key, data in outcome.get("built", {}).items()}
    errors, tolerance = outcome.get("errors", {}), check.get("tolerance", {})
    unmet = first_unmet(demands, answer, errors, built, tolerance)
    seen = {"check": check["check"], "actual": to_json(actual), "expected": expected_json(demands)}
    seen["passed"] = unmet is None
    if kind != "returned":
        seen |= {"outcome": kind, "detail": detail}
    if is_loose(demands) and not is_simple(demands):
        seen["loose"] = True
    if unmet and not is_simple(demands):
        seen["reason"] = str(unmet)
    return seen


def _outcomes(program: ExportedGlobals, start: int) -> Iterator[OutcomeFields]:
    """From the check at `start`, in a new process and folder, until a check ends that process."""
    with tempfile.TemporaryDirectory(prefix="program-", ignore_cleanup_errors=True) as folder:
        scratch = os.path.realpath(folder)
        job = _job(program, start, scratch)
        process = Process(program["CALLER"], job, os.path.join(scratch, "tmp"))

        def portable(text: str) -> str:
            workspace = job["place"]["workspace"]
            text = text.replace(workspace + os.sep, "").replace(workspace, ".")
            return re.sub(r"(?<= at )0x[0-9a-fA-F]{6,}", "0x…", text.replace(scratch, "…"))

        def following(seconds: float) -> OutcomeFields:
            reached = 0
            while (outcome := process.outcome(seconds))["kind"] == "reached":
                reached = outcome["value"]
            if outcome["kind"] == "fault":
                raise _Fault(outcome["detail"])
            full = f"it needed more than {job['memory_mb']:g} MB (limits.memory_mb)"
            text = portable(outcome.get("detail", full if outcome["kind"] == "memory" else ""))
            if reached and outcome["kind"] in _ENDING:
                text = f"step {reached}: {text}"
            errors = {
                index: (classes, portable(detail), message)
                for index, (classes, detail, message) in outcome.get("errors", {}).items()
            }
            return {**outcome, "detail": text, "errors": errors}

        try:
            if following(_START_SECONDS)["kind"] != "ready":
                raise _Fault("a process could not start.")
            load = following(job["load_seconds"])
            if load["kind"] != "returned":
                if not start:  # every exported implementation loaded when it was recorded
                    raise _Fault(f"the implementation does not load here: {load['detail']}")
                yield from [load] * len(job["steps"])
                return
            for _, seconds in job["steps"]:
                yield (outcome := following(seconds))
                if outcome["kind"] in _ENDING:
                    return
        finally:
            process.end()


def _job(program: ExportedGlobals, start: int, scratch: str) -> CallerJob:
    setup = program["SETUP"]
    workspace = Path(scratch, "project")
    workspace.mkdir()
    Path(scratch, "tmp").mkdir()
    for path in [*setup["files"], *program["CHANGED"]]:
        target = workspace / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if path in program["CHANGED"]:
            text, encoding = program["CHANGED"][path]
            target.write_bytes(text.encode(encoding))
        else:
            shutil.copy(Path(program["__file__"]).resolve().parents[2] / "project" / path, target)
    place = {
        "workspace": str(workspace),
        "roots": [str(workspace / root) for root in setup["roots"]],
        "beside": [str(workspace / folder) for folder in setup["beside"]],
        "local": setup["local"],
        "pythonpath": os.environ.get("PYTHONPATH"),
    }
    return {
        **setup,
        "place": place,
        "file": setup["file"] and str(workspace / setup["file"]),
        "source": program["SOURCE"],
        "steps": [((c["driver"], c["call"]), c["seconds"]) for c in program["CHECKS"][start:]],
    }
