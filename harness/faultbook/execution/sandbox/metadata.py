"""The system calls that change a file's permissions, owner, times or attributes.

Landlock lets them all through, so `seccomp.py` hands them to the harness.
"""

import ctypes
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_CURRENT_FOLDER, _NO_FOLLOW = -100, 0x100


class Call(NamedTuple):
    """Which of its arguments hold these."""

    descriptor: int | None = None
    path: int | None = None
    flags: int | None = None
    follows: bool = True

    def target(self, pid: int, arguments: Sequence[int], text_at: Callable[[int], str]) -> str:
        """The real path of the file that it would change."""
        name = (
            "" if self.path is None or not arguments[self.path] else text_at(arguments[self.path])
        )
        # We resolve the path in the harness, where "self" would be the wrong process.
        name = re.sub(r"^(/proc/self|/proc/thread-self|/dev(?=/fd/))", f"/proc/{pid}", name)
        start = _CURRENT_FOLDER if self.descriptor is None else arguments[self.descriptor]
        start = ctypes.c_int(start).value  # the register holds it without its sign
        folder = f"/proc/{pid}/cwd" if start == _CURRENT_FOLDER else f"/proc/{pid}/fd/{start}"
        path = os.path.join(folder, name)
        parent, last = os.path.split(path)
        flags = 0 if self.flags is None else arguments[self.flags]
        if (self.follows and not flags & _NO_FOLLOW) or last in ("", ".", ".."):
            return os.path.realpath(path)
        return os.path.join(os.path.realpath(parent), last)


_PATH, _LINK, _OPEN, _AT = Call(path=0), Call(path=0, follows=False), Call(0), Call(0, 1)
# Each with its numbers on x86-64 and on AArch64.
_TABLE = {
    "chmod": (_PATH, 90, None),
    "fchmod": (_OPEN, 91, 52),
    "fchmodat": (_AT, 268, 53),
    "fchmodat2": (Call(0, 1, 3), 452, 452),
    "chown": (_PATH, 92, None),
    "lchown": (_LINK, 94, None),
    "fchown": (_OPEN, 93, 55),
    "fchownat": (Call(0, 1, 4), 260, 54),
    "utime": (_PATH, 132, None),
    "utimes": (_PATH, 235, None),
    "futimesat": (_AT, 261, None),
    "utimensat": (Call(0, 1, 3), 280, 88),
    "setxattr": (_PATH, 188, 5),
    "lsetxattr": (_LINK, 189, 6),
    "fsetxattr": (_OPEN, 190, 7),
    "setxattrat": (Call(0, 1, 2), 463, 463),
    "removexattr": (_PATH, 197, 14),
    "lremovexattr": (_LINK, 198, 15),
    "fremovexattr": (_OPEN, 199, 16),
    "removexattrat": (Call(0, 1, 2), 466, 466),
}
CALLS = {
    "x86_64": {number: call for call, number, _ in _TABLE.values()},
    "aarch64": {number: call for call, _, number in _TABLE.values() if number},
}
