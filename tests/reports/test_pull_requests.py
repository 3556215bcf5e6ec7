"""The GitHub Action's scripts and the pre-commit hook, run on real repositories."""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from mutation_support import NO_PLUGINS
from support import REPOSITORY

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
STEPS = {step["name"]: step for step in ACTION["runs"]["steps"]}
OLD = "def fee(weight):\n    return weight * 2\n"
UNTESTED = f"{OLD}\n\ndef tip():\n    return 1\n"


def git(folder, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True)


@pytest.fixture
def shop(project):
    """Its one function has survivors already."""
    project.write("src/post.py", OLD)
    project.write("tests/test_post.py", "from post import fee\ndef test(): assert fee(0) == 0\n")
    git(project.root, "init", "--initial-branch", "main")
    git(project.root, "add", "--all")
    git(project.root, "commit", "--message", "One")
    return project


def run_step(name, folder, env=(), **given):
    """As the runner does it, with the step's variables filled in from the inputs."""
    inputs = {name: entry["default"] for name, entry in ACTION["inputs"].items()} | given
    values = {f"inputs.{name}": value for name, value in inputs.items()}
    values |= {"github.token": "a-token", "github.event.pull_request.number": "7"}
    variables = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")} | NO_PLUGINS
    variables |= {
        "PATH": os.path.dirname(sys.executable) + os.pathsep + variables["PATH"],
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(REPOSITORY),
        "GITHUB_WORKSPACE": str(folder),
        "RUNNER_TEMP": str(folder.parent),
        "GIT_CONFIG_GLOBAL": str(folder.parent / "gitconfig"),
        **{key: values[value.strip("${} ")] for key, value in STEPS[name]["env"].items()},
        **dict(env),
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")


def test_the_action_uses_just_its_inputs_and_puts_none_into_a_script():
    used = re.findall(r"inputs\.([\w-]+)", yaml.safe_dump(ACTION["runs"]))
    assert set(used) == set(ACTION["inputs"])
    scripts = [step for step in STEPS.values() if "run" in step]
    assert all(step["shell"] == "bash" and "${{" not in step["run"] for step in scripts)


@pytest.fixture
def checkout(shop, tmp_path):
    """A shallow one, of a branch that adds an untested function."""
    git(shop.root, "switch", "--create", "change")
    shop.write("src/post.py", UNTESTED)
    git(shop.root, "commit", "--all", "--message", "Two")
    git(tmp_path, "clone", "--depth", 1, shop.root.as_uri(), "checkout")
    return tmp_path / "checkout"


@pytest.mark.parametrize("command", ["review", "mutate"])
def test_the_action_deepens_a_shallow_checkout_and_blames_only_the_new_code(checkout, command):
    inputs = {"base": "main", "install": "false", "arguments": "-j1 --junit 'my report.xml'"}
    fetched = run_step("Fetch the history", checkout, **inputs)
    assert fetched.returncode == 0, fetched.stderr
    done = run_step("Judge the change", checkout, command=command, **inputs)
    assert done.returncode == 1, done.stderr
    [(file, line)] = re.findall(r"^::error file=(.*?),line=(\d+)", done.stdout, re.MULTILINE)
    assert file == "src/post.py" and line in ("5", "6")
    assert (checkout / "my report.xml").exists() and (checkout / ".faultbook").is_dir()
    assert (checkout.parent / "faultbook-review.md").exists() == (command == "review")


def test_the_action_takes_a_checkout_that_another_user_owns(checkout):
    git(checkout, "fetch", "--unshallow", "origin", "main:refs/remotes/origin/main")
    container = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_NOSYSTEM": "1"}
    fetched = run_step("Fetch the history", checkout, container, base="main")
    assert (fetched.returncode, fetched.stderr) == (0, "")


class Comments(BaseHTTPRequestHandler):
    """GitHub's comments on pull request 7."""

    def answer(self):
        comments, path = self.server.comments, self.path.removeprefix("/repos/o/r/issues/")
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        if self.headers["Authorization"] != "Bearer a-token" or (sent and self.server.is_fork):
            return self.send_error(403)
        reply = {}
        if self.command == "GET":
            page = int(path.removeprefix("7/comments?per_page=100&page="))
            reply = comments[100 * (page - 1) : 100 * page]
        elif (self.command, path) == ("POST", "7/comments"):
            comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, **sent})
        else:
            comments[int(path.removeprefix("comments/"))].update(sent)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = answer


def test_the_action_keeps_one_comment_and_leaves_other_peoples_alone(project):
    review = project.root.parent / "faultbook-review.md"
    pasted = {"user": {"login": "someone"}, "body": "<!-- faultbook review: . -->\nQuoted"}
    others = [{"id": number, **pasted} for number in range(120)]
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.comments, server.is_fork = [dict(comment) for comment in others], False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {"GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*"}

        def post():
            step = "Keep the comment up to date"
            done = run_step(step, project.root, env | {"GITHUB_REPOSITORY": "o/r"})
            assert done.returncode == 0, done.stderr
            [own] = server.comments[120:]
            return own["body"], done.stdout

        for text in ("Two findings", "Aucun problème"):
            review.write_text(text, "utf-8")
            assert post()[0].endswith(text)
        review.unlink()
        assert "could not review" in post()[0]
        server.is_fork = True
        assert post()[1].startswith("::warning::")
        server.shutdown()
    assert server.comments[:120] == others


@pytest.mark.parametrize("name", ["faultbook-review", "faultbook-mutate"])
def test_the_hook_stops_a_commit_until_its_lines_are_tested(shop, name):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (hook for hook in hooks if hook["id"] == name)
    program, *arguments = shlex.split(hook["entry"])
    assert program == "faultbook" and not hook["pass_filenames"]
    shop.write("src/post.py", UNTESTED)
    git(shop.root, "add", "--all")
    assert re.search("src/post.py:[56]", shop.run(*arguments, env=NO_PLUGINS, code=1).stdout)
    shop.write("tests/test_tip.py", "from post import tip\ndef test(): assert tip() == 1\n")
    in_hook = NO_PLUGINS | {"PRE_COMMIT": "1"}
    assert "`git add` them: tests/test_tip.py" in shop.run(*arguments, env=in_hook, code=1).output
    git(shop.root, "add", "--all")
    shop.run(*arguments, env=in_hook, code=0)
