"""A fence in the interpreter, for workers that have a copy of the project and not a layer.

It stops Python's own calls, and can say why. Compiled code and subprocesses walk past it, so where
no kernel stands behind it, only the project's own tests and checks are run.
"""

from __future__ import annotations

import errno
import os

from faultbook.execution.sandbox.files import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from faultbook.execution.sandbox.policy import Policy

_LOCAL_NAMES = ("", "localhost", "localhost.localdomain", "0.0.0.0", "::", "::1")


def is_local(host: str) -> bool:
    host = host.lower().removeprefix("::ffff:")
    number = host.startswith("127.") and host.replace(".", "").isdigit()
    return number or host in _LOCAL_NAMES or host.endswith(".localhost")


class Fence:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._writable = [os.path.normcase(path) for path in policy["writable"]]

    def _is_writable(self, path: str) -> bool:
        # Windows gives a link's target with the first prefix, and its devices with the second.
        path = os.path.normcase(path).removeprefix("\\\\?\\")
        return path.startswith("\\\\.\\") or any(is_within(path, top) for top in self._writable)

    def refusal(self, kind: str, subject: str) -> OSError | None:
        """For a write to a path, or a connection to a socket file or to `host:port`."""
        if kind == "write":
            if self._is_writable(subject):
                return None
            return PermissionError(errno.EACCES, "Faultbook's sandbox refuses the write", subject)
        # With Landlock, the harness decides on each connection, and knows more.
        if self._policy["network"] or self._policy["level"] == "landlock":
            return None
        host, _, port = subject.rpartition(":")
        if os.path.isabs(subject):
            allowed = self._is_writable(subject)
        else:
            allowed = is_local(host) and port not in map(str, self._policy["services"])
        return None if allowed else ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
