"""Each report's type has the keys of its schema, and requires the same ones, at every depth."""

import json
from types import UnionType
from typing import NotRequired, TypedDict, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from faultbook.authoring import report_types as authoring
from faultbook.exchange import report_types as exchange
from faultbook.execution.observations import RunDocument
from faultbook.gate.entries import CheckDocument, SealDocument
from faultbook.history import report_types as history
from faultbook.history.review.findings import ReviewReport
from faultbook.history.update.results import UpdateReport
from faultbook.mutation.stryker import MutationReport
from faultbook.reports.browse import ListDocument
from faultbook.reports.diffing import DiffDocument
from support import REPOSITORY

# A new command adds its row here.
TYPES = {
    "accept": authoring.AcceptReport,
    "attempts": authoring.AttemptsReport,
    "audit": authoring.AuditReport,
    "check": CheckDocument,
    "diff": DiffDocument,
    "export": exchange.ExportReport,
    "export-row": exchange.ExportRow,
    "grade": exchange.GradeReport,
    "import": exchange.ImportReport,
    "list": ListDocument,
    "mine": history.MineReport,
    "mutate": MutationReport,
    "new": authoring.NewReport,
    "review": ReviewReport,
    "run": RunDocument,
    "seal": SealDocument,
    "split": exchange.SplitReport,
    "strengthen": authoring.StrengthenReport,
    "swe-row": exchange.SweRow,
    "update": UpdateReport,
}
# The schemas of files that people write, which have readers and no report type.
INPUTS = {"contract", "humanevalpack-row", "mutants", "mutants-json", "record", "sample"}
INTENDED = {
    # One type stamps every shard, and two of its optional keys each belong to one command.
    "check": ["/shard/notes is only in the type", "/shard/whole is only in the type"],
    "grade": ["/shard/whole is only in the type"],
    "mutate": ["/shard/notes is only in the type"],
    # The schema is also that of the file for `--keep`, which needs only `splits`.
    "split": [
        f"/{key} is required only by the type"
        for key in ("format", "groups", "notes", "ratios", "seed", "shares")
    ],
}


def alternatives(hint):
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def branches(schema, root):
    """The schema, and all that it refers to or offers as a choice."""
    if not isinstance(schema, dict):
        return
    yield schema
    if "$ref" in schema:
        yield from branches(root["$defs"][schema["$ref"].removeprefix("#/$defs/")], root)
    for keyword in ("allOf", "anyOf", "oneOf"):
        for branch in schema.get(keyword, []):
            yield from branches(branch, root)


def differences(hint, schema, root, place=""):
    parts = list(branches(schema, root))
    kinds = alternatives(hint)
    properties = {
        key: schema for part in parts for key, schema in part.get("properties", {}).items()
    }
    typed = next(filter(is_typeddict, kinds), None)
    if typed:
        fields = get_type_hints(typed)
        # `__required_keys__` is wrong in a module whose annotations are postponed.
        marked = get_type_hints(typed, include_extras=True)
        required = {key for part in parts for key in part.get("required", [])}
        for key in sorted(fields.keys() | properties.keys()):
            if key not in fields or key not in properties:
                yield f"{place}/{key} is only in the {'type' if key in fields else 'schema'}"
                continue
            needed = key in typed.__required_keys__ and get_origin(marked[key]) is not NotRequired
            if needed != (key in required):
                yield f"{place}/{key} is required only by the {'type' if needed else 'schema'}"
            yield from differences(fields[key], properties[key], root, f"{place}/{key}")
    elif properties:
        yield f"{place} has keys in the schema, but its type is {hint}"
    for kind in kinds:
        if keyword := {list: "items", dict: "additionalProperties"}.get(get_origin(kind)):
            inner = {"anyOf": [part.get(keyword) for part in parts]}
            yield from differences(get_args(kind)[-1], inner, root, f"{place}/*")


@pytest.mark.parametrize("name", TYPES)
def test_the_type_agrees_with_the_schema(name):
    schema = json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_bytes())
    assert list(differences(TYPES[name], schema, schema)) == INTENDED.get(name, [])


def test_every_schema_of_a_report_has_a_type():
    files = (REPOSITORY / "schemas").glob("*.schema.json")
    assert {file.name.removesuffix(".schema.json") for file in files} == TYPES.keys() | INPUTS


def test_each_kind_of_difference_is_found_at_depth():
    class Row(TypedDict):
        extra: int
        firm: int
        loose: NotRequired[int]
        vague: dict[str, object]

    class Table(TypedDict):
        rows: dict[str, list[Row | None]]

    fields = {"absent": {}, "firm": {}, "loose": {}, "vague": {"properties": {"a": {}}}}
    schema = {
        "properties": {"rows": {"additionalProperties": {"items": {"$ref": "#/$defs/row"}}}},
        "required": ["rows"],
        "$defs": {"row": {"properties": fields, "required": ["loose", "vague"]}},
    }
    assert list(differences(Table, schema, schema)) == [
        "/rows/*/*/absent is only in the schema",
        "/rows/*/*/extra is only in the type",
        "/rows/*/*/firm is required only by the type",
        "/rows/*/*/loose is required only by the schema",
        "/rows/*/*/vague has keys in the schema, but its type is dict[str, object]",
    ]
