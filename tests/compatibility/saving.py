"""Saves what release 1 makes of `release1/project`, for `test_release1.py` to compare with.

Run it with the Python of an environment that holds release 1 (commit 93df47e), and only to add a
run. Results saved by a later version would prove nothing.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SAVED = Path(__file__).resolve().parent / "release1"
ENVIRONMENT = {"SOURCE_DATE_EPOCH": "1700000000"}

# The name of each saved report, with the exit code and the command that give it.
RUNS = {
    "list": (0, "list"),
    "show": (0, "show VALUES-1"),
    "check": (0, "check --locked"),
    "check-problems": (2, "check --root problems"),
    "run": (1, "run VALUES-1 --impl failure"),
    "mutate": (0, "mutate SIGN-1 --matrix"),
    "mutate-suite": (0, "mutate --source src/arm/limits.py --tests tests"),
    "grade": (0, "grade samples.jsonl"),
    "split": (0, "split --ratios train=0.5,test=0.5 --seed 1"),
    "seal": (0, "seal SIGN-1"),
}
SHARDED = ("check", "mutate", "grade")
EXPORTED = ("SIGN-1", "ARM-1")


def faultbook(root, code, *arguments):
    command = [sys.executable, "-P", "-m", "faultbook", *map(str, arguments)]
    done = subprocess.run(command, cwd=root, env=os.environ | ENVIRONMENT)
    assert done.returncode == code, arguments


def commands():
    """Each command's arguments and flags, with what a caller relies on of each."""
    import click

    from faultbook.cli.main import faultbook as group

    context = click.Context(group)
    found = {name: group.get_command(context, name) for name in group.list_commands(context)}
    return {name: _parameters(command) for name, command in {"": group, **found}.items()}


def _parameters(command):
    found = {}
    for parameter in command.params:
        traits = ["flag" if getattr(parameter, "is_flag", False) else "value"]
        if parameter.multiple or parameter.nargs == -1:
            traits.append("repeats")
        if not parameter.required:
            traits.append("optional")
        traits += getattr(parameter.type, "choices", ())
        if parameter.param_type_name == "argument":
            position = sum(name.startswith("argument") for name in found) + 1
            found[f"argument {position}"] = " ".join(traits)
        else:
            found |= dict.fromkeys(parameter.opts + parameter.secondary_opts, " ".join(traits))
    return found


def save(root):
    reports = SAVED / "reports"
    for name, (code, command) in RUNS.items():
        faultbook(root, code, *command.split(), "--json", reports / f"{name}.json")
    for name in SHARDED:
        for index in (1, 2):
            target = reports / f"{name}-{index}-of-2.json"
            faultbook(root, 0, *RUNS[name][1].split(), "--shard", f"{index}/2", "--json", target)
    faultbook(root, 0, "export", *EXPORTED, "--out", SAVED / "export")
    with (reports / "script.json").open("w") as stream:
        subprocess.run([sys.executable, SAVED / "script.py"], cwd=root, stdout=stream, check=True)
    (SAVED / "commands.json").write_text(json.dumps(commands(), indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        save(shutil.copytree(SAVED / "project", Path(folder) / "project"))
