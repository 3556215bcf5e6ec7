"""The ways of running a suite, and the job for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from faultbook.execution.jobs import DEFAULT_MEMORY_MB, Job, Program
from faultbook.execution.timing import FACTOR, FLOOR_SECONDS, LOAD_FLOOR_SECONDS
from faultbook.execution.worker.orders import SessionOrder, Stage
from faultbook.mutation.limits import CALL_FLOOR_SECONDS, TEST_FLOOR_SECONDS, allowance
from faultbook.mutation.suite.atlas import Atlas

Manner = Literal["uncollected", "narrow", "direct", "pytest", "as configured"]
"""Calling tests without collecting them; collecting only the chosen; calling those that allow it;
having pytest run them; and that with coverage and xdist's workers, if the project asks for them."""


@dataclass(frozen=True)
class Rung:
    """One way of running the suite."""

    chosen: tuple[int, ...] | None
    """None for the whole session."""
    fork_at: Stage | None
    manner: Manner = "pytest"
    patient: bool = False
    """With the time limits of the gate, which are longer."""

    def tests(self, atlas: Atlas) -> Sequence[int]:
        return range(len(atlas.names)) if self.chosen is None else self.chosen

    def job(self, atlas: Atlas, program: Program, *, keep_going: bool = False) -> Job:
        tests, limits = self.tests(atlas), atlas.subject.limits
        calling = self.manner in ("uncollected", "narrow", "direct")
        direct = [atlas.direct[number] for number in tests] if calling else []
        functions = map(atlas.functions.__getitem__, tests if self.manner == "uncollected" else ())
        least = max(LOAD_FLOOR_SECONDS, limits.seconds or 0)
        session = SessionOrder(
            chosen=self.chosen,
            direct=direct,
            uncollected=list({id(each): each for each in functions}.values()),
            narrow=[atlas.names[number] for number in tests if self.manner == "narrow"],
            shape=atlas.shape,
            seconds=list(self._allowances(atlas, direct)),
            other_seconds=max(least, FACTOR * atlas.total_seconds),
            as_configured=self.manner == "as configured",
            keep_going=keep_going,
            describe=False,
            canaries=None,
        )
        return Job(
            replace(program, tests=atlas.subject.tests),
            (),
            load_seconds=max(least, FACTOR * atlas.load_seconds),
            memory_mb=limits.memory_mb or DEFAULT_MEMORY_MB,
            session=session,
            fork_at=self.fork_at,
        )

    def _allowances(self, atlas: Atlas, direct: Sequence[bool]) -> Iterator[float]:
        slowest = 0.0
        for place, number in enumerate(self.tests(atlas)):
            floor = CALL_FLOOR_SECONDS if direct and direct[place] else TEST_FLOOR_SECONDS
            seconds = atlas.seconds[number]
            yield atlas.subject.limits.seconds or allowance(
                seconds, seconds, slowest, FLOOR_SECONDS if self.patient else floor
            )
            slowest = max(slowest, seconds)


PLAIN = Rung(None, None, "as configured")
