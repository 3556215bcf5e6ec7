"""The two ways into pytest: for one job, or to stop partway and fork for many."""

from typing import NoReturn

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import JobRequest, Stage
from faultbook.execution.worker.testing.fork_server import Fork, ForkServer
from faultbook.execution.worker.testing.launch import PytestRun
from faultbook.execution.worker.testing.session import SessionRun
from faultbook.execution.worker.testing.steps import StepsRun
from faultbook.execution.worker.watching.access_log import AccessLog


def _plugin(request: JobRequest) -> type[PytestRun]:
    return SessionRun if request["session"] else StepsRun


def run(execution: Execution) -> NoReturn:
    _plugin(execution.request)(execution.request, execution).run()


def serve_forks(request: JobRequest, stage: Stage, access_log: AccessLog, fork: Fork) -> NoReturn:
    _plugin(request)(request, ForkServer(request, stage, access_log, fork)).run()
