"""Open cases that are exported together, where one may give away the repair of another."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from faultbook.errors import InputError
from faultbook.exchange import tiers
from faultbook.exchange.needs import named_files
from faultbook.exchange.opening.apart import largest_apart
from faultbook.exchange.opening.leaks import Leaks, find_leaks, leak_summary
from faultbook.exchange.programs import carried_texts
from faultbook.records.builds import BuildError, build
from faultbook.records.catalogue import Catalogue
from faultbook.records.model import Case, Reader
from faultbook.records.parts import clean_path

LEAKY = (
    "its repair would show, or it would show that of a case which is published. See --no-leak-free."
)
_PROGRAMS = "programs/"

Needs = Mapping[str, Collection[str]]
"""The project files of each case that could be exported, by its id."""


@lru_cache(maxsize=4096)  # many cases share one repair
def _flat(text: str) -> str:
    """Whole lines of ASCII, so that neither a margin nor a file's encoding hides a text."""
    lines = (line.strip() for line in text.encode("ascii", "ignore").decode().splitlines())
    return "".join(f"\n{line}" for line in lines if line) + "\n"


def _mended_files(case: Case) -> set[str]:
    return named_files(case) - {clean_path(bad.file) for bad in case.bad if bad.file}


def _text(read: Reader, path: str) -> str:
    return read(path).decode("utf-8-sig", "replace")


def _owners(catalogue: Catalogue, files: Iterable[str]) -> dict[str, set[str]]:
    """For each file, the cases of the whole catalogue whose repair it is or holds."""
    read = catalogue.project.read
    texts = {path: _flat(_text(read, path)) for path in files}
    owners: dict[str, set[str]] = {path: set() for path in texts}
    for record in catalogue.select() if texts else ():
        with suppress(InputError, BuildError):  # `check` reports these
            case = catalogue.load(record)
            if not case.repair.withheld:
                repair = _flat(build(case.repair, case.repair, read).source)
                mended = _mended_files(case)
                for path, text in texts.items():
                    if path in mended or (repair.strip() and repair in text):
                        owners[path].add(case.id)
    return owners


def _clashes(needs: Needs, owners: Mapping[str, set[str]]) -> dict[str, str]:
    """The reason to skip, by id: those who need a file or, if fewer, those whose repair it is."""
    users: dict[str, set[str]] = {path: set() for path in owners if owners[path]}
    for name, files in needs.items():
        for path in users.keys() & set(files):
            users[path].add(name)
    skipped: dict[str, str] = {}
    # Files that will be withheld come first: their users then count for no other file.
    for path in sorted(users, key=lambda path: (len(users[path]) - len(owners[path]), path)):
        for name in (users[path] & owners[path]) - skipped.keys():
            skipped[name] = f"it would ship {path} unchanged, which holds its repair."
        needing, owning = ((side[path] & needs.keys()) - skipped.keys() for side in (users, owners))
        if len(owning) < len(needing):
            reason = f"its repair is in {path}, which is needed by {tiers.some(needing)}."
            skipped |= dict.fromkeys(owning, reason)
        else:
            reason = f"it would ship {path} unchanged, the repair of {tiers.some(owning)}."
            skipped |= dict.fromkeys(needing, reason)
    return skipped


def _conflicts(needs: Needs, owners: Mapping[str, set[str]], leaks: Leaks) -> dict[str, set[str]]:
    """For each case that does not give itself away, those that it can't be published with."""
    users: dict[str, set[str]] = {_PROGRAMS: set(needs)}
    for name, files in needs.items():
        for path in files:
            users.setdefault(f"project/{path}", set()).add(name)
    showing = {name: set(leaks.by_cases.get(name, ())) for name in needs}
    for name, places in leaks.by_files.items():
        showing[name].update(*(users[place] for place in places))
    for path, names in owners.items():
        for name in names & needs.keys():
            showing[name] |= users[f"project/{path}"]
    conflicts: dict[str, set[str]] = {name: set() for name in needs if name not in showing[name]}
    for name in conflicts:
        for other in showing[name] & conflicts.keys():
            conflicts[name].add(other)
            conflicts[other].add(name)
    return conflicts


def withhold(
    catalogue: Catalogue, paths: Sequence[str], needs: Needs, *, leak_free: bool
) -> tuple[dict[str, str], list[str]]:
    """The reason for each case to skip, so that no exported case's repair ships; and warnings."""
    read = catalogue.project.read
    owners = _owners(catalogue, {path for files in needs.values() for path in files})

    def files_of(names: Iterable[str]) -> list[str]:
        return sorted({path for name in names for path in needs[name]})

    def leaks_among(names: Collection[str]) -> Leaks:
        def cases() -> Iterator[Case]:
            return (catalogue.load(path) for path in paths if catalogue.ids[path] in names)

        texts = [(f"project/{path}", _text(read, path)) for path in files_of(names)]
        texts += [(_PROGRAMS, text) for text in carried_texts() if leak_free]
        return find_leaks(cases, read, texts, strict=leak_free)

    if leak_free:
        kept = largest_apart(_conflicts(needs, owners, leaks_among(needs)))
        skipped, summary = dict.fromkeys(needs.keys() - kept, LEAKY), []
    else:
        skipped = _clashes(needs, owners)
        kept = frozenset(needs.keys() - skipped.keys())
        summary = leak_summary(leaks_among(kept), len(kept))
    return skipped, summary + [
        f"project/{path} gives away the repair of {tiers.some(owners[path])} (not exported)."
        for path in files_of(kept)
        if owners[path]
    ]
