"""Running scripts on today's code and on its other versions."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple, Protocol, TypeVar

from faultbook.execution.decoys import run_on_decoys
from faultbook.execution.jobs import Job, Outcome, Program, Result, Step
from faultbook.execution.runner import Runner
from faultbook.execution.worker.scripting.language import HOLE, Fact, RunRequest, Script
from faultbook.records.builds import file_bytes
from faultbook.search.scripts.facts import facts_of
from faultbook.search.scripts.versions import Version
from faultbook.secrets.masking import holds_secret, mask

_ENTRY = "faultbook.execution.worker.scripting.running:run_script"
_SECONDS = 0.25  # A slower script would make a poor unit test, and each hang costs this much.
_MEMORY_MB = 512.0
_MOST_MISHAPS = 3  # Each timeout or crash costs a process, so the rest of the job is left out.
BATCH = 250  # Enough scripts in a job that its fork and its imports hardly count.
# A set of two has the same order under six more seeds once in 64 times, and larger ones less often.
_HASH_SEEDS = range(1, 7)

Item = TypeVar("Item")
Value = TypeVar("Value")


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


class Execution(NamedTuple):
    """A script, and what today's code does with it."""

    script: Script
    transcript: str
    classes: Sequence[str | None]
    lines: frozenset[int]
    """Of the source, which it runs."""


def reaching(executions: Iterable[Execution], lines: frozenset[int]) -> list[Execution]:
    """No lines stand for any, as in `SourceMap`."""
    return [run for run in executions if not lines or not run.lines.isdisjoint(lines)]


@dataclass(frozen=True)
class ScriptRunner:
    """One source file, ready for scripts."""

    key: str
    source: str
    packages: tuple[str, ...]

    def files(self, version: Version) -> dict[str, bytes]:
        return {**version.others, self.key: file_bytes(self.key, version.apply(self.source), b"")}

    def _job(self, scripts: Sequence[Script], version: Version | None, inspecting: bool) -> Job:
        requests = (
            RunRequest(script, self.packages, inspecting, not version) for script in scripts
        )
        steps = [Step(tuple(request), _SECONDS, "entry") for request in requests]
        program = Program(_ENTRY, path=self.key, files=self.files(version) if version else {})
        return Job(program, steps, memory_mb=_MEMORY_MB, made_up=True)

    def run(
        self, runner: Runner, scripts: Sequence[Script], version: Version | None, inspecting: bool
    ) -> Result:
        job, mishaps = self._job(scripts, version, inspecting), count(1)

        def stop(index: int, outcome: Outcome) -> bool:
            return _is_mishap(outcome) and next(mishaps) >= _MOST_MISHAPS

        return runner.run(replace(job, trace=not version), stop)

    def import_lines(self, runner: Runner) -> tuple[frozenset[int], str | None]:
        """Those that run as the source is imported, and why it can't be if that is so."""
        load = self.run(runner, (), None, False).load
        lines = frozenset((load.lines or {}).get(self.key, ()))
        if load.kind == "returned":
            return lines, None
        return lines, f"it can't be imported outside pytest: {load.reason}"

    def execute(
        self, workers: Workers, scripts: Sequence[Script], inspecting: bool
    ) -> list[Execution]:
        """Without the scripts that break, hang or have to do with the outside world."""
        starts = range(0, len(scripts), BATCH)
        batches = [(start, scripts[start : start + BATCH]) for start in starts]
        done = workers.map(partial(_execute, self, inspecting), batches)
        return [run for _, runs in sorted(done, key=lambda pair: pair[0][0]) for run in runs]

    def obstacle(self, runner: Runner, script: Script) -> str | None:
        """Why `execute` leaves the script out, if it does."""
        (outcome,) = self.run(runner, [script], None, False).outcomes
        if not outcome or outcome.kind != "returned":
            return f"did not return: {outcome.reason}" if outcome else None
        if outcome.value is None:
            return "uses a file, a process, the network, the clock, chance or the environment."
        if broken := _breakage(outcome.value):
            return mask(f"raises {broken.text}: {broken.message}")
        return None

    def compare(
        self, workers: Workers, work: Mapping[Version, Sequence[Execution]], inspecting: bool
    ) -> Iterator[tuple[Version, list[tuple[Execution, str]]]]:
        """Each version, with its transcript of each script on which that is not the same."""
        items = [
            (version, [(run.script, run.transcript) for run in runs])
            for version, runs in work.items()
            if runs
        ]
        for (version, _), found in workers.map(partial(_compare, self, inspecting), items):
            yield version, [(work[version][place], transcript) for place, transcript in found]

    def steady(self, runner: Runner, executions: Sequence[Execution]) -> list[Execution]:
        """Those that do the same in new processes, in which sets and addresses are different."""
        kept = list(executions)
        try:
            for seed in _HASH_SEEDS:
                runner.use_hash_seed(seed)
                kept.reverse()  # which also shows a script that depends on the one before it
                outcomes = self.run(runner, [run.script for run in kept], None, False).outcomes
                pairs = zip(kept, outcomes, strict=True)
                kept = [run for run, seen in pairs if _transcript(seen) == run.transcript]
        finally:
            runner.use_hash_seed(0)
        return kept

    def public(self, runner: Runner, executions: Sequence[Execution]) -> list[Execution]:
        """Those that hold no secret and depend on no ignored file. The runner has run them."""
        kept = [x for x in executions if not holds_secret([x.script, json.loads(x.transcript)])]
        decoyed = run_on_decoys(runner, self._job([run.script for run in kept], None, False))
        if not decoyed:
            return kept
        pairs = zip(kept, decoyed.outcomes, strict=True)
        return [run for run, seen in pairs if _transcript(seen) == run.transcript]


