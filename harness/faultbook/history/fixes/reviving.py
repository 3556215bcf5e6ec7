"""The last way to put a bug back, where its functions have been written anew since the fix."""

from typing import NamedTuple

from faultbook.execution.runner import Runner
from faultbook.history.carry import Lost
from faultbook.history.fixes.catching import BugBench, Catch, Catcher
from faultbook.history.fixes.fix import Fix, product_changes, put_back_whole
from faultbook.history.fixes.regressions import RegressionTests
from faultbook.history.fixes.sessions import SuiteToday
from faultbook.records.model import Implementation
from faultbook.vcs.lineage import Lineage


class Revival(NamedTuple):
    bench: BugBench
    catch: Catch


def revive(
    runner: Runner, fix: Fix, lineage: Lineage, suite: tuple[str, ...], today: SuiteToday | None
) -> Revival | None:
    """The old functions come back whole, if one of the fix's own tests shows the bug in them.

    That test must fail with the functions as they were before the fix, and pass with them as the
    fix left them. So it does not fail merely because they are old.
    """
    own = RegressionTests(fix, lineage)
    if not own.units:
        return None
    try:
        bench = BugBench(runner, put_back_whole(product_changes(fix), lineage, fix.id))
        catch = Catcher(bench, own, suite, today).catch()
    except Lost:
        return None
    caught = catch.alone if catch else ()
    if caught and bench.bug.control:
        fixed = Implementation("control", edits=bench.bug.control)
        run = bench.run(fixed, [each.check.label for each in caught])
        caught = [each for each, seen in zip(caught, run.observations, strict=True) if seen.passed]
    return Revival(bench, Catch([each.check.label for each in caught], caught)) if caught else None
