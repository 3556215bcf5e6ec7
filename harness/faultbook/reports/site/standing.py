"""Whether mutation results are whole and current, judged by their scopes and today's files."""

import contextlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

from faultbook.errors import InputError
from faultbook.mutation import scope as scoping
from faultbook.mutation.adoption.extent import all_parts
from faultbook.mutation.fingerprint import changes_since
from faultbook.records.builds import BuildError, read_text, unix_lines
from faultbook.records.catalogue import Catalogue
from faultbook.records.parts import escapes_root
from faultbook.reports.commands import command, run_options
from faultbook.reports.site.case_page import file_key
from faultbook.reports.site.mutation_data import MutatedFile, MutationResults, Standing
from faultbook.secrets.masking import is_secret_file


@dataclass(frozen=True)
class Showing:
    """Which of the results' files the site is to show."""

    records: Sequence[str] | None
    """Only the repairs of these."""
    absent: bool
    """Also those that the project lacks, as it may where a report was named."""


def assessed(
    results: MutationResults, catalogue: Catalogue, showing: Showing, note: Callable[[str], None]
) -> MutationResults:
    """With a `Standing` for the whole and for each file, and without the files not to show."""
    project, scopes = catalogue.project, results.scopes
    inline = {f"{name}/repair.py": record for record, name in catalogue.ids.items()}
    wanted = None if showing.records is None else _file_keys(catalogue, showing.records)

    @cache
    def changes(run: int) -> list[str]:
        return changes_since(project, scope) if (scope := scopes[run]) else []

    def standing(runs: Collection[int], edited: Collection[str]) -> Standing:
        own = [scopes[run] for run in sorted(runs)]
        changed = sorted({*edited}.union(*map(changes, runs)))
        return Standing(own, list(scoping.narrowings(own)), changed, *_commands(own))

    files: list[MutatedFile] = []
    gone, unshown = set[str](), set[str]()
    for file in results.files:
        source = _source(catalogue, file.key, inline.get(file.key))
        if wanted is not None and file.key not in wanted:
            unshown.add(file.key)
        elif source is None and not showing.absent:
            note(f"{file.key} has gone since it was mutated, so its results are left out.")
            gone.add(file.key)
        elif is_secret_file(project.root, file.key, file.source):
            note(f"{file.key} is left out, as git ignores it and it holds a secret.")
            unshown.add(file.key)
        else:
            if edited := source not in (None, file.source):
                note(
                    f"{file.key} has changed since it was mutated, so its results are out of date."
                )
            own = standing(file.runs or {0}, [file.key] * (edited or file.superseded))
            files.append(replace(file, edited=edited, standing=own))
    if not files and not gone:
        return replace(results, files=[])
    runs = {run for file in files for run in file.runs} or {0}
    whole = standing(runs, gone.union(*(file.standing.changes for file in files)))
    if whole.changes and not gone and not any(file.edited for file in files):
        note(f"the mutation results are out of date: {scoping.named(whole.changes)} changed.")
    unmutated = {file.key for file in files if file.total and not file.scorecard.run}
    if latest := scopes[0]:
        parts = [*latest["omitted"], *all_parts(project, suite=latest["suite"])]
        unmutated |= scoping.uncovered(scopes, parts) - {file.key for file in results.files}
    omissions = scoping.omissions(whole.scopes, unmutated - {*results.left_out}, results.left_out)
    if unshown:
        omissions.append(f"This site leaves out {scoping.named(unshown)}.")
    if gone:
        omissions.append(f"The results of {scoping.named(gone)} are left out.")
    return replace(results, files=files, standing=replace(whole, omissions=omissions))


def _commands(scopes: scoping.Scopes) -> tuple[str, str]:
    """One that renews these results, and one for a whole run."""
    if not (latest := next(filter(None, scopes), None)):
        return command("mutate", *run_options()), command("mutate", *run_options())
    are_alike = all(scope and scope["arguments"] == latest["arguments"] for scope in scopes)
    same = latest["arguments" if are_alike else "wholeArguments"]
    return command("mutate", *same, *latest["sample"]), command("mutate", *latest["wholeArguments"])


def _file_keys(catalogue: Catalogue, records: Sequence[str]) -> set[str]:
    keys = set()
    for record in records:
        with contextlib.suppress(InputError):  # the gate has said what is wrong with it
            keys.add(file_key(catalogue.load(record)))
    return keys


def _source(catalogue: Catalogue, key: str, record: str | None) -> str | None:
    with contextlib.suppress(InputError, BuildError, ValueError):
        if record and (source := catalogue.load(record).repair.source) is not None:
            return unix_lines(source)
        if not escapes_root(key):
            return read_text(key, catalogue.project.read, python=True)
    return None
