"""What the results of a batch add up to. `merge` does the same sums on those of its shards."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from faultbook.exchange.report_types import (
    CandidateCounts,
    Catches,
    GradedGroup,
    GradedSample,
    GradeSummary,
)

DEFAULT_KS = (1, 2, 5, 10, 100)  # those that papers report


def pass_at_k(candidates: int, passed: int, k: int) -> float:
    """The chance that k of the candidates, drawn without replacement, include one that passed."""
    # Whole numbers up to the last division, so that no rounding builds up for a large k.
    draws = math.comb(candidates, k)
    return (draws - math.comb(candidates - passed, k)) / draws


def count_cases(results: Sequence[GradedSample]) -> dict[str, CandidateCounts]:
    totals = Counter(result["id"] for result in results)
    passes = Counter(result["id"] for result in results if result["passed"])
    return {name: {"candidates": totals[name], "passed": passes[name]} for name in sorted(totals)}


def summarise(results: Sequence[GradedSample], ks: Sequence[int], by: str | None) -> GradeSummary:
    """There must be at least one result."""
    cases = count_cases(results)
    summary = GradeSummary(
        pass_at_k=_estimates(cases, ks),
        cases=cases,
        notes=_shortfalls(cases, ks, ""),
        caught_by=_catches(results),
    )
    if any("passed_original" in result for result in results):
        lenient: list[GradedSample] = [
            {**result, "passed": result.get("passed_original", result["passed"])}
            for result in results
        ]
        summary["pass_at_k_original"] = _estimates(count_cases(lenient), ks)
    if by is not None:
        groups: dict[str, list[GradedSample]] = {}
        for result in results:
            groups.setdefault(result["group"], []).append(result)
        summary["by"], summary["groups"] = by, {}
        for value, members in sorted(groups.items()):
            own = count_cases(members)
            summary["groups"][value] = GradedGroup(
                cases=len(own),
                candidates=len(members),
                passed=sum(result["passed"] for result in members),
                pass_at_k=_estimates(own, ks),
            )
            summary["notes"] += _shortfalls(own, ks, f" where {by} is {value}")
    return summary


def _estimates(cases: Mapping[str, CandidateCounts], ks: Sequence[int]) -> dict[str, float]:
    counts = [(case["candidates"], case["passed"]) for case in cases.values()]
    return {
        str(k): math.fsum(pass_at_k(total, passed, k) for total, passed in counts) / len(counts)
        for k in sorted(set(ks or DEFAULT_KS))
        if k <= min(total for total, _ in counts)
    }


def _shortfalls(cases: Mapping[str, CandidateCounts], ks: Sequence[int], where: str) -> list[str]:
    fewest, sparse = min((counts["candidates"], name) for name, counts in cases.items())
    return [
        f"pass@{k} needs {k} candidates for every case, but {sparse} has {fewest}{where}."
        for k in sorted(set(ks))
        if k > fewest
    ]


def _catches(results: Sequence[GradedSample]) -> dict[str, dict[str, Catches]]:
    """A candidate that did not load was caught by no check in particular."""
    found: dict[str, dict[str, Catches]] = {}
    for result in results:
        for label in result["failed"] if result["loaded"] else ():
            counts = found.setdefault(result["id"], {}).setdefault(
                label, Catches(caught=0, alone=0)
            )
            counts["caught"] += 1
            counts["alone"] += len(result["failed"]) == 1
    return dict(sorted(found.items()))
