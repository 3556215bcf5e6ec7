"""What a run of `mine` looked at, by which its page knows whether the code has moved on."""

from collections.abc import Sequence

from faultbook.authoring.report_types import MineScope
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.report import recorded_at
from faultbook.mutation.adoption.extent import all_parts
from faultbook.mutation.fingerprint import fingerprint
from faultbook.vcs.repository import Repository


def mine_scope(engine: Engine, arguments: Sequence[str], began: int) -> MineScope:
    """Call it after the run, which `began` at that `time.time_ns`."""
    project = engine.project
    sources = all_parts(project, suite=True)
    return {
        "commit": Repository.around(project.root).head(),
        "recorded_at": recorded_at(),
        "arguments": list(arguments),
        **fingerprint(project, sources, engine.read, began, suite=True),
    }
