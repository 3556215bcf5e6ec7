"""The JSON Schemas agree with the reader, and with what the commands write."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from faultbook.errors import InputError
from faultbook.records.named import load_mutant_set
from faultbook.records.nodes import LOADER
from faultbook.records.reader import load_case
from faultbook.records.tags import resolve
from support import DOUBLE, REPOSITORY, record

NAMES = ("record", "contract", "mutants", "run", "check", "list", "seal", "diff", "review")
EDITS = [{"old": "2", "new": "3", "file": "double.py", "all": True}]
LIMITS = {"seconds": 5, "memory_mb": 100}
CONTRACT = {
    "statement": "Double.",
    "entry": "f",
    "tolerance": {"abs": 0.1, "rel": 0.1},
    "inputs": [{}],
    "requires": "x",
}
CALL = {"args": [], "kwargs": {}, "expect": 0, "tolerance": {"abs": 1}, "origin": "here"}
PROSE = ("evaluation_group", "symptom", "root_cause", "why_it_matters", "scope")
RECORD = record(
    **dict.fromkeys(PROSE, "Words."),
    origin={},
    contract=CONTRACT,
    limits=LIMITS,
    checks={"a": CALL, "b": {"raises": "E"}, "c": {"pytest": "t.py::t"}},
    variants=[["a", "b", "c"]],
    repair={"file": "double.py", "withheld": False},
    failure={"edits": EDITS, "caught_by": ["a"], "why": "So.", "raises": "E"},
    attempts={"a": {"source": "f = abs"}, "b": {"file": "b.py"}},
    digests={**dict.fromkeys(["case", "repair", "failure"], "a" * 64), "attempts": {}},
)
MUTANT = {"edits": EDITS, "why": "So.", "caught_by": ["three"], "survives": False, "raises": "E"}
MUTANTS = {
    "format": 1,
    "file": "double.py",
    "tests": [],
    "limits": LIMITS,
    "mutants": {"a": MUTANT},
    "equivalent": {"id": "Because."},
    "findings": {"id": "On purpose."},
}


def schema(name):
    return json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_text(encoding="utf-8"))


def mappings(data, path=()):
    if isinstance(data, dict):
        yield path, data
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from mappings(item, (*path, key))


@pytest.mark.parametrize("name", NAMES)
def test_a_schema_is_valid_and_describes_every_field(name):
    Draft202012Validator.check_schema(schema(name))
    for path, part in mappings(schema(name)):
        if "type" in part and "properties" in part:
            assert all("description" in field for field in part["properties"].values()), path


def test_a_shared_contract_is_what_a_record_could_hold():
    shared, definitions = schema("contract"), schema("record")["$defs"]
    assert definitions["contract"].items() <= shared.items()
    assert shared["$defs"].items() <= definitions.items()


def near_misses(document):
    """With each field removed or given the wrong type, and with a stranger in each mapping."""
    for path, original in mappings(document):
        changes = [(key, value) for key in original for value in (..., [[]])]
        for key, value in [*changes, ("stranger", [])]:
            place = changed = json.loads(json.dumps(document))
            for step in path:
                place = place[step]
            place[key] = value
            if value is ...:
                del place[key]
            yield (*path, key, value), changed


@pytest.mark.parametrize(
    ("name", "document", "load", "beyond_a_schema"),
    [
        # What one field says about another is the reader's alone.
        ("record", RECORD, load_case, {("contract", "entry"), *(("checks", c) for c in "abc")}),
        ("mutants", MUTANTS, load_mutant_set, set()),
    ],
    ids=["record", "mutants"],
)
def test_the_schema_and_the_reader_accept_the_same_documents(name, document, load, beyond_a_schema):
    validator = Draft202012Validator(schema(name))
    validator.validate(document)
    for change, changed in [((), document), *near_misses(document)]:
        try:
            readable = bool(load("x.yaml", lambda _, data=changed: json.dumps(data).encode()))
        except InputError:
            readable = False
        if change[-1:] != (...,) or change[:-1] not in beyond_a_schema:
            assert validator.is_valid(changed) == readable, change


def test_the_schemas_accept_this_project_s_own_files():
    # The first of each folder: the others are alike, and validating is slow.
    records = {file.parent: file for file in sorted(REPOSITORY.glob("cases/**/[!_]*.yaml"))[::-1]}
    found = {
        "record": list(records.values()),
        "contract": list(REPOSITORY.glob("cases/**/_contract.yaml")),
        "mutants": list(REPOSITORY.glob("mutants/*.yaml")),
    }
    for name, files in found.items():
        assert files
        for file in files:
            Draft202012Validator(schema(name)).validate(editor_s_view(file))


def editor_s_view(file):
    def plain(node):
        if isinstance(node.value, str):
            return node.value if node.style else resolve(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        return {key.value: plain(item) for key, item in node.value}

    return plain(yaml.compose(file.read_bytes(), LOADER))


@pytest.mark.slow
def test_real_outputs_fit_their_schemas_and_have_no_undescribed_field(project):
    project.write("double.py", DOUBLE)
    project.case(id="live", repair={"file": "double.py"}, contract=CONTRACT)
    project.case(id="raises", repair={"source": "f = lambda x: (1 / x,)"})
    project.case(id="withheld", repair={"withheld": True})
    project.write("cases/unreadable.yaml", "[")
    project.write("mutants/double.yaml", MUTANTS)
    project.write("mutants/unreadable.yaml", "[")
    project.write("empty.json", b'{"format": 1, "passed": true, "cases": []}')
    for name, *arguments in [
        ("check",),
        ("run", "raises", "--impl", "repair"),
        ("list",),
        ("seal",),
        ("diff", "empty.json", "check.json"),
    ]:
        project.run(name, *arguments, "--json", f"{name}.json")
        closed = schema(name)
        for _, part in list(mappings(closed)):
            if "type" in part and "properties" in part:
                part["additionalProperties"] = False
        Draft202012Validator(closed).validate(
            json.loads((project.root / f"{name}.json").read_bytes())
        )
