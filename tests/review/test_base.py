"""What a change is compared with. Each change here is harmless, so no test is run."""

import shutil

import pytest

from history_support import SOURCE


def tidy(depot):
    depot.edit(SOURCE, "bottles", "flasks")
    return depot.commit("Rename a parameter")


def test_the_base_is_the_pull_request_s_or_else_the_default_branch(depot):
    start = depot.git("rev-parse", "HEAD").strip()
    depot.git("checkout", "-qb", "next")
    fixed = depot.fix_crates()
    depot.branch()
    tidy(depot)
    report = depot.report(code=0, env={"GITHUB_BASE_REF": "next"})
    assert (report["base"], report["merge_base"], report["findings"]) == ("next", fixed, [])
    report = depot.report("--source", "src/depot/__init__.py", code=0)
    assert (report["base"], report["merge_base"]) == ("main", start)


@pytest.mark.parametrize("base", ["HEAD", "main"])
def test_what_a_merge_under_way_brings_from_the_base_is_not_judged(depot, base):
    depot.branch()
    depot.write("NEWS", "Soon.\n")
    depot.commit("Add the news")
    depot.git("checkout", "-q", "main")
    depot.fix_crates()
    depot.git("checkout", "-q", "topic")
    depot.git("merge", "-q", "--no-commit", "--no-ff", "main")
    assert depot.report("--base", base, code=0)["looked_at"]["changes"] == 0


@pytest.mark.slow
def test_a_first_commit_is_all_new(depot):
    shutil.rmtree(depot.root / ".git")
    depot.git("init", "-q")
    assert depot.blocked()["diff"] == '+ raise OverflowError("the shelf is full")'


def test_a_shallow_clone_without_the_base_says_how_to_fetch_it(depot, tmp_path):
    depot.branch()
    tidy(depot)
    depot.git("clone", "-q", "--depth=1", depot.root.as_uri(), tmp_path / "shallow")
    result = depot.run("review", code=2, cwd=tmp_path / "shallow", env={"GITHUB_BASE_REF": "main"})
    assert "git fetch --unshallow origin +main:refs/remotes/origin/main" in result.stderr


def test_a_base_that_is_unknown_or_a_file_that_is_shared_is_refused(depot):
    assert '"mian" is not a git revision' in depot.run("review", "--base", "mian", code=2).stderr
    assert "of its own" in depot.run("review", "--sarif", "a", "--junit", "a", code=2).stderr
