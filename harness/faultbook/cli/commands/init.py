"""`faultbook init`"""

from pathlib import Path

import click

from faultbook.cli import options
from faultbook.records.files import locked
from faultbook.records.project import Project
from faultbook.records.starter import start_catalogue
from faultbook.reports.text import lines, printable

_NEXT = (
    "Next, in that folder:",
    "  faultbook mine                 which of your past bugs could come back unnoticed",
    "  faultbook mutate --budget 60   which other bugs the tests would miss",
    "  faultbook check                the gate, on the example, which you may then delete",
)


@click.command("init")
@click.argument("folder", required=False, type=click.Path(file_okay=False), metavar="[DIR]")
@click.option("--force", is_flag=True, help="Replace an example that is already there.")
@options.root_option
def command(folder: str | None, force: bool) -> None:
    """Start a catalogue with one example, and write the settings that fit the project."""
    from faultbook.mutation.adoption.fitting import add_settings, fitting_settings

    root = Path(folder or options.kept("root") or ".")
    settings = fitting_settings(root)
    if settings:
        with locked(Project(root)):
            add_settings(root, settings)
        options.say(
            "added to pyproject.toml:", *lines(f"[tool.faultbook]\n{settings}".strip(), "  ")
        )
    written = start_catalogue(root, force=force)
    options.say(*(printable(f"wrote {path}") for path in written))
    if settings:
        options.say(*_NEXT)
        return
    if root / "pyproject.toml" not in written:
        options.say("With [tool.faultbook] in pyproject.toml, pytest runs the cases too.")
    options.say("Next, in that folder: faultbook check")
