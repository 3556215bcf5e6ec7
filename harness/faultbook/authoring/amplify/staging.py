"""Running scripts through the engine, on the unchanged code and on its mutants."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple

from faultbook.execution.decoys import run_on_decoys
from faultbook.execution.jobs import Job, Outcome, Program, Result, Step
from faultbook.execution.runner import Runner
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.scripting.language import HOLE, Fact, Rehearsal, Script, Transcript
from faultbook.mutation.mutants import Mutant
from faultbook.records.builds import file_bytes
from faultbook.secrets.masking import holds_secret, mask

_ENTRY = "faultbook.execution.worker.scripting.running:run_script"
_SECONDS = 0.25
_MEMORY_MB = 512.0
_MOST_MISHAPS = 3
"""Timeouts and crashes, after which the rest of a job is left out."""
_BATCH = 250
_HASH_SEEDS = range(1, 7)


class Specimen(NamedTuple):
    """A script, and what the unchanged code does with it."""

    script: Script
    transcript: str
    classes: Sequence[str | None]
    lines: frozenset[int]
    """Of the source, which it runs."""


@dataclass(frozen=True)
class ScriptStage:
    """One source file, ready for scripts."""

    key: str
    source: str
    packages: tuple[str, ...]

    def files(self, mutant: Mutant) -> dict[str, bytes]:
        return {self.key: file_bytes(self.key, mutant.apply(self.source), b"")}

    def _job(self, scripts: Sequence[Script], mutant: Mutant | None, inspecting: bool) -> Job:
        rehearsals = (Rehearsal(each, self.packages, inspecting, not mutant) for each in scripts)
        steps = [Step(tuple(each), _SECONDS, "entry") for each in rehearsals]
        program = Program(_ENTRY, path=self.key, files=self.files(mutant) if mutant else {})
        return Job(program, steps, memory_mb=_MEMORY_MB, made_up=True)

    def run(
        self, runner: Runner, scripts: Sequence[Script], mutant: Mutant | None, inspecting: bool
    ) -> Result:
        job, mishaps = self._job(scripts, mutant, inspecting), count(1)

        def stop(index: int, outcome: Outcome) -> bool:
            return outcome.kind not in ("returned", "raised") and next(mishaps) >= _MOST_MISHAPS

        return runner.run(replace(job, trace=not mutant), stop)

    def import_lines(self, runner: Runner) -> tuple[frozenset[int], str | None]:
        """Those that run as the source is imported, and why it can't be if that is so."""
        load = self.run(runner, (), None, False).load
        lines = frozenset((load.lines or {}).get(self.key, ()))
        return lines, None if load.kind == "returned" else load.reason

    def scout(self, engine: Engine, scripts: Sequence[Script], inspecting: bool) -> list[Specimen]:
        """Without the scripts that break, hang or have to do with the outside world."""
        starts = range(0, len(scripts), _BATCH)
        batches = [(start, scripts[start : start + _BATCH]) for start in starts]
        done = sorted(engine.map(partial(_scout, self, inspecting), batches), key=lambda x: x[0][0])
        return [each for _, specimens in done for each in specimens]

    def hindrance(self, runner: Runner, script: Script) -> str | None:
        """Why `scout` leaves the script out, if it does."""
        (outcome,) = self.run(runner, [script], None, False).outcomes
        if not outcome or outcome.kind != "returned":
            return f"did not return: {outcome.reason}" if outcome else None
        if outcome.value is None:
            return "uses a file, a process, the network, the clock, chance or the environment."
        if broken := _breakage(json.loads(outcome.value)):
            return mask(f"raises {broken.text}: {broken.message}")
        return None

    def contest(
        self, engine: Engine, work: Mapping[Mutant, Sequence[Specimen]], inspecting: bool
    ) -> Iterator[tuple[Mutant, list[tuple[Specimen, str]]]]:
        """Each mutant, with its transcript of each script on which that is not the same."""
        items = [
            (mutant, [(each.script, each.transcript) for each in specimens])
            for mutant, specimens in work.items()
            if specimens
        ]
        for (mutant, _), found in engine.map(partial(_contest, self, inspecting), items):
            yield mutant, [(work[mutant][place], transcript) for place, transcript in found]

    def steady(self, runner: Runner, specimens: Sequence[Specimen]) -> list[Specimen]:
        """Those that do the same in new processes, in which sets and addresses are different."""
        kept = list(specimens)
        try:
            for seed in _HASH_SEEDS:
                runner.use_hash_seed(seed)
                kept.reverse()
                outcomes = self.run(runner, [each.script for each in kept], None, False).outcomes
                pairs = zip(kept, outcomes, strict=True)
                kept = [each for each, seen in pairs if _transcript(seen) == each.transcript]
        finally:
            runner.use_hash_seed(0)
        return kept

    def public(self, runner: Runner, specimens: Sequence[Specimen]) -> list[Specimen]:
        """Those that hold no secret and depend on no ignored file. The runner has run them."""
        kept = [x for x in specimens if not holds_secret([x.script, json.loads(x.transcript)])]
        decoyed = run_on_decoys(runner, self._job([x.script for x in kept], None, False))
        if not decoyed:
            return kept
        pairs = zip(kept, decoyed.outcomes, strict=True)
        return [specimen for specimen, seen in pairs if _transcript(seen) == specimen.transcript]


def _transcript(outcome: Outcome | None) -> str | None:
    return outcome.value if outcome and outcome.kind == "returned" else None


def _breakage(transcript: Transcript) -> Fact | None:
    """The exception that a line raised, and that the package did not mean."""
    facts = (Fact(*each) for each in transcript["facts"])
    return next((each for each in facts if each.kind == "broke" and each.view == HOLE), None)


def _scout(
    stage: ScriptStage, inspecting: bool, runner: Runner, batch: tuple[int, Sequence[Script]]
) -> list[Specimen]:
    scripts, found = batch[1], []
    outcomes = stage.run(runner, scripts, None, inspecting).outcomes
    for script, outcome in zip(scripts, outcomes, strict=True):
        if outcome and (text := _transcript(outcome)):
            transcript = json.loads(text)
            if not _breakage(transcript):
                lines = frozenset((outcome.lines or {}).get(stage.key, ()))
                found.append(Specimen(script, text, transcript["classes"], lines))
    return found


def _contest(
    stage: ScriptStage,
    inspecting: bool,
    runner: Runner,
    item: tuple[Mutant, Sequence[tuple[Script, str]]],
) -> list[tuple[int, str]]:
    mutant, expected = item
    outcomes = stage.run(runner, [script for script, _ in expected], mutant, inspecting).outcomes
    transcripts = enumerate(map(_transcript, outcomes))
    return [(place, text) for place, text in transcripts if text and text != expected[place][1]]