def _is_mishap(outcome: Outcome) -> bool:
    return outcome.kind not in ("returned", "raised")


def _transcript(outcome: Outcome | None) -> str | None:
    return outcome.value if outcome and outcome.kind == "returned" else None


def _breakage(transcript: str) -> Fact | None:
    """The exception that a line raised, and that the package did not mean."""
    facts = facts_of(transcript)
    return next((fact for fact in facts if fact.kind == "broke" and fact.view == HOLE), None)


def _execute(
    source: ScriptRunner, inspecting: bool, runner: Runner, batch: tuple[int, Sequence[Script]]
) -> list[Execution]:
    scripts, found = batch[1], []
    outcomes = source.run(runner, scripts, None, inspecting).outcomes
    for script, outcome in zip(scripts, outcomes, strict=True):
        if outcome and (transcript := _transcript(outcome)) and not _breakage(transcript):
            lines = frozenset((outcome.lines or {}).get(source.key, ()))
            found.append(Execution(script, transcript, json.loads(transcript)["classes"], lines))
    return found


def _compare(
    source: ScriptRunner,
    inspecting: bool,
    runner: Runner,
    item: tuple[Version, Sequence[tuple[Script, str]]],
) -> list[tuple[int, str]]:
    version, expected = item
    outcomes = source.run(runner, [script for script, _ in expected], version, inspecting).outcomes
    found = []
    for place, ((script, ours), outcome) in enumerate(zip(expected, outcomes, strict=True)):
        theirs = _transcript(outcome)
        if outcome and _is_mishap(outcome) and version.by_hand:
            theirs = _cut_short(script, ours, outcome)
        if theirs and theirs != ours:
            found.append((place, theirs))
    return found


def _cut_short(script: Script, ours: str, outcome: Outcome) -> str:
    """A process that was ended tells nothing, so the last line is blamed. The proof checks that."""
    last = len(script) - 1
    how = {"timeout": "does not end", "memory": "runs out of memory"}.get(outcome.kind, "crashes")
    earlier = [fact for fact in facts_of(ours) if fact.line < last]
    return json.dumps({"facts": [*earlier, Fact(last, HOLE, "broke", message=how)]})
