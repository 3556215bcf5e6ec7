"""`strengthen` for one source: search, choose, write the tests, and keep those that are proved."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.authoring.amplify.choosing import Chooser, Pin
from faultbook.authoring.amplify.destination import Destination
from faultbook.authoring.amplify.hunting import Hunt
from faultbook.authoring.amplify.lore import Lore
from faultbook.authoring.amplify.naming import name_of_test, unused
from faultbook.authoring.amplify.proving import Proving
from faultbook.authoring.amplify.rendering import PinWriter
from faultbook.authoring.amplify.seeds import Seeds
from faultbook.authoring.amplify.staging import ScriptStage
from faultbook.authoring.amplify.survey import Survey
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.worker.scripting.language import DOT
from faultbook.mutation.mutants import Mutant
from faultbook.mutation.subjects import Subject
from faultbook.values.display import one_line

_MOST_DIAGNOSED = 10
_WITHHELD = "results that depend on a variable or a file that git ignores are not pinned."
_NO_WAY_IN = (
    "no call could be tried, as no public function or class was seen to reach the survivors with "
    "arguments that can be written as source. A test or a docstring with such a call gives a start."
)


class DraftTest(NamedTuple):
    id: str
    code: str
    pin: Pin


@dataclass
class Amplified:
    tests: Sequence[DraftTest] = ()
    data: bytes = b""
    """The file with them in it."""
    killers: dict[Mutant, DraftTest] = field(default_factory=dict)
    trials: Mapping[Mutant, int] = field(default_factory=dict)
    differing: frozenset[Mutant] = frozenset()
    notes: list[str] = field(default_factory=list)


@dataclass
class Amplifier:
    engine: Engine
    subject: Subject
    seeds: Seeds
    key: str
    destination: Destination

    def run(self, mutants: Sequence[Mutant], seed: int, deadline: float) -> Amplified:
        stage = ScriptStage(self.key, self.subject.sources[self.key], self.seeds.packages)
        import_lines, obstacle = stage.import_lines(self.engine.runner)
        if obstacle:
            return Amplified(notes=[f"it can't be imported outside pytest: {obstacle}"])
        if self.key not in self.seeds.vocabularies:
            return Amplified()
        lore, survey = Lore(self.seeds.vocabularies[self.key]), Survey(stage.source, import_lines)
        hunt = Hunt(self.engine, stage, survey, lore, seed)
        hunt.run([*self.seeds.calls, *self.seeds.examples.get(self.key, ())], mutants, deadline)
        found = Amplified(trials=hunt.trials, differing=frozenset(hunt.leads))
        if time.monotonic() > deadline:
            found.notes.append("the search used up its share of the budget.")
        elif not hunt.trials.total():
            found.notes.append(self._why_no_call(stage, hunt, lore))
        chooser = Chooser(self.engine, stage, survey, hunt)
        pins = chooser.choose()
        found.notes += [_WITHHELD] if chooser.withheld else []
        pins.sort(key=lambda pin: (min(each.start for each in pin.kills), pin.script))
        self._prove(found, pins, lore, stage)
        return found

    def _why_no_call(self, stage: ScriptStage, hunt: Hunt, lore: Lore) -> str:
        own = lore.vocabulary["own"]
        scripts = [each for each in hunt.edits if any(name in each[0] for name in own)]
        scripts.sort(key=hunt.edits.__getitem__)  # the suite's own calls say the most
        for script in scripts[:_MOST_DIAGNOSED]:
            if hindrance := stage.hindrance(self.engine.runner, script):
                shown = one_line("; ".join(script).replace(DOT, "."), 100)
                return f"no call could be tried, so write the tests yourself. `{shown}` {hindrance}"
        return _NO_WAY_IN

    def _draft(self, pins: Sequence[Pin], lore: Lore) -> tuple[list[DraftTest], bytes]:
        names, tests = self.destination.namespace(), []
        for pin in pins:
            name = unused(name_of_test(pin, lore), names.bound)
            names.bound[name] = None
            code = PinWriter(pin, names).function(name, annotated=self.destination.annotated)
            tests.append(DraftTest(f"{self.destination.path}::{name}", code, pin))
        codes = [each.code for each in tests]
        return tests, self.destination.with_tests(codes, names, self.seeds.packages)

    def _prove(self, found: Amplified, pins: Sequence[Pin], lore: Lore, stage: ScriptStage) -> None:
        """A test that is dropped changes the file, so the rest are proved again."""
        while pins:
            tests, data = self._draft(pins, lore)
            proving, ids = Proving(self.subject, self.destination.path, data), [x.id for x in tests]
            killers = {mutant: test for test in reversed(tests) for mutant in test.pin.kills}
            dropped = proving.failing_alone(self.engine, ids)
            if not dropped:
                claims = [(x.id, test.id, stage.files(x)) for x, test in killers.items()]
                killed = proving.killed(self.engine, claims)
                killers = {mutant: test for mutant, test in killers.items() if mutant.id in killed}
                idle = set(ids) - {test.id for test in killers.values()}
                dropped = dict.fromkeys(sorted(idle), "under pytest it kills no mutant")
            dropped = dropped or proving.failing_with_suite(self.engine.runner, ids)
            if not dropped:
                found.tests, found.data, found.killers = tests, data, killers
                return
            for reason in dict.fromkeys(dropped.values()):
                names = ", ".join(x.partition("::")[2] for x in ids if dropped.get(x) == reason)
                found.notes.append(f"left out {names}: {reason}")
            pins = [each.pin for each in tests if each.id not in dropped]
