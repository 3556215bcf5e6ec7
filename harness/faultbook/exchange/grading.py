"""Grading candidate repairs, and their pass@k."""

import math
import platform
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.candidates import Candidate, baseline, grade_candidate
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
) -> dict[str, Any]:
    """The report on the file `samples`. `advance` hears the total after each candidate.

    Raises `InputError`, `BaselineError` and `HarnessError`.
    """
    if any(k < 1 for k in ks):
        raise InputError(f"k must be 1 or more, but it is {min(ks)}.")
    project = engine.project
    if project.sandbox:
        bubblewrap(project)
    header = {
        "format": 1,
        "python": platform.python_version(),
        "recorded_at": recorded_at(),
        "sandbox": project.sandbox,
    }
    catalogue = Catalogue(project)
    paths = {name: path for path, name in catalogue.ids.items() if name is not None}
    part = shard or WHOLE
    stamp = shard and Stamp(engine, shard, "grade", k=sorted(set(ks)), sandbox=project.sandbox)
    with open_samples(samples) as stream:
        # The whole file is read once before any work, so that a bad last line costs none.
        results: list[dict[str, Any]] = [
            {"id": each.id, "line": each.line} for each in read_samples(stream, samples)
        ]
        if not results:
            raise InputError("the file has no samples.", samples)
        _require_cases(results, catalogue, samples)
        used = sorted({paths[each["id"]] for each in results})
        if error := next(filter(None, map(catalogue.duplicate, used)), None):
            raise error
        given = read_samples(stream, samples) if shard else ()
        whole = [(each.id, each.line, text_digest(each.source)) for each in given]
        results = list(part.take(results))
        used = sorted({paths[each["id"]] for each in results})
        baselines = {each.id: each for _, each in engine.map(baseline, used)}
        own = islice(read_samples(stream, samples), part.index - 1, None, part.count)
        candidates = (
            Candidate(baselines[each.id], each.source, index) for index, each in enumerate(own)
        )
        for candidate, result in engine.map(grade_candidate, candidates, key=_key):
            results[candidate.index] |= result
            advance(len(results))
    if stamp:
        notes = {name: list(baselines[name].notes) for name in sorted(baselines)}
        header["shard"] = stamp.finish(whole, len(whole)) | {"notes": notes}
        # A part of a case's candidates gives no pass@k.
        cases = summarise(results)["cases"] if results else {}
        return header | {"pass_at_k": {}, "cases": cases, "notes": [], "results": results}
    scores = summarise(results, ks)
    scores["notes"] += [note for name in sorted(baselines) for note in baselines[name].notes]
    return header | scores | {"results": results}


def _require_cases(results: Sequence[Mapping[str, Any]], catalogue: Catalogue, file: str) -> None:
    """Names the unknown ids together, so that the file is mended in one go."""
    known = [name for name in catalogue.ids.values() if name is not None]
    absent = {each["id"] for each in results}.difference(known)
    if not absent:
        return
    first = next(each for each in results if each["id"] in absent)
    hint = suggestion(first["id"], known) or (f' Ids here are like "{known[0]}".' if known else "")
    if others := absent - {first["id"]}:
        hint += f" Nor is there a case for {some(others, _LISTED)}."
    if unread := [path for path, name in catalogue.ids.items() if name is None]:
        hint += f" It may be in {unread[0]}, which can't be read: `faultbook check` says why."
    raise InputError(f'no case has the id "{first["id"]}".{hint}', file, first["line"])


def _key(candidate: Candidate) -> str:
    return f"grade {candidate.baseline.digest} {text_digest(candidate.source)}"


def pass_at_k(candidates: int, passed: int, k: int) -> float:
    """The chance that k of the candidates, drawn without replacement, include one that passed."""
    draws = math.comb(candidates, k)
    return (draws - math.comb(candidates - passed, k)) / draws


def summarise(results: Iterable[Mapping[str, Any]], ks: Sequence[int] = ()) -> dict[str, Any]:
    """The report's `pass_at_k`, `cases` and `notes`, for at least one result."""
    counts = Counter((each["id"], each["passed"]) for each in results)
    cases = {
        name: (counts[name, True] + counts[name, False], counts[name, True])
        for name in sorted({name for name, _ in counts})
    }
    fewest, sparse = min((total, name) for name, (total, _) in cases.items())
    return {
        "pass_at_k": {
            str(k): math.fsum(pass_at_k(*each, k) for each in cases.values()) / len(cases)
            for k in sorted(set(ks or DEFAULT_KS))
            if k <= fewest
        },
        "cases": {name: {"candidates": n, "passed": c} for name, (n, c) in cases.items()},
        "notes": [
            f"pass@{k} needs {k} candidates for every case, but {sparse} has {fewest}."
            for k in sorted(set(ks))
            if k > fewest
        ],
    }
