"""Choosing the kills that meet the whole suite as well.

A kill comes from a test that ran without those before it. In the suite's own order one of those
could have made it lenient, or a hook could forgive its failure. No control shows that, so a share
of the time goes to running killed mutants the plain way, one for each killing test. If one passes,
that test kills nothing out of order from then on, and all its kills are tried again.
"""

from collections.abc import Mapping

from faultbook.mutation.mutant_result import MutantResult, Trial

_SHARE = 0.04
_SHORT_RUN_SECONDS = 4.0
"""Of one core. A shorter run spends the rest of this too, and so checks all its killers."""


def kills_to_audit(results: Mapping[Trial, MutantResult], suite_seconds: float) -> list[Trial]:
    """Of one suite's results. Those of an earlier run lead to the same choice."""
    by_killer: dict[str, list[Trial]] = {}
    for trial, result in results.items():
        if result.status == "Killed" and result.killers:
            by_killer.setdefault(result.killers[0].partition("#")[0], []).append(trial)
    spent = sum(result.seconds for result in results.values())
    count = int(max(_SHARE * spent, _SHORT_RUN_SECONDS - spent) / suite_seconds)
    # The test with most kills has most at stake.
    groups = sorted(by_killer.items(), key=lambda item: (-len(item[1]), item[0]))[:count]
    return [min(trials) for _, trials in groups if not any(results[x].in_order for x in trials)]
