"""Running collected tests in any order, and any number of times."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pytest

from faultbook.execution.worker.messages import OutcomeFields, Scope
from faultbook.execution.worker.outcomes import raised


class Rerunner:
    """Fixtures that outlast a test stay set up while the tests that follow can use them."""

    def __init__(
        self,
        session: pytest.Session,
        workspace: str,
        take_failure: Callable[[], OutcomeFields | None],
    ) -> None:
        """`take_failure` gives the first failure that was reported since its last call."""
        self._session, self._workspace, self._take_failure = session, workspace, take_failure
        # A doctest empties its namespace as it ends.
        doctests = (getattr(item, "dtest", None) for item in session.items)
        self._namespaces: dict[int, dict[str, Any]] = {
            id(doctest): dict(doctest.globs) for doctest in doctests if doctest
        }

    def run(self, item: pytest.Item) -> OutcomeFields | None:
        """Its failure, if it fails."""
        if doctest := getattr(item, "dtest", None):
            doctest.globs = dict(self._namespaces[id(doctest)])
        self._take_failure()
        try:
            self._session._setupstate.teardown_exact(item)
            # With its parent as its successor, only the test's own fixtures end.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
        except BaseException as error:
            return raised(error, self._workspace)
        finally:
            self._forget(item)
        return self._take_failure()

    def _forget(self, item: pytest.Item) -> None:
        """What would pile up over thousands of runs, or keep a failed test's objects alive."""
        item._report_sections.clear()
        item.user_properties.clear()
        self._session.shouldfail = self._session.shouldstop = False
        for name in ("last_type", "last_value", "last_traceback", "last_exc"):
            vars(sys).pop(name, None)

    def tear_down(self, scope: Scope = "session") -> OutcomeFields | None:
        """Ends fixtures up to this scope. One that failed would else fail again without a run."""
        kept: Any = None if scope == "session" else self._session
        try:
            self._session._setupstate.teardown_exact(kept)
        except BaseException as error:
            return raised(error, self._workspace)
        return None

    @contextmanager
    def keeping_session_fixtures(self) -> Iterator[None]:
        """Past the last test. They are slow to set up, and a database may not take that twice."""
        state: Any = self._session._setupstate
        tear_down = state.teardown_exact
        state.teardown_exact = lambda nextitem: tear_down(nextitem or self._session)
        try:
            yield
        finally:
            del state.teardown_exact
