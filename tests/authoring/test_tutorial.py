import re
import shlex
import subprocess

from support import REPOSITORY

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (REPOSITORY / "docs/tutorial.md").read_text(), re.DOTALL)
GIT = [
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=t@example.invalid",
    "-c",
    "commit.gpgsign=0",
]


def test_the_tutorial_ends_in_a_green_gate_that_turns_red_when_the_bug_returns(project):
    (project.root / "cases").rmdir()
    for language, text in BLOCKS:
        if language == "python":
            project.write("shipping.py", text)
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "git":
                subprocess.run([*GIT, *arguments], cwd=project.root, check=True)
            else:
                # These end when they succeed; a busy machine must not end them sooner.
                searches = arguments[0] in ("new", "attempts", "strengthen")
                last = project.run(*arguments, *["--budget", 200] * searches, code=0)
    assert "PASSED" in last.stdout
    project.write("shipping.py", BLOCKS[0][1])
    assert "the known bug is back" in project.run("check", code=1).stdout
