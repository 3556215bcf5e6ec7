"""Candidates that are wrong in ways which a record's own examples don't show."""

import json

import pytest


def passes(project, *sources):
    rows = (json.dumps({"id": "T-1", "source": source}) for source in sources)
    project.write("samples.jsonl", "\n".join(rows))
    report = project.run("grade", "samples.jsonl", "--json", "-", code=0).json
    return [result["passed"] for result in report["results"]]


def test_an_iterator_does_not_pass_for_the_list_that_the_repair_gives(project):
    repair = "def f(words): return [word for word in words if word]"
    project.case(
        checks={"blank": {"args": [["a", "", "b"]], "expect": ["a", "b"]}},
        repair={"source": repair},
        failure={"source": "def f(words): return words"},
    )
    assert passes(project, repair, "def f(words): return filter(None, words)") == [True, False]


@pytest.mark.slow
def test_strengthen_tries_a_sign_that_only_the_source_hints_at(project):
    repair = "def f(speed: float, hours: float):\n    return hours * abs(speed)\n"
    project.case(
        checks={
            "walk": {"args": [2.5, 4.0], "expect": 10},
            "ride": {"args": [20.0, 3.0], "expect": 60},
        },
        repair={"source": repair},
        failure={"edits": [{"old": "hours *", "new": "hours -"}]},
    )
    signed = repair.replace("abs(speed)", "speed")
    assert passes(project, repair, signed) == [True, True]
    project.run("strengthen", "--write", "--budget", 20, code=0)
    assert passes(project, repair, signed) == [True, False]
