"""The jobs that run scripts: a pytest session each, which collects only the scripts' hosts."""

import json
import pickle
import textwrap
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any, Protocol, TypeVar

from faultbook.execution.decoys import run_on_decoys
from faultbook.execution.jobs import Job, Outcome, Program, Result, Step
from faultbook.execution.runner import Runner
from faultbook.search.scripts.facts import TestCase
from faultbook.search.scripts.language import (
    DOT,
    HOST_CALLBACK,
    HOST_FILE,
    Host,
    Script,
    unqualified,
)
from faultbook.search.scripts.messages import Amplify, Cover, Replay, Setup
from faultbook.search.syntax import reads
from faultbook.secrets.masking import holds_secret

_ENTRY = "faultbook.search.worker.entry:take_step"
_ONLY_HOSTS = (
    *("-o", f"python_files={HOST_FILE}_*.py", "-o", "python_functions=test_[0-9]*"),
    *("-o", "python_classes=Host"),
    *("-k", "", "-m", ""),  # no selection of the project's may leave one out
    # Rewriting would import the entry from any other Faultbook that the environment has.
    "--assert=plain",
)
_SPARE_SECONDS = 90.0  # For fixtures and shrinking. Each script has a limit of its own.

Item = TypeVar("Item")
Value = TypeVar("Value")
Request = Amplify | Cover | Replay


class Workers(Protocol):
    """The part of `Engine` that the search needs."""

    @property
    def runner(self) -> Runner: ...

    @property
    def jobs(self) -> int: ...

    def map(
        self, task: Callable[[Runner, Item], Value], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Value]]: ...


@dataclass(frozen=True)
class OneWorker:
    """For a search that is itself one of an engine's tasks."""

    runner: Runner
    jobs: int = 1

    def map(
        self, task: Callable[[Runner, Item], Value], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Value]]:
        return ((item, task(self.runner, item)) for item in items)


def _guarded(definition: str) -> str:
    """With its imports. One that can't be defined must not take the others with it."""
    rows = []
    for name in sorted(name for name in reads(definition) if DOT in name):
        module, member = unqualified(name)
        rows.append(
            f"from {module} import {member} as {name}" if member else f"import {module} as {name}"
        )
    body = textwrap.indent("\n".join([*rows, definition]), "    ")
    return f"try:\n{body}\nexcept Exception:\n    pass\n"


def _host_definition(host: Host, number: int) -> tuple[str, str]:
    """With its id in its file."""
    parameters = ", ".join(["self"] * bool(host.base) + [name for name, _ in host.parameters])
    rows = [f"@{decorator}" for decorator in host.decorators]
    rows.append(f"{'async ' * host.is_async}def test_{number}({parameters}):")
    rows.append(f"    {'await ' * host.is_async}{HOST_CALLBACK}(locals())")
    if not host.base:
        return "\n".join(rows), f"test_{number}"
    heading = [*(f"@{x}" for x in host.class_decorators), f"class Host{number}({host.base}):"]
    return "\n".join([*heading, *(f"    {row}" for row in rows)]), f"Host{number}::test_{number}"


def _scripts_in(request: Request) -> Sequence[Script]:
    return [*request.seeds, *request.known] if isinstance(request, Amplify) else [request.script]


@dataclass(frozen=True)
class ScriptJobs:
    setup: Setup
    folder: str
    """That of the new tests, whose conftest.py files the hosts see too."""
    program: Program
    """The suite's."""

    def job(self, runner: Runner, requests: Sequence[Request]) -> tuple[Job, list[Host]]:
        used = dict.fromkeys(x.host for request in requests for x in _scripts_in(request))
        hosts = list(dict.fromkeys([Host(), *used, *(Host(base=host.base) for host in used)]))
        ids: dict[Host, str] = {}
        texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for number, host in enumerate(hosts):  # those with the same fixtures share a file
            definition, name = _host_definition(host, number)
            texts[host.fixtures].append(definition)
            ids[host] = f"{self._path(list(texts).index(host.fixtures))}::{name}"
        files = {
            self._path(number): "".join(map(_guarded, [*fixtures, *texts[fixtures]])).encode()
            for number, fixtures in enumerate(texts)
        }
        # A session can wait for its jobs only on what is there already.
        exists = (runner.project.root / self.folder).is_dir()
        program = replace(
            self.program,
            entry=_ENTRY,
            files={**self.program.files, **files},
            tests=(self.folder,) if exists else tuple(files),
            sources=tuple(self.setup.modules),
            pytest_args=(*self.program.pytest_args, *_ONLY_HOSTS),
        )
        setup = pickle.dumps(self.setup._replace(hosts=ids))
        steps = [
            Step((setup, pickle.dumps(x)), _SPARE_SECONDS + getattr(x, "seconds", 0), "entry")
            for x in requests
        ]
        return Job(program, steps, fork_at="started", made_up=True), hosts

    def _path(self, number: int) -> str:
        return str(PurePosixPath(self.folder, f"{HOST_FILE}_{number}.py"))

    def run(
        self, deadline: float | None, runner: Runner, requests: Sequence[Request]
    ) -> tuple[list[Any], list[Host]]:
        """Each answer, or a text that says why there is none, or None once the time is up.

        The hosts are those that the answers refer to. `deadline` is by `time.time`, which all
        workers share.
        """
        job, hosts = self.job(runner, requests)
        result = runner.run(job, lambda *_: deadline is not None and time.time() > deadline)
        return _answers(result), hosts

    def steady(self, runner: Runner, cases: Sequence[TestCase], seeds: int) -> list[TestCase]:
        """Those that do the same in new processes, in which sets and addresses are different."""
        if not (kept := list(cases)):
            return []
        try:
            for seed in range(1, seeds + 1):
                if kept:
                    runner.use_hash_seed(seed)
                    kept.reverse()  # which also shows a script that depends on the one before it
                    job = replace(self._replay(runner, kept), fork_at=None)
                    kept = _unchanged(kept, runner.run(job))
        finally:
            runner.use_hash_seed(0)
        return [case for case in cases if case in kept]

    def public(self, runner: Runner, cases: Sequence[TestCase]) -> list[TestCase]:
        """Those that hold no secret and depend on no ignored file. The runner has run them."""
        kept = [x for x in cases if not holds_secret([list(x.script.statements), _as_json(x)])]
        decoyed = run_on_decoys(runner, self._replay(runner, kept)) if kept else None
        return _unchanged(kept, decoyed) if decoyed else kept

    def _replay(self, runner: Runner, cases: Sequence[TestCase]) -> Job:
        return self.job(runner, [Replay(case.script) for case in cases])[0]


def _answers(result: Result) -> list[Any]:
    def answer(outcome: Outcome | None) -> Any:
        if result.load.kind != "returned":
            return f"can't be loaded: {result.load.reason}"
        if outcome and outcome.kind != "returned":
            return f"did not return: {outcome.reason}"
        return outcome and json.loads(outcome.value)

    return list(map(answer, result.outcomes))


def _as_json(case: TestCase) -> Any:
    return json.loads(json.dumps(case.facts))


def _unchanged(cases: Sequence[TestCase], result: Result) -> list[TestCase]:
    pairs = zip(cases, _answers(result), strict=True)
    return [case for case, facts in pairs if facts == _as_json(case)]
