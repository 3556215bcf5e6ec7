import json
from random import Random

import pytest

from faultbook.records.model import Contract
from faultbook.search.generation.variation import Variation
from faultbook.search.inputs import clues
from faultbook.search.inputs.calls import Call
from faultbook.search.inputs.domain import Domain
from faultbook.search.inputs.hints import Hints
from faultbook.search.inputs.relaxations import relaxations
from faultbook.search.variation.shapes import Stray
from faultbook.syntax.parsing import find_function, parse


def domain(known, body="return 0"):
    source = f"def f(a, b):\n    {body}\n"
    tree = parse(source)
    function = find_function(tree, "f")
    given = clues.parameters(Hints(tree), function.args), clues.constants([source])
    calls = [Call.of(call) for call in known]
    return Domain(Contract("", "f"), calls, *given, "", relaxations([source], function))


def is_definite(m):
    return len(m) != 2 or (m[0][1] == m[1][0] and m[0][0] > 0 < m[0][0] * m[1][1] - m[0][1] ** 2)


KEPT = {
    "unit": (
        [[[0.707, 0.707, 0.0]], [[0.0, -1.0, 0.0]]],
        lambda v: abs(sum(x * x for x in v) - 1) < 1e-3,
    ),
    "shares": ([[[0.5, 0.5]], [[0.2, 0.7, 0.1]]], lambda v: abs(sum(v) - 1) < 1e-9),
    "definite": ([[[[4.0, 1.0], [1.0, 3.0]]], [[[2.0, -1.0], [-1.0, 5.0]]]], is_definite),
    "diagonal": ([[[[4, 0], [0, -3]]], [[[2, 0], [0, 5]]]], lambda m: m[0][1] == m[1][0] == 0),
    "square": ([[[[2, 1], [7, 4]]], [[[5]]]], lambda m: {len(row) for row in m} == {len(m)}),
    "distinct": ([[[5, 1, 7]], [[2, 9]]], lambda v: len(set(v)) == len(v)),
    "permutation": ([[[2, 0, 1]], [[1, 0]]], lambda v: sorted(v) == list(range(len(v)))),
    "bounded": ([[2, 9], [5, 6]], lambda a, b: a < b),
    "index": ([[[7, 7, 5], 2], [[8], 0]], lambda items, at: 0 <= at < len(items)),
    "key": ([[{"x": 1, "y": 2}, "y"], [{"z": 3}, "z"]], lambda table, key: key in table),
}


@pytest.mark.parametrize("name", KEPT)
def test_generated_calls_are_mended_to_keep_what_the_examples_share(name):
    known, holds = KEPT[name]
    inferred, first = domain(known), Call.of(known[0])
    assert {inferred.stray(Call.of(call)) for call in known} == {Stray.INSIDE}
    variation = Variation(inferred, Random(0))
    calls = {c.key: c for c in (variation.child(first, first, Stray.INSIDE) for _ in range(150))}
    plain = [call for call in calls.values() if len(call.data) == len(known[0])]
    counted = [x for x in plain if inferred.stray(x) <= Stray.ARGUED and x.args[0] != []]
    assert len(counted) > max(3, len(plain) / 2)
    assert [trial.args for trial in counted if not holds(*trial.args)] == []


NUMBERS, LISTS = [[2.0, 3.0], [1.5, 2.0]], [[[5, 1, 7]], [[2, 9]]]


