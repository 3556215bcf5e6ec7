"""`faultbook diff`"""

from pathlib import Path

import click

from faultbook.cli import options
from faultbook.cli.check_output import refuse_overwriting
from faultbook.errors import ExitCode
from faultbook.reports.diffing import DiffDocument, changes, read_report
from faultbook.reports.text import counted, printable


@click.command("diff")
@click.argument("first", type=Path, metavar="A.json")
@click.argument("second", type=Path, metavar="B.json")
@options.json_option
@options.root_option
def command(first: Path, second: Path) -> ExitCode:
    """Compare two reports of `check --json`."""
    refuse_overwriting([first, second], options.kept("json"))
    found = list(changes(read_report(first), read_report(second)))
    significant = sum(change["significant"] for change in found)
    options.write_json(DiffDocument(format=1, passed=not significant, differences=found))
    for change in found:
        mark = click.style("changed", fg="red") if change["significant"] else "note   "
        text = f"{change['case']} {change['where']}: {change['message']}"
        options.say(f"{mark} {printable(text.lstrip())}")
    options.say(f"{counted(len(found), 'difference')}, {significant:,} significant")
    return ExitCode.VIOLATED if significant else ExitCode.OK
