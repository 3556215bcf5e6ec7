"""The GitHub Action's scripts and the pre-commit hook, run on real repositories."""

import os
import re
import shlex
import subprocess
import sys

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


def run_step(name, folder, **inputs):
    """As the runner does it, with the step's variables filled in from `inputs`."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")} | NO_PLUGINS
    env |= {"PATH": os.path.dirname(sys.executable) + os.pathsep + env["PATH"]}
    env |= {k: inputs[re.search(r"inputs\.(\S+)", v)[1]] for k, v in STEPS[name]["env"].items()}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    env["GITHUB_ACTIONS"] = "true"
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")


def test_the_action_uses_just_its_inputs_and_puts_none_into_a_script():
    used = re.findall(r"inputs\.([\w-]+)", yaml.safe_dump(ACTION["runs"]))
    assert set(used) == set(ACTION["inputs"])
    scripts = [step for step in STEPS.values() if "run" in step]
    assert all(step["shell"] == "bash" and "${{" not in step["run"] for step in scripts)


def test_the_action_deepens_a_shallow_checkout_and_blames_only_the_new_line(shop, tmp_path):
    git(shop.root, "switch", "--create", "change")
    shop.write("src/post.py", UNTESTED)
    git(shop.root, "commit", "--all", "--message", "Two")
    checkout = tmp_path / "checkout"
    git(tmp_path, "clone", "--depth", 1, shop.root.as_uri(), checkout)
    inputs = {"base": "main", "arguments": "-j1 --junit 'my report.xml'"}
    fetched = run_step("Fetch the history", checkout, **inputs)
    assert fetched.returncode == 0, fetched.stderr
    done = run_step("Mutate the changed lines", checkout, **inputs)
    assert done.returncode == 1, done.stderr
    assert re.findall(r"^::(\w+) file=(.*?),line=(\d+)", done.stdout, re.MULTILINE) == [
        ("error", "src/post.py", "6")
    ]
    assert (checkout / "my report.xml").exists() and (checkout / ".faultbook").is_dir()


def test_the_hook_stops_a_commit_until_its_lines_are_tested(shop):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (each for each in hooks if each["id"] == "faultbook-mutate")
    program, *arguments = shlex.split(hook["entry"])
    assert program == "faultbook" and not hook["pass_filenames"]
    shop.write("src/post.py", UNTESTED)
    git(shop.root, "add", "--all")
    assert "src/post.py:6" in shop.run(*arguments, env=NO_PLUGINS, code=1).stdout
    shop.write("tests/test_tip.py", "from post import tip\ndef test(): assert tip() == 1\n")
    shop.run(*arguments, env=NO_PLUGINS, code=0)
