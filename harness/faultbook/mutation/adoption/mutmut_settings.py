"""What a project has told mutmut, in our terms."""

import configparser
import re
from collections.abc import Mapping
from dataclasses import dataclass

from faultbook.errors import InputError
from faultbook.records.nodes import decode_text
from faultbook.records.parts import clean_path
from faultbook.records.project import Project, tool_table

_BEFORE_A_PATH = ("-c", "-k", "-m", "-p", "--ignore", "--deselect", "--rootdir", "--confcutdir")
"""Pytest's options whose value may name a file that is not a test to run."""


@dataclass(frozen=True)
class MutmutSettings:
    origin: str
    source: tuple[str, ...]
    tests: tuple[str, ...]
    only: tuple[str, ...]
    exclude: tuple[str, ...]
    exclude_lines: tuple[str, ...]
    skip_operators: tuple[str, ...]
    pytest_args: tuple[str, ...]


def read_mutmut_settings(project: Project) -> MutmutSettings | None:
    if table := tool_table(project.root, "mutmut"):
        return _translated(project, table, "pyproject.toml", "[tool.mutmut]")
    if not (project.root / "setup.cfg").is_file():
        return None
    parser = configparser.ConfigParser(interpolation=None)
    try:
        text = decode_text(project.read("setup.cfg"), "setup.cfg")
        parser.read_file(text.splitlines(), "setup.cfg")
    except configparser.Error as error:
        raise InputError(error.message, "setup.cfg", getattr(error, "lineno", None)) from None
    if "mutmut" not in parser:
        return None
    return _translated(project, parser["mutmut"], "setup.cfg", "[mutmut] in setup.cfg")


def _translated(
    project: Project, table: Mapping[str, object], file: str, origin: str
) -> MutmutSettings:
    def listed(name: str, separators: str = "\n") -> tuple[str, ...]:
        value = table.get(name, [])
        items = re.split(f"[{separators}]", value) if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise InputError(f"mutmut's {name} must be a list of texts, not {value!r}.", file)
        return tuple(item.strip() for item in items if item.strip())

    def paths(name: str) -> tuple[str, ...]:
        return tuple(map(clean_path, listed(name, "\n,")))  # mutmut 2 takes commas

    tests, arguments = list(paths("tests_dir")), list[str]()
    for word in (*listed("pytest_add_cli_args"), *listed("pytest_add_cli_args_test_selection")):
        is_value = bool(arguments) and arguments[-1] in _BEFORE_A_PATH
        is_test = not is_value and (project.root / word.partition("::")[0]).exists()
        (tests if is_test else arguments).append(word)
    for pattern in listed("do_not_mutate_patterns"):
        try:
            re.compile(pattern)
        except re.error as error:
            raise InputError(f'"{pattern}" is no regular expression: {error}.', file) from None
    return MutmutSettings(
        origin,
        source=paths("source_paths") or paths("paths_to_mutate"),
        tests=tuple(tests),
        only=listed("only_mutate"),
        exclude=listed("do_not_mutate"),
        exclude_lines=listed("do_not_mutate_patterns"),
        skip_operators=listed("disable_mutation_types", "\n,"),
        pytest_args=tuple(arguments),
    )
