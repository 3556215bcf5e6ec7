"""Linux's system calls, for which Python has no functions."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator

# From <linux/mount.h>, <linux/fcntl.h>, <linux/capability.h> and <linux/prctl.h>.
BIND, MOVE, RECURSIVE, PRIVATE = 0x1000, 0x2000, 0x4000, 0x40000
_DETACH, _AT_CWD, _AT_RECURSIVE, _READ_ONLY, _MOUNT_SETATTR = 2, -100, 0x8000, 1, 442
_CAPABILITIES_VERSION, _DROP_BOUND, _NO_NEW_PRIVILEGES = 0x20080522, 24, 38
# What root keeps, as in a container: chown, dac_override, fowner, fsetid, kill, setgid, setuid,
# net_bind_service, net_raw, sys_chroot, audit_write and setfcap. None of them undoes a sandbox.
_ORDINARY = sum(1 << number for number in (0, 1, 3, 4, 5, 6, 7, 10, 13, 18, 29, 31))

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: object) -> int:
    # ctypes would pass a 32-bit int, but `syscall` and `prctl` read whole registers.
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    result: int = getattr(_libc, name)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def packed(size: int, *numbers: int) -> bytes:
    return b"".join(number.to_bytes(size, sys.byteorder) for number in numbers)


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    call("mount", *names, flags, os.fsencode(options) or None)


def unmount(target: str) -> None:
    call("umount2", os.fsencode(target), _DETACH)


def set_read_only(target: str, read_only: bool) -> None:
    """On: for the mounts below it too. Off: for this one alone."""
    attributes = packed(8, *((_READ_ONLY, 0) if read_only else (0, _READ_ONLY)), 0, 0)
    flags = _AT_RECURSIVE if read_only else 0
    call("syscall", _MOUNT_SETATTR, _AT_CWD, os.fsencode(target), flags, attributes, 32)


def forbid_new_privileges() -> None:
    call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)


class Capabilities:
    """Those that this process has now. Code under test runs with only its user's usual ones."""

    def __init__(self, *, keep: bool = True) -> None:
        """Without `keep`, not even root has any that are usual."""
        ordinary = _ORDINARY if keep else 0
        data = ctypes.create_string_buffer(24)
        call("capget", packed(4, _CAPABILITIES_VERSION, 0), data)
        words = memoryview(data.raw).cast("I")
        # The kernel gives (effective, permitted, inheritable) twice: the low halves, then the high.
        self._all = words[1] | words[4] << 32
        self._usual = 0 if os.geteuid() else self._all & ordinary
        # Root would get the others back in the next program that it starts.
        for number in range(self._all.bit_length()):
            if not ordinary >> number & 1:
                with contextlib.suppress(PermissionError):
                    call("prctl", _DROP_BOUND, number, 0, 0, 0)

    def _set(self, effective: int, permitted: int) -> None:
        low, high = ((effective >> n & 0xFFFFFFFF, permitted >> n & 0xFFFFFFFF, 0) for n in (0, 32))
        call("capset", packed(4, _CAPABILITIES_VERSION, 0), packed(4, *low, *high))

    @contextlib.contextmanager
    def raised(self) -> Iterator[None]:
        self._set(self._all, self._all)
        try:
            yield
        finally:
            self._set(self._usual, self._all)

    def drop(self) -> None:
        """For good."""
        self._set(self._usual, self._usual)
