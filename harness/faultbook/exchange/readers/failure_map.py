"""Failure Map's case pages, saved as text, and its standalone programs."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from faultbook.errors import InputError
from faultbook.exchange.readers.failure_map_program import PartedProgram, read_program
from faultbook.exchange.readers.found import Draft, Skip, Unusable, case_draft
from faultbook.records.digests import text_digest
from faultbook.records.model import Case, Contract, Implementation

_HEADER = re.compile(r"(?m)^[ \t]*([A-Z]+-\d+) / (.+?)(?: / [^/\n]+)?$")
_DIGEST = re.compile(r"(?m)^[ \t]*SHA-256 / *(\S*)")
_EXIT = re.compile(r"(?m)^[ \t]*Exit (\d+)\s*\n")
_HEADINGS = re.compile(
    r"(?im)^[ \t]*(root cause|the failure|case contract|why this case matters|verification & scope"
    r"|held in the member archive|\d+ / the .*|observations recorded .*|case digest / .*)[ \t]*$"
)
_ATTEMPT = "unsuccessful-fix"


def is_page(text: str) -> bool:
    return bool(_HEADER.search(text)) and "failure map" in text.lower()


def _respaced(program: str) -> str:
    """Without the margins and no-break spaces that copying adds. The digest proves the result."""
    return textwrap.dedent("\n".join(map(str.rstrip, program.replace("\xa0", " ").split("\n"))))


def _programs(text: str, file: str) -> Iterator[tuple[int, bool, str]]:
    """The line of each program, whether it fails, and its text, verified against its digest."""
    starts, sums = list(_EXIT.finditer(text)), list(_DIGEST.finditer(text))
    if not starts or len(starts) != len(sums):
        raise InputError(
            f'the page has {len(starts)} "Exit" lines and {len(sums)} "SHA-256" lines, but each '
            "program needs one of each. Save the whole page as text.",
            file,
        )
    for start, stated in zip(starts, sums, strict=True):
        body = text[start.end() : stated.start()].rpartition("Boundary fixture")
        program = (body[0] or body[2]).rstrip() + "\n"
        line = text.count("\n", 0, start.end()) + 1
        if text_digest(program) != stated[1].lower():
            program = _respaced(program)
        if (found := text_digest(program)) != stated[1].lower():
            raise InputError(
                f"the program that starts here does not match its digest: its SHA-256 is {found}, "
                f"but the page says {stated[1]}. It has been changed, if only by wrapping or "
                "re-indenting its lines; save the page again.",
                file,
                line,
            )
        yield line, start[1] != "0", program


def _paragraphs(text: str) -> list[str]:
    """Each on one line, since a browser may wrap them."""
    return [
        " ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()
    ]


def read_page(text: str, file: str, repair: Implementation) -> Iterator[Draft | Skip]:
    header = _HEADER.search(text)
    assert header
    name, listed = header[1], list(_programs(text, file))
    for line, fails, _ in listed:
        if not fails:
            yield Skip(file, line, f"a passing program of {name}", "only --repair gives a repair.")
    texts = [program for _, fails, program in listed if fails]
    top, *rest = _HEADINGS.split(text[header.end() :])
    sections = zip(rest[::2], rest[1::2], strict=True)
    prose = {heading.lower(): "\n\n".join(_paragraphs(body)) or None for heading, body in sections}
    top = re.split(r"(?m)^[ \t]*Verified by", top)[0]
    lead = _paragraphs(top)
    if len(lead) == 1:  # saved without blank lines
        lead = _paragraphs(top.replace("\n", "\n\n"))
    why = re.search(r"Unsuccessful approach: *(.*\S)", prose.get("the failure") or "")
    stated = re.search(r"(?m)^[ \t]*Case digest / *(\S+)", text)
    if not lead or not (statement := prose.get("case contract")):
        raise InputError('the page lacks its title or its "Case contract". Save all of it.', file)
    try:
        programs = list(map(read_program, texts))
        if not programs or not all(map(programs[0].same_checks, programs)):
            raise Unusable("its failing programs do not share one set of checks.")
        origin = {"source": "Failure Map", "id": name}
        notes = [f"{len(texts)} of {len(texts)} program digests verified."]
        if stated:
            origin["case_digest"] = stated[1]
            notes.append("the case digest is kept unverified: its method is unpublished.")
        case = _case(
            programs,
            texts,
            origin,
            why and why[1],
            id=name,
            title=lead[0],
            family=header[2].strip(),
            contract=Contract(statement, programs[0].entry),
            repair=repair,
            symptom=" ".join(lead[1:]) or None,
            root_cause=prose.get("root cause"),
            why_it_matters=prose.get("why this case matters"),
            scope=prose.get("verification & scope"),
        )
        yield case_draft(case, file, None, notes + _withheld(repair))
    except Unusable as reason:
        yield Skip(file, listed[0][0], name, str(reason))


def read_programs(
    given: Sequence[tuple[str, str]], repair: Implementation
) -> Iterator[Draft | Skip]:
    """Files, with their texts, that have the same checks make a case; the first is its failure."""
    groups: list[list[tuple[str, str, PartedProgram]]] = []
    for file, text in given:
        try:
            program = read_program(text)
        except Unusable as reason:
            yield Skip(file, None, "the program", str(reason))
            continue
        if program.source == repair.source:
            yield Skip(file, None, "the program", "it is the repair, so it is no attempt.")
            continue
        if re.search(r"(?<![a-z])(repair|repaired|fixed)$", Path(file).stem.lower()):
            advice = "it is named as a repair. Give it as --repair, or rename it."
            yield Skip(file, None, "the program", advice)
            continue
        group = next((known for known in groups if known[0][2].same_checks(program)), None)
        if group is None:
            groups.append([(file, text, program)])
        elif twin := next((f for f, _, other in group if other.source == program.source), None):
            yield Skip(file, None, "the program", f"it has the same code and checks as {twin}.")
        else:
            group.append((file, text, program))
    for group in groups:
        group.sort(key=lambda member: _rank(member[0]))
        files, texts, programs = zip(*group, strict=True)
        ids = re.findall(r"FA-\d+", files[0])
        name = ids[-1] if ids else Path(files[0]).stem
        case = _case(
            programs,
            texts,
            {"source": "Failure Map"},
            None,
            id=name,
            title=f"Imported from {Path(files[0]).name}",
            family="Failure Map",
            contract=Contract(f"Not stated in the program {name}.", programs[0].entry),
            repair=repair,
        )
        notes = [f"the failure is {files[0]}.", "a program states no contract: write it in."]
        try:
            yield case_draft(case, files[0], None, notes + _withheld(repair))
        except Unusable as reason:
            yield Skip(files[0], None, name, str(reason))


def _rank(file: str) -> tuple[bool, bool]:
    """Lowest for the name that is most like a failure's. `failed-fix.py` is an attempt's."""
    name = re.sub("failure.?map", "", Path(file).stem.lower())
    return bool(re.search("attempt|(?<![a-z])fix", name)), not re.search("fail|broken|bug", name)


def _withheld(repair: Implementation) -> list[str]:
    return ["the repair is withheld; --repair FILE gives one."] if repair.withheld else []


def _case(
    programs: Sequence[PartedProgram],
    texts: Sequence[str],
    origin: dict[str, str],
    why: str | None,
    **fields: Any,
) -> Case:
    names = ["failure", _ATTEMPT, *(f"{_ATTEMPT}-{n}" for n in range(2, len(programs)))]
    failure, *attempts = (
        Implementation(name, program.source, why=why if name == _ATTEMPT else None)
        for name, program in zip(names, programs, strict=False)
    )
    first = programs[0]
    return Case(
        checks=first.checks,
        written_variants=None if first.variants == [tuple(first.checks)] else tuple(first.variants),
        failure=failure,
        attempts={attempt.name: attempt for attempt in attempts},
        origin={**origin, "sha256": dict(zip(names, map(text_digest, texts), strict=False))},
        **fields,
    )
