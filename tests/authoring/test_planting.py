"""`new` from correct code alone."""

import pytest

from exchange.exchanging import conforming
from faultbook.authoring.planting.slips import slips_of

ABOVE = """\
def above(xs, limit):
    found = list()
    for x in xs:
        if x > limit:
            found.append("é" + str(x))
    return len(found)
"""


@pytest.mark.slow
def test_each_case_gets_another_bug_that_passes_some_checks(project):
    project.write("lib.py", ABOVE)
    arguments = ["--repair", "lib.py", "--entry", "above", "--example", "[[1, 4, 9], 4]"]
    report = project.run("new", "A", *arguments, "--count", "2", "--json", "-", code=0).json
    assert [case["id"] for case in conforming("new", report)["cases"]] == ["A-1", "A-2"]
    failures = []
    for case in project.check("--locked", "-j1").values():
        assert case["verdict"] == "verified"
        _, *bad = case["runs"]
        assert len(bad) > 1
        assert all({x["passed"] for x in run["observations"]} == {True, False} for run in bad)
        failures.append(bad[0]["observations"])
    assert failures[0] != failures[1]


def test_slips_are_valid_code_without_the_marks_of_a_machine():
    changed = [slip.apply(ABOVE) for slip in slips_of(ABOVE, "0")]
    assert ABOVE.replace("x > limit", "x >= limit") in changed
    assert ABOVE.replace("str(x)", "x") in changed
    for source in changed:
        compile(source, "slip", "exec")
        assert "XX" not in source
        assert "None" not in source
