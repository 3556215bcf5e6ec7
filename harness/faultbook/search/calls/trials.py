"""Running calls on a repair and on its candidates, many to a job."""

import marshal
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from faultbook.errors import HarnessError, InputError
from faultbook.execution.decoys import run_on_decoys
from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Outcome, Result, Step
from faultbook.execution.observations import program
from faultbook.execution.runner import Runner
from faultbook.execution.timing import FACTOR, REPAIR_SECONDS, cost
from faultbook.execution.worker.outcomes import UNBUILT
from faultbook.records.builds import Build
from faultbook.records.model import Contract, Limits, Tolerance
from faultbook.search import instrument
from faultbook.search.calls import sequences
from faultbook.search.calls.probes import find_module, probed_files
from faultbook.search.inputs import clues
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.members import Interface, read_interface
from faultbook.search.inputs.objects import ObjectDomain
from faultbook.search.inputs.relaxations import relaxations
from faultbook.search.variation.parts import walk
from faultbook.search.variation.shapes import Stray
from faultbook.secrets.masking import holds_secret
from faultbook.syntax.parsing import find_function, parse
from faultbook.values.plain import Unsupported, decode

if TYPE_CHECKING:
    from faultbook.search.recorder import CallReport

HANGS = ("timeout", "memory")
TRIAL_SECONDS = 0.1
_TRIAL_MEMORY_MB = 256.0
_SURROGATE = re.compile("[\ud800-\udfff]")
# Blocks that a call may run. Counting ends a loop sooner than a clock, and repeatably.
_FUEL = 20_000
_READABLE = 2000  # Characters of a result, past which nobody could review a check.
_NUMBERS_A_FILE = 1 << 16  # Keeps the numbers of different files' blocks apart.
_NOISE_SECONDS = 0.05
"""Page faults add milliseconds to a few calls, which must not change what a seed gives."""


@dataclass(eq=False)
class CallTrial:
    """What the instrumented repair did on one call."""

    call: Call
    stray: Stray
    outcome: Outcome
    excluded: bool = False
    """`requires` does not hold, so nothing ran."""
    refused: bool = False
    """It raised on purpose."""
    usable: bool = False
    """The outcome is one that a check can expect."""
    private: bool = False
    """The outcome holds a secret or depends on an ignored file, so it is not usable."""
    touched: bool = False
    """It changed its arguments."""
    blocks: Mapping[int, int] = field(default_factory=dict)
    """How often each block ran."""
    sides: Mapping[int, int] = field(default_factory=dict)
    """The ways in which each comparison came out, as the recorder's bits."""
    gaps: Mapping[int, float] = field(default_factory=dict)
    """For each comparison, its left side minus its right where they came closest."""
    breaches: bool = False
    """Its result breaks the contract's `ensures`."""
    novel: bool = False
    """It did something that no earlier call had done."""


def entry_source(runner: Runner, repair: Build, entry: str) -> str:
    """The text of the module that holds the entry, or nothing if that is not in the project."""
    module = entry.rpartition(":")[0]
    if not module:
        return repair.source
    found = find_module(runner, module)
    return found[1] if found else ""


