"""Probes of how Faultbook reads records and applies edits."""

from faultbook.errors import InputError
from faultbook.records.edits import apply_edit
from faultbook.records.model import Edit
from faultbook.records.nodes import parse_bytes
from faultbook.records.reader import load_case

RECORD = """\
format: 1
id: A
title: T
family: F
contract: {statement: S, entry: f}
checks: {one: {expect: 1}}
repair: {source: r}
failure: {source: w}
"""


def group(written: str) -> str | None:
    record = f"{RECORD}evaluation_group: {written}\n".encode()
    return load_case("a.yaml", lambda path: record).evaluation_group


def edited(text: str, old: str, new: str) -> str:
    return apply_edit(text, Edit(old, new), python=True)


def blamed_space(text: str) -> int | None:
    """The line on which a no-break space is blamed, if one is."""
    try:
        parse_bytes(text.encode(), "a.yaml")
    except InputError as error:
        return error.line if "no-break space" in error.message else None
    return None
