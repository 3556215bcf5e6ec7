"""The engine: spreads tasks over executors, and remembers their results."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, Self, TypeVar

from faultbook.errors import HarnessError, InputError
from faultbook.execution.jobs import Progress
from faultbook.execution.process.listeners import Tell
from faultbook.execution.runner import Runner
from faultbook.execution.sandbox.policy import Level, weakest
from faultbook.execution.scheduling.executor import Done, perform
from faultbook.execution.scheduling.pool import LocalPool, Pool, worker_identity
from faultbook.execution.workspace.interpreter import interpreter
from faultbook.execution.workspace.tree import is_record
from faultbook.records.project import Project

Item = TypeVar("Item")
Value = TypeVar("Value")

_MAX_BATCH = 32  # larger ones would leave cores idle while the last batch ends


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class OutOfTime(Exception):
    pass


class Engine:
    """Use it in a `with` block: leaving ends every process that it started.

    `outputs` are the paths from the root that this command will write. With a `scheduler`, tasks
    run on that Dask cluster, and without the cache: its keys describe only this machine.
    """

    def __init__(
        self,
        project: Project,
        *,
        jobs: int | None = None,
        cache: bool = True,
        outputs: Sequence[str] = (),
        scheduler: str | None = None,
    ) -> None:
        self.project = project
        self.jobs = jobs or project.jobs or _cores()
        self._asked, self._outputs, self._scheduler = jobs, outputs, scheduler
        self.on_progress: Tell | None = None
        """Hears how far the suites on this machine have come. It is called from any thread."""
        self._first_number = 0 if self.jobs > 1 else None
        # It never works at the same time as the executors, so it can have the first one's identity.
        self._runner = Runner(project, self._tell, worker_identity(self._first_number))
        self.deadline: float | None = None
        """By `time.monotonic`. A map that is not over by then raises `OutOfTime`."""
        self.warnings = self._runner.warnings
        self.read: set[str] = set()
        """The project's files that results have depended on, records aside."""
        self.reused = 0
        """How many results have come from the cache."""
        self._pool: Pool | None = None
        self._cluster_levels: set[Level] = set()
        self._cache = None
        if cache and scheduler is None:
            from faultbook.execution.scheduling.cache import Cache

            self._cache = Cache(project, outputs, self.warnings.add)

    @property
    def runner(self) -> Runner:
        """For jobs that are run one at a time, from this process."""
        if self._scheduler is not None:
            raise InputError("this command runs its jobs here, so it takes no --scheduler.")
        return self._runner

    @property
    def level(self) -> Level:
        """That of the sandbox. On a cluster, the weakest that a worker has."""
        return weakest(self._cluster_levels or [self._runner.level])

    @property
    def python_version(self) -> str:
        """That of the Python that runs the code."""
        return interpreter(self.project.python).version

    @property
    def apart(self) -> bool:
        """Whether workers can't collide, on a port, a file or a database."""
        return self._scheduler is None and self._runner.apart

    @property
    def caches(self) -> bool:
        return self._cache is not None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._pool = self._open_pool()
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            stack.callback(self._runner.close)
            stack.callback(self._close_pool)
            if self._cache:
                stack.callback(self._cache.close)

    def _open_pool(self) -> Pool:
        if self._scheduler is None:
            return LocalPool(self.project, self.jobs, None, self._tell, self._first_number)
        if not self._scheduler.strip():
            raise InputError("--scheduler needs an address, such as tcp://HOST:8786.")
        try:
            from faultbook.execution.scheduling.cluster import ClusterPool
        except ImportError as error:
            raise HarnessError(
                f"--scheduler needs Dask ({error}). Install it with the extra: faultbook[dask]"
            ) from None
        pool = ClusterPool(
            self.project, self._scheduler, self._asked, self._outputs, self.warnings.add
        )
        self.jobs, self._cluster_levels = pool.size, pool.levels
        return pool

    def _tell(self, progress: Progress) -> None:
        if listener := self.on_progress:
            listener(progress)

    def _note(self, dependencies: Iterable[str]) -> None:
        paths = (name.removeprefix("file:") for name in dependencies if name.startswith("file:"))
        self.read.update(path for path in paths if not is_record(path) and not os.path.isabs(path))

    def _close_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def use_one_worker(self) -> None:
        """From the next map on."""
        self.jobs = 1

    def state(self, dependencies: Iterable[str]) -> str | None:
        """A digest of a runner's dependencies, for the key of a result that builds on another."""
        return self._cache.dependencies.state(dependencies) if self._cache else None

    def remember(self, key: str, value: object, dependencies: Collection[str]) -> None:
        """Caches JSON data, for a caller that decides by itself what to run."""
        if self._cache:
            self._cache.put(key, value, dependencies)

    def recall(self, key: str) -> Any:
        """What was remembered. None if nothing was, or if a dependency has changed."""
        if not (hit := self._cache and self._cache.get(key)):
            return None
        self._note(hit[1])
        return hit[0]

    def map(
        self,
        task: Callable[[Runner, Item], Value],
        items: Iterable[Item],
        *,
        key: Callable[[Item], str] | None = None,
    ) -> Iterator[tuple[Item, Value]]:
        """Each item with `task(runner, item)`, in the order of finishing. One map at a time.

        The task is a module's function or a `partial` of one; it and the items are pickled. With a
        `key`, values must be JSON data and are cached. The key stands for all that the value
        depends on, except what the task reads through its runner and what its jobs read.
        """
        cache = self._cache if key else None
        waiting: list[Item] = []
        # Only an executor can be stopped from outside.
        size, here = 1, self._scheduler is None and self.deadline is None

        def finish(batch: Sequence[Item], results: list[Done]) -> Iterator[tuple[Item, Value]]:
            for item, done in zip(batch, results, strict=True):
                self.warnings.update(done.warnings)
                self._note(done.dependencies or ())
                if cache and key and done.dependencies is not None:
                    cache.put(key(item), done.value, done.dependencies)
                yield item, done.value
            if self._cache and self._pool:  # the next batch may be long in coming, or never come
                self._cache.flush()

        def collect(pool: Pool) -> Iterator[tuple[Item, Value]]:
            nonlocal size
            left = self.deadline and max(self.deadline - time.monotonic(), 0.0)
            try:
                batch, results, seconds = pool.collect(left)
            except TimeoutError:
                raise OutOfTime from None
            # The next batch should take `batch_seconds`. It may only double, since a few quick
            # items say little about the rest.
            fitting = int(pool.batch_seconds * len(batch) / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, _MAX_BATCH))
            return finish(batch, results)

        def dispatch(keep: int) -> Iterator[tuple[Item, Value]]:
            while len(waiting) > keep:
                pool = self._pool = self._pool or self._open_pool()
                finished = []
                while pool.full or (self.jobs == 1 and pool.busy):
                    finished.append(collect(pool))
                # The executor gets its next batch before its last is dealt with, so it never waits.
                pool.submit(task, waiting[:size])
                del waiting[:size]
                for results in finished:
                    yield from results

        try:
            for item in items:
                if cache and key and (hit := cache.get(key(item))):
                    self.reused += 1
                    self._note(hit[1])
                    yield item, hit[0]
                elif self.jobs == 1 and here:
                    yield from finish([item], perform(self.runner, task, [item]))
                elif self.deadline:  # the next item is asked for late, when most is known
                    waiting.append(item)
                    yield from dispatch(keep=0)
                    while self._pool and self._pool.full:
                        yield from collect(self._pool)
                else:
                    waiting.append(item)
                    if len(waiting) > size:
                        yield from dispatch(keep=size)
            if len(waiting) == 1 and here and not self._pool:  # not worth starting an executor for
                yield from finish(waiting, perform(self.runner, task, waiting))
            else:
                yield from dispatch(keep=0)
            while self._pool and self._pool.busy:
                yield from collect(self._pool)
        finally:
            if self._pool and self._pool.busy:
                self._close_pool()
