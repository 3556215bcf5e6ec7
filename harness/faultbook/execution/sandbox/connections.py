"""Where jobs share the machine's network, the harness decides on each of their connections.

Landlock's own rules go by port alone, so they can't tell a test's server from the user's database,
and they leave out UDP and socket files. So `seccomp.py` hands us each `connect` and `sendto`, and
we allow an address if one of the worker's own processes has bound it.
"""

import contextlib
import os
import socket
from typing import Any

from faultbook.execution.sandbox.fence import is_local


def address_in(data: bytes, pid: int) -> str | None:
    """A path, `@name` or `host:port`; empty for another family. None if it leads to no service."""
    # `data` is a `struct sockaddr`: two bytes of family, then a path, or a port and a host.
    family = int.from_bytes(data[:2], "little")
    if family == socket.AF_UNIX and data[2:3] == b"\0":
        return os.fsdecode(data[2:].replace(b"\0", b"@"))
    if family == socket.AF_UNIX:
        path = _resolved(pid, os.fsdecode(data[2:].partition(b"\0")[0]))
        return path if os.path.exists(path) else None
    if family in (socket.AF_INET, socket.AF_INET6):
        host = socket.inet_ntop(family, data[4:8] if family == socket.AF_INET else data[8:24])
        return f"{host}:{int.from_bytes(data[2:4], 'big')}"
    return None if family in (socket.AF_UNSPEC, socket.AF_NETLINK) else ""


def _resolved(pid: int, name: str) -> str:
    return name if name[:1] == "@" else os.path.realpath(os.path.join(f"/proc/{pid}/cwd", name))


def is_own(address: str, worker: int) -> bool:
    import psutil

    host, _, port = address.rpartition(":")
    is_file = address[0] in "/@"
    if not is_file and not is_local(host):
        return False
    family = []
    with contextlib.suppress(psutil.Error):
        family = [head := psutil.Process(worker), *head.children(recursive=True)]
    for process in family:
        with contextlib.suppress(psutil.Error):
            for held in process.net_connections("unix" if is_file else "inet"):
                bound: Any = held.laddr
                if bound and is_file and _resolved(process.pid, bound) == address:
                    return True
                if bound and not is_file and bound.port == int(port):
                    return True
    return False
