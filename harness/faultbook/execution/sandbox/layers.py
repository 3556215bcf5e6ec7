"""Overlays whose changes are thrown away after each job.

From the top, a layer is made of: what the job writes; what the warm worker wrote before it first
forked; for code, the runner's snapshot of the sources and the bytecode of earlier jobs; and the
real folder. A layer that a job did not write to is kept as it is, so most jobs cost no mount.
"""

import contextlib
import os
import stat
from collections.abc import Collection

from faultbook.execution.sandbox.files import is_within, remove
from faultbook.execution.sandbox.linux import (
    BIND,
    RECURSIVE,
    Capabilities,
    mount,
    set_read_only,
    unmount,
)
from faultbook.execution.sandbox.policy import STORE, Policy
from faultbook.execution.sandbox.snapshot import FOLDER, keep_bytecode, make_folder, mirror

# Of a folder that is put together entry by entry: each subfolder costs a mount, each file a copy.
_MOST_PARTS, _LARGEST_PART = 100, 2**20
_OPAQUE = "user.overlay.opaque"


def mount_points() -> list[str]:
    with open("/proc/self/mountinfo", "rb") as table:
        escaped = [row.split(b" ")[4] for row in table]
    # The kernel writes these in octal. The backslash is last, so that none is decoded twice.
    for character in b" \t\n\\":
        escaped = [path.replace(b"\\%03o" % character, bytes([character])) for path in escaped]
    return sorted(set(map(os.fsdecode, escaped)))


class _Layer:
    def __init__(self, path: str, folder: str, lower: list[str]) -> None:
        self.path, self.folder, self.lower = path, folder, lower
        self.upper = f"{folder}/upper"
        self._real = os.stat(lower[-1])
        os.mkdir(folder)
        self._make_upper()

    def _make_upper(self) -> None:
        make_folder(self.upper, self._real)
        os.mkdir(f"{self.folder}/work")

    def mount(self) -> None:
        # `volatile` skips every sync, and `userxattr` is what a user namespace allows.
        options = (
            f"lowerdir={':'.join(self.lower)},upperdir={self.upper},workdir={self.folder}/work"
        )
        mount("overlay", self.path, "overlay", options=f"{options},userxattr,volatile")

    def is_changed(self) -> bool:
        return bool(os.listdir(self.upper)) or os.stat(self.upper).st_mode != self._real.st_mode

    def keep_changes(self) -> None:
        """In memory, since one lower folder may not lie in another, as ours does in /tmp."""
        warm = f"{self.folder}/warm"
        os.mkdir(warm)
        mount("tmpfs", warm, "tmpfs")
        _copy_changes(self.upper, warm)
        self.lower.insert(0, warm)

    def empty(self) -> None:
        remove(self.upper)
        remove(f"{self.folder}/work")
        self._make_upper()


