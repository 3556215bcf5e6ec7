import subprocess
import sys

import pytest

from history_support import SOURCE, TESTS

ROUND_UP = ("bottles // size", "-(-bottles // size)")
REFUND = """

def refund(bottles):
    if bottles > 100:
        return 500
    return bottles * 8
"""


@pytest.mark.slow
def test_a_fix_that_no_test_misses_blocks_until_the_suggested_test_is_added(depot):
    depot.branch()
    depot.edit(SOURCE, *ROUND_UP)
    depot.append(TESTS, "\n\ndef test_no_bottles():\n    assert crates(0, 12) == 0\n")
    finding = depot.blocked()
    assert (finding["kind"], finding["file"], finding["line"]) == ("untested-change", SOURCE, 3)
    depot.write("tests/test_more.py", finding["test"])
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=depot.root, check=True)
    findings = depot.report(code=0)["findings"]
    assert {finding["kind"] for finding in findings} <= {"survivor"}


@pytest.mark.slow
def test_one_clause_blocks_though_the_rest_of_the_function_s_change_is_tested(depot):
    before = "def tax(net):\n    if net < 0:\n        return 0\n    return net // 5\n"
    depot.write("src/depot/tax.py", before)
    test = "from depot.tax import tax\n\ndef test_tax():\n    assert tax(-1) <= 0 < tax(20) == {}\n"
    depot.write("tests/test_tax.py", test.format(4))
    depot.commit("Add a tax")
    depot.write("src/depot/tax.py", before.replace("n 0", "n -1").replace("// 5", "// 4"))
    depot.write("tests/test_tax.py", test.format(5))
    finding = depot.blocked()
    assert (finding["line"], finding["diff"]) == (3, "- return 0\n+ return -1")


@pytest.mark.slow
def test_new_code_is_judged_by_whether_it_runs_and_by_its_mutants(depot):
    depot.append(SOURCE, REFUND)
    depot.edit(TESTS, "Shelf, crates", "Shelf, crates, refund")
    depot.append(TESTS, "\n\ndef test_refund():\n    assert refund(1)\n")
    finding = depot.blocked()
    assert finding["message"] == "No test runs the new logic in `refund`."
    assert finding["diff"] == "+ return 500"

    depot.append(TESTS, "    assert refund(200)\n")
    findings = depot.report(code=0)["findings"]
    assert {finding["kind"] for finding in findings} == {"survivor"}
    assert sorted(finding["line"] for finding in findings) == [18, 19, 20]
    depot.run("accept", findings[0]["id"], "--reason", "Any sum will do.", "--write", code=0)
    blocking = depot.report("--fail-on", "survivor", code=1)["findings"]
    assert all(x["blocking"] and x["id"] != findings[0]["id"] for x in blocking)


@pytest.mark.slow
def test_a_line_of_a_decorated_function_is_not_said_to_run_unless_it_does(depot):
    code = (
        "def noted(f):\n    return f\n\n@noted\ndef tax(net):\n    if net < 0:\n        return {}\n"
    )
    depot.write("src/depot/tax.py", code.format("net"))
    depot.write("tests/test_tax.py", "from depot.tax import tax\n\ndef test_tax():\n    tax(1)\n")
    depot.commit("Add a tax")
    depot.write("src/depot/tax.py", code.format("net + 0"))
    assert [x["kind"] for x in depot.report(code=0)["findings"]] == ["untested-change"]
    report = depot.run("mutate", "--source", "src/depot/tax.py", "--json", "-", code=0).json
    mutants = report["files"]["src/depot/tax.py"]["mutants"]
    assert {x["status"] for x in mutants if x["location"]["start"]["line"] == 7} == {"NoCoverage"}


@pytest.mark.slow
def test_a_new_name_for_a_variable_is_no_new_logic(depot):
    head = "def tax(net):\n    if isinstance(net, str):\n"
    depot.write("src/depot/tax.py", head + "        net = int(net)\n    return net // 5\n")
    depot.write("tests/test_tax.py", "from depot.tax import tax\n\ndef test_it():\n    tax('1')\n")
    depot.commit("Add a tax")
    body = "        cents = int(net)\n    else:\n        cents = net\n    return cents // 5\n"
    depot.write("src/depot/tax.py", head + body)
    assert depot.report(code=0)["looked_at"]["changes"] == 1


