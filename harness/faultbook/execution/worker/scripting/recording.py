"""The steps of the job that records a suite. It is also a pytest plugin, to see the collection."""

import contextlib
import doctest
import json
import sys
import time
import warnings
from importlib import import_module
from types import CodeType
from typing import Any

import pytest

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.messages import JobRequest
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.scripting.calls import CallFollower
from faultbook.execution.worker.scripting.fence import Fence, Trespass
from faultbook.execution.worker.scripting.language import RecordRequest
from faultbook.execution.worker.scripting.spelling import Speller, local_folders
from faultbook.execution.worker.scripting.vocabulary import vocabulary

_FOLLOWERS: list[CallFollower] = []


def _speller(job_request: JobRequest, request: RecordRequest) -> Speller:
    place = job_request["place"]
    return Speller(request.packages, local_folders(place["root"], place["scratch"]))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """Objects that are made as a test file is imported are passed to the code later."""
    plugins = session.config.pluginmanager.get_plugins()
    # By name: the worker's modules have left `sys.modules`, so an import gives another class.
    run: Any = next(plugin for plugin in plugins if type(plugin).__name__ == "StepsRun")
    job_request = run.request
    payload: Any = job_request["steps"][0][0][1]
    request = RecordRequest(*payload)
    focus = {source: frozenset(lines) for source, lines in request.focus.items()}

    def source_in_focus(code: CodeType) -> str | None:
        source = canonical(job_request["place"], code.co_filename)
        lines = focus.get(source or "")
        return source if lines and any(line in lines for *_, line in code.co_lines()) else None

    _FOLLOWERS.append(CallFollower(_speller(job_request, request), source_in_focus))
    _FOLLOWERS[0].follow()


def record(execution: Execution, payload: tuple[Any, ...], seconds: float) -> str:
    """As JSON: the scripts, for the tests with those that reach each source; or a `Vocabulary`."""
    sys.settrace(None)
    execution.clock.start(seconds)
    request, place = RecordRequest(*payload), execution.request["place"]
    if request.part == "tests":
        follower = _follow_tests(execution, request)
        return json.dumps([list(follower.scripts), follower.reaching])
    speller, modules = _speller(execution.request, request), set()
    for name in filter(speller.owns, list(sys.modules)):
        file = getattr(sys.modules[name], "__file__", None)
        modules |= {name} if file and canonical(place, file) == request.source else set()
    modules = modules or {import_module(request.module).__name__}
    if request.part == "vocabulary":
        return json.dumps(vocabulary(speller, modules))
    return json.dumps(list(_follow_examples(speller, modules).scripts))


def _follow_tests(execution: Execution, request: RecordRequest) -> CallFollower:
    assert execution.tests
    follower, end = _FOLLOWERS[0], time.monotonic() + request.seconds
    hits = {name: sum(x in name.lower() for x in request.words) for name in execution.tests.items}
    names = sorted(hits, key=lambda name: -hits[name])
    for name, following in zip(names, [*names[1:], None], strict=False):
        fewest = min(len(follower.reaching[source]) for source in request.focus)
        if request.enough and fewest >= request.enough and not hits[name]:
            break
        follower.follow()
        execution.tests.run_step(name, following)
        sys.settrace(None)
        if time.monotonic() > end:
            break
    execution.tests.finish()
    return follower


def _follow_examples(speller: Speller, modules: set[str]) -> CallFollower:
    """Those in docstrings. Nothing may ever have run them, so they are fenced in."""
    follower, fence = CallFollower(speller, lambda code: None), Fence()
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
