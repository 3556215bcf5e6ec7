"""Trying many changes in one session, each failure with its control.

A change is swapped into the live functions, and tests run until one fails. That test then runs
without the change, and with it again. It kills only if it passes there and fails here every time:
anything else comes from chance or from what an earlier run left behind, and is for a fresh process
to settle.
"""

from collections.abc import Callable, Iterator, Sequence
from time import perf_counter

from faultbook.execution.worker.messages import REPEATS, OutcomeFields, Scope, Swap, TestKey
from faultbook.execution.worker.testing.patching import Patch, Patcher

_REMEMBERED = 4
"""Killers for each group. The mutants of a function mostly fall to the same two or three tests."""


class Swapper:
    def __init__(
        self,
        run_test: Callable[[TestKey], OutcomeFields | None],
        tear_down: Callable[[Scope], object],
        make_patcher: Callable[[], Patcher],
        patcher: Patcher | None,
    ) -> None:
        self._run_test, self._tear_down, self._make_patcher = run_test, tear_down, make_patcher
        self._patcher = patcher or make_patcher()
        self._killers: dict[str, list[TestKey]] = {}
        self._sought: set[str] = set()

    def results(
        self, swaps: Sequence[Swap], *, keep_going: bool
    ) -> Iterator[tuple[str, dict[TestKey, OutcomeFields], float]]:
        """Each one's verdict (see `SwapResult`), failures and seconds, until one is spoilt."""
        for swap in swaps:
            began = perf_counter()
            failures: dict[TestKey, OutcomeFields] = {}
            patch = self._patch(swap)
            verdict = self._try(swap, patch, failures, keep_going) if patch else "unswappable"
            yield verdict, failures, perf_counter() - began
            if verdict == "spoilt":
                return

    def _patch(self, swap: Swap) -> Patch | None:
        path = swap["path"]
        if not self._patcher.is_loaded(path) and path not in self._sought:
            self._sought.add(path)
            self._run_test(swap["tests"][0])  # it is imported only as a test runs
            self._patcher = self._make_patcher()
        patch = self._patcher.splice(path, swap["start"], swap["end"], swap["text"])
        return patch if patch and patch.changes else None

    def _try(
        self, swap: Swap, patch: Patch, failures: dict[TestKey, OutcomeFields], keep_going: bool
    ) -> str:
        def switch(action: Callable[[], None]) -> None:
            if scope := swap["in_fixtures"]:
                self._tear_down(scope)
            action()

        killers = self._killers.setdefault(swap["group"], [])
        known = [test for test in killers if test in swap["tests"]]
        switch(patch.apply)
        try:
            for test in dict.fromkeys([*known, *swap["tests"][: swap["count"]]]):
                if not (failure := self._run_test(test)):
                    continue
                switch(patch.undo)
                spoilt = self._run_test(test)
                switch(patch.apply)
                repeats = range(1 if failures else REPEATS)  # only the first decides the verdict
                if spoilt or not all(self._run_test(test) for _ in repeats):
                    failures.clear()
                    failures[test] = failure
                    return "spoilt" if spoilt else "unsteady"
                failures[test] = failure
                if not keep_going:
                    killers[:] = list(dict.fromkeys([test, *killers]))[:_REMEMBERED]
                    break
        finally:
            switch(patch.undo)
        return "killed" if failures else "passed"
