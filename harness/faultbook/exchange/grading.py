"""Grading candidate repairs, and their pass@k."""

import math
import platform
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice

from faultbook.errors import InputError
from faultbook.exchange.candidates import Candidate, grade_candidate, measure_case
from faultbook.exchange.report_types import CandidateCounts, GradedSample, GradeReport, GradeSummary
from faultbook.exchange.samples import open_samples, read_samples
from faultbook.exchange.tiers import some
from faultbook.execution.process.sandbox import bubblewrap
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.scheduling.shards import WHOLE, Shard, Stamp
from faultbook.gate.report import recorded_at
from faultbook.records.catalogue import Catalogue
from faultbook.records.digests import text_digest
from faultbook.records.nodes import suggestion

DEFAULT_KS = (1, 2, 5, 10, 100)
_LISTED = 20


def grade(
    engine: Engine,
    samples: str,
    *,
    ks: Sequence[int] = (),
    shard: Shard | None = None,
    advance: Callable[[int], object] = lambda total: None,
) -> GradeReport:
    """The report on the file `samples`. `advance` hears the total after each candidate.

    Raises `InputError`, `BaselineError` and `HarnessError`.
    """
    if any(k < 1 for k in ks):
        raise InputError(f"k must be 1 or more, but it is {min(ks)}.")
    project = engine.project
    if project.sandbox:
        bubblewrap(project)
    began, part = recorded_at(), shard or WHOLE
    stamp = shard and Stamp(engine, shard, "grade", k=sorted(set(ks)), sandbox=project.sandbox)
    results: list[GradedSample] = []
    with open_samples(samples) as stream:
        # The whole file is read once before any work, so that a bad last line costs none.
        whole = [(s.id, s.line, text_digest(s.source)) for s in read_samples(stream, samples)]
        paths = _records_of({line: name for name, line, _ in whole}, Catalogue(project), samples)
        own_ids = [name for name, _, _ in part.take(whole)]
        used = sorted({paths[name] for name in own_ids})
        yardsticks = {each.id: each for _, each in engine.map(measure_case, used)}
        own = islice(read_samples(stream, samples), part.index - 1, None, part.count)
        candidates = (Candidate(yardsticks[sample.id], sample) for sample in own)
        for candidate, judgement in engine.map(grade_candidate, candidates, key=_key):
            results.append({"id": candidate.sample.id, "line": candidate.sample.line, **judgement})
            advance(len(own_ids))
    results.sort(key=lambda each: each["line"])
    notes = {name: list(yardsticks[name].notes) for name in sorted(yardsticks)}
    if stamp:  # a part of a case's candidates gives no pass@k
        summary = GradeSummary(pass_at_k={}, cases=_count(results), notes=[])
    else:
        summary = summarise(results, ks)
        summary["notes"] += chain.from_iterable(notes.values())
    report: GradeReport = {
        "format": 1,
        "python": platform.python_version(),
        "recorded_at": began,
        "sandbox": project.sandbox,
        "pass_at_k": summary["pass_at_k"],
        "cases": summary["cases"],
        "notes": summary["notes"],
        "results": results,
    }
    if stamp:
        report["shard"] = stamp.finish(whole, len(whole))
        report["shard"]["notes"] = notes
    return report


def _records_of(ids: Mapping[int, str], catalogue: Catalogue, file: str) -> dict[str, str]:
    """The path of each record by its id, once every line's id is known to name just one."""
    if not ids:
        raise InputError("the file has no samples.", file)
    paths = {name: path for path, name in catalogue.ids.items() if name is not None}
    if absent := {line: name for line, name in ids.items() if name not in paths}:
        raise _unknown_ids(absent, catalogue, file)
    for path in sorted({paths[name] for name in ids.values()}):
        if error := catalogue.duplicate(path):
            raise error
    return paths


def _unknown_ids(absent: Mapping[int, str], catalogue: Catalogue, file: str) -> InputError:
    """Names them together, so that the file is mended in one go."""
    known = [name for name in catalogue.ids.values() if name is not None]
    line, first = min(absent.items())
    hint = suggestion(first, known) or (f' Ids here are like "{known[0]}".' if known else "")
    if others := set(absent.values()) - {first}:
        hint += f" Nor is there a case for {some(others, _LISTED)}."
    if unread := [path for path, name in catalogue.ids.items() if name is None]:
        hint += f" It may be in {unread[0]}, which can't be read: `faultbook check` says why."
    return InputError(f'no case has the id "{first}".{hint}', file, line)


def _key(candidate: Candidate) -> str:
    return f"grade {candidate.yardstick.digest} {text_digest(candidate.sample.source)}"


def pass_at_k(candidates: int, passed: int, k: int) -> float:
    """The chance that k of the candidates, drawn without replacement, include one that passed."""
    draws = math.comb(candidates, k)
    return (draws - math.comb(candidates - passed, k)) / draws


def _count(results: Sequence[GradedSample]) -> dict[str, CandidateCounts]:
    totals = Counter(each["id"] for each in results)
    passes = Counter(each["id"] for each in results if each["passed"])
    return {name: {"candidates": totals[name], "passed": passes[name]} for name in sorted(totals)}


def summarise(results: Sequence[GradedSample], ks: Sequence[int]) -> GradeSummary:
    """There must be at least one result."""
    cases = _count(results)
    fewest, sparse = min((counts["candidates"], name) for name, counts in cases.items())
    summary = GradeSummary(pass_at_k={}, cases=cases, notes=[])
    for k in sorted(set(ks or DEFAULT_KS)):
        if k <= fewest:
            chances = (pass_at_k(each["candidates"], each["passed"], k) for each in cases.values())
            summary["pass_at_k"][str(k)] = math.fsum(chances) / len(cases)
        elif ks:
            note = f"pass@{k} needs {k} candidates for every case, but {sparse} has {fewest}."
            summary["notes"].append(note)
    return summary
