"""A record's YAML as a validated `Case`. Reading runs none of its code."""

import ast
import re
from collections.abc import Mapping

from faultbook.errors import InputError
from faultbook.records import parts, tags
from faultbook.records.model import (
    PROSE,
    Case,
    Check,
    Contract,
    Digests,
    Implementation,
    Reader,
    Tolerance,
)
from faultbook.records.nodes import Node, parse_bytes, suggestion

_REQUIRED = ("format", "id", "title", "family", "contract", "checks", "repair", "failure")
_OPTIONAL = (*PROSE, "variants", "attempts", "limits", "origin", "digests")
_CALL = ("args", "kwargs", "expect", "raises", "tolerance")


def load_case(path: str, read: Reader) -> Case:
    """The record at `path` from the root. Raises `InputError`."""
    return read_case(parts.read_document(path, read), read)


def read_case(document: Node, read: Reader) -> Case:
    parts.check_format(document, "a record")
    fields = document.fields("a record", _REQUIRED, _OPTIONAL)
    given = parts.present(fields)
    repair = _repair(fields["repair"])
    checks = _checks(fields["checks"], repair)
    attempts = {}
    for name, (key, node) in (
        given["attempts"].named("attempts") if "attempts" in given else {}
    ).items():
        if name in ("repair", "failure"):
            key.fail(f'an attempt can\'t be named "{name}".')
        attempts[name] = _bad(parts.words(key, "an attempt's name"), key, node, checks, repair)
    failure_key = document.named("a record")["failure"][0]
    prose = {name: parts.optional(fields, name) for name in PROSE}
    return Case(
        id=parts.words(fields["id"], "id"),
        title=parts.words(fields["title"], "title"),
        family=parts.words(fields["family"], "family"),
        contract=_contract(fields["contract"], read, checks, repair),
        checks=checks,
        repair=repair,
        failure=_bad("failure", failure_key, fields["failure"], checks, repair),
        attempts=attempts,
        written_variants=_variants(given["variants"], checks) if "variants" in given else None,
        evaluation_group=prose["evaluation_group"],
        symptom=prose["symptom"],
        root_cause=prose["root_cause"],
        why_it_matters=prose["why_it_matters"],
        scope=prose["scope"],
        limits=parts.read_limits(given.get("limits")),
        origin=_origin(given["origin"]) if "origin" in given else None,
        digests=_digests(given["digests"]) if "digests" in given else None,
        path=document.path,
    )


