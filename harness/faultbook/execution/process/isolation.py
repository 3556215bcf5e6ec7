"""The Linux calls that keep a worker from the user's files. Run as a script, it tries them."""

import ctypes
import os
import sys

ORIGINALS = "/proc/fs/nfsd"
"""Where a worker finds the real project, read-only, once its workspace covers the usual path.

Every Linux has this empty mount point. One in the scratch folder could not be removed by the worker
that outlives a killed harness, and whatever removed it would walk through the user's files.
"""

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_BIND, _RECURSIVE, _SLAVE = 0x1000, 0x4000, 0x80000
_AT_CWD, _AT_RECURSIVE, _READ_ONLY = -100, 0x8000, 1
_MOUNT_SETATTR, _CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 442, 444, 445, 446
_CAPABILITIES_VERSION, _NO_NEW_PRIVILEGES = 0x20080522, 38
# Landlock's rights: to write and to truncate; and with those, to remove, make and move anything.
_FILE_CHANGES = 1 << 1 | 1 << 14
_ALL_CHANGES = _FILE_CHANGES | 0b11_1111_1111 << 4

_libc = ctypes.CDLL(None, use_errno=True)


def _call(name: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, name)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def _packed(size: int, *numbers: int) -> bytes:
    return b"".join(number.to_bytes(size, sys.byteorder) for number in numbers)


def mount_over(root: str, workspace: str) -> None:
    """For this process and its children, the project's path leads to the workspace."""
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _NEW_MOUNTS | (_NEW_USERS if user else 0))
    if user:
        _keep_identity(user, group)
    _call("mount", None, b"/", None, _RECURSIVE | _SLAVE, None)
    originals = os.fsencode(ORIGINALS)
    _call("mount", os.fsencode(root), originals, None, _BIND | _RECURSIVE, None)
    attributes = _packed(8, _READ_ONLY, 0, 0, 0)
    _call("syscall", _MOUNT_SETATTR, _AT_CWD, originals, _AT_RECURSIVE, attributes, len(attributes))
    _call("mount", os.fsencode(workspace), os.fsencode(root), None, _BIND, None)
    if user:
        # A new user namespace grants every capability, with which no file would be unreadable.
        _call("capset", _packed(4, _CAPABILITIES_VERSION, 0), bytes(24))


def _keep_identity(user: int, group: int) -> None:
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "wb") as stream:
            stream.write(text.encode())


def forbid_changes(root: str, scratch: str) -> None:
    """Landlock only lists what may be changed, so this lists all that is beside the project."""
    ruleset = _call("syscall", _CREATE_RULESET, _packed(8, _ALL_CHANGES), 8, 0)
    _allow(ruleset, scratch)
    while root != "/":
        root, name = os.path.split(root)
        for other in os.listdir(root):
            if other != name:
                _allow(ruleset, os.path.join(root, other))
    _call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str) -> None:
    try:
        # A link is not followed, since it may lead into the project.
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except OSError:
        return
    if not os.path.islink(path):
        rights = _ALL_CHANGES if os.path.isdir(path) else _FILE_CHANGES
        _call("syscall", _ADD_RULE, ruleset, 1, _packed(8, rights) + _packed(4, descriptor), 0)
    os.close(descriptor)


def isolate(tier: str, root: str, workspace: str, scratch: str) -> None:
    if tier == "mount":
        mount_over(root, workspace)
    else:
        forbid_changes(root, scratch)


class FolderWatch:
    """Learns from the kernel which entries of some folders have changed, whoever changed them."""

    # Modified, attributes, closed after writing, moved out, moved in, created, deleted.
    _EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200

    def __init__(self) -> None:
        self._descriptor = _call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
        self._labels: dict[int, str] = {}

    def add(self, folder: str, label: str) -> None:
        number = _call("inotify_add_watch", self._descriptor, os.fsencode(folder), self._EVENTS)
        self._labels[number] = label

    def changes(self) -> set[tuple[str, str]] | None:
        """Each folder's label and entry's name since the last call. None if too many to keep."""
        found: set[tuple[str, str]] = set()
        complete = True
        while True:
            try:
                data = os.read(self._descriptor, 2**16)
            except BlockingIOError:
                return found if complete else None
            start = 0
            while start < len(data):
                number, _, _, size = memoryview(data)[start : start + 16].cast("i")
                start += 16 + size
                if number in self._labels:
                    name = os.fsdecode(data[start - size : start].rstrip(b"\0"))
                    found.add((self._labels[number], name))
                else:
                    complete = False

    def close(self) -> None:
        os.close(self._descriptor)


if __name__ == "__main__":
    try:
        isolate(*sys.argv[1:])
    except OSError as error:
        sys.exit(str(error))
