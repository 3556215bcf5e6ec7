"""Where jobs share the machine's network, the harness decides on each of their connections.

Landlock's own rules go by port alone, so they can't tell a test's server from the user's database,
and they leave out UDP and socket files. A seccomp filter hands us each `connect` and `sendto`
instead, also those of compiled code and subprocesses. We allow an address if one of the worker's
own processes has bound it. In a network namespace nothing needs deciding, and we only listen in, so
that a message can name the address that a suite tried.
"""

import contextlib
import ctypes
import errno
import os
import select
import socket
import struct
import threading
from collections.abc import Callable
from concurrent.futures import Future
from subprocess import Popen
from typing import Any

from faultbook.execution.sandbox.fence import is_local
from faultbook.execution.sandbox.linux import call, forbid_new_privileges

# By machine: its number in seccomp's data; those of seccomp, socket, connect and sendto.
_CALLS = {"x86_64": (0xC000003E, 317, 41, 42, 44), "aarch64": (0xC00000B7, 277, 198, 203, 206)}
_IO_URING_SETUP = 425  # a ring connects without a system call
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x50000
_SET_FILTER, _NEW_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE, _SEND = 0xC0502100, 0xC0182101


def _install(*, sockets: bool, enforce: bool) -> int:
    """For this thread and the processes that it starts. Gives the descriptor to answer on."""
    if (machine := os.uname().machine) not in _CALLS:
        raise OSError(f"seccomp's numbers for {machine} are not known")
    architecture, seccomp, make_socket, connect, sendto = _CALLS[machine]
    # Each is (code, jump if true, jump if false, operand). Jumps count from the next one.
    program = [
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 0, 12, architecture),
        (_LOAD, 0, 0, 0),
        (_IF_AT_LEAST, 10, 0, 0x40000000),  # the same calls, numbered for x32
        (_IF_EQUAL, 9, 0, _IO_URING_SETUP),
        (_IF_EQUAL, 6 if sockets else 8, 0, make_socket),
        (_IF_EQUAL, 6, 0, connect),
        (_IF_EQUAL, 0, 4, sendto),
        (_LOAD, 0, 0, 48),  # the halves of its address, which `send` leaves out
        (_IF_EQUAL, 0, 3, 0),
        (_LOAD, 0, 0, 52),
        (_IF_EQUAL, 0, 1, 0),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _ASK),
        (_RETURN, 0, 0, _FAIL | errno.EPERM if enforce else _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *row) for row in program))
    forbid_new_privileges()
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    listener = call("syscall", seccomp, _SET_FILTER, _NEW_LISTENER, header)
    os.set_inheritable(listener, False)
    return listener


def start(
    launch: Callable[[], Popen[bytes]],
    note: Callable[[str], None],
    *,
    enforce: bool = True,
    sockets: bool = True,
) -> Popen[bytes]:
    """Launches a worker under the filter. Without `sockets` it can make none, but for pairs.

    `note` hears each address that is refused; without `enforce`, each that is tried.
    """
    started: Future[tuple[int, Popen[bytes]]] = Future()

    def filtered() -> None:
        try:
            started.set_result((_install(sockets=sockets, enforce=enforce), launch()))
        except BaseException as error:
            started.set_exception(error)

    threading.Thread(target=filtered).start()  # a filter can't be lifted, but its thread can end
    listener, process = started.result()
    arguments = (listener, process.pid if enforce else None, note)
    threading.Thread(target=_answer, args=arguments, daemon=True).start()
    return process


def _answer(listener: int, worker: int | None, note: Callable[[str], None]) -> None:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    connect = _CALLS[os.uname().machine][3]
    while poll.poll()[0][1] & select.POLLIN:  # it hangs up when the last process has gone
        request = ctypes.create_string_buffer(80)
        with contextlib.suppress(OSError):  # the caller was interrupted or killed
            call("ioctl", listener, _RECEIVE, request)
            key, pid, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", request.raw)
            pointer, size = arguments[1:3] if number == connect else arguments[4:6]
            try:
                address = _address(_read(pid, pointer, min(size & 0xFFFFFFFF, 128)), pid)
                if address and worker and _is_own(address, worker):
                    address = None
            except (OSError, ValueError, OverflowError):
                address = ""
            if address:
                note(address)
            refuse = worker and address is not None
            ending = (-errno.ECONNREFUSED, 0) if refuse else (0, _CONTINUE)
            call("ioctl", listener, _SEND, struct.pack("QqiI", key, 0, *ending))
    os.close(listener)


def _read(pid: int, pointer: int, size: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, pointer)


def _address(data: bytes, pid: int) -> str | None:
    """A path, `@name` or `host:port`; empty for another family. None if it leads to no service."""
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


def _is_own(address: str, worker: int) -> bool:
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