@pytest.mark.slow
def test_a_refactoring_is_advice_though_half_of_it_would_change_behaviour(depot):
    test = "from depot.tax import tax\n\ndef test_tax():\n    assert tax(10) == 2\n"
    depot.write("tests/test_tax.py", test)
    code = "def _fifth(net):\n    return {} // 5\n\ndef tax(net):\n    return _fifth({})\n"
    depot.write("src/depot/tax.py", code.format("abs(net)", "net"))
    depot.commit("Add a tax")
    depot.write("src/depot/tax.py", code.format("net", "abs(net)"))
    findings = depot.report(code=0)["findings"]
    assert [x["line"] for x in findings if x["kind"] == "untested-change"] == [2, 5]


@pytest.mark.slow
def test_a_call_that_reads_the_clock_is_shown_and_is_no_evidence(depot):
    test = "from depot.due import due\n\ndef test_due():\n    assert due(10)[0]\n"
    depot.write("tests/test_due.py", test)
    code = "import time\n\ndef due(days):\n    return days + {}, time.time() > 0\n"
    depot.write("src/depot/due.py", code.format(1))
    depot.commit("Add a due date")
    depot.write("src/depot/due.py", code.format(2))
    [finding] = [x for x in depot.report(code=0)["findings"] if x["kind"] == "untested-change"]
    assert "due(10)" in str(finding) and "may depend on the clock" in str(finding)


@pytest.mark.slow
def test_a_record_s_checks_count_as_tests(depot):
    depot.edit(SOURCE, *ROUND_UP)
    depot.case(
        contract={"statement": "Count crates.", "entry": "crates"},
        checks={"loose": {"args": [13, 12], "expect": 2}},
        repair={"file": SOURCE},
        failure={"edits": [{"old": ROUND_UP[1], "new": ROUND_UP[0]}]},
    )
    assert "untested-change" not in [x["kind"] for x in depot.report(code=0)["findings"]]

    depot.commit("Count loose bottles")
    depot.edit(SOURCE, ROUND_UP[1], "int(bottles / size)")
    (depot.root / "cases/T-1.yaml").unlink()
    assert depot.blocked()["id"] == "bug-returned:T-1"


def test_a_budget_that_runs_out_says_what_was_not_looked_at(depot):
    depot.edit(SOURCE, *ROUND_UP)
    report = depot.report("--budget", "0.01", code=0)
    assert f"{SOURCE}: the budget ran out" in report["not_looked_at"]
    assert report["findings"] == []


def test_tests_that_fail_give_no_verdict(depot):
    depot.edit(SOURCE, "bottles // size", "bottles")
    report = depot.report(code=2)
    assert "test_full_crates" in report["problem"]
    assert (report["passed"], report["findings"]) == (False, [])


CODES = """\
def problem(code):
    try:
        return "" if {} else "too long"
    except TypeError as error:
        return str(error)
"""


@pytest.mark.slow
def test_pythons_wording_of_an_error_that_the_code_returns_does_not_block(depot):
    depot.write("src/depot/codes.py", CODES.format("len(code) < 4"))
    test = "from depot.codes import problem\ndef test_it(): assert not problem('ab')\n"
    depot.write("tests/test_codes.py", test)
    depot.commit("Check codes")
    depot.branch()
    depot.write("src/depot/codes.py", CODES.format("not code[3:]"))
    findings = depot.report(code=0)["findings"]
    assert "untested-change" in [finding["kind"] for finding in findings]


@pytest.mark.slow
def test_a_new_test_imports_as_the_suite_does_despite_a_stray_init_file(depot):
    depot.write("src/__init__.py", "")
    depot.write("src/depot/post.py", "def fee(weight):\n    return weight * 2\n")
    test = "from depot.post import fee\ndef test_fee(): assert fee(3) == 6\n"
    depot.write("tests/test_post.py", test)
    depot.commit("Add fees")
    depot.branch()
    depot.edit("src/depot/post.py", "weight * 2", "max(0, weight) * 2")
    assert "from depot.post import fee" in depot.blocked()["test"]
