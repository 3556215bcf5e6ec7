"""Finding the results that depend on an ignored file, by running again with a decoy in its place.

A search of the result for the file's values would miss a digest of a key, or a price that was
worked out from a private rate.
"""

import re
import string
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from faultbook.errors import HarnessError
from faultbook.execution.jobs import Job, Outcome, Result
from faultbook.execution.process.listeners import Stop
from faultbook.execution.runner import Runner
from faultbook.secrets.finding import SETTING, is_tools_folder, known_ignored, secrets_in_setting

_COMPILED = (".pyc", ".so", ".pyd", ".dll", ".dylib")
# Each character stays in its range, so that a number, a hex key or Base64 can still be parsed.
_RANGES = (
    string.digits,
    "abcdef",
    "ABCDEF",
    string.ascii_lowercase[6:],
    string.ascii_uppercase[6:],
)
_NEXT = str.maketrans("".join(_RANGES), "".join(row[1:] + row[0] for row in _RANGES))
_OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True"}


def run_on_decoys(runner: Runner, job: Job, stop: Stop | None = None) -> Result | None:
    """For a job that has just run. None if the runner's task has read no ignored file.

    If the code loads with none of the decoys, no step has an outcome.
    """
    root = runner.project.root
    read = (name.removeprefix("file:") for name in runner.dependencies if name.startswith("file:"))
    files = {path: runner.project.read(path) for path in read if _is_private(root, path)}
    result = None
    for decoys in _decoys(files):
        program = replace(job.program, files={**decoys, **job.program.files})
        try:
            result = runner.run(replace(job, program=program), stop)
        except HarnessError:  # the code opens the file by a route that no decoy is on
            result = Result(Outcome("crashed"), [None] * len(job.steps))
        if result.load.kind == "returned":
            break
    return result


def _is_private(root: Path, path: str) -> bool:
    return (
        path in known_ignored(root)
        and not path.endswith(_COMPILED)
        and not any(is_tools_folder(root / folder) for folder in PurePosixPath(path).parents[:-1])
        and (root / path).is_file()
    )


def _decoys(files: dict[str, bytes]) -> Iterator[dict[str, bytes]]:
    """With every value changed; and, for code that refuses a mode it does not know, the secrets."""
    for only_secrets in (False, True):
        decoys = {path: _altered(path, data, only_secrets) for path, data in files.items()}
        if decoys != files:
            yield decoys


def _altered(path: str, data: bytes, only_secrets: bool) -> bytes:
    text, is_code = data.decode("utf-8", "surrogateescape"), path.endswith(".py")

    def alter(found: re.Match[str]) -> str:
        part = "quoted" if found["quote"] else "bare"
        value = found[part]
        is_secret = any(secrets_in_setting(found["name"], value))
        # Generated code is ignored too, and is not private. Its secrets are among its strings.
        if (is_code and part == "bare") or ((only_secrets or is_code) and not is_secret):
            return found[0]
        start, end = (at - found.start() for at in found.span(part))
        return found[0][:start] + _other(value) + found[0][end:]

    if is_code or SETTING.search(text):
        return SETTING.sub(alter, text).encode("utf-8", "surrogateescape")
    return _other(text).encode("utf-8", "surrogateescape")


def _other(value: str) -> str:
    """An address keeps its scheme, and a text its escapes."""
    parts = re.split(r"(^[\w+]+://|\\.)", value)
    parts[::2] = [part.translate(_NEXT) for part in parts[::2]]
    return _OPPOSITES.get(value.strip()) or "".join(parts)
