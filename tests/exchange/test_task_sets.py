"""Task sets without bugs: their tests become checks that judge alike, and a bug is planted."""

import gzip
import json

import pytest
import yaml

from exchange.exchanging import conforming, jsonl, tree
from faultbook.exchange.readers.mbpp import read_mbpp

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
    assert sorted(each["what"] for each in report["skipped"]) == ["APPS/7"] * 3 + ["Mbpp/7"] * 3
    assert all("--make-failures" in each["reason"] for each in report["skipped"])
    assert not (project.root / "ran").exists()


def test_each_form_becomes_a_sealed_case_with_a_planted_bug(project):
    wrong = MBPP | {"task_id": 8, "test_list": ["assert below(1) == 5"]}
    project.write("set.jsonl", jsonl(HUMANEVAL, MBPP, APPS, CONTEST, wrong))
    report = project.run("import", "set.jsonl", "--make-failures", "-j1", "--json", "-").json
    (skipped,) = conforming("import", report)["skipped"]
    assert skipped["reason"].startswith('its solution fails "below(1)"')
    cases = project.check("--locked", "-j1")
    assert {name: each["verdict"] for name, each in cases.items()} == dict.fromkeys(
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
    case = read_mbpp(MBPP | {"code": "def f(x): pass", "test_list": [test]}, "A")[0]
    assert [each.action.driver for each in case.checks.values()] == kinds.split()
