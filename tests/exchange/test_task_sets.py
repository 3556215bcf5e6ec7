"""Task sets without bugs: their tests become checks that judge alike, and a bug is planted."""

import gzip
import json

import pytest
import yaml

from exchange.exchanging import conforming, jsonl, run_program, tree
from faultbook.exchange.readers.found import Skip
from faultbook.exchange.readers.mbpp import read_mbpp
from faultbook.exchange.readers.tasks import read_task
from faultbook.values.printed import token_difference

PROMPT = 'def size(text):\n    """Count the letters."""\n'
HUMANEVAL = {
    "task_id": "Own/0",
    "prompt": PROMPT,
    "canonical_solution": "    return len(text)\n",
    "entry_point": "size",
    "test": "def check(candidate):\n    import random\n    assert candidate('') == 0\n"
    "    for _ in range(9):\n        n = random.randint(1, 9)\n"
    "        assert candidate('x' * n) == n\n",
}
MBPP = {
    "task_id": 7,
    "text": "Give the numbers below n.",
    "code": "def below(n): \r\n\treturn range(0, n) ",
    "test_setup_code": "",
    "test_list": ["assert list(below(0)) == []", "assert list(below(2)) == [0, 1]"],
}
SOLUTIONS = ["print 1", "print(0)", "if __name__ == '__main__':\n    print(int(input()) * 2)"]
APPS = {
    "problem_id": 7,
    "question": "Double it.",
    "solutions": json.dumps(SOLUTIONS),
    "input_output": json.dumps({"inputs": ["0\n", ["3"]], "outputs": ["0\n", "6 \r\n"]}),
}
CONTEST = {
    "name": "1_A. Double",
    "description": "Double it.",
    "public_tests": {"input": ["0\n"], "output": ["0\n"]},
    "private_tests": [{"input": "4\n", "output": "8\n"}],
    "solutions": {"language": [2, 3], "solution": ["int main() {}", SOLUTIONS[2]]},
}


