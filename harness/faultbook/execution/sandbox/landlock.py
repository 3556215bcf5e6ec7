"""Landlock: a list of the few places that a process and its children may change, or even read."""

import contextlib
import os

from faultbook.execution.sandbox.linux import Capabilities, call, forbid_new_privileges, packed
from faultbook.execution.sandbox.policy import Policy

# The numbers of the system calls, and then the rights of <linux/landlock.h>.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 14
_MAKE_AND_REMOVE = 0b11_1111_1111 << 4
_FOR_FILES = _EXECUTE | _WRITE | _READ | _TRUNCATE
_REFER, _SIGNALS = 1 << 13, 1 << 1
# The versions of Landlock that first guard truncation (Linux 6.2), and signals (6.12).
_WITH_TRUNCATE, _WITH_SIGNALS = 3, 6
_DEVICES = ("null", "zero", "full", "random", "urandom")
# By how their names start: pseudo-terminals and GPUs, which a project's tests may use.
_SHARED_DEVICES = ("ptmx", "pts", "dri", "kfd", "nvidia")


def _version() -> int:
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


_VERSION = _version()


def restrict(policy: Policy) -> None:
    if _VERSION < _WITH_TRUNCATE:
        raise OSError("it needs Linux 6.2 with Landlock turned on")
    reading = 0 if policy["readable"] is None else _EXECUTE | _READ | _LIST
    everything = reading | _WRITE | _TRUNCATE | _MAKE_AND_REMOVE
    ruleset = call("syscall", _CREATE_RULESET, packed(8, everything), 8, 0)
    devices = [f"/dev/{name}" for name in _DEVICES]
    if policy["readable"] is None:
        with contextlib.suppress(PermissionError):
            names = (name for name in os.listdir("/dev") if name.startswith(_SHARED_DEVICES))
            devices += [f"/dev/{name}" for name in names]
    for path in [*policy["writable"], *devices]:
        _allow(ruleset, path, everything)
    # Landlock itself keeps the memory, files and variables of other processes private.
    for path in [*policy["readable"], "/proc"] if policy["readable"] is not None else ():
        _allow(ruleset, path, reading)
    Capabilities().drop()
    _enforce(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    # The kernel refuses a rule that gives a file a right which only folders have.
    rights &= -1 if os.path.isdir(path) else _FOR_FILES
    call("syscall", _ADD_RULE, ruleset, 1, packed(8, rights) + packed(4, descriptor), 0)
    os.close(descriptor)


def keep_signals_in(*, restricted: bool) -> None:
    """This process can then signal only itself and what it starts."""
    if _VERSION < _WITH_SIGNALS:
        return
    # On top of rules for files, a ruleset that is silent on moves between folders forbids them.
    moves = _REFER if restricted else 0
    ruleset = call("syscall", _CREATE_RULESET, packed(8, moves, 0, _SIGNALS), 24, 0)
    if moves:
        _allow(ruleset, "/", moves)
    _enforce(ruleset)


def _enforce(ruleset: int) -> None:
    forbid_new_privileges()
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
