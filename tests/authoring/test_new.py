import subprocess

import jsonschema
import pytest
import yaml

from faultbook.records.reader import load_case
from mutation_support import thorough
from support import REPOSITORY

PAIRS = {
    name: pair
    for file in sorted((REPOSITORY / "benchmarks" / "pairs").glob("*.yaml"))
    for name, pair in yaml.safe_load(file.read_text()).items()
}
SCHEMA = yaml.safe_load((REPOSITORY / "schemas" / "new.schema.json").read_text())
# The searches end as soon as they succeed, so a large budget only guards against a busy machine.
PATIENT = ("--budget", 200)
# One that can't succeed ends when it has tried all of a small domain, not by the clock.
FEW = ("--inputs", "[{type: integer, minimum: 3, maximum: 5}]")


def new(project, repair, failure, *more, entry="f", code=0):
    project.write("fixed.py", repair)
    project.write("broken.py", failure)
    files = ("--repair", "fixed.py", "--failure", "broken.py", "--entry", entry)
    result = project.run("new", "N-1", *files, *PATIENT, "--json", "-", *more, code=code)
    if code < 2:
        jsonschema.validate(result.json, SCHEMA)
    return result


def from_pair(project, name, *more):
    pair = PAIRS[name]
    failure = pair["repair"].replace(pair["old"], pair["new"])
    return new(project, pair["repair"], failure, "--example", pair["example"], *more, entry=name)


def written(project, path="cases/N-1.yaml"):
    return load_case(path, lambda name: (project.root / name).read_bytes())


def records(project):
    return list((project.root / "cases").iterdir())


@thorough
@pytest.mark.parametrize("name", ["valid_address", "has_cycle", "gcd"])
def test_a_pair_becomes_a_sealed_record_whose_variants_each_catch_the_failure(project, name):
    from_pair(project, name)
    (case,) = project.check("--locked", code=0).values()
    failures = [run for run in case["runs"] if run["implementation"] == "failure"]
    assert len(failures) > 1 and not any(run["passed"] for run in failures)
    assert any(observation["passed"] for run in failures for observation in run["observations"])
    assert (project.root / "cases/N-1.yaml").read_text().startswith("# ")


def test_a_witness_is_shrunk_and_keeps_the_order_of_the_examples(project):
    report = from_pair(project, "first_index").json
    items, _ = report["witnesses"][0]["args"]
    assert len(items) == 2 and max(items) <= 2
    assert all(c.args[0] == sorted(c.args[0]) for c in written(project).checks.values())


@pytest.mark.slow
def test_a_seed_repeats_the_record(project):
    from_pair(project, "merge_spans", "--seed", 7)
    first = (project.root / "cases/N-1.yaml").read_bytes()
    from_pair(project, "merge_spans", "--seed", 7, "--force")
    assert (project.root / "cases/N-1.yaml").read_bytes() == first


STALL = """
import time

pending = [{seconds}]

def once():
    end = time.process_time() + (pending.pop() if pending else 0)
    while time.process_time() < end:
        pass
"""


@pytest.mark.slow
def test_a_seed_repeats_the_record_when_the_machine_stalls_a_first_call(project):
    repair = "import stall\n\ndef f(items):\n    stall.once()\n    return sorted(items)[-1]\n"
    project.write("fixed.py", repair)
    project.write("broken.py", repair.replace("sorted(items)", "items"))
    files = ("--repair", "fixed.py", "--failure", "broken.py", "--entry", "f", "--force")
    trials = []
    for seconds in ("0", "0.005"):
        project.write("stall.py", STALL.format(seconds=seconds))
        more = ("--example", "[[4, 2, 9]]", "--json", "-", *PATIENT)
        report = project.run("new", "N-1", *files, *more, code=0).json
        trials.append((report["trials"], (project.root / "cases/N-1.yaml").read_text()))
    assert trials[0] == trials[1]


@pytest.mark.slow
def test_a_change_in_place_is_seen_through_an_entry_that_returns_the_arguments(project):
    from_pair(project, "drop_zeros")
    case = written(project)
    assert case.contract.entry == "drop_zeros_in_place"
    assert case.checks["example 1"].expect == {"result": None, "arguments": [[1, 2]]}