def _contract(
    node: Node, read: Reader, checks: Mapping[str, Check], repair: Implementation
) -> Contract:
    path = None
    if node.kind == "scalar":
        path = parts.clean_path(parts.project_path(node, "contract"))
        try:
            node = parse_bytes(read(path), path)
        except OSError as error:
            node.fail(f'the contract file "{path}" can\'t be read from the root: {error.strerror}.')
    optional = ["entry", "tolerance", "inputs", "requires"]
    fields = node.fields("a contract", ["statement"], optional)
    given = parts.present(fields)
    entry = parts.optional(fields, "entry")
    if entry is None:
        if not all(check.pytest for check in checks.values()):
            node.fail('a contract lacks the field "entry", the function that the checks call.')
    elif entry.count(":") > 1 or not all(map(str.isidentifier, re.split("[.:]", entry))):
        fields["entry"].fail(f'entry must be a function or module:function, but it is "{entry}".')
    elif ":" in entry and not repair.file:
        fields["entry"].fail(f'the probe "{entry}" needs a repair that is a file.')
    inputs = None
    if "inputs" in given:
        schemas = given["inputs"].entries("inputs")
        for schema in schemas:
            if not isinstance(tags.value(schema), dict | bool):
                schema.fail("each of the inputs must be a JSON Schema, such as {type: number}.")
        inputs = [tags.value(schema) for schema in schemas]
    if (requires := parts.optional(fields, "requires")) is not None:
        try:
            ast.parse(f"({requires}\n)", mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            fields["requires"].fail("requires must be a Python expression over the parameters.")
    statement = parts.words(fields["statement"], "statement")
    return Contract(statement, entry, _tolerance(given.get("tolerance")), inputs, requires, path)


def _tolerance(node: Node | None) -> Tolerance | None:
    if node is None:
        return None
    if node.kind == "scalar":
        node.fail(f"a tolerance says which kind it is: write {{abs: {node.raw}}} or use rel.")
    fields = parts.present(node.fields("a tolerance", [], ["abs", "rel"]))
    return Tolerance(**{name: tags.number(item, name, zero=True) for name, item in fields.items()})


def _checks(node: Node, repair: Implementation) -> dict[str, Check]:
    checks = {label: _check(*pair, repair) for label, pair in node.named("checks").items()}
    if not checks:
        node.fail("a record needs at least one check.")
    return checks


def _check(key: Node, node: Node, repair: Implementation) -> Check:
    label = parts.words(key, "a check's label")
    what = f'the check "{label}"'
    written = node.fields(what, [], [*_CALL, "pytest", "origin"])
    # Null is a value that a check can expect.
    fields = {name: item for name, item in written.items() if name == "expect" or not item.null}
    origin = parts.optional(fields, "origin")
    if "pytest" in fields:
        if extra := [name for name in _CALL if name in fields]:
            key.fail(f"{what} names a pytest test, so it can't have {extra[0]}.")
        if not repair.file:
            key.fail(f"{what} names a pytest test, which needs a repair that is a file.")
        test = parts.words(fields["pytest"], "pytest")
        if parts.escapes_root(test.partition("::")[0]):
            key.fail(f"{what} names a test outside the project.")
        return Check(label, pytest=test, origin=origin, line=key.line)
    if ("expect" in fields) == ("raises" in fields):
        key.fail(f"{what} needs either expect or raises, and not both.")
    args = fields["args"].entries(f"the args of {what}") if "args" in fields else []
    kwargs = fields["kwargs"].named(f"the kwargs of {what}") if "kwargs" in fields else {}
    return Check(
        label,
        args=[tags.value(item) for item in args],
        kwargs={name: tags.value(item) for name, (_, item) in kwargs.items()},
        expect=tags.value(fields["expect"]) if "expect" in fields else None,
        raises=parts.exception_name(fields["raises"]) if "raises" in fields else None,
        tolerance=_tolerance(fields.get("tolerance")),
        origin=origin,
        line=key.line,
    )


def _labels(node: Node, what: str, checks: Mapping[str, Check]) -> tuple[str, ...]:
    labels = []
    for item in node.entries(what):
        label = item.text(f"a label in {what}")
        if label not in checks:
            hint = suggestion(label, checks)
            item.fail(f'{what} names the check "{label}", which is not defined.{hint}')
        labels.append(label)
    return tuple(labels)


def _variants(node: Node, checks: Mapping[str, Check]) -> tuple[tuple[str, ...], ...]:
    variants = []
    for number, item in enumerate(node.entries("variants"), 1):
        variants.append(_labels(item, f"variant {number}", checks))
        if not variants[-1]:
            item.fail(f"variant {number} has no checks.")
    used = {label for variant in variants for label in variant}
    for label, check in checks.items():
        if label not in used:
            message = f'the check "{label}" is unused: it is in no variant. Add it to one.'
            raise InputError(message, node.path, check.line)
    return tuple(variants)


def _form(node: Node, what: str, fields: Mapping[str, Node], forms: tuple[str, ...]) -> None:
    if sum(form in fields for form in forms) != 1:
        node.fail(f"{what} needs exactly one of: {', '.join(forms)}.")


def _repair(node: Node) -> Implementation:
    forms = ("source", "file", "withheld")
    fields = parts.present(node.fields("the repair", [], forms))
    withheld = tags.flag(fields.get("withheld"), "withheld")
    if not withheld:
        fields.pop("withheld", None)
    _form(node, "the repair", fields, forms)
    source = fields["source"].text("source") if "source" in fields else None
    file = parts.project_path(fields["file"], "file") if "file" in fields else None
    return Implementation("repair", source, file, withheld=withheld, line=node.line)


def _bad(
    name: str, key: Node, node: Node, checks: Mapping[str, Check], repair: Implementation
) -> Implementation:
    what = "the failure" if name == "failure" else f'the attempt "{name}"'
    forms = ("source", "file", "edits")
    fields = parts.present(node.fields(what, [], [*forms, "why", "caught_by", "raises"]))
    _form(key, what, fields, forms)
    if repair.withheld and "source" not in fields:
        key.fail(f"the repair is withheld, so {what} must be given as source.")
    return Implementation(
        name,
        source=parts.optional(fields, "source"),
        file=parts.project_path(fields["file"], "file") if "file" in fields else None,
        edits=parts.read_edits(fields["edits"], what) if "edits" in fields else (),
        why=parts.optional(fields, "why"),
        caught_by=_labels(fields["caught_by"], "caught_by", checks)
        if "caught_by" in fields
        else (),
        raises=parts.exception_name(fields["raises"]) if "raises" in fields else None,
        line=key.line,
    )


def _origin(node: Node) -> dict[str, object]:
    return {name: tags.value(item) for name, (_, item) in node.named("origin").items()}


def _digests(node: Node) -> Digests | None:
    if not node.named("digests"):
        return None
    fields = node.fields("digests", ["case"], ["repair", "failure", "attempts"])
    found = {name: item for name, item in fields.items() if name in ("repair", "failure")}
    if "attempts" in parts.present(fields):
        found |= {name: item for name, (_, item) in fields["attempts"].named("attempts").items()}
    sealed = {name: item.text("a digest") for name, item in found.items()}
    return Digests(fields["case"].text("a digest"), sealed, node.line)
