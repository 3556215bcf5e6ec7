"""`init`: the settings that fit a project which has tests."""

import json
import shlex
import tomllib
from pathlib import Path

from faultbook.errors import InputError
from faultbook.execution.jobs import BARE
from faultbook.execution.workspace.layout import is_test_module
from faultbook.execution.workspace.tree import project_files
from faultbook.mutation.adoption.target import TargetOptions, find_target, matches
from faultbook.mutation.subjects import source_files
from faultbook.records.files import rewrite_file, write_file
from faultbook.records.nodes import decode_text
from faultbook.records.project import find_project, tool_table


def fitting_settings(root: Path) -> str | None:
    """The rows of `[tool.faultbook]`. None if the project has no suite, or has its settings."""
    if not root.is_dir() or tool_table(root, "faultbook") is not None:
        return None
    project = find_project(root)
    try:
        target = find_target(project, TargetOptions())
    except InputError:
        return None
    if not target.source:  # it has records, which say what is mutated
        return None
    if target.tests == BARE and not any(map(is_test_module, project_files(project))):
        return None
    files = source_files(project, target.source, target.tests)
    settings = {
        "source": list(filter(target.includes, files)) if target.only else target.source,
        "tests": () if target.tests == BARE else target.tests,
        "exclude": [
            glob for glob in target.exclude if any(matches(path, [glob]) for path in files)
        ],
        "skip_operators": target.skip_operators,
        "pytest_args": shlex.join(target.pytest_args),
    }
    # JSON's texts and lists are TOML's too.
    rows = (
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in settings.items()
        if value
    )
    return "".join(rows)


def add_settings(root: Path, rows: str) -> None:
    file, table = root / "pyproject.toml", f"[tool.faultbook]\n{rows}"
    if not file.exists():
        write_file(file, table.encode())
        return
    old = file.read_bytes()
    text = ("\n" if old.endswith(b"\n") else "\n\n") + table
    new = old + (text.replace("\n", "\r\n") if b"\r\n" in old else text).encode()
    try:
        tomllib.loads(decode_text(new, file.name))
    except tomllib.TOMLDecodeError:
        message = f"no table can be added to `tool` here. Add these settings by hand:\n{table}"
        raise InputError(message, file.name) from None
    rewrite_file(file, old, new)
