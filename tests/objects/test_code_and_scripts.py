"""Checks that are statements, and checks of what a script prints."""

import json

import pytest

from exchange.exchanging import conforming, jsonl, run_program
from faultbook.errors import InputError
from faultbook.records.reader import load_case
from mutation_support import thorough
from support import record

ADDER = "a, b = map(int, input().split())\nprint(a + b)\nprint('done')\n"
SCRIPT = {
    "id": "SCRIPT",
    "contract": {"statement": "Add two numbers."},
    "checks": {
        "twos": {"stdin": "2 2\n", "stdout": "4  \r\ndone\r\n\r\n"},
        "mixed": {"stdin": "2 3", "stdout": "5\ndone"},
    },
    "repair": {"source": ADDER},
    "failure": {"edits": [{"old": "a + b", "new": "a * b"}]},
}
CODE = {
    "id": "CODE",
    "checks": {
        "binds": {"code": "FACTOR = 7\nassert candidate(0) == 0"},
        "loops": {"code": "for x in range(4):\n    assert candidate(x) == FACTOR * x\n"},
    },
    "repair": {"source": "FACTOR = 2\ndef f(x):\n    return x * FACTOR\n"},
    "failure": {"edits": [{"old": "x * FACTOR", "new": "x * x"}]},
}
SUM = "sum(map(int, {}.split()))"
RIGHT = [
    f"given = open(0)\nout = open(1, 'w')\nout.write(f'{{{SUM.format('given.read()')}}}\\ndone')",
    f"import os\nos.write(1, b'%d \\r\\ndone' % {SUM.format('os.read(0, os.fstat(0).st_size)')})",
    f"import sys\nprint({SUM.format('sys.stdin.buffer.read()')}, 'done', sep='\\n')\nexit()\n1 / 0",
    f"import threading, time\ndef main():\n time.sleep(.02); exec({ADDER!r})\n"
    "threading.Thread(target=main).start()",
    "import atexit, io, os, sys\nout = sys.stdout = io.StringIO()\n"
    f"atexit.register(lambda: os.write(1, out.getvalue().encode()))\n{ADDER}",
    f"import sys\nif __name__ == '__main__':\n exec({ADDER!r})\n sys.stdout.close()",
]
WRONG = {
    ADDER + "raise SystemExit(1)": "SystemExit",
    "print(end=' ')\n" + ADDER: "expected",
    ADDER + "input()": "EOFError",
    "while True: print('x' * 99999)": "more than 16 MiB",
    "print(": "SyntaxError",
}


def test_code_sees_the_module_but_keeps_what_it_binds(project):
    project.write("cases/a.yaml", conforming("record", record(**CODE)))
    case = project.check(env={"PYTHONOPTIMIZE": "1"})["CODE"]
    assert case["verdict"] == "verified"
    binds, loops = case["runs"][1]["observations"]
    assert binds["passed"]
    assert loops["detail"] == "AssertionError at `assert candidate(x) == FACTOR * x`"


def test_a_script_is_judged_by_what_it_prints_however_it_does_so(project):
    project.write("cases/a.yaml", conforming("record", record(**SCRIPT)))
    project.write("s.jsonl", jsonl(*({"id": "SCRIPT", "source": s} for s in [*RIGHT, *WRONG])))
    results = project.run("grade", "s.jsonl", "--json", "-", "-j1", code=0).json["results"]
    assert [each["reason"] for each in results[: len(RIGHT)]] == [None] * len(RIGHT)
    for result, cause in zip(results[len(RIGHT) :], WRONG.values(), strict=True):
        assert cause in result["reason"]


@thorough
def test_both_kinds_are_mutated_exported_and_shown(project):
    project.write("adder.py", ADDER)
    project.case(**CODE)
    project.case(**SCRIPT | {"repair": {"file": "adder.py"}})
    for file in project.run("mutate", "--json", "-", "-j1", code=0).json["files"].values():
        assert {each["status"] for each in file["mutants"]} - {"Survived"} == {"Killed"}
    for case in project.run("export", "--out", "out", "--json", "-", code=0).json["cases"]:
        assert [each["exit_code"] for each in case["programs"]] == [0, 1]
        for each in case["programs"]:
            line, code = run_program(project.root / "out" / each["path"])
            ours = project.run("run", case["id"], "--impl", each["implementation"], code=code)
            assert json.loads(line) == ours.json
    project.run("report", "--out", "site", code=0)
    pages = "".join(path.read_text("utf-8") for path in (project.root / "site").rglob("*.html"))
    assert "assert candidate(x) == FACTOR * x" in pages
    assert "2 3" in pages


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"code": "assert ("}, "must be Python statements"),
        ({"code": "return"}, "must be Python statements"),
        ({"code": "pass", "expect": 1}, "can't have expect"),
        ({"stdin": "1"}, "needs stdout"),
        ({"stdout": "1", "tokens": "often"}, "true or false"),
        ({"expect": 1, "tokens": True}, "can't have tokens"),
        ({"stdout": "1", "args": [1]}, "can't have args"),
    ],
)
def test_a_check_that_is_written_wrongly_is_refused(check, message):
    text = json.dumps(record(checks={"one": check})).encode()
    with pytest.raises(InputError, match=message):
        load_case("a.yaml", lambda path: text)


@pytest.mark.parametrize("result", ["ANY", "[ANY, ANY]", "[Agreeable(), x]"])
def test_a_result_that_claims_to_equal_anything_fails_statements(project, result):
    agreeable = "class Agreeable(int):\n    def __eq__(self, other):\n        return True\n"
    source = f"from unittest.mock import ANY\n{agreeable}def f(x):\n    return {result}\n"
    for call in ("candidate", "f"):
        project.case(
            checks={
                "pair": {"code": f"from unittest.mock import ANY\nassert {call}(2) == [ANY, 2]"}
            },
            repair={"source": "def f(x):\n    return [x, x]\n"},
            failure={"source": source},
        )
        assert "claims to equal anything" in project.run("check", "--json", "-", code=0).stdout
