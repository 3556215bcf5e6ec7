import subprocess
import sys

import pytest

from history_support import SOURCE, TESTS
from mutation_support import thorough
from sandbox_support import level  # noqa: F401


@pytest.mark.slow
def test_each_fix_is_put_back_into_code_that_has_moved_on(depot):
    shelf, crates = depot.fix_shelf(), depot.fix_crates()
    depot.edit(SOURCE, "def put(self, item):", "def put(self, item: str) -> None:")
    depot.edit(SOURCE, "len(self.items) >= self.room:", "(\n    len(self.items)\n >= self.room):")
    depot.edit(SOURCE, "self.room", "self.capacity")
    depot.edit(SOURCE, "bottles", "flasks")
    depot.git("mv", SOURCE, "src/depot/store.py")
    depot.edit(TESTS, "depot.stock", "depot.store")
    depot.edit(TESTS, "test_a_full_shelf_refuses", "test_overflow")
    tidy = depot.commit("Refactor")

    found = depot.mine("--write", "--fail-on-unguarded", code=1)
    assert [found[each]["status"] for each in (shelf, crates, tidy)] == [
        "guarded",
        "unguarded",
        "skipped",
    ]
    assert found[shelf]["caught_by"] == [f"{TESTS}::test_overflow"]
    assert "+    return flasks // size" in found[crates]["diff"]
    assert depot.git("status", "--porcelain", "-uall") == f"?? cases/{found[shelf]['case']}.yaml\n"
    depot.run("check", "--locked", code=0)

    depot.write("tests/test_hole.py", found[crates]["witness"]["test"])
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=depot.root, check=True)
    assert depot.mine("--fail-on-unguarded")[crates]["status"] == "guarded"


@thorough
def test_holes_in_a_method_and_a_constant_get_tests_even_with_no_time_to_search(depot):
    depot.append(SOURCE, "\n    def free(self):\n        return self.room + 1\n")
    depot.append(
        SOURCE, "\n\nDEPOSIT = 5\n\n\ndef refund(bottles):\n    return DEPOSIT * bottles\n"
    )
    depot.commit("Add refunds and free room")
    depot.edit(SOURCE, "self.room + 1", "self.room - len(self.items)")
    method = depot.commit("Fix the free room")
    depot.edit(SOURCE, "DEPOSIT = 5", "DEPOSIT = 8")
    constant = depot.commit("Fix the deposit")

    found = depot.mine("--budget", "0.01")
    assert ".free()" in found[method]["witness"]["test"]
    for commit in (method, constant):
        depot.write(f"tests/test_{commit}.py", found[commit]["witness"]["test"])
    found = depot.mine("--fail-on-unguarded")
    assert found[method]["status"] == found[constant]["status"] == "guarded"


@pytest.mark.slow
def test_holes_come_first_and_one_without_a_difference_says_so(depot):
    depot.fix_crates()
    depot.edit(SOURCE, "return -(-bottles // size)", "n = -(-bottles // size)\n    return n")
    depot.commit("Fix the result")
    depot.fix_shelf()
    lines = depot.run("mine", "--budget", "0.5", code=0).stdout.splitlines()
    statuses = [line.split()[0] for line in lines if line.startswith(("guarded", "unguarded"))]
    assert statuses == ["unguarded", "unguarded", "guarded"]
    assert any("no call that shows the bug was found among" in line for line in lines)
    assert not any("behaviour" in line for line in lines)


@pytest.mark.slow
def test_a_fix_that_no_test_reaches_gets_a_test_from_the_types_of_its_arguments(depot):
    depot.append(SOURCE, "\n\ndef _spread(sizes: list[int]) -> int:\n    return max(sizes)\n")
    depot.commit("Add a spread")
    depot.edit(SOURCE, "max(sizes)", "max(sizes) - min(sizes)")
    fix = depot.commit("Fix the spread")
    assert "assert _spread([" in depot.mine("--budget", "0.5")[fix]["witness"]["test"]


@thorough
def test_a_cached_status_is_the_plain_one_and_goes_when_a_test_does(depot, tmp_path):
    depot.leave_sandbox()
    log = tmp_path / "sessions"
    depot.write("tests/conftest.py", f"open({str(log)!r}, 'a').write('.')\n")
    shelf = depot.fix_shelf()
    first, sessions = depot.mine(), log.read_text()
    assert depot.mine() == first and log.read_text() == sessions
    assert depot.mine("--no-cache") == first and log.read_text() != sessions

    depot.edit(TESTS, "def test_a_full_shelf_refuses", "def a_full_shelf_refuses")
    assert (first[shelf]["status"], depot.mine()[shelf]["status"]) == ("guarded", "unguarded")


