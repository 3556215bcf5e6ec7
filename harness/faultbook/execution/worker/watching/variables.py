"""Noticing which environment variables a job's Python code asks for."""

from __future__ import annotations

import os
import sys

from faultbook.execution.worker.watching.callers import is_called_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

LISTING = "*"
"""Stands in for a name where the code has seen which variables there are."""

BOOKKEEPING = frozenset(
    {"_", "OLDPWD", "PWD", "SHLVL", "GIT_AUTHOR_DATE", "GIT_PREFIX", "GIT_REFLOG_ACTION"}
    | {"SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "GPG_TTY", "STY", "TMUX", "TMUX_PANE"}
    | {"WINDOWID", "TERM_SESSION_ID", "ITERM_SESSION_ID", "WT_SESSION", "XDG_SESSION_ID"}
)
"""Shells, terminals and git set these anew each time. They count only when asked for by name."""

OF_CI = (
    *("GITHUB_", "RUNNER_", "ACTIONS_", "CI_", "BUILDKITE_", "CIRCLE_"),
    *("HOSTNAME", "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID"),
)
"""Variables that differ in each job of a CI service, and that no library asks for."""


def watch(note: Callable[[str, str], None]) -> None:
    """From now on, notes ("env", NAME) for each variable looked up, whether it is set or not."""
    plain: Any = type(os.environ)
    listed: dict[str, str | bytes] = {}

    def note_name(name: object) -> None:
        if isinstance(name, str | bytes):
            text = os.fsdecode(name)
            # `dict(os.environ)` looks up the very objects that the listing gave it.
            if listed.get(text) is not name:
                note("env", text)

    class Environment(plain):  # type: ignore[misc]
        def __getitem__(self, name: Any) -> Any:
            note_name(name)
            return super().__getitem__(name)

        def __delitem__(self, name: Any) -> None:
            note_name(name)  # it raises if there is none
            super().__delitem__(name)

        def __iter__(self) -> Iterator[Any]:
            note("env", LISTING)
            # It copies them all as it loads, and so in every suite of a web application.
            unused = OF_CI if is_called_from("wsgiref.handlers") else ()
            for name in super().__iter__():
                text = os.fsdecode(name)
                if text in BOOKKEEPING or text.startswith(unused):
                    listed[text] = name
                else:
                    listed.pop(text, None)
                yield name

        def __len__(self) -> int:
            note("env", LISTING)
            return int(super().__len__())

        def __repr__(self) -> str:
            self.copy()  # the text shows all that a copy does
            return str(super().__repr__())

        def clear(self) -> None:
            # What is left does not depend on what was there.
            for name in list(super().__iter__()):
                super().__delitem__(name)

        def copy(self) -> Any:
            # `mock.patch.dict` takes a copy only to put it back afterwards.
            if sys._getframe(1).f_globals.get("__name__") in ("unittest.mock", "mock.mock"):
                return {name: plain.__getitem__(self, name) for name in plain.__iter__(self)}
            return super().copy()

    os.environ.__class__ = Environment
    if os.supports_bytes_environ:
        os.environb.__class__ = Environment
