"""`--since` sees into submodules, and works from a git hook."""

import os
import subprocess
import sys

import pytest

from faultbook.records.project import Project
from faultbook.vcs.changes import Changes
from mutation_support import mutants, mutate
from support import Project as Folder

OLD = "def double(x):\n    return x * 2\n\n\ndef fee(x):\n    return x + 5\n"
NEW = OLD.replace("5", "7")
TEST = "from post import double, fee\ndef test():\n    assert double(3) == 6 and fee(1)\n"


def git(folder, *arguments):
    settings = ["user.name=t", "user.email=t@example.org", "protocol.file.allow=always"]
    options = [part for setting in settings for part in ("-c", setting)]
    command = ["git", *options, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Change")


@pytest.fixture
def library(tmp_path):
    folder = Folder(tmp_path / "library")
    folder.write("post.py", OLD)
    folder.write("same.py", "")
    commit(folder.root)
    return folder.root


@pytest.fixture
def outer(project, library):
    project.write("pytest.ini", "[pytest]\npythonpath = 'my lib'\n")
    project.write("tests/test_post.py", TEST)
    commit(project.root)
    git(project.root, "submodule", "add", library, "my lib")
    commit(project.root)
    git(project.root, "tag", "base")
    return project


def lines_mutated(project, source, **options):
    report = mutate(project, "--source", source, "--tests", "tests", "--since", "base", **options)
    return {mutant["location"]["start"]["line"] for mutant in mutants(report)}


@pytest.mark.slow
def test_only_the_changed_function_of_a_submodule_is_mutated(outer):
    outer.write("my lib/post.py", NEW)
    assert lines_mutated(outer, "my lib/post.py") == {6}


@pytest.mark.parametrize("committed_in", [[], ["my lib"], ["my lib", "."]])
def test_a_change_in_a_submodule_is_seen_however_far_it_is_committed(outer, committed_in):
    git(outer.root, "config", "submodule.my lib.ignore", "dirty")
    outer.write("my lib/post.py", NEW)
    for folder in committed_in:
        commit(outer.root / folder)
    outer.write("my lib/new.py", "")
    changes = Changes(Project(outer.root), "base")
    assert changes.paths == {"my lib/post.py", "my lib/new.py"}
    assert changes.tracked == {"my lib/post.py"}
    assert (changes.before("my lib/post.py"), changes.now("my lib/post.py")) == (OLD, NEW)


def test_a_nested_submodule_is_new_at_first_and_then_compared(outer, library):
    git(outer.root / "my lib", "submodule", "add", library, "inner")
    added = Changes(Project(outer.root), "base")
    assert added.paths == {"my lib/.gitmodules", "my lib/inner/post.py", "my lib/inner/same.py"}
    assert added.before("my lib/inner/post.py") == ""
    commit(outer.root / "my lib")
    commit(outer.root)
    outer.write("my lib/inner/post.py", NEW)
    changed = Changes(Project(outer.root), "HEAD")
    assert changed.paths == {"my lib/inner/post.py"}
    assert changed.before("my lib/inner/post.py") == OLD


def test_a_submodule_that_is_not_checked_out_is_unchanged(outer):
    git(outer.root, "submodule", "deinit", "my lib")
    assert Changes(Project(outer.root), "base").paths == set()


def test_all_files_count_where_the_earlier_commit_or_the_submodule_is_unknown(outer, library):
    git(outer.root, "update-index", "--cacheinfo", f"160000,{'1' * 40},my lib")
    git(outer.root, "commit", "--message", "Point elsewhere")
    git(outer.root, "clone", library, "clone")
    assert Changes(Project(outer.root), "HEAD").paths == {
        f"{folder}/{name}" for folder in ("my lib", "clone") for name in ("post.py", "same.py")
    }


@pytest.fixture
def below(tmp_path):
    """A changed project in a subfolder of its repository."""
    project = Folder(tmp_path / "top/part")
    project.write("post.py", OLD)
    project.write("pytest.ini", "[pytest]\npythonpath = .\n")
    project.write("tests/test_post.py", TEST)
    commit(project.root.parent)
    git(project.root, "tag", "base")
    project.write("post.py", NEW)
    return project


@pytest.mark.parametrize("start", [".", "part"])
@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_DIR": ".git"},
        {"GIT_DIR": "TOP/.git"},
        {"GIT_INDEX_FILE": ".git/index"},
        {"GIT_DIR": "TOP/.git", "GIT_WORK_TREE": "."},
        {"GIT_DIR": "TOP/.git", "GIT_WORK_TREE": "TOP", "GIT_INDEX_FILE": "TOP/.git/index.lock"},
    ],
)
def test_a_hooks_variables_change_nothing(below, monkeypatch, variables, start):
    monkeypatch.chdir(below.root.parent / start)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("TOP", str(below.root.parent)))
    changes = Changes(Project(below.root), "base")
    assert (changes.paths, changes.before("post.py")) == ({"post.py"}, OLD)


def test_a_work_tree_without_its_own_git_folder_is_found_by_the_variables(below, monkeypatch):
    top = below.root.parent
    (top / ".git").rename(top.parent / "store")
    monkeypatch.chdir(top)
    monkeypatch.setenv("GIT_DIR", os.path.join("..", "store"))
    monkeypatch.setenv("GIT_WORK_TREE", str(top))
    changes = Changes(Project(below.root), "base")
    assert (changes.paths, changes.before("post.py")) == ({"post.py"}, OLD)


@pytest.mark.slow
def test_a_real_hook_in_a_worktree_mutates_the_change_and_keeps_tests_from_the_commit(below):
    test = """
        import subprocess
        def test(tmp_path):
            (tmp_path / "stray").write_text("")
            subprocess.run("git init && git add stray", shell=True, cwd=tmp_path, check=True)
        """
    below.write("tests/test_tool.py", test)
    below.write("post.py", OLD)
    top = below.root.parent
    commit(top)
    tree = top.parent / "tree"
    git(top, "worktree", "add", tree)
    command = f"'{sys.executable}' -m faultbook mutate --source post.py --tests tests"
    script = f"#!/bin/sh\ncd part && {command} --since HEAD --operators mutmut\n"
    below.write("../.git/hooks/pre-commit", script).chmod(0o755)
    (tree / "part/post.py").write_text(NEW)
    said = git(tree, "commit", "--all", "--message", "Raise the fee")
    assert "2 survived" in said and "fee:operator" in said
    assert git(tree, "show", "--name-only", "--format=").split() == ["part/post.py"]