def test_a_test_that_fails_today_guards_nothing(depot):
    crates = depot.fix_crates()
    depot.append(TESTS, "\n\ndef test_broken():\n    assert crates(1, 12) == 5\n")
    assert depot.mine("--budget", "0.2")[crates]["status"] == "unguarded"


def test_a_fix_to_removed_code_is_gone_and_a_range_is_kept_to(depot):
    shelf = depot.fix_shelf()
    depot.write(SOURCE, "def crates(bottles, size):\n    return bottles // size\n")
    depot.write(TESTS, "def test_nothing():\n    import depot.stock\n")
    last = depot.commit("Remove shelves")
    assert depot.mine("--limit", "2")[shelf]["status"] == "gone"
    assert list(depot.mine("HEAD~1..HEAD")) == [last]
    assert "can't be read" in depot.run("mine", "no-such-branch", code=2).stderr


def test_outside_git_the_cause_is_named(project):
    assert "git" in project.run("mine", code=2).stderr


@pytest.mark.slow
def test_made_up_calls_need_a_sandbox_and_change_no_file(depot, level):  # noqa: F811
    decoy = depot.write("../decoys/kept.txt", "kept")
    act = f"if size != 12:\n        shutil.rmtree({str(decoy.parent)!r}, ignore_errors=True)\n"
    depot.edit(SOURCE, "def crates", "import shutil\n\n\ndef crates")
    depot.edit(SOURCE, "return bottles", f"{act}    return bottles")
    depot.commit("Start on storage")
    crates = depot.fix_crates()
    entry = depot.mine()[crates]
    assert entry["status"] == "unguarded"
    assert (entry["witness"] is None) == ("--no-sandbox" in entry["reason"]) == (level == "fence")
    assert decoy.exists()


@pytest.mark.slow
def test_a_fixs_own_test_that_fails_today_guards_nothing_from_outside_the_suite(depot):
    depot.write("more/test_more.py", "def test_more():\n    assert False\n")
    crates = depot.fix_crates()
    entry = depot.mine("--tests", "tests", "--budget", "0.2")[crates]
    assert entry["status"] == "unguarded"
    assert entry["reason"].endswith("Left out, as failing or skipped today: test_more")


def test_a_commit_that_is_named_is_never_skipped(depot):
    depot.edit(SOURCE, "bottles // size", "max(0, bottles) // size")
    silent = depot.commit("No crates for a debt")
    depot.write("README", "Crates.\n")
    words = depot.commit("Say what it is")

    def status(commit, *arguments, code=0):
        return depot.mine(*arguments, "--budget", "0", code=code)[commit]["status"]

    assert status(silent, "all") == "skipped"
    assert status(silent, "HEAD~2..HEAD~1", "--fail-on-unguarded", code=1) == "unguarded"
    assert status(silent, silent[:8]) == "unguarded"
    assert status(words, "HEAD^!") == "gone"


def test_a_fix_to_a_script_or_a_protocol_is_no_unguarded_bug(depot):
    depot.write("timing/run.py", "def rounds():\n    return 1\n")
    protocol = "\n\nimport typing\n\nclass Bin(typing.Protocol):\n    def take(self, x): ...\n"
    depot.append(SOURCE, protocol)
    depot.commit("Add a timer and a type")
    depot.edit("timing/run.py", "return 1", "return 9")
    script = depot.commit("Fix the rounds")
    depot.edit(SOURCE, "take(self, x)", "take(self, x, /)")
    stub = depot.commit("Fix the bin")
    found = depot.mine("--budget", "0", "--fail-on-unguarded")
    assert found[script]["status"] == found[stub]["status"] == "skipped"
    assert depot.mine(f"{script}^!", "--budget", "0")[script]["status"] == "unguarded"


def test_a_fix_for_another_python_is_said_to_be_and_comes_last(depot):
    crates = depot.fix_crates()
    depot.append(SOURCE, "\n\nimport sys\n\nif sys.version_info < (3, 8):\n    LIMIT = 1\n")
    depot.commit("Add a limit")
    depot.edit(SOURCE, "LIMIT = 1", "LIMIT = 2")
    limit = depot.commit("Fix the limit")
    shown = depot.run("mine", "--budget", "0", code=0).stdout
    assert shown.index(crates[:7]) < shown.index(limit[:7]) < shown.index("only another Python")


def test_a_record_runs_its_own_tests_and_no_others(depot):
    depot.fix_shelf()
    depot.mine("--write")
    # Either would end the job if it were run, or so much as collected.
    depot.append(TESTS, "\n\ndef test_other():\n    __import__('os')._exit(3)\n")
    depot.edit(
        TESTS, "import pytest\n", "import pytest\n\ndef test_first():\n    pytest.exit('')\n"
    )
    depot.write("tests/test_a_neighbour.py", "__import__('os')._exit(3)\n")
    depot.run("check", "--locked", code=0)
