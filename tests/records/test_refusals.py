"""A bad record is refused with its file, line and cause, and the others still run."""

import pytest

from faultbook.records.nodes import MAX_BYTES, MAX_NODES
from support import Project

GOOD = """\
format: 1
id: NAME
title: Doubling
family: Tests
contract: {statement: Double a number., entry: f}
checks:
  zero: {args: [0], expect: 0}
  three: {args: [3], expect: 6}
variants:
  - [zero, three]
repair:
  source: "f = lambda x: x * 2"
failure:
  edits: [{old: "2", new: x}]
"""
BOMB = "origin:\n  a0: &a0 [0, 0, 0, 0, 0, 0, 0, 0, 0]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(20)
)


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new)


BAD = {
    "duplicate-key": (changed("three: {", "zero: {"), 8, 'duplicate key "zero"'),
    "duplicate-value-key": (changed("expect: 6", "expect: {1: a, 1: b}"), 8, "duplicate key"),
    "misspelt-field": (changed("family:", "famly:"), 4, 'Did you mean "family"?'),
    "misspelt-inner-field": (changed("expect: 6", "expects: 6"), 8, 'Did you mean "expect"?'),
    "missing-field": (changed("title: Doubling\n", ""), 1, 'lacks the field "title"'),
    "unused-check": (changed("[zero, three]", "[three]"), 7, '"zero" is unused'),
    "unknown-label": (changed("zero, three]", "zero, tree]"), 10, 'Did you mean "three"?'),
    "unknown-catcher": (GOOD + "  caught_by: [thre]\n", 15, 'Did you mean "three"?'),
    "empty-variant": (changed("three]\n", "three]\n  - []\n"), 11, "variant 2 has no checks"),
    "tab": (changed("  three:", "\tthree:"), 8, "a tab indents"),
    "no-break-space": (changed("title: ", "title:\xa0"), 3, "no-break space"),
    "newer-format": (changed("format: 1", "format: 2\nnovel: 1"), 1, "format 2 is newer"),
    "unquoted-colon": (changed("Doubling", "Doubling: wrong"), 3, "needs quotes"),
    "unquoted-code": (changed('"2"', "@cache"), 14, "needs quotes around all of it"),
    "unquoted-comma": (changed("new: x", "new: max(x, 3)"), 14, "a comma needs quotes"),
    "unquoted-brackets": (changed("new: x", "new: [x]"), 14, "Put it in quotes"),
    "both-outcomes": (changed("expect: 6", "expect: 6, raises: E"), 8, "either expect or raises"),
    "no-outcome": (changed(", expect: 6", ""), 8, "either expect or raises"),
    "args-not-a-list": (changed("[3]", "3"), 8, "Put it in [ ]"),
    "unknown-tag": (changed("expect: 6", "expect: !tupel [6]"), 8, 'Did you mean "!tuple"?'),
    "python-tag": (changed("[3]", "[!!python/name:math.pi '']"), 8, "is not a tag"),
    "ragged-array": (changed("[3]", "[!array [[1], []]]"), 8, "differ in length"),
    "bare-tolerance": (changed("f}", "f, tolerance: 1e-9}"), 5, "{abs: 1e-9}"),
    "negative-tolerance": (changed("f}", "f, tolerance: {abs: -1}}"), 5, "0 or more"),
    "zero-seconds": (GOOD + "limits: {seconds: 0}\n", 15, "above 0"),
    "attempt-named-repair": (GOOD + "attempts:\n  repair: {source: x}\n", 16, "can't be named"),
    "two-forms": (GOOD + "  source: x\n", 13, "exactly one of"),
    "withheld-with-edits": (
        changed('source: "f = lambda x: x * 2"', "withheld: true"),
        13,
        "source",
    ),
    "inline-probe": (changed("entry: f", "entry: 'm:f'"), 5, "needs a repair that is a file"),
    "inline-pytest": (changed("args: [3], expect: 6", "pytest: t.py"), 8, "repair that is a file"),
    "outside-path": (changed('source: "f = lambda x: x * 2"', "file: ../x.py"), 12, "outside"),
    "outside-edit": (changed("new: x", "new: x, file: /x.py"), 14, "outside"),
    "missing-contract": (changed("{statement: Double a number., entry: f}", "c.yaml"), 5, "c.yaml"),
    "two-documents": (GOOD + "---\nformat: 1\n", 16, "second YAML document"),
    "empty": ("# nothing\n", 1, "empty"),
    "a-list": ("- 1\n", 1, "must be a mapping"),
    "control-character": (changed("Doubling", "a\x01"), 3, "U+0001"),
    "latin-1": (changed("Doubling", "é").encode("latin-1"), 3, "UTF-8"),
    "utf-16": (GOOD.encode("utf-16"), 1, "UTF-8"),
    "cyclic-alias": (changed("[3]", "&a [*a]"), 8, "*a"),
    "deep": (changed("[3]", "[" * 100_000 + "]" * 100_000), 8, "limit of 64 levels"),
    "alias-bomb": (GOOD + BOMB, 21, f"limit of {MAX_NODES:,} values"),
    "huge": (GOOD + "#" * MAX_BYTES, 1, "limit of 8 MiB"),
    "long-integer": (changed("[3]", f"[{'9' * 100_001}]"), 8, "limit of 100,000 digits"),
    "twin-a": (changed("NAME", "TWIN"), 2, "cases/twin-b.yaml has it too"),
    "twin-b": (changed("NAME", "TWIN"), 2, "cases/twin-a.yaml has it too"),
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("refusals"))
    for name, (text, _, _) in {"good": (GOOD, 0, ""), **BAD}.items():
        data = text if isinstance(text, bytes) else text.replace("NAME", name).encode()
        project.write(f"cases/{name}.yaml", data)
    return project.run("check", "--json", "-", code=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", BAD)
def test_a_bad_record_is_invalid_with_file_line_and_cause(result, name):
    _, line, cause = BAD[name]
    (case,) = (entry for entry in result.json["cases"] if entry["path"] == f"cases/{name}.yaml")
    assert (case["id"], case["verdict"]) == (None, "invalid")
    (problem,) = case["problems"]
    assert problem["message"].startswith(f"cases/{name}.yaml:{line}: ")
    assert cause in problem["message"]
    assert problem["message"] in result.stderr


def test_the_other_cases_still_run(result):
    first = result.json["cases"][0]
    assert (first["id"], first["verdict"]) == ("good", "verified")


def test_a_fault_in_a_shared_contract_names_that_file(project):
    project.write("cases/_shared.yaml", "statement: Double.\nentri: f\n")
    project.case(contract="cases/_shared.yaml")
    assert "cases/_shared.yaml:2: " in project.run("list", code=2).stderr


def test_a_shared_contract_that_a_shell_pattern_brings_along_is_no_record(project):
    project.write("cases/_shared.yaml", "statement: Double.\nentry: f\n")
    project.case(contract="cases/_shared.yaml")
    assert list(project.check("cases/_shared.yaml", "cases/T-1.yaml", code=0)) == ["T-1"]
