"""Each guide is followed from its page, as a reader would follow it.

A block is saved as the file that its first line names, as in `# src/post.py`, or for JSON as the
one named just before it. The commands of `sh` and `console` blocks are run, and must exit 0 unless
a comment says `exits N`. What a `console` block shows must have been printed, in that order, where
`…` stands for any text.
"""

import re
import shlex
import subprocess

import pytest

from support import REPOSITORY

GIT = [
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=t@example.invalid",
    "-c",
    "commit.gpgsign=0",
]


def read(page):
    return (REPOSITORY / "docs" / page).read_text("utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", read(page), re.S | re.M)


def commands(language, text):
    """Each command of a block, with the output that is shown for it."""
    if language == "console":
        return [part.split("\n", 1) for part in re.split(r"^\$ ", text, flags=re.M)[1:]]
    return [(line, "") for line in text.splitlines()] if language == "sh" else []


def shows(output, shown):
    pieces = [" ".join(piece.split()) for piece in re.split("[…\n]", shown)]
    return re.search(".*?".join(map(re.escape, pieces)), " ".join(output.split()))


def follow(project, page):
    ran, wrong = 0, []
    for name, text in re.findall(r"`(\S+)`:\n\n```json\n(.*?)^```", read(page), re.S | re.M):
        project.write(name, text)
    for language, text in blocks(page):
        if file := re.match(r"# (\S+\.\w+)\n", text):
            project.write(file[1], text)
        for line, shown in commands(language, text):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "faultbook"
            code = re.search(r"#.*exits (\d)", line)
            # Searches end when they succeed; a busy machine must not end them sooner.
            searches = arguments[0] in ("new", "attempts", "strengthen") and "--budget" not in line
            arguments += ["--budget", 200] * searches
            output = project.run(*arguments, code=int(code[1]) if code else 0).output
            ran += 1
            if not shows(output, shown):
                wrong.append(f"$ {line}\n{output}")
    assert ran
    assert not wrong, "\n".join(wrong)


def commit(project, message):
    for arguments in (["init"], ["add", "."], ["commit", "-m", message]):
        subprocess.run([*GIT, *arguments], cwd=project.root, check=True, capture_output=True)


@pytest.fixture
def project(project):
    """A reader's project has no catalogue yet."""
    (project.root / "cases").rmdir()
    return project


def test_output_that_was_not_printed_is_noticed():
    assert shows("verified  A-1  A title\nPASSED  1 case", "verified  A-1 …\nPASSED  1 case\n")
    assert not shows("verified  A-1\nPASSED  1 case", "PASSED  1 case\nverified  A-1\n")
    assert not shows("PASSED  1 case", "PASSED  2 …\n")


@pytest.mark.slow
def test_guarding_past_bugs_ends_in_a_gate_that_turns_red_when_they_return(project):
    (diff,) = [text for language, text in blocks("history.md") if language == "diff"]
    before, after = (
        "".join(row[1:] for row in diff.splitlines(keepends=True) if row[0] != other)
        for other in "+-"
    )
    tax = "def tax(net):\n    return net // 5\n"
    project.write("pyproject.toml", "")
    project.write("shipping.py", before)
    project.write("tax.py", tax)
    commit(project, "Open the shop")
    project.write("tax.py", tax.replace("//", "/"))
    project.write(
        "test_tax.py", "from tax import tax\ndef test_cents():\n    assert tax(1) == 0.2\n"
    )
    commit(project, "Fix the lost cents")
    project.write("shipping.py", after)
    commit(project, "Ship free by the basket's total")
    follow(project, "history.md")
    project.write("shipping.py", before)
    project.write("tax.py", tax)
    assert project.run("check", code=1).stdout.count("\n  the known bug is back") == 2


@pytest.mark.slow
def test_mutation_testing_a_project_ends_with_no_survivor(project):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]\n')
    for _, text in blocks("mutation-testing.md"):
        if file := re.match(r"# (\S+\.py)\n", text):
            project.write(file[1], text)
    commit(project, "Charge for the post")
    subprocess.run(["git", "branch", "origin/main"], cwd=project.root, check=True)
    follow(project, "mutation-testing.md")
    assert (project.root / "site/index.html").exists()


@pytest.mark.slow
def test_reviewing_a_change_shows_the_missing_test(project):
    project.write("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["src"]\n')
    project.write("src/post.py", "def fee(weight):\n    return weight * 2\n")
    commit(project, "Charge for the post")
    follow(project, "pull-requests.md")


@pytest.mark.slow
def test_gating_numerical_code_ends_in_sealed_records(project):
    follow(project, "numerical.md")
    assert len(project.check("--locked", code=0)) == 3


@pytest.mark.slow
def test_building_a_benchmark_ends_in_grades(project):
    follow(project, "building-a-benchmark.md")
    assert len((project.root / "public/cases.jsonl").read_text().splitlines()) == 2
