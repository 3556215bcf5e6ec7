"""`accept`: recording survivors of the latest run as equivalent, in `mutants/`."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from faultbook.authoring.report_types import AcceptedMutant, AcceptReport
from faultbook.errors import InputError
from faultbook.mutation import stryker
from faultbook.mutation.results import DETECTED, UNDETECTED
from faultbook.records.files import create_file, file_name, locked, rewrite_file
from faultbook.records.model import FORMAT
from faultbook.records.named import MutantSet, load_mutant_set
from faultbook.records.nodes import suggestion
from faultbook.records.project import Project
from faultbook.records.rewrite import RecordText
from faultbook.records.writer import block_yaml


class _Draft(NamedTuple):
    before: bytes | None
    """None for a new file."""
    after: bytes


def accept(project: Project, ids: Sequence[str], reason: str, *, write: bool) -> AcceptReport:
    """Nothing is written unless every id can be accepted."""
    reason = reason.strip()
    if not reason:
        raise InputError("--reason is empty. Say why no input can tell the mutant from the code.")
    if reason in ("WHY", "TEXT"):  # as pasted from the manual, or from an earlier release's report
        raise InputError(f"{reason} only stands for a reason. Give your own after --reason.")
    if any("\ud800" <= each <= "\udfff" for each in reason):
        raise InputError("--reason is not UTF-8 text.")
    found = _find(project, ids)
    # From the reading to the writing, so that commands which run at once all take effect.
    with locked(project) if write else nullcontext():
        return _accept(project, found, reason, write=write)


def _accept(
    project: Project, found: Mapping[str, list[stryker.MutantEntry]], reason: str, *, write: bool
) -> AcceptReport:
    sets = [load_mutant_set(path, project.read) for path in project.documents("mutants")]
    entries: list[AcceptedMutant] = []
    drafts: dict[str, _Draft] = {}
    for key, mutants in found.items():
        own = [each for each in sets if each.file == key]
        known = {name: entry for each in own for name, entry in each.equivalent.items()}
        # Beside the file's other equivalents, if it has some.
        home = max(own, key=lambda each: len(each.equivalent), default=None)
        path = home.path if home else _new_path(project, key, drafts)
        if added := {each["id"]: reason for each in mutants if each["id"] not in known}:
            drafts[path] = _extended(project, home, added) if home else _created(key, added)
        for mutant in mutants:
            earlier = known.get(mutant["id"])
            entries.append(
                {
                    "id": mutant["id"],
                    "file": key,
                    "line": mutant["location"]["start"]["line"],
                    "path": earlier.path if earlier else path,
                    "reason": earlier.reason if earlier else reason,
                    "added": not earlier,
                }
            )
    for path, (before, after) in drafts.items() if write else ():
        if before is None:
            create_file(project.root / path, after, force=False)
        else:
            rewrite_file(project.root / path, before, after)
    return {"format": 1, "mutants": entries, "written": sorted(drafts) if write else []}


def _find(project: Project, ids: Sequence[str]) -> dict[str, list[stryker.MutantEntry]]:
    """By the key of their file."""
    if not (report := stryker.latest(project)):
        raise InputError("`accept` needs an earlier run of `faultbook mutate`.")
    files = report["files"].items()
    known = {each["id"]: (key, each) for key, file in files for each in file["mutants"]}
    survivors = [name for name, (_, each) in known.items() if each["status"] in UNDETECTED]
    found: dict[str, list[stryker.MutantEntry]] = {}
    for name in dict.fromkeys(ids):
        if name not in known:
            hint = suggestion(name, survivors)
            raise InputError(f'no mutant of the latest runs has the id "{name}".{hint}')
        key, mutant = known[name]
        if mutant["status"] in DETECTED:
            killer = mutant["killedBy"][0] if mutant["killedBy"] else "a test"
            hint = suggestion(name, survivors)
            raise InputError(f'"{name}" is not equivalent, since {killer} kills it.{hint}')
        if stryker.is_passed_over(mutant):
            raise InputError(f'"{name}" is no survivor: --focus left it out, so it was not run.')
        found.setdefault(key, []).append(mutant)
    return found


def _new_path(project: Project, key: str, taken: Mapping[str, object]) -> str:
    """As in `mutants/src-shop-tax.yaml`; with a digest of the key, if that name is in use."""
    words = (part.strip("_") for part in key.removesuffix(".py").split("/"))
    plain = f"mutants/{file_name('-'.join(words))}.yaml"
    free = plain not in taken and not (project.root / plain).exists()
    return plain if free else f"mutants/{file_name(key)}.yaml"


def _created(key: str, added: Mapping[str, str]) -> _Draft:
    return _Draft(None, block_yaml({"format": FORMAT, "file": key, "equivalent": added}).encode())


def _extended(project: Project, home: MutantSet, added: Mapping[str, str]) -> _Draft:
    before = project.read(home.path)
    text = RecordText(before, home.path)
    root = text.root()
    entry = root.named("a file of named mutants").get("equivalent")
    if entry is None:
        text.add(root, {"equivalent": added})
    elif entry[1].null:
        text.put(("equivalent",), added)
    else:
        text.add(entry[1], dict(added))
    read_back = load_mutant_set(home.path, lambda _: text.data())
    if _reasons(read_back) != {**_reasons(home), **added}:
        raise InputError("the equivalents can't be placed in this layout of YAML.", home.path)
    return _Draft(before, text.data())


def _reasons(mutants: MutantSet) -> dict[str, str]:
    return {name: each.reason for name, each in mutants.equivalent.items()}
