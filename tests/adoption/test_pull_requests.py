"""`--since REV --fail-on-new`"""

import subprocess

import pytest

from history_support import SOURCE, TESTS
from support import Project


def gate(project, code, revision="main"):
    report = project.run("mutate", "--since", revision, "--fail-on-new", "--json", "-", code=code)
    return [mutant for file in report.json["files"].values() for mutant in file["mutants"]]


@pytest.mark.slow
def test_only_the_branchs_own_lines_count(depot):
    depot.git("checkout", "-qb", "topic")
    depot.git("checkout", "-q", "main")
    depot.edit(SOURCE, "> self.room", ">= self.room")  # untested, but not the branch's doing
    depot.commit("Main moves on")
    depot.git("checkout", "-q", "topic")
    assert gate(depot, 0) == []

    depot.edit(SOURCE, "bottles // size", "(bottles + size - 1) // size")
    depot.edit(SOURCE, "the shelf is full", "there is no room")
    mutants = gate(depot, 1)
    assert all(mutant["new"] and mutant["kind"] == "logic" for mutant in mutants)
    assert 3 in {mutant["location"]["start"]["line"] for mutant in mutants} <= {3, 13}

    depot.edit(SOURCE, "there is no room", "the shelf is full")
    depot.append(TESTS, "\n\ndef test_loose():\n    assert crates(25, 12) == 3\n")
    assert {mutant["status"] for mutant in gate(depot, 0)} == {"Killed"}


@pytest.mark.slow
def test_moving_a_file_makes_no_line_new(depot):
    depot.git("mv", SOURCE, "src/depot/store.py")
    depot.edit(TESTS, "depot.stock", "depot.store")
    assert gate(depot, 0) == []


@pytest.mark.slow
def test_a_shallow_clone_is_told_what_to_fetch(depot, tmp_path):
    depot.git("checkout", "-qb", "topic")
    depot.fix_shelf()
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "-q", "--depth=1", depot.root.as_uri(), clone], check=True)
    result = Project(clone).run("mutate", "--since", "origin/main", "--fail-on-new", code=2)
    command = result.stderr.split("`")[1]
    subprocess.run(command.split(), cwd=clone, check=True, capture_output=True)
    assert Project(clone).run("mutate", "--since", "origin/main", "--fail-on-new").returncode < 2


def test_it_needs_a_revision(depot):
    assert "--since" in depot.run("mutate", "--fail-on-new", code=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("revision", ["HEAD", "main"])
def test_while_a_conflict_is_resolved_only_what_neither_side_has_is_new(depot, revision):
    depot.git("checkout", "-qb", "topic")
    depot.edit(SOURCE, "How many crates", "The number of crates that")
    depot.commit("Reword")
    depot.git("checkout", "-q", "main")
    depot.edit(SOURCE, "How many crates", "The crates that")
    depot.append(SOURCE, "\n\ndef tax(net):\n    return net / 5\n")
    depot.commit("Add an untested tax")
    depot.git("checkout", "-q", "topic")
    with pytest.raises(subprocess.CalledProcessError):
        depot.git("merge", "main")
    depot.git("checkout", "--theirs", SOURCE)
    depot.git("add", SOURCE)
    status = depot.git("status", "--porcelain", "-uno")
    assert gate(depot, 0, revision) == []
    assert depot.git("status", "--porcelain", "-uno") == status
    depot.edit(SOURCE, "net / 5", "net / 4")
    assert gate(depot, 1, revision)


def test_all_of_a_first_commit_is_new(project):
    project.write("post.py", "def fee(weight):\n    return weight * 2\n")
    project.write("test_post.py", "from post import fee\ndef test(): assert fee(3) == 6\n")
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    assert {mutant["status"] for mutant in gate(project, 0, "HEAD")} == {"Killed"}