def test_a_bug_in_kept_state_gets_the_call_that_has_to_come_first(project):
    from_pair(project, "collect")
    assert written(project).variants[0][:2] == ("first call", "exposes the bug 1")


@pytest.mark.slow
def test_without_a_difference_nothing_is_written(project):
    result = new(project, "def f(x):\n return x * 2", "def f(x):\n return x + x", *FEW, code=1)
    assert "No difference was found" in result.stderr and not records(project)
    assert result.json["trials"] >= 3


def test_the_budget_ends_a_search_of_an_endless_domain(project):
    new(project, "def f(x):\n return x * 2", "def f(x):\n return x + x", "--budget", 0.2, code=1)


@thorough
def test_a_crash_of_the_repair_is_a_finding_and_never_an_expected_result(project):
    repair = "def f(x):\n    return 12 // (x - 4)\n"
    failure = "def f(x):\n    return 12 // (x - 4) if x != 4 else 0\n"
    report = new(project, repair, failure, "--example", "[4]", *FEW, code=1).json
    assert report["findings"][0]["call"] == "f(4)"
    assert "ZeroDivisionError" in report["findings"][0]["outcome"] and not records(project)


def test_a_refusal_by_the_repair_is_an_expected_result(project):
    repair = "def f(x: int):\n    if x > 70:\n        raise ValueError(x)\n    return x\n"
    new(project, repair, "def f(x):\n    return x\n")
    check = written(project).checks["exposes the bug 1"]
    assert (check.args, check.raises) == ([71], "ValueError")


@pytest.mark.slow
def test_a_result_that_depends_on_chance_is_no_witness(project):
    source = "import os\ndef f(x):\n    return os.urandom(8){}\n"
    report = new(project, source.format(""), source.format("[:]"), *FEW, code=1).json
    assert report["trials"] >= 3 and not records(project)


@thorough
def test_inputs_and_requires_bound_the_search(project):
    repair, failure = "def f(a, b):\n    return a - b\n", "def f(a, b):\n    return abs(a - b)\n"
    schema = "{type: integer, minimum: 50, maximum: 90}"
    new(project, repair, failure, "--inputs", f"[{schema}, {schema}]", "--requires", "b % 7 == 0")
    for a, b in (check.args for check in written(project).checks.values()):
        assert 50 <= a <= 90 and 50 <= b <= 90 and b % 7 == 0


def test_a_type_error_that_is_the_bug_is_declared(project):
    repair = "def f(x):\n    return 'n' + str(x) if x > 5 else 'small'\n"
    new(project, repair, repair.replace("str(x)", "x"), "--example", "[1]")
    assert written(project).failure.raises == "TypeError"


def test_files_with_a_bom_and_crlf_give_the_record_of_clean_ones(project):
    repair, failure = "def f(x):\n\treturn x > 3  # é\n", "def f(x):\n\treturn x >= 3  # é\n"
    new(project, repair, failure, "--inline")
    clean = (project.root / "cases/N-1.yaml").read_bytes()
    saved = (version.replace("\n", "\r\n").encode("utf-8-sig") for version in (repair, failure))
    new(project, *saved, "--inline", "--force")
    assert (project.root / "cases/N-1.yaml").read_bytes() == clean
    assert written(project).repair.source == repair


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--example", "3"], "as in [3]"),
        (["--example", "[]"], "lacks some of: x"),
        (["--entry", "g"], 'no entry "g"'),
        (["--failure", "absent.py"], "absent.py can't be read"),
        (["--requires", "y > 0"], "name 'y' is not defined"),
        (["--inputs", "[{type: whole}]"], "is not a JSON Schema"),
        (["--commit", "HEAD"], "--commit alone"),
    ],
)
def test_bad_input_is_named(project, more, message):
    result = new(project, "def f(x):\n return x", "def f(x):\n return -x", *more, code=2)
    assert message in result.stderr and not records(project)


