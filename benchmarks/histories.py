"""What the benchmarks on projects' histories share. Each can be stopped, and started again."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from libraries import Checkout, prepare
from projects import PROJECTS, UNSEEN

from faultbook.execution.workspace.layout import is_product, is_test_module
from faultbook.execution.workspace.tree import is_test

_KNOWN = PROJECTS | UNSEEN
_OLD_NEEDS = {"marshmallow": ("pytz",)}
"""What the tests of earlier commits import, and the pinned commit's do not."""


class Paused(Exception):
    """The time for this start is over."""


class Clone:
    """A project's checkout, with the results so far. Faultbook is installed apart from it."""

    def __init__(self, checkout: Checkout, results: Path, end: float | None) -> None:
        self.checkout, self.results, self._end = checkout, results, end
        self.name, self.root = checkout.library.name, checkout.root
        self.pinned = checkout.library.commit

    def kept(self, label: str, measure: Callable[[], Any]) -> Any:
        """Measures once. Delete the file to have it measured again. Raises `Paused`."""
        file = self.results / f"{self.name}-{label}.json"
        if not file.exists():
            if self._end is not None and time.monotonic() > self._end:
                raise Paused
            file.write_text(json.dumps(measure(), indent=1), encoding="utf-8")
        return json.loads(file.read_bytes())

    def git(self, *arguments: str) -> str:
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=self.root, text=True, errors="replace")

    def reset(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "--force", "-d")
        shutil.rmtree(self.root / ".faultbook", ignore_errors=True)

    def restore(self, commit: str, paths: Sequence[str]) -> None:
        self.git("restore", f"--source={commit}", "--staged", "--worktree", "--", *paths)

    def changed(self, commit: str) -> tuple[dict[str, int], list[str]]:
        """The lines of each file of code, and the files of the tests."""
        rows = self.git("diff", "--numstat", "--no-renames", f"{commit}^", commit).splitlines()
        fields = [row.split("\t") for row in rows]
        code = [row for row in fields if row[2].endswith(".py") and is_product(row[2])]
        lines = {path: int(added) + int(removed) for added, removed, path in code}
        return lines, [path for _, _, path in fields if is_test(path)]

    def suite_seconds(self, near: Sequence[str] = ()) -> float | None:
        """None if plain pytest fails. If `near` are all modules of tests, only they are run."""
        files = [path for path in near if (self.root / path).exists()]
        files = files if all(map(is_test_module, near)) else []
        command = [self.checkout.program("python"), "-m", "pytest", "-xq", "-p", "no:cacheprovider"]
        began = time.perf_counter()
        done = subprocess.run(
            [*command, *files],
            cwd=self.root,
            env=self.checkout.plain_variables,
            capture_output=True,
        )
        return None if done.returncode else time.perf_counter() - began

    def faultbook(self, *arguments: str) -> dict[str, Any]:
        """The command's exit code, time, text and JSON report."""
        file = self.results / f"report-{os.getpid()}"
        command = [sys.executable, "-m", "faultbook", *arguments, f"--json={file}"]
        command.append(f"--python={self.checkout.environment}")
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.root, env=self.checkout.variables, capture_output=True, text=True
        )
        seconds = time.perf_counter() - began
        report = json.loads(file.read_bytes()) if file.exists() else None
        file.unlink(missing_ok=True)
        text = (done.stdout + done.stderr).splitlines()
        return {"exit": done.returncode, "seconds": seconds, "text": text, "report": report}


def parser_for(description: str, parts: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("clones", type=Path, help="the folder that holds, or will hold, the clones")
    parser.add_argument("work", type=Path, help="the folder for checkouts, environments, results")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(_KNOWN))
    parser.add_argument("--seconds", type=float, help="measure nothing new after this time")
    return parser


def clones(options: argparse.Namespace) -> Iterator[Clone]:
    results = options.work.resolve() / "results"
    results.mkdir(parents=True, exist_ok=True)
    end = None if options.seconds is None else time.monotonic() + options.seconds
    for name in options.names or PROJECTS:
        if (options.work / name).exists():  # a start that was cut short has left its edits
            subprocess.run(["git", "reset", "-q", "--hard"], cwd=options.work / name, check=True)
        library, needs = _KNOWN[name], _OLD_NEEDS.get(name, ())
        checkout = prepare(library, options.clones, options.work, faultbook=None, packages=needs)
        yield Clone(checkout, results, end)
