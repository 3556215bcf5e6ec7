"""A record's YAML as a validated `Case`. Reading runs none of its code."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace

from faultbook.errors import InputError
from faultbook.records import parts, tags
from faultbook.records.checks.kinds import read_check
from faultbook.records.checks.signatures import read_signatures
from faultbook.records.model import PROSE, Case, Check, Contract, Digests, Implementation, Reader
from faultbook.records.nodes import Node, parse_bytes, suggestion

_REQUIRED = ("format", "id", "title", "family", "contract", "checks", "repair", "failure")
_OPTIONAL = (*PROSE, "variants", "attempts", "limits", "origin", "digests")


def load_case(path: str, read: Reader) -> Case:
    """The record at `path` from the root. Raises `InputError`."""
    return read_case(parts.read_document(path, read), read)


def read_case(document: Node, read: Reader) -> Case:
    parts.check_format(document, "a record")
    fields = document.fields("a record", _REQUIRED, _OPTIONAL)
    given = parts.present(fields)
    repair = _repair(fields["repair"])
    checks = _checks(fields["checks"], repair)
    attempts = _attempts(given["attempts"], checks, repair) if "attempts" in given else {}
    failure_key = document.named("a record")["failure"][0]
    prose = {name: parts.optional(fields, name) for name in PROSE}
    case = Case(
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
    return with_signatures(case, read)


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
    optional = ["entry", "tolerance", "inputs", "requires", "ensures", "unordered"]
    fields = node.fields("a contract", ["statement"], optional)
    given = parts.present(fields)
    entry = _entry(given["entry"], repair) if "entry" in given else None
    if entry is None and any(check.action.needs_entry for check in checks.values()):
        node.fail('a contract lacks the field "entry", the function that the checks call.')
    return Contract(
        entry=entry,
        inputs=_inputs(given["inputs"]) if "inputs" in given else None,
        requires=_requires(given["requires"]) if "requires" in given else None,
        statement=parts.words(fields["statement"], "statement"),
        tolerance=parts.read_tolerance(given.get("tolerance")),
        path=path,
        ensures=parts.read_ensures(given["ensures"]) if "ensures" in given else None,
        unordered=tags.flag(given.get("unordered"), "unordered"),
    )


def with_signatures(case: Case, read: Reader) -> Case:
    """Only a record with an `ensures` needs the names of the parameters."""
    contract = case.contract
    demands = (demand for check in case.checks.values() for demand in check.expectation.demands())
    if not (
        contract.entry and (contract.ensures or any("ensures" in demand for demand in demands))
    ):
        return case
    like = case.failure if case.repair.withheld else case.repair
    signatures = read_signatures(contract.entry, like, read)
    return replace(case, contract=replace(contract, signatures=signatures))


def _entry(node: Node, repair: Implementation) -> str:
    entry = node.text("entry")
    if entry.count(":") > 1 or not all(map(str.isidentifier, re.split("[.:]", entry))):
        node.fail(f'entry must be a function or module:function, but it is "{entry}".')
    if ":" in entry and not repair.file:
        node.fail(f'the probe "{entry}" needs a repair that is a file.')
    return entry


def _inputs(node: Node) -> list[object]:
    schemas = node.entries("inputs")
    for schema in schemas:
        if not isinstance(tags.value(schema), dict | bool):
            schema.fail("each of the inputs must be a JSON Schema, such as {type: number}.")
    return [tags.value(schema) for schema in schemas]


def _requires(node: Node) -> str:
    condition = node.text("requires")
    try:
        ast.parse(f"({condition}\n)", mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        node.fail("requires must be a Python expression over the parameters.")
    return condition


def _checks(node: Node, repair: Implementation) -> dict[str, Check]:
    checks = {label: read_check(*pair, repair) for label, pair in node.named("checks").items()}
    if not checks:
        node.fail("a record needs at least one check.")
    return checks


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


def _attempts(
    node: Node, checks: Mapping[str, Check], repair: Implementation
) -> dict[str, Implementation]:
    attempts = {}
    for name, (key, item) in node.named("attempts").items():
        if name in ("repair", "failure"):
            key.fail(f'an attempt can\'t be named "{name}".')
        attempts[name] = _bad(parts.words(key, "an attempt's name"), key, item, checks, repair)
    return attempts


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
