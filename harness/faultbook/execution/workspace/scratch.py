"""One runner's scratch folder, and what its workers and jobs are told about their surroundings."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from faultbook.execution.sandbox import files, snapshot
from faultbook.execution.sandbox.files import is_within, remove
from faultbook.execution.sandbox.levels import level_of, require_sandbox, temporary_folder
from faultbook.execution.sandbox.policy import STORE, Level, Policy, Trust
from faultbook.execution.sandbox.services import listening_ports
from faultbook.execution.worker.places import Access, Place, WorkerContext
from faultbook.execution.workspace import shadow, surroundings
from faultbook.execution.workspace.copies import PrivateFolder
from faultbook.execution.workspace.imports import Imports
from faultbook.execution.workspace.interpreter import Interpreter, interpreter
from faultbook.execution.workspace.standin import PartialCopy, ProjectCopy, home_copy
from faultbook.execution.workspace.tree import PRIVATE_HOME, TOOL_STATE, project_files
from faultbook.records.project import CACHE, Project

_THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# These would tell a job that it is inside an outer pytest, move its bytecode, or leave it at a
# prompt.
_NOT_INHERITED = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_", "PYTHONPYCACHEPREFIX", "PYTHONINSPECT")


class Scratch:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.hash_seed = 0
        self.trust: Trust = "project"
        """That of the job at hand."""
        self.visible: frozenset[str] | None = None
        """The project's files that the job at hand sees, if not all."""
        self._partial: tuple[frozenset[str], PartialCopy] | None = None
        self._sweepers: list[subprocess.Popen[bytes]] = []
        self._hidden = [str(project.root / name) for name in (CACHE, *TOOL_STATE)]
        self._has_snapshot = False

    @cached_property
    def level(self) -> Level:
        return level_of(self.project)

    @cached_property
    def interpreter(self) -> Interpreter:
        return interpreter(self.project.python)

    @property
    def layered(self) -> bool:
        """Whether the job at hand runs at the project's own path, under layers."""
        return self.level == "namespaces" and self.visible is None

    @property
    def network(self) -> bool:
        return self.level == "off" or (self.project.network and self.trust == "project")

    def admit(self, trust: Trust) -> None:
        require_sandbox(self.level, trust)
        self.trust = "project" if self.level == "off" else trust

    def _new_folder(self, prefix: str, parent: str) -> str:
        folder = tempfile.mkdtemp(prefix=prefix, dir=parent)
        # A process of its own removes the folder when its input closes, so even after a SIGKILL.
        command = [sys.executable, "-I", "-S", files.__file__, folder]
        self._sweepers.append(
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
            )
        )
        return folder

    @cached_property
    def folder(self) -> Path:
        folder = Path(self._new_folder("faultbook-", temporary_folder(self.project.root)))
        for name in ("shared", "bytecode", STORE, snapshot.FOLDER):
            (folder / name).mkdir()
        return folder

    @cached_property
    def _copy(self) -> ProjectCopy:
        return ProjectCopy(self.project, str(self.folder / "copy"), self.level)

    @cached_property
    def _temporary(self) -> PrivateFolder:
        # A short name, since the path of a socket file may have only about 100 bytes.
        return PrivateFolder(str(self.folder / "t"), keep_bytecode=False)

    @cached_property
    def _home(self) -> PrivateFolder:
        """In the real one, so that copies of its files stay on its disk, and as private."""
        home = surroundings.real_home()
        if not os.path.isdir(home) or home == os.path.dirname(home):
            return PrivateFolder(str(self.folder / "home"))
        parent = home if os.access(home, os.W_OK) else str(self.folder)
        top = os.path.join(self._new_folder(PRIVATE_HOME, parent), "home")
        return home_copy(home, top, links=self.level != "fence")

    @property
    def _own_home(self) -> bool:
        return self.level not in ("namespaces", "off") and self.trust != "graded"

    @property
    def copy(self) -> ProjectCopy | PartialCopy | None:
        """What the job at hand runs in, unless it is layered."""
        if self.visible is None:
            return None if self.layered else self._copy
        if not self._partial or self._partial[0] != self.visible:
            self._partial = None
            top = str(self.folder / "partial")
            self._partial = self.visible, PartialCopy(self.project, top, self.visible)
        return self._partial[1]

    @property
    def workspace(self) -> str:
        return copy.path if (copy := self.copy) else str(self.project.root)

    @property
    def temporary(self) -> str:
        return os.path.realpath(tempfile.gettempdir()) if self.layered else self._temporary.top

    def prepare(self, *, live: bool) -> None:
        """For a job that runs the project's files, takes the snapshot of its sources."""
        if not live or not self.layered or self._has_snapshot:
            return
        self._has_snapshot, top = True, str(self.folder / snapshot.FOLDER)
        folders: dict[Path, dict[str, int]] = {}
        for path in project_files(self.project):
            file = self.project.root / path
            with contextlib.suppress(FileNotFoundError, PermissionError):
                if path.endswith(".py") and file.is_file() and not file.is_symlink():
                    shutil.copy2(file, snapshot.mirror(str(file.parent), top))
                    folders.setdefault(file.parent, {})[file.stem] = file.stat().st_ctime_ns
        for folder, times in folders.items():
            self._hidden += [str(folder / name) for name in TOOL_STATE if (folder / name).exists()]
            # Python would take bytecode as current after an edit that keeps the size and second,
            # and pytest's names the place at which the project was before it was copied.
            for cached in folder.glob("__pycache__/*.pyc"):
                with contextlib.suppress(OSError):
                    if cached.stat().st_mtime_ns <= times.get(cached.name.partition(".")[0], 0):
                        Path(snapshot.mirror(str(cached.parent), top), cached.name).touch()

    def apply(self, files: Mapping[str, bytes]) -> None:
        """Puts a job's changed files in place. A layered job does that itself."""
        if copy := self.copy:
            copy.apply(files)

    def environment(self) -> dict[str, str]:
        given = {
            name: text for name, text in os.environ.items() if not name.startswith(_NOT_INHERITED)
        }
        # Thread pools make forking unsafe, and multiply CPU time.
        found = dict.fromkeys(_THREAD_POOLS, "1") | given | {"PYTHONHASHSEED": str(self.hash_seed)}
        if self.project.python:  # as if its environment were active
            found["PATH"] = os.pathsep.join([self.interpreter.scripts, *os.get_exec_path()])
            found["VIRTUAL_ENV"] = self.interpreter.prefix
        if not self.layered:
            names = ("TMPDIR", "TEMP", "TMP") if os.name == "nt" else ("TMPDIR",)
            found |= dict.fromkeys(names, self.temporary)
        if self._own_home or self.trust == "graded":
            home = self._home.top if self._own_home else self.temporary
            real = os.path.expanduser("~")
            for name, text in given.items():
                if name.startswith("XDG_") and name.endswith("_HOME"):
                    del found[name]
                elif name in ("USERPROFILE", "APPDATA", "LOCALAPPDATA") and is_within(text, real):
                    found[name] = home + text[len(real) :]
            found |= {"HOME": home, "PYTHONUSERBASE": self.interpreter.user_base}
        return found if self.trust == "project" else surroundings.bare(found)

    @cached_property
    def services(self) -> list[int]:
        return listening_ports()

    def policy(self) -> Policy:
        folder, root = self.folder, self.project.root
        by_port = self.level in ("sandbox-exec", "fence") and not self.network
        policy: Policy = {
            "level": self.level,
            "network": self.network,
            "scratch": str(folder),
            "writable": [] if self.trust == "graded" else [str(folder / "shared")],
            "readable": None,
            "layers": [],
            "code": [],
            "hidden": [],
            "services": self.services if by_port else [],
        }
        if copy := self.copy:
            policy["writable"] += [copy.folder.top, self.temporary]
        if self.trust == "graded":
            policy["readable"] = surroundings.libraries(root, self.interpreter)
        elif self.level == "namespaces":
            policy["layers"], policy["code"] = surroundings.layered(
                root, self.interpreter, network=self.network
            )
            hidden = [*self._hidden, *surroundings.finished_sessions()]
            needed = [*policy["layers"], *policy["writable"]]
            policy["hidden"] = [
                *(path for path in hidden if not any(is_within(place, path) for place in needed)),
                *(str(folder / name) for name in (STORE, snapshot.FOLDER)),
            ]
            policy["hidden"] = list(filter(os.path.exists, dict.fromkeys(policy["hidden"])))
        elif self._own_home:
            policy["writable"] += [self._home.top, str(folder / "bytecode")]
            # `multiprocessing` keeps its locks there.
            if not any(
                is_within(place, "/dev/shm") for place in (str(root), surroundings.real_home())
            ):
                policy["writable"].append("/dev/shm")
        return policy

    @property
    def python(self) -> str:
        """The interpreter that the worker at hand is started with."""
        return self._shadow if self.visible is None else self.interpreter.executable

    @cached_property
    def _shadow(self) -> str:
        return shadow.executable(self.project, self.interpreter, self.workspace, self.folder)

    def worker_context(self) -> WorkerContext:
        return {
            "root": str(self.project.root),
            "scratch": str(self.folder),
            "workspace": self.workspace,
            "policy": self.policy(),
            "path": self._search_path(),
        }

    def _search_path(self) -> str | None:
        """PATH, with a shadow environment's scripts just ahead of the real one's."""
        if self.python == self.interpreter.executable:
            return None
        scripts = os.path.realpath(self.interpreter.scripts)
        folders = os.get_exec_path(self.environment())
        for index, folder in enumerate(folders):
            if os.path.realpath(folder) == scripts:
                folders.insert(index, os.path.dirname(self.python))
                return os.pathsep.join(folders)
        return None

    def locate(self, path: str) -> str:
        """Where the job at hand finds a path from the root."""
        return os.path.normpath(os.path.join(self.workspace, path))

    def place(self, imports: Imports) -> Place:
        return {
            "root": str(self.project.root),
            "workspace": self.workspace,
            "scratch": str(self.folder),
            "temporary": self.temporary,
            "roots": list(map(self.locate, imports.roots)),
            "beside": list(map(self.locate, imports.beside)),
            "pythonpath": os.environ.get("PYTHONPATH"),
            "local": imports.local,
        }

    def undo(self, accesses: Iterable[Access]) -> None:
        """Puts the copies back after a job. A worker renews its layers itself."""
        if not (copy := self.copy):
            return
        accesses = list(accesses)
        # Subprocesses and compiled code write where no audit hook sees it, and samples may hide.
        unseen = self.visible is not None or any(
            kind in ("spawn", "opaque") for kind, _ in accesses
        )
        written = [subject for kind, subject in accesses if kind == "write"]
        for folder in (copy.folder, self._temporary, *([self._home] if self._own_home else [])):
            if unseen or any(is_within(path, folder.top) for path in written):
                folder.restore()

    def forget_worker(self, pid: int) -> None:
        """Removes the layers of a worker that has ended, but for the bytecode in them."""
        store = self.folder / STORE / str(pid)
        with contextlib.suppress(OSError):
            for link in store.glob("*/code"):
                kept = str(self.folder / snapshot.FOLDER)
                snapshot.keep_bytecode(str(link.with_name("upper")), os.readlink(link), kept)
            remove(str(store))

    def close(self) -> None:
        for sweeper in self._sweepers:
            assert sweeper.stdin
            sweeper.stdin.close()
        while self._sweepers:
            self._sweepers.pop().wait()