def test_without_the_flag_nothing_is_run_however_the_set_is_saved(project):
    rows = [MBPP | {"code": "open('ran', 'w')\n" + MBPP["code"]}, APPS]
    project.write("a.jsonl.gz", gzip.compress(jsonl(*rows)))
    project.write("b.json", json.dumps(rows, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    project.write("c.json", jsonl(*rows[::-1]))
    report = project.run("import", "a.jsonl.gz", "b.json", "c.json", "--json", "-", code=2).json
    assert sorted(part["what"] for part in report["skipped"]) == ["APPS/7"] * 3 + ["Mbpp/7"] * 3
    assert all("--make-failures" in part["reason"] for part in report["skipped"])
    assert not (project.root / "ran").exists()


def test_each_form_becomes_a_sealed_case_with_a_planted_bug(project):
    wrong = MBPP | {"task_id": 8, "test_list": ["assert below(1) == 5"]}
    project.write("set.jsonl", jsonl(HUMANEVAL, MBPP, APPS, CONTEST, wrong))
    report = project.run("import", "set.jsonl", "--make-failures", "-j1", "--json", "-").json
    (skipped,) = conforming("import", report)["skipped"]
    assert skipped["reason"].startswith('its solution fails "below(1)"')
    cases = project.check("--locked", "-j1")
    assert {name: case["verdict"] for name, case in cases.items()} == dict.fromkeys(
        ["Own/0", "Mbpp/7", "APPS/7", "1_A. Double"], "verified"
    )
    records = {x["id"]: x for x in map(yaml.safe_load, tree(project.root / "cases").values())}
    assert records["Own/0"]["origin"].items() >= {"task_id": "Own/0", "prompt": PROMPT}.items()
    assert records["APPS/7"]["repair"]["source"].strip() == SOLUTIONS[2]


@pytest.mark.parametrize(
    ("test", "kinds"),
    [
        ("assert f(1) == (1,)\nassert f(1) == (1,)", "call call"),
        ("assert f(1) is True\nassert f(1)\nassert f(1) is None", "code code call"),
        ("assert f(1) == {1}\nassert f(1) == Counter('a')", "code code"),
        ("assert f(1) == 1\nx = f(2)\nassert f(3) == 3\nassert x\nassert f(4)", "call code code"),
        ("def abs(x): return 0\nassert abs(f(1) - 2) < 0.1", "code"),
    ],
)
def test_only_what_a_call_judges_alike_becomes_a_call(test, kinds):
    case = read_mbpp(MBPP | {"code": "def f(x): pass", "test_list": [test]}, "A").readings[0]
    assert [check.action.driver for check in case.checks.values()] == kinds.split()


PLUS = {
    "task_id": "Own/1",
    "prompt": 'def tenth(xs):\n    """A tenth of the last size."""\n',
    "canonical_solution": "    return abs(xs.pop()) / 10\n",
    "entry_point": "tenth",
    "test": "def check(candidate):\n    assert candidate([5]) == 0.5\n",
    "base_input": [[[5]]],
    "plus_input": [[[1, 3]], [[-4]]],
    "atol": 0,
}
MBPP_PLUS = {
    "task_id": 2,
    "prompt": "Give a tenth of the last size.",
    "code": PLUS["prompt"] + PLUS["canonical_solution"],
    "test_imports": ["import math"],
    "test_list": ["assert tenth([5]) == 0.5"],
    "test": "inputs = [[[1, 3]], [[-4]]]\nfor given, wanted in zip(inputs, [0.3, 0.4]):\n"
    "    assert math.isclose(tenth(*given), wanted)\n",
}


def test_the_tests_that_a_plus_set_adds_fail_what_the_original_ones_pass(project):
    idle = "def check(candidate):\n    assert candidate([-4]) == 0.4"
    project.write("plus.jsonl", jsonl(PLUS, MBPP_PLUS, MBPP_PLUS | {"task_id": 3, "test": idle}))
    report = project.run("import", "plus.jsonl", "--make-failures", "-j1", "--json", "-").json
    assert [len(case["notes"]) for case in report["imported"]] == [1, 1, 1]  # the planted bug
    samples = (
        {"task_id": name, "solution": f"def tenth(xs):\n    return {body} * 0.1"}
        for name in ("Own/1", "Mbpp/2", "Mbpp/3")
        for body in ("abs(xs[-1])", "xs[-1]")
    )
    project.write("s.jsonl", jsonl(*samples))
    results = project.run("grade", "s.jsonl", "--json", "-", "-j1", code=0).json["results"]
    assert [result["passed"] for result in results] == [True, False] * 3
    assert all(result["passed_original"] for result in results)
    assert "[[-4]] gives -0.4, not 0.4" in results[1]["reason"]
    # Its checks hold the solution.
    arguments = "export", "Own/1", "--tier", "open", "--out", "out", "-j1", "--json", "-"
    assert project.run(*arguments).json["cases"] == []


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (MBPP | {"challenge_test_list": ["assert below(9)"]}, "left out challenge_test_list,"),
        (MBPP | {"plus_input": [[1]], "test_more": [], "latest": "x"}, "left out plus_input,"),
        (HUMANEVAL | {"example_test": "assert size('a')"}, "left out example_test,"),
        (APPS | {"private_tests": CONTEST["private_tests"]}, "left out private_tests,"),
        (CONTEST | {"hidden_tests": CONTEST["private_tests"]}, "left out hidden_tests,"),
        (PLUS | {"test": "def check(tenth):\n    assert tenth([1]) < 1"}, "allows many results"),
        ({key: PLUS[key] for key in PLUS.keys() - {"test"}}, "MbppPlus-OriginFmt"),
        (PLUS | {"plus_input": [1]}, "its plus_input is not a list of lists"),
        (PLUS | {"atol": "small"}, "its atol is not a number"),
    ],
)
def test_no_field_of_tests_is_dropped_in_silence(row, said):
    found = read_task(row, "set.jsonl", 1)
    assert said in (found.reason if isinstance(found, Skip) else " ".join(found.notes))


