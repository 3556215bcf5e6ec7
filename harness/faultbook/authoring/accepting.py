"""`accept`: recording survivors as equivalent, and findings as intended, in `mutants/`."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from faultbook.authoring.report_types import AcceptedMutant, AcceptReport
from faultbook.errors import InputError
from faultbook.mutation import stryker
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.records.files import create_file, file_name, locked, rewrite_file
from faultbook.records.model import FORMAT
from faultbook.records.named import Equivalent, MutantSet, load_mutant_set
from faultbook.records.nodes import suggestion
from faultbook.records.project import Project
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import block_yaml


class _Draft(NamedTuple):
    before: bytes | None
    """None for a new file."""
    after: bytes


class _Entry(NamedTuple):
    id: str
    line: int
    field: str
    """That of the file in `mutants/` which takes it: `equivalent` or `findings`."""


Findings = Mapping[str, tuple[str, str, int]]
"""The kind, file and line of each finding of the latest review, by its id."""


def accept(
    project: Project,
    ids: Sequence[str],
    reason: str,
    findings: Findings | None = None,
    *,
    write: bool,
) -> AcceptReport:
    """Nothing is written unless every id can be accepted."""
    reason = reason.strip()
    if not reason:
        raise InputError("--reason is empty. Say why no input can tell the mutant from the code.")
    if reason in ("WHY", "TEXT"):  # as pasted from the manual, or from an earlier release's report
        raise InputError(f"{reason} only stands for a reason. Give your own after --reason.")
    if any("\ud800" <= each <= "\udfff" for each in reason):
        raise InputError("--reason is not UTF-8 text.")
    found = _find(project, ids, findings or {})
    # From the reading to the writing, so that commands which run at once all take effect.
    with locked(project) if write else nullcontext():
        return _accept(project, found, reason, write=write)


def _accept(
    project: Project, found: Mapping[str, list[_Entry]], reason: str, *, write: bool
) -> AcceptReport:
    sets = [load_mutant_set(path, project.read) for path in project.documents("mutants")]
    entries: list[AcceptedMutant] = []
    drafts: dict[str, _Draft] = {}
    for key, wanted in found.items():
        own = [each for each in sets if each.file == key]
        known = {name: entry for each in own for name, entry in _accepted(each).items()}
        # Beside the file's other equivalents, if it has some.
        home = max(own, key=lambda each: len(_accepted(each)), default=None)
        path = home.path if home else _new_path(project, key, drafts)
        added: dict[str, dict[str, str]] = {}
        for name, line, field in wanted:
            if not (earlier := known.get(name)):
                added.setdefault(field, {})[name] = reason
            entries.append(
                {
                    "id": name,
                    "file": key,
                    "line": line,
                    "path": earlier.path if earlier else path,
                    "reason": earlier.reason if earlier else reason,
                    "added": not earlier,
                }
            )
        if added:
            drafts[path] = _extended(project, home, added) if home else _created(key, added)
    for path, (before, after) in drafts.items() if write else ():
        if before is None:
            create_file(project.root / path, after, force=False)
        else:
            rewrite_file(project.root / path, before, after)
    return {"format": 1, "mutants": entries, "written": sorted(drafts) if write else []}


def _find(project: Project, ids: Sequence[str], findings: Findings) -> dict[str, list[_Entry]]:
    """By the key of their file."""
    if not (report := stryker.latest(project)) and not findings:
        raise InputError(
            "`accept` needs an earlier run of `faultbook review` or `faultbook mutate`."
        )
    files = report["files"].items() if report else {}.items()
    known = {each["id"]: (key, each) for key, file in files for each in file["mutants"]}
    survivors = [name for name, (_, each) in known.items() if each["status"] in UNDETECTED]
    found: dict[str, list[_Entry]] = {}
    for name in dict.fromkeys(ids):
        if name in findings:
            kind, key, line = findings[name]
            field = "equivalent" if kind == "survivor" else "findings"
            found.setdefault(key, []).append(_Entry(name, line, field))
            continue
        if name not in known:
            hint = suggestion(name, [*survivors, *findings])
            raise InputError(f'no finding or mutant of the latest runs has the id "{name}".{hint}')
        key, mutant = known[name]
        if mutant["status"] in DETECTED:
            killer = mutant["killedBy"][0] if mutant["killedBy"] else "a test"
            hint = suggestion(name, survivors)
            raise InputError(f'"{name}" is not equivalent, since {killer} kills it.{hint}')
        if stryker.is_passed_over(mutant):
            raise InputError(f'"{name}" is no survivor: --focus left it out, so it was not run.')
        line = mutant["location"]["start"]["line"]
        found.setdefault(key, []).append(_Entry(name, line, "equivalent"))
    return found


def _new_path(project: Project, key: str, taken: Mapping[str, object]) -> str:
    """As in `mutants/src-shop-tax.yaml`; with a digest of the key, if that name is in use."""
    words = (part.strip("_") for part in key.removesuffix(".py").split("/"))
    plain = f"mutants/{file_name('-'.join(words))}.yaml"
    free = plain not in taken and not (project.root / plain).exists()
    return plain if free else f"mutants/{file_name(key)}.yaml"


def _created(key: str, added: Mapping[str, Mapping[str, str]]) -> _Draft:
    return _Draft(None, block_yaml({"format": FORMAT, "file": key, **added}).encode())


def _extended(project: Project, home: MutantSet, added: Mapping[str, Mapping[str, str]]) -> _Draft:
    before = data = project.read(home.path)
    expected = _reasons(home)
    for field, reasons in added.items():
        text = RecordText(data, home.path)
        root = text.root()
        entry = root.named("a file of named mutants").get(field)
        if entry is None:
            text.add(root, {field: reasons})
        elif entry[1].null:
            text.put((field,), reasons)
        else:
            text.add(entry[1], dict(reasons))
        data = text.data()
        expected |= reasons
    if _reasons(load_mutant_set(home.path, lambda _: data)) != expected:
        raise InputError("the equivalents can't be placed in this layout of YAML.", home.path)
    return _Draft(before, data)


def _accepted(mutants: MutantSet) -> dict[str, Equivalent]:
    return {**mutants.equivalent, **mutants.findings}


def _reasons(mutants: MutantSet) -> dict[str, str]:
    return {name: entry.reason for name, entry in _accepted(mutants).items()}
