"""`strengthen --checks`: which calls fill a case, and which never do."""

import json

import jsonschema
import pytest

from faultbook.records.reader import load_case
from faultbook.search.examining.kinds import kinds_of
from support import REPOSITORY


def filled(project, source, args, expect, size=14, **contract):
    """The report of the one repair."""
    project.case(
        contract={"statement": "As the repair.", "entry": "f", **contract},
        checks={"example": {"args": args, "expect": expect}},
        repair={"source": source},
        failure={"source": "def f(*args):\n    return 'wrong'\n"},
    )
    return strengthen(project, size)


def strengthen(project, size, budget=1):
    options = ["--checks", size, "--budget", budget, "--write", "--json", "-", "-j", 1]
    data = project.run("strengthen", *options, code=0).json
    schema = json.loads((REPOSITORY / "schemas/strengthen.schema.json").read_text())
    jsonschema.validate(data, schema)
    return data["files"][0]


def calls(file):
    return [check["args"] for check in file["checks"] if not check["kills"]]


@pytest.mark.slow
def test_what_one_example_happens_to_be_is_given_up_where_the_repair_is_indifferent(project):
    file = filled(project, "def f(xs):\n    return len(set(xs))\n", [[1, 2, 5]], 3)
    lists = [xs for (xs,) in calls(file)]
    assert len(file["checks"]) == 13 and len(set(map(tuple, lists))) == len(lists)
    assert [] in lists and any(len(xs) == 1 for xs in lists)
    assert any(len(xs) > 1 == len(set(xs)) for xs in lists)
    assert any(xs != sorted(xs) for xs in lists) and any(x < 0 for xs in lists for x in xs)
    for check in file["checks"]:
        (xs,) = check["args"]
        unlike = xs != sorted(xs) or min(xs, default=0) < 0
        assert bool(check["beyond"]) == ("beyond the examples" in check["label"]) == unlike
    project.run("check", "--locked", "-j", 1, code=0)
    assert not strengthen(project, 14)["checks"]


def test_an_order_that_the_repair_relies_on_is_kept_and_the_argument_goes_all_around(project):
    source = "import bisect\ndef f(xs, x):\n    return bisect.bisect_left(xs, x)\n"
    found = calls(filled(project, source, [[1, 3, 8], 4], 2, size=16))
    assert all(xs == sorted(xs) for xs, _ in found)
    places = {(x in xs, x < xs[0], x > xs[-1]) for xs, x in found if xs}
    assert len(places) == 4


def test_a_predicate_gets_both_answers_even_if_one_needs_another_order(project):
    source = "def f(xs):\n    return xs == sorted(xs)\n"
    found = calls(filled(project, source, [[1, 3, 8]], True))
    assert 3 <= sum(xs == sorted(xs) for (xs,) in found) <= len(found) - 3


def test_calls_that_the_repair_answers_by_accident_are_left_out(project):
    source = "def f(sizes, k):\n    return max([0, *sizes]) * sizes[k - 1]\n"
    found = calls(filled(project, source, [[4, 1, 3], 2], 4))
    assert found and all(1 <= k <= len(sizes) and min(sizes) > 0 for sizes, k in found)


def test_an_argument_that_names_a_node_always_does(project):
    source = "def f(graph, node):\n    return sum(node in ends for ends in graph.values())\n"
    found = calls(filled(project, source, [{"a": ["b"], "b": []}, "b"], 1, size=8))
    assert found and all(node in graph for graph, node in found)


@pytest.mark.slow
def test_a_witness_that_the_repair_answers_by_accident_is_dropped(project):
    source = "def f(k):\n    return [5, 6, 7][k - 1] * min(k, 1)\n"
    checks = {str(k): {"args": [k], "expect": k + 4} for k in (1, 2, 3)}
    failure = {"edits": [{"old": "5", "new": "4"}]}
    project.case(checks=checks, repair={"source": source}, failure=failure)
    plain = project.run("strengthen", "--budget", 4, "--json", "-", "-j", 1, code=0).json
    assert [check["args"] for check in plain["files"][0]["checks"]] == [[0]]
    file = strengthen(project, 4, budget=4)
    assert not file["checks"] and "by accident" in file["notes"][0]


def test_inputs_and_requires_hold_and_a_small_domain_is_said_to_run_out(project):
    inputs = [{"type": "integer", "minimum": -2, "maximum": 3}]
    source = "def f(n):\n    return n\n"
    file = filled(project, source, [2], 2, inputs=inputs, requires="n != 1")
    assert sorted(check["args"][0] for check in file["checks"]) == [-2, -1, 0, 3]
    assert any("gets to 5 of 14 checks" in note for note in file["notes"])


def test_each_check_that_requires_rules_out_is_named_though_nothing_survives(project):
    project.case(
        contract={"statement": "Double.", "entry": "f", "requires": "x > 0"},
        checks={f"of {x}": {"args": [x], "expect": 2 * x} for x in range(-4, 4)},
    )
    (file,) = project.run("strengthen", "--json", "-", code=0).json["files"]
    assert not file["survivors"]
    assert sum("`requires` does not hold" in note for note in file["notes"]) == 5


def test_a_result_that_does_not_repeat_is_never_pinned(project):
    source = "import os\ndef f(n):\n    return os.urandom(8).hex() if n % 2 else n\n"
    found = calls(filled(project, source, [4], 4, size=6))
    assert found and all(n % 2 == 0 for (n,) in found)


def test_steps_are_filled_too_and_the_variants_share_the_new_checks(project):
    source = "class f:\n    total = 0\n    def add(self, n):\n        self.total += n\n"
    steps = [{"call": "add", "args": [3]}, {"get": "total", "expect": 3}]
    file = project.case(
        contract={"statement": "Add up.", "entry": "f"},
        checks={"once": {"args": [], "steps": steps}, "again": {"args": [], "steps": steps}},
        variants=[["once"], ["again"]],
        repair={"source": source},
        failure={"edits": [{"old": "+=", "new": "-="}]},
    )
    assert len(strengthen(project, 8)["checks"]) == 6
    case = load_case(f"cases/{file.name}", lambda name: (project.root / name).read_bytes())
    assert [len(variant) for variant in case.variants] == [4, 4]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ({"s": "a  b"}, "s has twice in a row a space"),
        ({"s": "ab", "t": "abc"}, "s is the start of t"),
        ({"n": 99}, "n is just below 100"),
        ({"d": {"a": 1}, "k": "b"}, "k is not in d"),
        ({"rows": [{"count": 100}]}, "the count of an item of rows is 100"),
        ({"rows": [[1, 4], [3, 4]]}, "rows has an item that ends as the next does"),
    ],
)
def test_each_type_has_kinds_of_its_own(values, kind):
    assert kind in kinds_of(values, [100])
