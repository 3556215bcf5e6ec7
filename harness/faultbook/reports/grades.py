"""What `grade` found, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping

from faultbook.exchange.report_types import Catches, GradeReport
from faultbook.exchange.tiers import some
from faultbook.reports.text import counted, printable, table
from faultbook.values.display import one_line

_LISTED = 10
_LABEL_WIDTH = 40


def grade_lines(report: GradeReport) -> Iterator[str]:
    results = report["results"]
    known = Counter(result["id"] for result in results if result["behaves_as"])
    unloaded = Counter(result["id"] for result in results if not result["loaded"])
    catches = {name: _best(checks) for name, checks in report.get("caught_by", {}).items()}
    rows = [
        (
            name,
            case["candidates"],
            case["passed"],
            known[name],
            unloaded[name],
            catches.get(name, ""),
        )
        for name, case in report["cases"].items()
    ]
    header = ("case", "candidates", "passed", "as a known bug", "did not load", "caught most by")
    yield from table(header, rows)
    passed = sum(result["passed"] for result in results)
    yield f"{passed:,} of {counted(len(results), 'candidate')} passed."
    yield _estimates(report["pass_at_k"])
    yield from _original_lines(report)
    if "groups" in report:
        groups = [
            (
                value,
                group["cases"],
                group["candidates"],
                group["passed"],
                _estimates(group["pass_at_k"]),
            )
            for value, group in report["groups"].items()
        ]
        yield from table((printable(report["by"]), "cases", "candidates", "passed", ""), groups)
    if skipped := report.get("skipped"):
        samples = counted(sum(skipped.values()), "sample")
        yield printable(f"Skipped {samples}, since there is no case for {some(skipped, _LISTED)}.")
    yield from (printable(f"note: {note}") for note in report["notes"])


def _best(checks: Mapping[str, Catches]) -> str:
    label = max(checks, key=lambda name: checks[name]["caught"])
    return f"{one_line(label, _LABEL_WIDTH)} ({checks[label]['caught']:,})"


def _estimates(shares: Mapping[str, float]) -> str:
    return "  ".join(f"pass@{k} {share:.4f}" for k, share in shares.items())


def _original_lines(report: GradeReport) -> Iterator[str]:
    if "pass_at_k_original" not in report:
        return
    yield f"On the original checks alone: {_estimates(report['pass_at_k_original'])}"
    slipped = [
        result
        for result in report["results"]
        if result.get("passed_original") and not result["passed"]
    ]
    if slipped:
        yield f"{counted(len(slipped), 'candidate')} passed those, but failed a generated check:"
    for result in slipped[:_LISTED]:
        yield printable(
            f"  line {result['line']}, {result['id']}, {result['failed'][0]}: {result['reason']}"
        )
    if len(slipped) > _LISTED:
        yield f"  and {len(slipped) - _LISTED:,} more, which --json lists."
