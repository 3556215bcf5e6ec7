"""Readers for the fields that records and named mutants share."""

import ast
import posixpath
from collections.abc import Mapping
from pathlib import PureWindowsPath

from faultbook.errors import InputError
from faultbook.records import tags
from faultbook.records.model import FORMAT, Edit, Limits, Reader, Tolerance
from faultbook.records.nodes import Node, parse_bytes
from faultbook.values.conditions import parse_condition


def read_document(path: str, read: Reader) -> Node:
    try:
        return parse_bytes(read(path), path)
    except OSError as error:
        raise InputError(f"the file can't be read: {error.strerror}.", path) from None


def check_format(document: Node, what: str) -> None:
    """Comes first, since a newer format may have fields that this release does not know."""
    if entry := document.named(what).get("format"):
        written = entry[1].text("format")
        if written.isdecimal() and written != str(FORMAT) and written.strip("0"):
            entry[1].fail(
                f"format {written} is newer than this Faultbook, which reads format {FORMAT}. "
                "Upgrade Faultbook."
            )
        if written != str(FORMAT):
            entry[1].fail(f'format must be {FORMAT}, but it is "{written}".')


def words(node: Node, what: str) -> str:
    text = node.text(what)
    if not text.strip():
        node.fail(f"{what} is empty.")
    return text


def present(fields: Mapping[str, Node]) -> dict[str, Node]:
    """An optional field that was left empty, or is null, counts as absent."""
    return {name: node for name, node in fields.items() if not node.null}


def optional(fields: Mapping[str, Node], name: str) -> str | None:
    return fields[name].text(name) if name in fields and not fields[name].null else None


def clean_path(written: str) -> str:
    return posixpath.normpath(written.replace("\\", "/"))


def escapes_root(written: str) -> bool:
    clean = clean_path(written)
    return bool(PureWindowsPath(clean).anchor) or clean.split("/")[0] == ".." or "\0" in clean


def project_path(node: Node, what: str) -> str:
    written = words(node, what)
    if escapes_root(written):
        node.fail(f'{what} "{written}" is outside the project. Give a path from its root.')
    return written


def exception_name(node: Node) -> str:
    name = words(node, "raises")
    if not all(part.isidentifier() for part in name.split(".")):
        node.fail(f'raises takes a class name, such as ValueError, but it is "{name}".')
    return name


def read_ensures(node: Node) -> str:
    condition = words(node, "ensures")
    try:
        tree = parse_condition(condition)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        node.fail(
            "ensures must be a Python expression over result and the parameters, "
            f"but it is {node.quoted}. Inside {{ }}, one with a comma or a bracket needs quotes."
        )
    if isinstance(tree, ast.Tuple | ast.GeneratorExp | ast.Lambda) or (
        isinstance(tree, ast.Constant) and isinstance(tree.value, str)
    ):
        node.fail("this ensures does not test anything. Join conditions with `and`, or use all().")
    for part in ast.walk(tree):
        name = part.attr if isinstance(part, ast.Attribute) else getattr(part, "id", "")
        if name.startswith("__"):
            node.fail(f"ensures works on plain values, so it can't use {name}.")
    return condition


def read_edits(node: Node, owner: str) -> tuple[Edit, ...]:
    edits = []
    for entry in node.entries(f"the edits of {owner}"):
        fields = entry.fields("an edit", ["old", "new"], ["file", "all"])
        given = present(fields)
        file = project_path(given["file"], "file") if "file" in given else None
        old, new = words(fields["old"], "old"), fields["new"].text("new")
        edits.append(Edit(old, new, file, tags.flag(given.get("all"), "all"), entry.line))
    if not edits:
        node.fail(f"{owner} has an empty list of edits.")
    return tuple(edits)


def read_tolerance(node: Node | None) -> Tolerance | None:
    if node is None:
        return None
    if node.kind == "scalar":
        node.fail(f"a tolerance says which kind it is: write {{abs: {node.raw}}} or use rel.")
    fields = present(node.fields("a tolerance", [], ["abs", "rel"]))
    return Tolerance(**{name: tags.number(item, name, zero=True) for name, item in fields.items()})


def read_limits(node: Node | None) -> Limits:
    fields = present(node.fields("limits", [], ["seconds", "memory_mb"])) if node else {}
    found = {name: tags.number(item, name) for name, item in fields.items()}
    for name, number in found.items():
        if number > 1e7:
            fields[name].fail(f"{name} can be at most 10,000,000.")
    return Limits(**found)
