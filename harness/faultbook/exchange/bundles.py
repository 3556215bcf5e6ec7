"""All that an export holds of one case."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from faultbook.exchange import tiers
from faultbook.exchange.needs import NotPortable, confined, named_files, needed_files
from faultbook.exchange.private import PrivateFiles, needs_private
from faultbook.exchange.programs import embeds, program_texts
from faultbook.exchange.report_types import ExportedProgram, ExportRow, ExportTier
from faultbook.execution.runner import Runner
from faultbook.gate.entries import CaseEntry
from faultbook.gate.evidence import Evidence, examine
from faultbook.gate.verdicts import judge
from faultbook.records.digests import text_digest
from faultbook.records.document import check_document
from faultbook.records.files import file_name
from faultbook.records.model import Case
from faultbook.records.nodes import decode_text
from faultbook.records.reader import load_case
from faultbook.records.writer import record_yaml
from faultbook.values.plain import to_json


@dataclass(frozen=True)
class Bundle:
    id: str
    entry: CaseEntry
    row: ExportRow
    programs: list[tuple[ExportedProgram, str]]
    """Each as the manifest lists it, and its text."""
    files: list[str]
    notes: list[str]
    used: list[str]
    """Its files, and the private ones that it reads."""
    refusal: str | None
    """Why it can't be exported, if it can't do without a private file."""


@dataclass(frozen=True)
class Unexported:
    id: str
    reason: str
    violated: bool = False


def refusal(case: Case, entry: CaseEntry) -> Unexported | None:
    if not entry["problems"]:
        return None
    codes = ", ".join(dict.fromkeys(problem["code"] for problem in entry["problems"]))
    reason = f"it does not pass the gate ({codes}). `faultbook check` says why."
    return Unexported(case.id, reason, violated=True)


def bundle(
    runner: Runner, path: str, *, tier: ExportTier, leak_free: bool, private: PrivateFiles
) -> Bundle | Unexported:
    """The engine's task for one record. Raises `InputError` and `HarnessError`."""
    case = shown = load_case(path, runner.read)
    evidence = examine(runner, case)
    entry = judge(case, evidence)
    if refused := refusal(case, entry):
        return refused
    try:
        if tier == "open":
            shown = tiers.open_case(case, runner.read, strict=leak_free)
        files = set(needed_files(runner, case, evidence))
    except (tiers.NotOpen, NotPortable) as reason:
        return Unexported(case.id, str(reason))
    own = named_files(case) | set(filter(None, [case.path, case.contract.path]))
    missed, read = private.among(own), private.among(files)
    if read and not missed:
        # Code often looks for a `.env` that it can do without.
        with confined(runner, frozenset(files - read)):
            without = examine(runner, case)
        if (judged := judge(case, without))["problems"]:
            missed = read
        else:
            evidence, entry = without, judged
    files -= read
    repair = evidence.builds.get("repair")
    if tier == "open":
        entry = tiers.open_entry(entry, shown)
        if repair and embeds(repair.source):
            return Unexported(case.id, "its repair is a part of every exported program.")
        files -= {repair and repair.path}
        read -= {repair and repair.path}
    programs: list[tuple[ExportedProgram, str]] = []
    for name in shown.implementations:
        programs += _programs(runner, case, name, evidence, files)
    notes = [f"git ignores {tiers.some(read)}, so it goes without."] if read else []
    if len(shown.attempts) < len(case.attempts):
        notes.append("attempts that hold a part of the fix are left out.")
    if shown.title != case.title:
        notes.append("the title is left out, since it comes from the fixing commit or quotes it.")
    if any(check.action.test_file() for check in case.checks.values()):
        notes.append("a variant with pytest checks has no program, since it needs pytest.")
    if tier == "open":
        record = record_yaml(shown)
    else:
        record = decode_text(runner.read(path), path)
        files |= named_files(case) | set(filter(None, [case.contract.path]))
    row = _row(shown, evidence, entry, tier, record)
    why = needs_private(missed) if missed else None
    return Bundle(case.id, entry, row, programs, sorted(files), notes, sorted(files | read), why)


def _programs(
    runner: Runner, case: Case, name: str, evidence: Evidence, files: set[str]
) -> Iterator[tuple[ExportedProgram, str]]:
    runs = {
        number: run
        for number, run in evidence.runs[name].items()
        if not any(seen.check.action.test_file() for seen in run.observations)
    }
    built = evidence.builds[name]
    builds = built, evidence.builds.get("repair", built)
    texts = program_texts(
        runner.project, case, name, builds, list(runs.items()), files, evidence.iterators
    )
    stem = name if name in ("repair", "failure") else f"attempt-{file_name(name)}"
    for number, text in texts.items():
        listed = ExportedProgram(
            implementation=name,
            variant=number,
            path=f"programs/{file_name(case.id)}/{stem}-v{number}.py",
            exit_code=0 if runs[number].passed else 1,
            sha256=text_digest(text),
        )
        yield listed, text


def json_text(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def _row(
    case: Case, evidence: Evidence, entry: CaseEntry, tier: ExportTier, record: str
) -> ExportRow:
    """`files` is filled in when they have been copied, so that the digests are the copies'."""
    assert entry["digest"]  # only a record that could not be run has none
    builds = {name: evidence.builds[name] for name in case.implementations}
    checks = [
        {"check": label, **{key: to_json(value) for key, value in check_document(check).items()}}
        for label, check in case.checks.items()
    ]
    return {
        "id": case.id,
        "title": case.title,
        "family": case.family,
        "evaluation_group": case.evaluation_group or "",
        "symptom": case.symptom or "",
        "root_cause": case.root_cause or "",
        "why_it_matters": case.why_it_matters or "",
        "scope": case.scope or "",
        "statement": case.contract.statement,
        "entry": case.contract.entry or "",
        "repair": builds["repair"].source if "repair" in builds else "",
        "failure": builds["failure"].source,
        "attempts": json_text({name: builds[name].source for name in case.attempts}),
        "changed_files": json_text({name: b.others for name, b in builds.items() if b.others}),
        "checks": json_text(checks),
        "tolerances": json_text(entry["tolerances"]),
        "variants": json_text(case.variants),
        "digest": entry["digest"],
        "verdict": entry["verdict"],
        "tier": tier,
        "path": case.path,
        "record": record,
        "files": "",
    }