@pytest.mark.parametrize(
    ("known", "call", "argues", "silent"),
    [
        (NUMBERS, [-1.0, 2.0], "return abs(a) * b", "return a * abs(b)"),
        (NUMBERS, [-1.0, 2.0], "c = 2 * a; return c < 0", "c = a - 5; return c < 0"),
        (NUMBERS, [-1.0, 2.0], "return math.copysign(b, a)", "return math.copysign(a, b)"),
        (NUMBERS, [-1.0, 2.0], "return max(-9, min(9, a))", "assert a >= 0"),
        (NUMBERS, [3.0, 2.0], "return abs(a - b)", "return a + b"),
        (LISTS, [[2, 2]], "return len(set(a))", "return max(a)"),
        ([[[0.5, 0.5]], [[0.9, 0.1]]], [[0.6, 0.1]], "return a[0] / sum(a)", "return a[0] / 2"),
    ],
)
def test_only_the_source_argues_for_going_beyond_the_examples(known, call, argues, silent):
    assert domain(known, argues).stray(Call.of(call)) == Stray.ARGUED
    assert domain(known, argues).novelties(Call.of(call))
    assert domain(known, silent).stray(Call.of(call)) == Stray.BEYOND


def size_case(project, name, check):
    return project.case(
        id=name,
        checks={check: {"args": [3], "expect": 6}, "five": {"args": [5], "expect": 10}},
        repair={"file": "size.py"},
        failure={"edits": [{"old": "2 *", "new": "3 *"}]},
    )


def test_a_check_beyond_the_examples_is_marked_and_takes_no_label_of_another_case(project):
    project.write("size.py", "def f(x):\n    return 2 * (x if x >= 0 else 7)\n")
    files = [
        size_case(project, "A", "three"),
        size_case(project, "B", "guards f beyond the examples"),
    ]
    shown = project.run("strengthen", "A", "--write", "--budget", 2, "-j", 1, code=0).stdout
    assert "beyond the examples: x has a negative number" in shown
    assert "guards f beyond the examples 2" in files[0].read_text()
    assert "guards f beyond the examples:" not in files[0].read_text()


def new(project, source, old, wrong, *examples, code):
    project.write("fixed.py", source)
    project.write("broken.py", source.replace(old, wrong))
    given = [part for example in examples for part in ("--example", example)]
    files = ["--repair", "fixed.py", "--failure", "broken.py", "--entry", "f"]
    return project.run("new", "N", *files, *given, "--json", "-", code=code).json


def test_an_example_that_raises_is_named(project):
    made = new(project, "def f(x):\n    return 6 // x\n", "6", "7", "[0]", "[2]", code=0)
    (note,) = [note for note in made["notes"] if "can't start" in note]
    assert "f(0)" in note and "ZeroDivisionError" in note


def test_a_function_for_a_compiler_is_searched_without_instruments(project):
    source = (
        "def njit(function):\n    assert not function.__code__.co_names\n    return function\n"
        "@njit\ndef f(x):\n    return x if x < 5 else 5\n"
    )
    assert new(project, source, "else 5", "else 6", "[2]", code=0)["path"]


def test_a_survivor_with_no_trials_says_what_stopped_the_search(project):
    source = "def f(x):\n    if x < 'Z' and len(x) == 999:\n        return 1\n    return 0\n"
    project.case(
        checks={"a": {"args": ["a"], "expect": 0}, "b": {"args": ["b"], "expect": 0}},
        repair={"source": source},
        failure={"edits": [{"old": "return 0", "new": "return 2"}]},
    )
    shown = project.run("strengthen", "--budget", 1, "--json", "out.json", "-j", 1, code=0).stdout
    (found,) = json.loads((project.root / "out.json").read_text())["files"]
    untried = [survivor for survivor in found["survivors"] if not survivor["trials"]]
    assert untried and all(survivor["obstacle"] in shown for survivor in untried)
    assert " 0 trials" not in shown


def test_the_comparisons_of_a_module_behind_a_probe_steer_the_search(project):
    project.write("lib.py", "def hit(n):\n    return 37 * n + 11 == 3001 * 1517 + 11\n")
    source = "import lib\ndef f(n):\n    return 1 if lib.hit(n) else 0\n"
    project.write("fixed.py", source)
    project.write("broken.py", source.replace("1 if", "2 if"))
    files = ["--repair", "fixed.py", "--failure", "broken.py", "--entry", "f", "--inline"]
    made = project.run("new", "N", *files, "--example", "[3]", "--json", "-", code=0).json
    assert made["witnesses"][0]["args"] == [123041]