class Layers:
    """Made in a new mount namespace in which only the scratch folder can be written."""

    def __init__(self, policy: Policy, mounted: list[str], sockets: Collection[str]) -> None:
        """`sockets` stay in reach, though they lie below a layer."""
        self._policy, self._mounted = policy, mounted
        self._descriptors: list[int] = []
        self._layers: dict[str, _Layer] = {}
        self._binds: dict[str, str] = {}
        """The source of each, by where it is mounted."""
        self._capabilities = Capabilities()
        self._scratch = self._handle(policy["scratch"])
        self._snapshot = f"{self._scratch}/{FOLDER}"
        with self._capabilities.raised():
            self._store = self._open_store()
            for path in policy["layers"]:
                self._plan(path)
            for path in [*policy["writable"], *sockets]:
                with contextlib.suppress(FileNotFoundError):
                    self._binds[path] = self._handle(path)
            if policy["layers"][0] not in self._layers:
                raise OSError("the project's file system can't be put under an overlay")
            for path in policy["hidden"]:
                self._hide(path)
            self._mount_below("/")

    def _handle(self, path: str) -> str:
        """A name that still leads to the real file when that is covered, and needs no escapes."""
        self._descriptors.append(os.open(path, os.O_PATH))
        return f"/proc/self/fd/{self._descriptors[-1]}"

    def _open_store(self) -> str:
        """On disk, where a job may write as much as it could outside; or else in memory."""
        store = f"{self._scratch}/{STORE}/{os.getpid()}"
        remove(store)
        os.makedirs(f"{store}/lower")
        try:
            os.setxattr(store, "user.trial", b"")  # overlays mark replaced folders so
            self._try(f"{store}/lower", store)
        except OSError:
            mount("tmpfs", store, "tmpfs")
            os.setxattr(store, "user.trial", b"")
        return self._handle(store)

    @staticmethod
    def _try(lower: str, store: str) -> None:
        trial = _Layer(f"{store}/trial", f"{store}/trial", [lower])
        try:
            trial.mount()
            unmount(trial.path)
        finally:
            remove(trial.folder)

    def _plan(self, path: str) -> None:
        if path in self._layers or path in self._binds or not os.access(path, os.R_OK):
            return
        lower = self._handle(path)
        if not os.path.isdir(path):
            self._binds[path] = lower
            return
        below = [point for point in self._mounted if point != path and is_within(point, path)]
        if below or path in self._mounted or path == self._policy["layers"][0]:
            try:
                self._try(lower, self._store)
            except OSError:
                if not below:  # its file system takes no overlay, so it stays read-only
                    self._binds[path] = lower
                    return
                lower = self._assemble(path, below)
        layer = self._layers[path] = _Layer(path, f"{self._store}/{len(self._layers)}", [lower])
        if self._is_code(path):
            layer.lower.insert(0, self._handle(mirror(path, self._snapshot)))
            os.symlink(path, f"{layer.folder}/code")  # for the harness, after a spawned job
        for point in below:  # an overlay shows nothing of them
            self._plan(point)

    def _is_code(self, path: str) -> bool:
        scratch = self._policy["scratch"]
        return not is_within(scratch, path) and any(
            is_within(path, folder) for folder in self._policy["code"]
        )

    def _assemble(self, path: str, below: list[str]) -> str:
        """A user may not overlay a folder with a mount below it, but may overlay its entries."""
        needed = [*below, *self._policy["layers"], self._policy["scratch"]]
        parts = f"{self._store}/parts-{len(self._descriptors)}"
        make_folder(parts, os.stat(path))
        # The entries that are left over are links into a read-only view of the folder.
        view = f"{self._policy['scratch']}/views/{len(self._descriptors)}"
        os.makedirs(view, exist_ok=True)
        mount(path, view, flags=BIND | RECURSIVE)
        self._binds[view] = self._handle(view)
        for number, entry in enumerate(sorted(os.scandir(path), key=lambda entry: entry.name)):
            target = f"{parts}/{entry.name}"
            wanted = number < _MOST_PARTS or any(is_within(place, entry.path) for place in needed)
            with contextlib.suppress(OSError):
                status = entry.stat(follow_symlinks=False)
                if entry.is_symlink():
                    os.symlink(os.readlink(entry), target)
                elif wanted and entry.is_dir():
                    make_folder(target, status)
                    self._plan(entry.path)
                elif wanted and entry.is_file() and status.st_size <= _LARGEST_PART:
                    _copy(entry.path, target)
                elif entry.is_dir() or entry.is_file():
                    os.symlink(f"{view}/{entry.name}", target)
        return self._handle(parts)

    def _hide(self, path: str) -> None:
        if above := [top for top in self._layers if is_within(os.path.dirname(path), top)]:
            layer = self._layers[max(above, key=len)]
            with contextlib.suppress(OSError):
                folder = mirror(os.path.dirname(path), layer.upper, start=layer.path)
                os.mknod(f"{folder}/{os.path.basename(path)}", stat.S_IFCHR, 0)  # a whiteout

    def _mount_below(self, top: str) -> None:
        # Sorted, so that a folder is mounted before those in it, which it would cover.
        for path in sorted({*self._layers, *self._binds}):
            if not is_within(path, top):
                continue
            try:
                if path in self._layers:
                    self._layers[path].mount()
                else:
                    mount(self._binds[path], path, flags=BIND | RECURSIVE)
                    if path not in self._policy["writable"]:
                        set_read_only(path, True)
            except OSError:
                # Without its layer a folder is read-only, which only the project must not be.
                if is_within(self._policy["layers"][0], path):
                    raise
                self._layers.pop(path, None)

    def renew(self, *, keep: bool = False) -> None:
        """Throws away what was written since the last call; or keeps it for every later job."""
        with self._capabilities.raised():
            changed = [layer for layer in self._layers.values() if layer.is_changed()]
            paths = [layer.path for layer in changed]
            for top in paths:
                # Unmounting a folder takes the mounts below it along, so only the outermost count.
                if any(other != top and is_within(top, other) for other in paths):
                    continue
                unmount(top)
                for layer in self._layers.values():
                    if is_within(layer.path, top):
                        self._reset(layer, keep=keep and layer in changed)
                self._mount_below(top)

    def _reset(self, layer: _Layer, *, keep: bool) -> None:
        if self._is_code(layer.path):
            keep_bytecode(layer.upper, layer.path, self._snapshot)
        if keep:
            layer.keep_changes()
        layer.empty()

    def leave(self) -> None:
        """In a job's process: it can then neither change a mount nor get past one."""
        for descriptor in self._descriptors:
            os.close(descriptor)
        self._capabilities.drop()


def _copy_changes(source: str, target: str) -> None:
    for entry in os.scandir(source):
        made, status = f"{target}/{entry.name}", entry.stat(follow_symlinks=False)
        if stat.S_ISDIR(status.st_mode):
            make_folder(made, status)
            with contextlib.suppress(OSError):  # only a folder that replaces another has it
                os.setxattr(made, _OPAQUE, os.getxattr(entry.path, _OPAQUE))
            _copy_changes(entry.path, made)
        elif stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(entry.path), made)
        elif stat.S_ISREG(status.st_mode):
            _copy(entry.path, made)
        else:
            os.mknod(made, status.st_mode, 0)  # most often a whiteout


def _copy(source: str, target: str) -> None:
    import shutil

    status = os.stat(source)
    shutil.copyfile(source, target)  # and not the marks that an overlay has put on it
    os.chmod(target, stat.S_IMODE(status.st_mode))
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