class SearchSubject:
    """A repair under one contract, with the calls that are known to suit it."""

    def __init__(
        self,
        runner: Runner,
        repair: Build,
        contract: Contract,
        known: Sequence[Call],
        *,
        limits: Limits | None = None,
        related: Sequence[str] = (),
        path: str = "",
        edited: Sequence[str] = (),
        interface: Interface | None = None,
        opaque: bool = False,
    ) -> None:
        """`related` are further sources to take constants from. `path` is for messages.

        `edited` are the other files that a candidate changes. With `opaque`, a result that has no
        plain form is usable: the call must only return.
        """
        assert contract.entry
        self.runner, self.repair = runner, repair
        self.contract, self.entry = contract, contract.entry
        self.known = list({call.key: call for call in known}.values())
        self.limits, self.path = limits or Limits(), contract.path or path
        self.tolerance = contract.tolerance or Tolerance()
        self.instrumented = instrument.Instrumented(repair.source)
        probed = probed_files(runner, repair, self.entry, edited)
        self.sources = [*probed.values(), repair.source]
        self._probed = {
            file: instrument.Instrumented(text, number * _NUMBERS_A_FILE).as_import()
            for number, (file, text) in enumerate(probed.items(), 1)
        }
        constants = clues.constants([repair.source, *related, *probed.values()])
        home = entry_source(runner, repair, self.entry)
        self.interface = interface or read_interface(home, self.entry)
        self.makes_objects = bool(self.interface.members) or any(c.moves for c in self.known)
        tree, name = parse(home), self.entry.rpartition(":")[2]
        self.domain: Domain
        if self.makes_objects:
            argued = {
                method: relaxations(self.sources, find_function(tree, f"{name}.{method}"))
                for method in {"__init__", *(m.name for call in known for m in call.moves)}
            }
            self.domain = ObjectDomain(
                contract, known, self.interface, constants, self.path, argued
            )
        else:
            own = relaxations(self.sources, find_function(tree, name))
            parameters = self.interface.parameters
            self.domain = Domain(contract, self.known, parameters, constants, self.path, own)
        self._opaque = opaque
        self.fuel, self.seconds, self.readable = 1 << 40, 10.0, 1 << 20
        self._traced, self._spent = 0, 0.0

    def batch(self, seconds: float, least: int, most: int) -> int:
        """How many calls fit in this time, going by those traced so far."""
        pace = (self._spent - _NOISE_SECONDS) / max(self._traced, 1)
        return most if pace * most <= seconds else max(least, int(seconds / pace))

    def calibrate(self, trials: Sequence[CallTrial]) -> None:
        """Sets the limits of further trials from those of the known calls."""
        usable = [trial for trial in trials if trial.usable]
        self.fuel = max([_FUEL, *(5 * sum(trial.blocks.values()) for trial in usable)])
        self.seconds = max([TRIAL_SECONDS, *(3 * cost(trial.outcome) for trial in usable)])
        self.readable = max([_READABLE, *(4 * len(repr(trial.outcome.value)) for trial in usable)])

    def _job(self, build: Build, entry: str, steps: Sequence[Step], memory: float) -> Job:
        loaded = program(build, self.repair, entry, self.runner.read)
        memory = self.limits.memory_mb or memory
        return Job(loaded, steps, load_seconds=REPAIR_SECONDS / 6, memory_mb=memory, made_up=True)

    def run(
        self,
        build: Build,
        calls: Sequence[Call],
        seconds: Sequence[float],
        stop: Callable[[int, Outcome], bool] | None = None,
    ) -> Result:
        """The code as it is, in fresh state."""
        steps = [Step(call.packed, limit) for call, limit in zip(calls, seconds, strict=True)]
        result = self.runner.run(self._job(build, self.entry, steps, DEFAULT_MEMORY_MB), stop)
        for call, outcome in zip(calls, result.outcomes, strict=True):
            if outcome and call.moves:
                sequences.keep_last_step(outcome)
            if outcome:
                self._put_in_order(outcome)
        return result

    def _put_in_order(self, outcome: Outcome) -> None:
        """So that another order is no difference, where the contract allows any."""
        if self.contract.unordered and type(outcome.value) is list:
            outcome.value.sort(key=repr)

    def breach(self, call: Call, outcome: Outcome) -> str | None:
        """How a result breaks the contract's `ensures`, if it does."""
        if not self.contract.ensures or (self.makes_objects and not call.moves):
            return None
        return sequences.breach(self.contract, call, outcome)

    def replay(
        self,
        build: Build,
        trials: Sequence[CallTrial],
        stop: Callable[[int, Outcome], bool] | None = None,
        floor: float = TRIAL_SECONDS,
    ) -> Sequence[Outcome | None]:
        """The calls of these trials, each with a limit in proportion to what the repair took."""
        limits = [self.limit(trial, floor) for trial in trials]
        return self.run(build, [trial.call for trial in trials], limits, stop).outcomes

    def limit(self, trial: CallTrial, floor: float = TRIAL_SECONDS) -> float:
        return max(floor, FACTOR * cost(trial.outcome))

    def trace(
        self,
        calls: Sequence[tuple[Call, Stray]],
        deadline: float,
        other: instrument.Instrumented | None = None,
    ) -> list[CallTrial]:
        """The instrumented repair, or `other`. Calls that the deadline cuts off give no trial."""
        source = (other or self.instrumented).source(self.entry, self.contract.requires, self.fuel)
        steps = [Step(sequences.for_recorder(call), self.seconds) for call, _ in calls]
        build = replace(self.repair, source=source, others=self._probed)
        job = self._job(build, instrument.ENTRY, steps, _TRIAL_MEMORY_MB)
        result = self.runner.run(job, lambda *_: time.monotonic() > deadline)
        if result.load.kind != "returned":
            if other:
                return []
            raise HarnessError(f"the repair does not load for the search: {result.load.detail}")
        # Without the deadline, which would leave the last calls with nothing to compare.
        taken = replace(job, steps=steps[: sum(map(bool, result.outcomes))])
        decoyed = None if other else run_on_decoys(self.runner, taken)
        trials = []
        for at, (call, outcome) in enumerate(zip(calls, result.outcomes, strict=True)):
            if outcome:
                depends = decoyed and _ending(decoyed.outcomes[at]) != _ending(outcome)
                trial = self._trial(*call, outcome)
                if trial.usable and (depends or holds_secret([outcome.value, trial.call.data])):
                    trial.usable, trial.private = False, True
                trials.append(trial)
        costs = [cost(trial.outcome) for trial in trials if not trial.excluded]
        self._traced, self._spent = self._traced + len(costs), self._spent + sum(costs)
        return trials

    def _trial(self, call: Call, stray: Stray, outcome: Outcome) -> CallTrial:
        if outcome.kind != "returned":
            return CallTrial(call, stray, outcome, excluded=UNBUILT in outcome.classes)
        report: CallReport = marshal.loads(outcome.value)
        trial = CallTrial(call, stray, outcome, touched=report["touched"])
        trial.blocks, trial.sides, trial.gaps = report["blocks"], report["sides"], report["gaps"]
        # So far the outcome is that of the recorder. It becomes that of the repair.
        outcome.value = None
        outcome.errors = {at: (classes, "", "") for at, classes in report["refusals"].items()}
        match report["kind"]:
            case "returned":
                text = repr(report["value"])
                if len(text) < 4 * self.readable:
                    outcome.value = decode(report["value"])
                else:
                    outcome.value = Unsupported("a very large value")
                if len(text) < self.readable and _is_plain(outcome.value, text):
                    trial.breaches = bool(self.breach(call, outcome))
                    trial.usable = not trial.breaches
                    self._put_in_order(outcome)
                else:
                    trial.usable = self._opaque and type(outcome.value) is Unsupported
            case "raised" | "refused":
                outcome.kind, outcome.classes = "raised", report["value"]
                trial.usable = trial.refused = report["kind"] == "refused"
            case "timeout":
                outcome.kind = "timeout"
            case "excluded":
                outcome.kind, trial.excluded = "skipped", True
            case "misspelt":
                raise InputError(f"requires can't be evaluated: {report['value']}.", self.path)
        return trial


def _ending(outcome: Outcome | None) -> str | None:
    """What a check would expect, from the recorder's outcome."""
    if not outcome or outcome.kind != "returned":
        return None
    report: CallReport = marshal.loads(outcome.value)
    return repr((report["kind"], report["value"], report["refusals"]))


def _is_plain(value: Any, text: str) -> bool:
    """Whether a record can hold a value. Its encoded `text` mostly saves walking it."""
    if "$unsupported" not in text and "\\ud" not in text and "$set" not in text:
        return type(value) is not Unsupported
    return not any(
        type(part) is Unsupported or (type(part) is str and _SURROGATE.search(part))
        for _, part in walk(value)
    )
