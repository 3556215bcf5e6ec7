"""Grading a whole file of samples, or one shard of it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal, get_args

from faultbook.errors import InputError
from faultbook.exchange.grading.candidates import (
    CASE_FIELDS,
    Candidate,
    Yardstick,
    grade_candidate,
    measure_case,
)
from faultbook.exchange.grading.lookup import find_records
from faultbook.exchange.grading.samples import Sample, open_samples, read_samples
from faultbook.exchange.grading.summary import count_cases, summarise
from faultbook.exchange.report_types import GradedSample, GradeReport, GradeSummary, Judgement
from faultbook.execution.scheduling.engine import Engine
from faultbook.execution.scheduling.shards import WHOLE, Shard, Stamp
from faultbook.gate.report import recorded_at
from faultbook.records.catalogue import Catalogue
from faultbook.records.digests import text_digest
from faultbook.records.nodes import suggestion

OnUnknown = Literal["error", "skip"]
ON_UNKNOWN = get_args(OnUnknown)


@dataclass
class _Contents:
    """What a first reading learns, so that a bad last line costs no work."""

    marks: list[tuple[str, int, str]] = field(default_factory=list)
    """Each sample's name, line and digest."""
    first_lines: dict[str, int] = field(default_factory=dict)
    fields: set[str] = field(default_factory=set)


def _contents(samples: Iterable[Sample]) -> _Contents:
    found = _Contents()
    for sample in samples:
        whole = f"{sample.continues} {sample.fields} {sample.text}"
        found.marks.append((sample.name, sample.line, text_digest(whole)))
        found.first_lines.setdefault(sample.name, sample.line)
        found.fields.update(sample.fields)
    return found


def grade(
    engine: Engine,
    samples: str,
    *,
    ks: Sequence[int] = (),
    by: str | None = None,
    unknown: OnUnknown = "error",
    shard: Shard | None = None,
    advance: Callable[[int], object] = lambda total: None,
) -> GradeReport:
    """The report on the file `samples`. `advance` hears the total after each candidate.

    Raises `InputError`, `BaselineError` and `HarnessError`.
    """
    _check_options(ks, unknown)
    project = engine.project
    began, part = recorded_at(), shard or WHOLE
    stamp = shard and Stamp(
        engine, shard, "grade", k=sorted(set(ks)), sandbox=project.sandbox, by=by, unknown=unknown
    )
    with open_samples(samples) as stream:
        contents = _contents(read_samples(stream, samples))
        paths = find_records(
            contents.first_lines, Catalogue(project), samples, skip_unknown=unknown == "skip"
        )
        if by is not None and by not in (offered := contents.fields | set(CASE_FIELDS)):
            raise InputError(f'no sample has a field "{by}".{suggestion(by, offered)}', samples)
        known = [name for name, _, _ in contents.marks if name in paths]
        own_names = part.take(known)
        by_path = dict(engine.map(measure_case, sorted({paths[name] for name in own_names})))
        usable = (sample for sample in read_samples(stream, samples) if sample.name in paths)
        own = islice(usable, part.index - 1, None, part.count)
        pairs = ((by_path[paths[sample.name]], sample) for sample in own)
        results = _results(engine, pairs, by, lambda: advance(len(own_names)))
    notes = dict(sorted((yardstick.id, list(yardstick.notes)) for yardstick in by_path.values()))
    if stamp:  # a part of a case's candidates gives no pass@k
        summary = GradeSummary(pass_at_k={}, cases=count_cases(results), notes=[])
    else:
        summary = summarise(results, ks, by)
        summary["notes"] += chain.from_iterable(notes.values())
    report: GradeReport = {
        "format": 1,
        "python": engine.python_version,
        "recorded_at": began,
        "sandbox": project.sandbox,
        "sandbox_level": engine.level,
        **summary,  # type: ignore[typeddict-item]  # mypy wants the optional keys too
        "results": results,
    }
    if unknown == "skip":
        report["skipped"] = dict(Counter(n for n, _, _ in contents.marks if n not in paths))
    if stamp:
        report["shard"] = stamp.finish(contents.marks, len(known))
        report["shard"]["notes"] = notes
    return report


def _check_options(ks: Sequence[int], unknown: str) -> None:
    if any(k < 1 for k in ks):
        raise InputError(f"k must be 1 or more, but it is {min(ks)}.")
    if unknown not in ON_UNKNOWN:
        raise InputError(f'unknown must be "error" or "skip", but it is "{unknown}".')


def _results(
    engine: Engine,
    pairs: Iterable[tuple[Yardstick, Sample]],
    by: str | None,
    advance: Callable[[], object],
) -> list[GradedSample]:
    """In input order. A sample's other fields stay here, and are never sent to an executor."""
    waiting: dict[int, Sample] = {}

    def candidates() -> Iterator[Candidate]:
        for number, (yardstick, sample) in enumerate(pairs):
            waiting[number] = sample
            text = sample.text if len(sample.text) <= yardstick.longest else None
            yield Candidate(yardstick, number, text, sample.continues)

    results = {}
    for candidate, judgement in engine.map(grade_candidate, candidates(), key=_key):
        sample = waiting.pop(candidate.number)
        results[candidate.number] = _result(candidate.yardstick, sample, judgement, by)
        advance()
    return [results[number] for number in sorted(results)]


def _key(candidate: Candidate) -> str:
    answer = "too long" if candidate.text is None else text_digest(candidate.text)
    return f"grade {candidate.yardstick.digest} {candidate.continues} {answer}"


def _result(
    yardstick: Yardstick, sample: Sample, judgement: Judgement, by: str | None
) -> GradedSample:
    result: GradedSample = {"id": yardstick.id, "line": sample.line, **judgement}  # type: ignore[typeddict-item]
    if yardstick.generated:
        result["passed_original"] = yardstick.generated.issuperset(judgement["failed"])
    extra = dict(sample.fields)
    if sample.name == yardstick.id:
        del extra[sample.name_field]
    if extra:
        result["extra"] = _strict(extra)
    if by is not None:
        value = _strict(sample.fields.get(by, yardstick.fields.get(by)))
        result["group"] = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    return result


def _strict(data: Any) -> Any:
    """With null for NaN and the infinities, which Python writes and JSON lacks."""
    return json.loads(json.dumps(data), parse_constant=lambda _: None)
