"""What is done about one survivor: `accept`, and `strengthen --mutant`."""

import json
import shutil
import subprocess

import jsonschema
import pytest

from faultbook.authoring.accepting import accept
from faultbook.records.named import load_mutant_set
from faultbook.records.project import find_project
from mutation_support import mutants, mutate, mutated, statuses
from support import REPOSITORY, Project

SOURCE = "def f(x):\n    return x * 2 if x < 10 else 20\n"
REASON = "no: both give 20 # at 10\nand é"


@pytest.fixture(scope="module")
def mutated_once(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("accept"))
    project.write("_lib.py", SOURCE)
    project.case(repair={"file": "_lib.py"})
    found = mutants(mutate(project, "-j1"))
    texts = {"edge": "x <= 10", "large": "else 21", "killed": "x * 3"}
    ids = {
        name: m["id"] for name, text in texts.items() for m in found if text in mutated(SOURCE, m)
    }
    return project.root, ids


@pytest.fixture
def ids(mutated_once, project):
    shutil.copytree(mutated_once[0], project.root, dirs_exist_ok=True)
    return mutated_once[1]


def test_an_accepted_survivor_is_left_out_of_the_next_score(project, ids):
    arguments = ("accept", ids["edge"], "--reason", REASON, "--json", "-")
    assert project.run(*arguments, code=0).json["written"] == []
    assert not (project.root / "mutants").exists()
    report = project.run(*arguments, "--write", code=0).json
    jsonschema.validate(report, json.loads((REPOSITORY / "schemas/accept.schema.json").read_text()))
    assert report["written"] == ["mutants/lib.yaml"]
    assert statuses(mutate(project, "-j1"))[ids["edge"]] == "Ignored"
    again = accept(find_project(project.root), [ids["edge"]], "Another.", write=True)
    assert (again["written"], again["mutants"][0]["reason"]) == ([], REASON)


def test_a_file_that_git_ignores_is_pointed_out(project, ids):
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    options = ("--reason", "So.", "--write")
    assert "Git ignores" not in project.run("accept", ids["edge"], *options, code=0).stdout
    project.write(".gitignore", "mutants/\n")
    result = project.run("accept", ids["large"], *options, code=0)
    assert "Git ignores mutants/lib.yaml" in result.stdout


def test_a_killed_or_unknown_id_is_refused_with_the_nearest_survivor(project, ids):
    def refusal(name, reason="So."):
        return project.run(
            "accept", ids["large"], name, "--reason", reason, "--write", code=2
        ).stderr

    assert "T-1: three kills it" in refusal(ids["killed"])
    assert f'Did you mean "{ids["edge"]}"?' in refusal(ids["edge"][:-1])
    assert "--reason is empty" in refusal(ids["edge"], " ")
    assert "only stands for a reason" in refusal(ids["edge"], "WHY")
    assert not (project.root / "mutants").exists()
    shutil.rmtree(project.root / ".faultbook")
    assert "needs an earlier run" in refusal(ids["edge"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "ending",
    [
        "tests: []  # kept",
        "equivalent:  # kept\n",
        "equivalent: null\n# kept\ntests: []\n",
        "equivalent: {}  # kept\n",
        "equivalent:\n    old: Why.  # kept\ntests: []\n",
    ],
)
def test_a_file_of_the_users_keeps_its_comments_and_line_ends(project, ids, ending, newline):
    text = f"\ufeff# top\nformat: 1\nfile: ./_lib.py\n{ending}".replace("\n", newline)
    file = project.write("mutants/mine.yml", text.encode())
    own = find_project(project.root)
    assert accept(own, [ids["edge"], ids["large"]], REASON, write=True)["written"] == [
        "mutants/mine.yml"
    ]
    reasons = {
        k: v.reason for k, v in load_mutant_set("mutants/mine.yml", own.read).equivalent.items()
    }
    assert reasons == {ids["edge"]: REASON, ids["large"]: REASON} | (
        {"old": "Why."} if "old" in ending else {}
    )
    after = file.read_bytes().decode()
    assert after.startswith("\ufeff# top") and "# kept" in after
    assert after.count("\n") == after.count(newline)


def test_another_files_entries_are_never_overwritten(project, ids):
    other = project.write("mutants/lib.yaml", "format: 1\nfile: lib.py\n")
    (path,) = accept(find_project(project.root), [ids["edge"]], "So.", write=True)["written"]
    assert other.read_text() == "format: 1\nfile: lib.py\n"
    assert path in find_project(project.root).documents("mutants")


def test_strengthen_takes_one_survivor_and_gives_no_score_for_it(project, ids):
    (file,) = project.run("strengthen", "--mutant", ids["large"], "--json", "-", code=0).json[
        "files"
    ]
    assert [(survivor["id"], survivor["status"]) for survivor in file["survivors"]] == [
        (ids["large"], "exposed")
    ]
    assert file["score"] is None
    assert "no mutant has the id" in project.run("strengthen", "--mutant", "f", code=2).stderr
