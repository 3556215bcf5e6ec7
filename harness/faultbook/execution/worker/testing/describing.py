"""Noting what each test of a session takes and runs, for the plan of a mutation run."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import process_time
from types import ModuleType

import pytest
from _pytest.assertion import rewrite

from faultbook.execution.worker.job import Execution
from faultbook.execution.worker.orders import Description, Footprint, Stage, TestFunction
from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.testing import direct
from faultbook.execution.worker.testing.clocks import reads_a_clock
from faultbook.execution.worker.watching.tracing import EVERY_LINE


def _union(footprints: Sequence[Footprint]) -> Footprint:
    if len(footprints) == 1:
        return footprints[0]
    found: dict[str, set[int]] = {}
    for footprint in footprints:
        for path, lines in footprint["lines"].items():
            found.setdefault(path, set()).update(lines)
    return {
        "lines": {path: sorted(lines) for path, lines in found.items()},
        "spawned": any(each["spawned"] for each in footprints),
    }


class Describer:
    def __init__(self, execution: Execution) -> None:
        self.passes = 0
        self._passed: set[int | None] = set()
        self._left_to_pytest: set[int | None] = set()
        self._direct: list[bool] = []
        self._functions: list[TestFunction] = []
        self._timed: list[int] = []
        self._meddler: str | None = None
        self._execution = execution
        self._shape = ""
        self._names: list[str] = []
        self._judged_by: list[str] = []
        self._seconds: dict[int, float] = {}
        self._startup_seconds = self._load_seconds = 0.0
        self._waited = 0.0
        self._footprints: list[Footprint] = []
        self._places: dict[str, int] = {}
        self._by_test: dict[int, int] = {}
        self._by_stage: dict[str, int] = {}
        self._pending: list[Footprint] = []
        self._by_fixture: dict[str, Footprint] = {}
        if execution.tracer:  # rewriting the tests' assertions would be a third of its work
            rewrite.rewrite_asserts = execution.tracer.untraced(rewrite.rewrite_asserts)

    def reach(self, stage: Stage) -> None:
        self._by_stage[stage] = self._place()
        if stage == "configured":
            self._startup_seconds = process_time()

    def collected(self, session: pytest.Session, shape: str, names: list[str]) -> None:
        config = session.config
        self._shape, self._names = shape, names
        self._load_seconds = sum(self._execution.clock.stop())
        self._direct = [False] * len(names)
        if self._execution.tracer:
            self._direct = list(map(direct.can_be_called, session.items))
            if any(self._direct):
                self._meddler = direct.meddler(config, self._execution.order["place"])
            self._functions = direct.functions(session.items, self._direct)
            self._timed = [at for at, item in enumerate(session.items) if reads_a_clock(item)]
        coverage = config.pluginmanager.get_plugin("_cov")
        if getattr(getattr(coverage, "options", None), "cov_fail_under", None):
            self._judged_by.append("pytest-cov's --cov-fail-under")
        rounds = getattr(config, "_benchmarksession", None)
        timed = any("benchmark" in getattr(each, "fixturenames", ()) for each in session.items)
        if timed and rounds and not rounds.disabled:
            self._judged_by.append("pytest-benchmark's rounds")
        if config.pluginmanager.has_plugin("dsession"):
            self._judged_by.append("pytest-xdist's workers")

    def left_to_pytest(self, number: int | None) -> None:
        """No plugin has taken the running of this test over."""
        self._left_to_pytest.add(number)

    def passed(self, number: int | None) -> None:
        self.passes += 1
        self._passed.add(number)

    @contextmanager
    def lasting_fixture(self, name: str) -> Iterator[None]:
        """It runs within one test, but each test that uses it sees what it made."""
        self._pending.append(self._take())
        inner = len(self._pending)
        try:
            yield
        finally:
            self._pending.append(self._take())
            earlier = [self._by_fixture[name]] if name in self._by_fixture else []
            self._by_fixture[name] = _union([*earlier, *self._pending[inner:]])

    def tested(self, number: int, fixtures: Iterable[str]) -> None:
        cpu, waited = self._execution.clock.stop()
        self._seconds[number] = cpu + waited
        self._waited += waited
        self._pending += [self._by_fixture[name] for name in fixtures if name in self._by_fixture]
        self._by_test[number] = self._place()

    def _take(self) -> Footprint:
        tracer = self._execution.tracer
        return tracer.take() if tracer else self._canaries()

    def _place(self) -> int:
        """Where in the list is what has run since the last call. Many tests run the same lines."""
        footprint = _union([*self._pending, self._take()])
        self._pending.clear()
        place = self._places.setdefault(repr(footprint), len(self._footprints))
        if place == len(self._footprints):
            self._footprints.append(footprint)
        return place

    def _canaries(self) -> Footprint:
        """The sources that other processes have loaded. A mark is named `SOURCE-PROCESS`."""
        order = self._execution.order
        folder = order["session"] and order["session"]["canaries"]
        lines = {}
        for mark in os.scandir(folder) if folder else ():
            source, _, process = mark.name.removeprefix("canary-").partition("-")
            if mark.name.startswith("canary-") and process != str(os.getpid()):
                lines[order["sources"][int(source)]] = [EVERY_LINE]
                os.unlink(mark.path)
        return {"lines": lines, "spawned": False}

    def _namesakes(self) -> list[tuple[str, str]]:
        wanted = set(map(os.path.basename, self._execution.order["sources"]))
        found = []
        for name, module in list(sys.modules.items()):
            # Not `getattr`, which would wake a lazy module.
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if isinstance(file, str) and os.path.basename(file) in wanted:
                path = canonical(self._execution.order["place"], file)
                found.append((name, path or os.path.abspath(file)))
        return found

    def finish(self) -> Description:
        self._by_stage["ended"] = self._place()
        numbers = range(len(self._names))
        others = os.times()
        plainly_passed = self._passed & self._left_to_pytest
        return {
            "shape": self._shape,
            "names": self._names,
            "seconds": list(map(self._seconds.get, numbers)),
            "direct": [self._direct[number] and number in plainly_passed for number in numbers],
            "functions": self._functions,
            "timed": self._timed,
            "meddler": self._meddler,
            "passes": self.passes,
            "footprints": self._footprints,
            "by_test": list(map(self._by_test.get, numbers)),
            "by_stage": self._by_stage,
            "startup_seconds": self._startup_seconds,
            "load_seconds": self._load_seconds,
            "total_seconds": process_time()
            + max(self._waited, others.children_user + others.children_system),
            "judged_by": self._judged_by,
            "namesakes": self._namesakes(),
        }
