"""The engine: spreads tasks over lanes, and remembers their results."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

from faultbook.execution.lane import Done, perform
from faultbook.execution.pool import LocalPool, Pool
from faultbook.execution.runner import Runner
from faultbook.records.project import Project

Item = TypeVar("Item")
Value = TypeVar("Value")

_BATCH_SECONDS = 0.04
_MAX_BATCH = 32


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Engine:
    """Use it in a `with` block: leaving ends every process that it started.

    `outputs` are the paths from the root that this command will write.
    """

    def __init__(
        self,
        project: Project,
        *,
        jobs: int | None = None,
        cache: bool = True,
        outputs: Sequence[str] = (),
    ) -> None:
        self.project = project
        self.jobs = jobs or project.jobs or _cores()
        self.runner = Runner(project)
        """For jobs that are run one at a time, from this process."""
        self.warnings = self.runner.warnings
        self.reused = 0
        """How many results have come from the cache."""
        self._pool: Pool | None = None
        self._cache = None
        if cache:
            from faultbook.execution.cache import Cache

            self._cache = Cache(project, outputs, self.warnings.add)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            stack.callback(self.runner.close)
            stack.callback(self._close_pool)
            if self._cache:
                stack.callback(self._cache.close)

    def _close_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def state(self, dependencies: Iterable[str]) -> str | None:
        """A digest of a runner's dependencies, for the key of a result that builds on another."""
        return self._cache.dependencies.state(dependencies) if self._cache else None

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
        size = 1

        def finish(batch: Sequence[Item], results: list[Done]) -> Iterator[tuple[Item, Value]]:
            for item, done in zip(batch, results, strict=True):
                self.warnings.update(done.warnings)
                if cache and key and done.dependencies is not None:
                    cache.put(key(item), done.value, done.dependencies)
                yield item, done.value

        def collect(pool: Pool) -> Iterator[tuple[Item, Value]]:
            nonlocal size
            batch, results, seconds = pool.collect()
            fitting = int(_BATCH_SECONDS * len(batch) / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, _MAX_BATCH))
            return finish(batch, results)

        def dispatch(keep: int) -> Iterator[tuple[Item, Value]]:
            while len(waiting) > keep:
                pool = self._pool = self._pool or LocalPool(self.project, self.jobs)
                while pool.full:
                    yield from collect(pool)
                pool.submit(task, waiting[:size])
                del waiting[:size]

        try:
            for item in items:
                if cache and key and (hit := cache.get(key(item))):
                    self.reused += 1
                    yield item, hit[0]
                elif self.jobs == 1:
                    yield from finish([item], perform(self.runner, task, [item]))
                else:
                    waiting.append(item)
                    if len(waiting) > size:
                        yield from dispatch(keep=size)
            if len(waiting) == 1 and not self._pool:  # not worth starting a lane for
                yield from finish(waiting, perform(self.runner, task, waiting))
            else:
                yield from dispatch(keep=0)
            while self._pool and self._pool.busy:
                yield from collect(self._pool)
        finally:
            if self._pool and self._pool.busy:
                self._close_pool()
