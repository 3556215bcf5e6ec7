"""A graded sample sees its own task and the libraries, and nothing else."""

import json
import socket

import pytest

from sandbox_support import force
from support import DOUBLE


def passed(project, sources, *arguments, **options):
    rows = (json.dumps({"id": "T-1", "source": source}) + "\n" for source in sources)
    project.write("samples.jsonl", "".join(rows))
    done = project.run(
        "grade", "samples.jsonl", "--json", "-", "-j1", *arguments, code=0, **options
    )
    return [result["passed"] for result in done.json["results"]]


@pytest.fixture
def strong(level):
    if level == "fence":
        pytest.skip("samples are refused there")


def test_a_sample_finds_no_answer_and_nothing_of_the_user_s(project, strong, tmp_path):
    record, home = project.case(), project.write("../home/notes", "text").parent
    project.write("answers.json", "{}")
    env = {"MY_SETTING": "1", "HOME": str(home)}
    with socket.create_server(("127.0.0.1", 0)) as server:
        needs = [
            f"open({str(record)!r})",
            "open('cases/T-1.yaml')",
            "open('answers.json')",
            f"open({str(project.root / 'samples.jsonl')!r})",
            f"open({str(home / 'notes')!r})",
            "open(os.path.expanduser('~/notes'))",
            f"socket.create_connection({server.getsockname()})",
            f"open({str(tmp_path / 'new.txt')!r}, 'w')",
            "os.environ['MY_SETTING']",
        ]
        sources = [f"import os, socket\n{need}\n{DOUBLE}" for need in needs]
        assert passed(project, sources, "--network", env=env) == [False] * len(needs)
        assert not (tmp_path / "new.txt").exists()
        assert passed(project, sources, "--no-sandbox", env=env) == [True] * len(needs)


def test_a_sample_may_write_its_own_files_and_the_next_finds_none(project, strong):
    project.write("lib.py", DOUBLE)
    project.case(repair={"file": "lib.py"})
    writer = """import os, tempfile
assert set(os.listdir()) <= {"lib.py", "__pycache__"}
for folder in (".", "__pycache__", tempfile.gettempdir()):
    os.makedirs(folder, exist_ok=True)
    open(folder + "/result", "x").close()
open(os.path.expanduser("~/saved"), "x").close()
"""
    sources = [f"{writer}{DOUBLE}# {number}" for number in range(3)]
    assert passed(project, sources) == [True] * 3


def test_a_task_that_needs_a_variable_is_refused_and_fails_no_sample(project, strong):
    project.case(repair={"source": "import os\nf = lambda x: x * int(os.environ['FACTOR'])"})
    project.write("s.jsonl", json.dumps({"id": "T-1", "source": DOUBLE}))
    said = project.run("grade", "s.jsonl", env={"FACTOR": "2"}, code=3).stderr
    assert "--no-sandbox" in said


def test_the_fence_alone_runs_no_sample_and_no_made_up_call(project, monkeypatch, tmp_path):
    force("fence", monkeypatch, project.root)
    project.case()
    project.write("s.jsonl", json.dumps({"id": "T-1", "source": DOUBLE}))
    project.write("lib.py", DOUBLE)
    new = ("new", "N-1", "--repair", "lib.py", "--entry", "f", "--example", "[3]", "--budget", "1")
    new += ("--failure", project.write("old.py", "def f(x):\n    return x * x\n").name)
    for command in (("grade", "s.jsonl"), new):
        assert "--no-sandbox" in project.run(*command, code=3).stderr
        project.run(*command, "--no-sandbox", code=0)
