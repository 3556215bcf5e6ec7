"""The steps of the job that records a suite. It is also a pytest plugin, to see the collection."""

import contextlib
import doctest
import json
import sys
import time
import warnings
from typing import Any

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.orders import Order
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.scripting.calls import CallFollower
from faultbook.execution.worker.scripting.fence import Fence, Trespass
from faultbook.execution.worker.scripting.language import Errand
from faultbook.execution.worker.scripting.spelling import Speller, local_folders
from faultbook.execution.worker.scripting.vocabulary import vocabulary

_FOLLOWERS: list[CallFollower] = []


def _speller(order: Order, errand: Errand) -> Speller:
    place = order["place"]
    return Speller(errand.packages, local_folders(place["root"], place["scratch"]))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """Objects that are made as a test file is imported are passed to the code later."""
    plugins = session.config.pluginmanager.get_plugins()
    # By name: the worker's modules have left `sys.modules`, so an import gives another class.
    run: Any = next(plugin for plugin in plugins if type(plugin).__name__ == "StepsRun")
    order = run.order
    payload: Any = order["steps"][0][0][1]
    _FOLLOWERS.append(CallFollower(_speller(order, Errand(*payload))))
    _FOLLOWERS[0].follow()


def record(execution: Execution, payload: tuple[Any, ...], seconds: float) -> str:
    """As JSON, scripts or a `Vocabulary`."""
    sys.settrace(None)
    execution.clock.start(seconds)
    errand, place = Errand(*payload), execution.order["place"]
    if errand.part == "tests":
        return json.dumps(list(_follow_tests(execution, errand.seconds).scripts))
    speller, modules = _speller(execution.order, errand), set()
    for name in filter(speller.owns, list(sys.modules)):
        file = getattr(sys.modules[name], "__file__", None)
        modules |= {name} if file and canonical(place, file) == errand.source else set()
    if errand.part == "vocabulary":
        return json.dumps(vocabulary(speller, modules))
    return json.dumps(list(_follow_examples(speller, modules).scripts))


def _follow_tests(execution: Execution, seconds: float) -> CallFollower:
    assert execution.tests
    follower, names, end = _FOLLOWERS[0], list(execution.tests.items), time.monotonic() + seconds
    for name, following in zip(names, [*names[1:], None], strict=False):
        follower.follow()
        execution.tests.run_step(name, following)
        sys.settrace(None)
        if time.monotonic() > end:
            break
    execution.tests.finish()
    return follower


def _follow_examples(speller: Speller, modules: set[str]) -> CallFollower:
    """Those in docstrings. Nothing may ever have run them, so they are fenced in."""
    follower, fence = CallFollower(speller), Fence()
    for name in sorted(modules):
        top = name.partition(".")[0]
        for docstring in doctest.DocTestFinder().find(sys.modules[name]):
            names = {top: sys.modules[top], **docstring.globs, "__name__": "example"}
            for example in docstring.examples:
                fence.close(watching=False)
                follower.follow()
                with contextlib.suppress(Exception, Trespass, SystemExit):  # noqa: SIM117
                    with warnings.catch_warnings(action="ignore"):
                        exec(example.source, names)
                sys.settrace(None)
                fence.open()
    return follower