def test_a_fix_that_adds_a_line_is_undone_by_an_edit_and_not_by_a_copy(project):
    repair = "def f(x: int):\n    x += 1\n    x = abs(x)\n    return x\n"
    new(project, repair, repair.replace("    x = abs(x)\n", ""))
    assert written(project).failure.edits


def test_an_existing_record_is_kept(project):
    before = project.case(id="N-1").read_bytes()
    result = new(project, "def f(x):\n return x", "def f(x):\n return -x", code=2)
    assert "--force" in result.stderr and records(project)[0].read_bytes() == before


def git(project, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *settings, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(
        command, cwd=project.root, check=True, capture_output=True, text=True
    ).stdout


def commit(project, subject, files):
    for path, text in files.items():
        project.write(path, text)
    git(project, "add", ".")
    git(project, "commit", "-m", subject)


RATES = "from .limits import BULK\n\ndef discount(count):\n    return 10 if count > BULK else 0\n"
CART = (
    "from . import rates\n\ndef total(count):\n    return count * (100 - rates.discount(count))\n"
)


@pytest.fixture
def shop(project):
    git(project, "init")
    files = {"__init__": "", "limits": "BULK = 12\n", "rates": RATES, "cart": CART}
    commit(project, "Start", {f"src/shop/{name}.py": text for name, text in files.items()})
    return project


def test_a_commit_in_a_package_becomes_a_record_and_nothing_else_changes(shop):
    fixed = RATES.replace("count > BULK", "count >= BULK")
    commit(shop, "Count a full dozen as bulk", {"src/shop/rates.py": fixed, "README.md": "Shop"})
    commit(shop, "Later work", {"src/shop/rates.py": fixed + "\n\nCURRENCY = 'EUR'\n"})
    shop.write("README.md", "Not committed")
    shop.run("new", "N-1", "--commit", "HEAD~1", "--entry", "total", *PATIENT, code=0)
    status = git(shop, "status", "--porcelain", "--untracked-files=all").splitlines()
    assert status == [" M README.md", "?? cases/N-1.yaml"]
    case = written(shop)
    assert (case.title, case.repair.file) == ("Count a full dozen as bulk", "src/shop/rates.py")
    assert case.checks["exposes the bug 1"].args == [12]
    assert shop.check("--locked", code=0)["N-1"]["verdict"] == "verified"


def test_a_version_bump_in_the_fix_is_not_undone(shop):
    files = {"__init__": "from ._about import VERSION\n", "_about": "VERSION = '1.0'\n"}
    commit(shop, "Release", {f"src/shop/{name}.py": text for name, text in files.items()})
    fixed = RATES.replace("count > BULK", "count >= BULK")
    commit(shop, "Fix", {"src/shop/rates.py": fixed, "src/shop/_about.py": "VERSION = '1.1'\n"})
    shop.run("new", "N-1", "--commit", "HEAD", "--entry", "total", *PATIENT, code=0)
    assert written(shop).repair.file == "src/shop/rates.py"
    shop.write("src/shop/_about.py", "VERSION = '1.2'\n")
    shop.check("--locked", code=0)


def test_a_fix_across_two_modules_is_undone_in_both(shop):
    files = {
        "src/shop/limits.py": "BULK_FROM = 12\n",
        "src/shop/rates.py": RATES.replace("> BULK", ">= BULK").replace("BULK", "BULK_FROM"),
    }
    commit(shop, "Fix", files)
    entry = "shop.cart:total"
    shop.run(
        "new", "N-1", "--commit", "HEAD", "--entry", entry, "--example", "[2]", *PATIENT, code=0
    )
    assert written(shop).repair.file == "src/shop/rates.py"  # the one that has functions
    assert {edit.file for edit in written(shop).failure.edits} == {None, "src/shop/limits.py"}
    assert written(shop).checks["exposes the bug 1"].args == [12]


@pytest.mark.parametrize(
    ("revision", "message"), [("HEAD", "no parent"), ("x", "not a git revision")]
)
def test_a_revision_that_shows_no_fix_is_refused(shop, revision, message):
    assert (
        message in shop.run("new", "N-1", "--commit", revision, "--entry", "total", code=2).stderr
    )
