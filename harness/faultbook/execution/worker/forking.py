"""The warm process from which jobs are forked, and which ends all that they start."""

from __future__ import annotations

import contextlib
import os
import signal
import socket

from faultbook.execution.process import platform
from faultbook.execution.sandbox.confinement import Confinement
from faultbook.execution.worker.wire import send

FORK, END = b"f", b"e"
_set_option = platform.process_control()


def serve(control: int, confinement: Confinement) -> int:
    """For each FORK, returns the job's channel in a new process; END reaps that."""
    _set_option(platform.ADOPT_ORPHANS, 1)
    requests = socket.socket(fileno=control)
    child = 0
    while True:
        try:
            request, channels, _, _ = socket.recv_fds(requests, 1, 1)
        except OSError:
            request = b""
        if request == FORK:
            try:
                child = os.fork()
            except OSError:
                os._exit(1)
            if not child:
                os.setpgid(0, 0)
                confinement.begin_job()
                _set_option(platform.DIE_WITH_PARENT, int(signal.SIGKILL))
                os.close(requests.detach())
                os.set_inheritable(channels[0], False)
                return channels[0]
            os.close(channels[0])
            continue
        status = _end(child) if child else 0
        child = 0
        if request == END:
            with contextlib.suppress(OSError):
                send(control, ("ended", status))
            confinement.end_job()  # while the harness deals with the result
            continue
        os._exit(0)


def _end(child: int) -> int:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(OSError):
            kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    # Processes that left the job's group were adopted, and are children of this one now.
    if os.getpid() == 1:  # of a namespace of its own, in which all the others are the job's
        with contextlib.suppress(OSError):
            os.kill(-1, signal.SIGKILL)
            while True:
                os.wait()
    platform.end_orphans()
    return status
