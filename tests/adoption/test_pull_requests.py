"""`--since REV --fail-on-new`"""

import subprocess

import pytest

from history_support import SOURCE, TESTS
from support import Project


def gate(project, code, revision="main"):
    report = project.run("mutate", "--since", revision, "--fail-on-new", "--json", "-", code=code)
    return [each for file in report.json["files"].values() for each in file["mutants"]]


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
    assert all(each["new"] and each["kind"] == "logic" for each in mutants)
    assert 3 in {each["location"]["start"]["line"] for each in mutants} <= {3, 13}

    depot.edit(SOURCE, "there is no room", "the shelf is full")
    depot.append(TESTS, "\n\ndef test_loose():\n    assert crates(25, 12) == 3\n")
    assert {each["status"] for each in gate(depot, 0)} == {"Killed"}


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
