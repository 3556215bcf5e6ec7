"""The two ways into pytest: for one job, or to stop partway and fork for many."""

from typing import NoReturn

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.orders import Order, Stage
from faultbook.execution.worker.testing.fork_server import Fork, ForkServer
from faultbook.execution.worker.testing.launch import PytestRun
from faultbook.execution.worker.testing.session import SessionRun
from faultbook.execution.worker.testing.steps import StepsRun
from faultbook.execution.worker.watching.touches import Touches


def _plugin(order: Order) -> type[PytestRun]:
    return SessionRun if order["session"] else StepsRun


def run(execution: Execution) -> NoReturn:
    _plugin(execution.order)(execution.order, execution).run()


def park(order: Order, stage: Stage, touches: Touches, fork: Fork) -> NoReturn:
    _plugin(order)(order, ForkServer(order, stage, touches, fork)).run()
