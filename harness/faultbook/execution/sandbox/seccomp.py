"""A filter that hands the harness the system calls on which Landlock has no say.

It holds for compiled code and subprocesses too. In a network namespace nothing needs deciding, and
we only listen in, so that a message can name the address that a suite tried.
"""

import contextlib
import ctypes
import errno
import os
import select
import struct
import threading
from collections.abc import Callable
from concurrent.futures import Future
from subprocess import Popen

from faultbook.execution.sandbox import connections, metadata
from faultbook.execution.sandbox.files import is_within
from faultbook.execution.sandbox.linux import call, forbid_new_privileges
from faultbook.execution.sandbox.policy import Policy

# By machine: its number in seccomp's data; those of seccomp, socket, connect and sendto.
_CALLS = {"x86_64": (0xC000003E, 317, 41, 42, 44), "aarch64": (0xC00000B7, 277, 198, 203, 206)}
_IO_URING_SETUP = 425  # a ring connects without a system call
# Classic BPF's opcodes, and then the constants of <linux/seccomp.h>.
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x50000
_SET_FILTER, _NEW_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_LONGEST_PATH, _LONGEST_ADDRESS = 4096, 128

Note = Callable[[str], None]


def start(launch: Callable[[], Popen[bytes]], policy: Policy, note: Note) -> Popen[bytes]:
    """Launches a worker under the filter.

    `note` hears each address that is refused; where none would be, each that is tried.
    """
    started: Future[tuple[int, Popen[bytes]]] = Future()

    def filtered() -> None:
        try:
            started.set_result((_install(policy), launch()))
        except BaseException as error:
            started.set_exception(error)

    threading.Thread(target=filtered).start()  # a filter can't be lifted, but its thread can end
    listener, process = started.result()
    arguments = (listener, process.pid, policy, note)
    threading.Thread(target=_answer, args=arguments, daemon=True).start()
    return process


def _install(policy: Policy) -> int:
    """For this thread and the processes that it starts. Gives the descriptor to answer on."""
    if (machine := os.uname().machine) not in _CALLS:
        raise OSError(f"seccomp's numbers for {machine} are not known")
    architecture, seccomp, make_socket, connect, sendto = _CALLS[machine]
    enforce = policy["level"] == "landlock"
    sockets = policy["readable"] is None  # a graded sample can make none, but for pairs
    changes = list(metadata.CALLS[machine]) if enforce else []
    # Each is (code, jump if true, jump if false, operand). Jumps count from the next one.
    # The loads are from `struct seccomp_data`: the call's number at 0, the architecture at 4, and
    # the arguments from 16, at 8 bytes each.
    program = [
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 0, 12 + len(changes), architecture),
        (_LOAD, 0, 0, 0),
        *((_IF_EQUAL, 9 + len(changes) - at, 0, number) for at, number in enumerate(changes)),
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


def _answer(listener: int, worker: int, policy: Policy, note: Note) -> None:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    machine = os.uname().machine
    connect, changes = _CALLS[machine][3], metadata.CALLS[machine]
    while poll.poll()[0][1] & select.POLLIN:  # it hangs up when the last process has gone
        request = ctypes.create_string_buffer(80)  # a `struct seccomp_notif`, which must be zeroed
        with contextlib.suppress(OSError):  # the caller was interrupted or killed
            call("ioctl", listener, _RECEIVE, request)
            key, pid, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", request.raw)
            if number in changes:
                error = 0 if _may_change(changes[number], pid, arguments, policy) else errno.EROFS
            else:
                pointer, size = arguments[1:3] if number == connect else arguments[4:6]
                allowed = _may_connect(pid, pointer, size, worker, policy, note)
                error = 0 if allowed else errno.ECONNREFUSED
            reply = struct.pack("QqiI", key, 0, -error, 0 if error else _CONTINUE)
            call("ioctl", listener, _SEND, reply)
    os.close(listener)


def _may_change(change: metadata.Call, pid: int, arguments: list[int], policy: Policy) -> bool:
    def text_at(pointer: int) -> str:
        return os.fsdecode(_read(pid, pointer, _LONGEST_PATH).partition(b"\0")[0])

    try:
        path = change.target(pid, arguments, text_at)
    except (OSError, ValueError, OverflowError):
        return False
    # What has no name is a pipe or a removed file; or it is absent, and the call will say so.
    return any(is_within(path, top) for top in policy["writable"]) or not os.path.lexists(path)


def _may_connect(
    pid: int, pointer: int, size: int, worker: int, policy: Policy, note: Note
) -> bool:
    enforce = policy["level"] == "landlock" and not policy["network"]
    try:
        data = _read(pid, pointer, min(size & 0xFFFFFFFF, _LONGEST_ADDRESS))
        address = connections.address_in(data, pid)
        if address and enforce and connections.is_own(address, worker):
            return True
    except (OSError, ValueError, OverflowError):
        address = ""
    if address:
        note(address)
    return not enforce or address is None


def _read(pid: int, pointer: int, size: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, pointer)
