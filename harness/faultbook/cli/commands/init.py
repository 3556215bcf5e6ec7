"""`faultbook init`"""

from pathlib import Path

import click

from faultbook.cli import options
from faultbook.records.starter import start_catalogue
from faultbook.reports.text import printable


@click.command("init")
@click.argument("folder", required=False, type=click.Path(file_okay=False), metavar="[DIR]")
@click.option("--force", is_flag=True, help="Replace an example that is already there.")
@options.root_option
def command(folder: str | None, force: bool) -> None:
    """Start a catalogue with one example."""
    root = Path(folder or options.kept("root") or ".")
    written = start_catalogue(root, force=force)
    options.say(*(printable(f"wrote {path}") for path in written))
    if root / "pyproject.toml" not in written:
        options.say("With [tool.faultbook] in pyproject.toml, pytest runs the cases too.")
    options.say("Next, in that folder: faultbook check")
