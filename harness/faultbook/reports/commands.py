"""The commands that we print. Each has the options of the run that it came from."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence

import click

# The options that take no value. Every other one is followed by its own.
_SWITCHES = ("--suite", "--sandbox", "--no-sandbox", "--network", "--no-network")
_ADVISED = re.compile(r"`(faultbook (?:check|seal|update|mutate)\b[^`]*)`")


def option_words(
    root: object, python: object, sandbox: bool | None, network: bool | None
) -> list[str]:
    """The options that say where the project is and how its code runs, as they were given."""
    words = [] if root is None else ["--root", str(root)]
    words += [] if python is None else ["--python", str(python)]
    for name, is_on in (("sandbox", sandbox), ("network", network)):
        words += [] if is_on is None else [f"--{name}" if is_on else f"--no-{name}"]
    return words


def run_options() -> list[str]:
    """Those of the command that is running."""
    context = click.get_current_context(silent=True)
    given = context.meta if context else {}
    names = ("root", "python", "sandbox", "network")
    return option_words(*(given.get(f"faultbook.{name}") for name in names))


def as_options(given: Mapping[str, object]) -> list[str]:
    """The words for the values that click has parsed, by their parameters' names."""
    words = []
    for name, value in sorted(given.items()):
        option = f"--{name.replace('_', '-')}"
        for item in value if isinstance(value, tuple) else [value]:
            if item:
                words.append(option if item is True else f"{option}={item}")
    return words


def command(name: str, *words: str) -> str:
    return shlex.join(["faultbook", name, *words])


def with_options(message: str, words: Sequence[str] | None = None) -> str:
    """The gate's advice is cached, and knows no options. They are added as it is shown."""
    options = shlex.join(run_options() if words is None else words)
    return _ADVISED.sub(lambda found: f"`{found[1]} {options}`", message) if options else message


def _options(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """Each option with its value, and each argument."""
    at = 0
    while at < len(words):
        word = words[at]
        size = 2 if word.startswith("--") and "=" not in word and word not in _SWITCHES else 1
        yield words[at : at + size]
        at += size


def _without(words: Sequence[str], names: Collection[str]) -> list[str]:
    return [word for option in _options(words) if option[0] not in names for word in option]


def accept_command(arguments: Sequence[str], name: str) -> str:
    """It asks for the reason, which only its reader can give."""
    root = [word for option in _options(arguments) if option[0] == "--root" for word in option]
    return command("accept", name, *root, "--write")


def strengthen_command(arguments: Sequence[str], mutant: str) -> str:
    # Under records `strengthen` refuses these two, and one mutant needs neither.
    for_search = _without(arguments, ("--exclude", "--skip-operator"))
    return command("strengthen", *for_search, "--mutant", mutant)


def next_steps(arguments: Sequence[str], mutant: str) -> dict[str, str]:
    """Commands by their purpose. `arguments` choose the same code and tests again."""
    return {
        "Show and rerun it": command("mutate", *arguments, "--mutant", mutant),
        "Look for a killing test": strengthen_command(arguments, mutant),
        "Accept it as equivalent": accept_command(arguments, mutant),
    }
