"""The plain way to judge a mutant: write it into a copy of the project, and start pytest."""

import contextlib
import os
import resource
import signal
import subprocess
import tempfile
import time
from pathlib import Path

PASSED, FAILED, HUNG = "passed", "failed", "hung"
_CANARY = "the canary was imported"
# An endless mutant may fill the memory long before its time is up.
_MEMORY_BYTES = 4 * 2**30
# What installing or importing a project leaves in it.
_GENERATED = ("*.egg-info", "_version.py", "__pycache__")


def mutated(source, mutant):
    """The whole text of a file, with one mutant of a report in it."""
    rows = source.split("\n")
    start, end = (
        sum(len(row) + 1 for row in rows[: place["line"] - 1]) + place["column"] - 1
        for place in (mutant["location"]["start"], mutant["location"]["end"])
    )
    return source[:start] + mutant["replacement"] + source[end:]


def restore(root):
    """Undoes whatever an earlier run did to a checkout."""
    kept = [f"--exclude={pattern}" for pattern in _GENERATED]
    subprocess.run(["git", "checkout", "--quiet", "HEAD", "--", "."], cwd=root, check=True)
    subprocess.run(["git", "clean", "-fdxq", *kept], cwd=root, check=True)


class PlainPytest:
    """Judges one mutant at a time. On creation it proves that the checkout's own files are run."""

    def __init__(self, checkout, files):
        self.checkout, self._changed = checkout, files
        began = time.perf_counter()
        if self.run({}, limit=600) != PASSED:
            raise RuntimeError(f"{checkout.root}: the unchanged code fails its tests")
        self.limit = max(10, 10 * (time.perf_counter() - began))
        self._prove_that_it_runs(max(files, key=lambda path: (checkout.root / path).stat().st_size))

    def _prove_that_it_runs(self, file):
        canary = {file: f"raise RuntimeError({_CANARY!r})\n"}
        if self.run(canary, self.limit) != FAILED:
            raise RuntimeError(f"{self.checkout.root}: the tests do not run this copy of {file}")
        # A subprocess of a test finds the installed package, wherever the tests found theirs.
        module = file.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
        command = [self.checkout.program("python"), "-I", "-c"]
        statement = f"import {module.replace('/', '.')}"
        imported = subprocess.run([*command, statement], capture_output=True, text=True)
        if _CANARY not in imported.stderr:
            raise RuntimeError(f"{self.checkout.root}: another copy of {file} is installed")

    def _write(self, texts):
        root = self.checkout.root
        restore(root)
        # Python trusts bytecode whose source has the same size and the same second.
        changed, self._changed = [*self._changed, *texts], list(texts)
        for file in map(Path, changed):
            for bytecode in (root / file.parent).glob(f"__pycache__/{file.stem}.*"):
                bytecode.unlink()
        for file, text in texts.items():
            (root / file).write_text(text, encoding="utf-8", newline="")

    def run(self, texts, limit):
        """How `pytest -x` ends within `limit` seconds, with these files replaced."""
        self._write(texts)
        checkout = self.checkout
        with tempfile.TemporaryDirectory() as temporary:
            process = subprocess.Popen(
                [checkout.program("python"), "-m", "pytest", "-x", *checkout.library.tests],
                cwd=checkout.root,
                env=checkout.plain_variables | {"PYTHONHASHSEED": "0", "TMPDIR": temporary},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                resource.prlimit(process.pid, resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
                return FAILED if process.wait(limit) else PASSED
            except subprocess.TimeoutExpired:
                return HUNG
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
