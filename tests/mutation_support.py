"""Reading a mutation report in tests, and setting its verdicts beside plain pytest's."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

DETECTED = ("Killed", "Timeout")
# Enough work, on a fast machine too, that skipping a check is thought worthwhile.
BURN = "sum(range(1_500_000))  # pragma: no mutate"


def mutate(project, *arguments, code=0, **options):
    return project.run("mutate", "--json", "-", *arguments, code=code, **options).json


def mutants(report):
    return [mutant for file in report["files"].values() for mutant in file["mutants"]]


def statuses(report):
    return {mutant["id"]: mutant["status"] for mutant in mutants(report)}


def mutated(source, mutant):
    """The mutant's text, by the report's own rule."""
    rows = source.split("\n")
    start, end = (
        sum(len(row) + 1 for row in rows[: place["line"] - 1]) + place["column"] - 1
        for place in (mutant["location"]["start"], mutant["location"]["end"])
    )
    return source[:start] + mutant["replacement"] + source[end:]


def status_of(report, text):
    """Of the one mutant whose text holds `text`."""
    (status,) = (
        mutant["status"]
        for file in report["files"].values()
        for mutant in file["mutants"]
        if text in mutated(file["source"], mutant)
    )
    return status


# It has three mutants: two of `legs`, and one of `barks`.
KENNEL = """\
def legs(dogs):
    return dogs * 4


def barks():
    return True
"""
NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def plain_pytest(root, texts, env):
    """A fresh `pytest -x`, on a copy of the project in which `texts` replace files."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, root.name)
        leftovers = shutil.ignore_patterns("__pycache__", ".faultbook")
        shutil.copytree(root, copy, symlinks=True, ignore=leftovers)
        for name, text in texts.items():
            (copy / name).write_text(text, encoding="utf-8")
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-xq", "--tb=line", "tests"],
            cwd=copy,
            env=os.environ | env | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )


def detected_as_by_pytest(project, source="src", env=NO_PLUGINS):
    """Asserts that each verdict is plain pytest's. Returns the function of each detected mutant."""
    arguments = ["--source", source, "--tests", "tests", "--operators", "mutmut", "--jobs", "1"]
    report = mutate(project, *arguments, env=env)
    assert len(mutants(report)) >= 3
    for name, file in report["files"].items():
        for mutant in file["mutants"]:
            text = mutated(file["source"], mutant)
            plain = plain_pytest(project.root, {name: text}, env)
            assert (mutant["status"] in DETECTED) == (plain.returncode != 0), (
                f"{mutant['status']}, but pytest exits {plain.returncode} on\n{text}\n"
                f"{plain.stdout}{plain.stderr}"
            )
    survivors = [mutant for mutant in mutants(report) if mutant["status"] == "Survived"]
    assert all(mutant.get("confirmed") for mutant in survivors), "a survivor is not confirmed"
    detected = [mutant for mutant in mutants(report) if mutant["status"] in DETECTED]
    return sorted(mutant["id"].partition(":")[0] for mutant in detected)


thorough = pytest.mark.thorough
