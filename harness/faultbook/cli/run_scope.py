"""What a run of `mine` or `review` looked at, so that its page can tell if the code moves on."""

from collections.abc import Sequence

from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.report import recorded_at
from faultbook.mutation.adoption.extent import all_parts
from faultbook.mutation.fingerprint import RunScope, fingerprint
from faultbook.reports.commands import run_options
from faultbook.vcs.repository import Repository


def run_scope(engine: Engine, arguments: Sequence[str], began: int) -> RunScope:
    """Call it after the run, which `began` at that `time.time_ns`."""
    project = engine.project
    sources = all_parts(project, suite=True)
    return {
        "commit": Repository.around(project.root).head(),
        "recorded_at": recorded_at(),
        **fingerprint(
            project, sources, engine.read, began, [*arguments, *run_options()], suite=True
        ),
    }
