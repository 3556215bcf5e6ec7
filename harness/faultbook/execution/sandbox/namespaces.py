"""Linux's namespaces: a worker's own view of the files, and a loopback of its own."""

import contextlib
import os
import stat
from _socket import AF_INET, SOCK_DGRAM, socket

from faultbook.execution.sandbox import linux
from faultbook.execution.sandbox.files import is_within
from faultbook.execution.sandbox.layers import Layers, mount_points
from faultbook.execution.sandbox.linux import BIND, PRIVATE, RECURSIVE, call, mount, set_read_only
from faultbook.execution.sandbox.policy import Policy

_MOUNTS, _IPC, _USERS, _PIDS, _NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_DIE_WITH_PARENT, _KILL = 1, 9


def enter_with_layers(policy: Policy) -> Layers:
    """All is read-only but the layers, whose changes are thrown away."""
    sockets = _socket_files()
    _unshare(0 if policy["network"] else _NETWORK)
    mounted = mount_points()
    if not policy["network"]:
        # A read-only mount does not stop a connection. A layer does, for those made later too.
        covered = (
            path
            for path in sockets
            if not any(is_within(path, layer) for layer in policy["layers"])
        )
        for path in {*covered, *sockets.intersection(mounted)}:
            with contextlib.suppress(FileNotFoundError):
                mount(os.devnull, path, flags=BIND)
    # Nor does it stop a write to a device.
    for entry in os.scandir("/dev"):
        with contextlib.suppress(OSError):
            if stat.S_ISBLK(entry.stat(follow_symlinks=False).st_mode) and os.access(
                entry, os.W_OK
            ):
                mount(os.devnull, entry.path, flags=BIND)
    mount(policy["scratch"], policy["scratch"], flags=BIND)
    for path in filter(os.path.exists, ("/proc/sys", "/proc/sysrq-trigger")):
        mount(path, path, flags=BIND | RECURSIVE)
    set_read_only("/", True)
    set_read_only("/proc", False)
    set_read_only(policy["scratch"], False)
    return Layers(policy, mounted, sockets if policy["network"] else ())


def enter_with_only(readable: list[str], policy: Policy) -> None:
    """No other file exists. Returns in a new process, which sees and can signal no other."""
    _unshare(_NETWORK | _PIDS)
    # Only the children of the process that made a namespace of processes are in it.
    if child := os.fork():
        os.closerange(0, 1024)  # so that the harness sees the channel end with the child
        os._exit(os.waitpid(child, 0)[1] and 1)
    call("prctl", _DIE_WITH_PARENT, _KILL, 0, 0, 0)
    top = f"{policy['scratch']}/empty"
    os.makedirs(top, exist_ok=True)
    mount("tmpfs", top, "tmpfs", options="mode=755")
    devices = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")]
    for path in [*readable, *devices, *policy["writable"]]:
        os.makedirs(top + (path if os.path.isdir(path) else os.path.dirname(path)), exist_ok=True)
        if not os.path.exists(top + path):
            os.mknod(top + path)
        mount(path, top + path, flags=BIND | RECURSIVE)
    os.symlink("/proc/self/fd", f"{top}/dev/fd")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.symlink(f"fd/{number}", f"{top}/dev/{name}")
    os.mkdir(f"{top}/proc")
    try:
        mount("proc", f"{top}/proc", "proc")
    except PermissionError:  # a container has masked parts of its own
        mount("/proc", f"{top}/proc", flags=BIND | RECURSIVE)
    set_read_only(top, True)
    for path in policy["writable"]:
        set_read_only(top + path, False)
    os.chdir(top)
    mount(".", "/", flags=linux.MOVE)
    os.chroot(".")
    linux.Capabilities(keep=False).drop()
    linux.forbid_new_privileges()


def _unshare(more: int) -> None:
    try:
        # In a user namespace, root would lose its rights to other users' files.
        call("unshare", _MOUNTS | _IPC | more)
    except PermissionError:
        user, group = os.geteuid(), os.getegid()
        call("unshare", _USERS | _MOUNTS | _IPC | more)
        _write("/proc/self/setgroups", "deny")
        _write("/proc/self/uid_map", f"{user} {user} 1")
        _write("/proc/self/gid_map", f"{group} {group} 1")
    mount("", "/", flags=RECURSIVE | PRIVATE)
    if more & _NETWORK:
        # A new namespace's loopback is down. This is the `struct ifreq` that brings it up.
        request = b"lo".ljust(16, b"\0") + linux.packed(2, _UP).ljust(24, b"\0")
        handle = socket(AF_INET, SOCK_DGRAM)
        call("ioctl", handle.fileno(), _SET_INTERFACE_FLAGS, request)
        handle.close()
        # One job's closed connections would keep the next from its port for a minute.
        with contextlib.suppress(OSError):
            _write("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0")


def _write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as stream:
        stream.write(text.encode())


def _socket_files() -> set[str]:
    """Those that this machine's services have bound, and those mounted into its container."""
    with open("/proc/net/unix", "rb") as table:
        rows = [os.fsdecode(row).rstrip("\n").split(None, 7) for row in table]
    found = set()
    for path in {*(row[7] for row in rows[1:] if len(row) == 8), *mount_points()}:
        with contextlib.suppress(OSError):
            if path.startswith("/") and stat.S_ISSOCK(os.stat(path).st_mode):
                found.add(os.path.realpath(path))
    return found
