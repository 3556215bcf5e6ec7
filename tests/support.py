"""Small projects on disk, driven through the real command."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml

REPOSITORY = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-P", "-m", "faultbook"]

DOUBLE = "def f(x):\n    return x * 2\n"


def shared(name):
    """A file of the material beside the repository; skips the test where that is absent."""
    path = REPOSITORY.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is not here")
    return path


def record(**fields):
    """A record that verifies, with `fields` replacing its own. None removes one."""
    base = {
        "format": 1,
        "id": "T-1",
        "title": "Doubling",
        "family": "Tests",
        "contract": {"statement": "Double a number.", "entry": "f"},
        "checks": {"zero": {"args": [0], "expect": 0}, "three": {"args": [3], "expect": 6}},
        "repair": {"source": DOUBLE},
        "failure": {"source": "def f(x):\n    return x * x\n"},
    }
    return {name: value for name, value in (base | fields).items() if value is not None}


class Result(subprocess.CompletedProcess):
    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Project:
    def __init__(self, root):
        self.root = Path(root)
        (self.root / "cases").mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        """Bytes as they are, text dedented, anything else as YAML."""
        if not isinstance(content, str | bytes):
            content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        elif isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n")
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def leave_sandbox(self):
        """For a test whose jobs tell it what they do through a file outside the project."""
        file = self.root / "pyproject.toml"
        text, header = file.read_text() if file.exists() else "", "[tool.faultbook]\n"
        if "sandbox = false" not in text:
            text += "" if header in text else f"\n{header}"
            file.write_text(text.replace(header, f"{header}sandbox = false\n"))

    def case(self, **fields):
        data = record(**fields)
        return self.write(f"cases/{data['id']}.yaml", data)

    def start(self, *arguments, env=None, **options):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")}
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            env=environment | (env or {}),
            **{
                "cwd": self.root,
                "stdin": subprocess.DEVNULL,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.PIPE,
                "encoding": "utf-8",
                # On Windows, text that is piped is in the system's code page. JSON never is.
                "errors": "replace" if sys.platform == "win32" else "strict",
                **options,
            },
        )

    def run(self, *arguments, code=None, **options):
        """Runs `faultbook`. With `code`, asserts that it exits so."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        result = Result(process.args, process.returncode, stdout, stderr)
        assert "Traceback (most recent call last)" not in stderr, stderr
        assert code is None or result.returncode == code, result.output
        return result

    def check(self, *arguments, **options):
        """The report's cases by id."""
        report = self.run("check", "--json", "-", *arguments, **options).json
        return {case["id"]: case for case in report["cases"]}