def test_the_terminal_names_a_field_that_is_left_out(project):
    project.write("set.jsonl", jsonl(MBPP | {"challenge_test_list": ["assert below(9)"]}))
    said = project.run("import", "set.jsonl", "--make-failures", "-j1", code=0).stdout
    assert "left out challenge_test_list" in said


def verdicts(project, name, answers):
    project.write("s.jsonl", jsonl(*({"task_id": name, "solution": text} for text in answers)))
    results = project.run("grade", "s.jsonl", "--json", "-", "-j1", code=0).json["results"]
    return [result["passed"] for result in results]


def test_a_contests_output_is_judged_word_by_word_and_its_reals_within_a_tolerance(project):
    solution = "n = int(input())\nprint('YES', '%.6f' % (n / 3))"
    tests = {"input": ["1\n", "3\n"], "output": ["YES 0.333333\n", "YES 1\n"]}
    third = CONTEST | {"name": "third", "public_tests": tests, "private_tests": []}
    third["solutions"] = {"language": ["3"], "solution": [solution]}
    project.write("set.jsonl", jsonl(third, APPS))
    project.run("import", "set.jsonl", "--make-failures", "-j1", code=0)
    for record in tree(project.root / "cases").values():
        conforming("record", yaml.safe_load(record))
    forms = ["'Yes', n / 3, sep='\\n'", "'YES', round(n / 3, 2)", "'NO', n / 3", "'YES', n / 3, 0"]
    answers = [f"n = int(input())\nprint({form})" for form in forms]
    assert verdicts(project, "third", answers) == [True, False, False, False]
    doubled = ["print(' ', int(input()) * 2)", "print(float(input()) * 2)"]
    assert verdicts(project, "APPS/7", doubled) == [True, False]
    [case] = project.run("export", "third", "--out", "out", "-j1", "--json", "-").json["cases"]
    for listed in case["programs"]:
        line, code = run_program(project.root / "out" / listed["path"])
        ours = project.run("run", "third", "--impl", listed["implementation"], code=code)
        assert json.loads(line) == ours.json


@pytest.mark.parametrize(
    ("printed", "expected", "matches"),
    [
        ("1e-07", "0.000000", True),
        ("1000001.5", "1000000.0", True),
        ("1000000008", "1000000007", False),
        ("1000000008.0", "1000000007", False),
        ("1e18", "1000000000000000001", False),
        ("0101", "101", False),
        ("nan", "1.0", False),
        ("1e999", "1.0", False),
        ("1_0.0", "10.0", False),
        ("HOUSE", "house", False),
    ],
)
def test_a_tolerance_blurs_no_whole_number_and_no_word(printed, expected, matches):
    assert (token_difference(printed, expected, 1e-5, 1e-5) is None) == matches


def test_an_answer_neither_replaces_a_tests_helper_nor_owes_it_an_import(project):
    prompt = (
        "STEP = 3\ndef shift(n):\n    return n + STEP\ndef encode(n):\n    return shift(n)\n"
        'def decode(n):\n    """Undo encode."""\n'
    )
    test = "def check(candidate):\n    for n in range(3):\n        assert candidate(encode(n)) == n"
    cipher = {"prompt": prompt, "canonical_solution": "    return n - 3\n", "test": test}
    root = {
        "code": "import math\ndef root(n):\n    return math.sqrt(n)",
        "test_list": ["assert math.isclose(root(4), 2)"],
    }
    project.write("set.jsonl", jsonl(HUMANEVAL | cipher | {"entry_point": "decode"}, MBPP | root))
    project.run("import", "set.jsonl", "--make-failures", "-j1", code=0)
    answers = [
        "def decode(n): return n - 3",
        "def encode(n): return n\ndef decode(n): return n",
        prompt.replace("n + STEP", "n") + "    return n",
        prompt.replace("STEP = 3", "STEP = 0") + "    return n",
    ]
    assert verdicts(project, "Own/0", answers) == [True, False, False, False]
    assert verdicts(project, "Mbpp/7", ["def root(n): return n**0.5"]) == [True]
