"""The user's own services, which jobs may reach only with `--network`."""

import contextlib
import os
import re
import socket
import subprocess
import sys

from faultbook.execution.sandbox.fence import is_local

MARK = "FAULTBOOK_JOB"
"""A variable that all the processes of a worker inherit."""
# It tries these, and port 53, whenever it looks up a name or logs a line.
_OF_THE_C_LIBRARY = ("/run/nscd/", "/run/systemd/", "/var/lib/sss/", "/dev/log")


def listening_ports() -> list[int]:
    """Without those of jobs, in other workers too."""
    import psutil

    ports = set()
    if sys.platform == "darwin":  # only root may ask psutil for those of all users
        table = subprocess.run(
            ["/usr/sbin/netstat", "-an"], capture_output=True, check=False
        ).stdout
        ports = set(map(int, re.findall(rb"\.(\d+) +\*\.\* +LISTEN", table)))
        held = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                held += [(process.pid, connection) for connection in process.net_connections()]
    else:
        held = [(connection.pid, connection) for connection in psutil.net_connections()]
    # A socket with no peer is listening, or is bound for UDP.
    serving = [
        (connection.laddr.port, _is_job(pid))
        for pid, connection in held
        if connection.laddr and not connection.raddr
    ]
    ports |= {port for port, _ in serving}
    return sorted(ports - {port for port, is_job in serving if is_job})


def _is_job(pid: int | None) -> bool:
    import psutil

    with contextlib.suppress(psutil.Error, OSError):
        return bool(pid) and psutil.Process(pid).environ().get(MARK) not in (
            None,
            os.environ.get(MARK),
        )
    return False


def is_service(address: str, ports: list[int]) -> bool:
    """Whether `--network` could make a difference for a socket file or a `host:port`."""
    host, _, port = address.rpartition(":")
    if address.startswith(_OF_THE_C_LIBRARY) or port in ("0", "53"):
        return False
    if os.path.isabs(address):
        return os.path.exists(address)
    local = is_local(host) or host == socket.gethostname()
    return not address.startswith("@") and (not local or port in map(str, ports))
