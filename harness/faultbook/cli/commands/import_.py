"""`faultbook import`"""

from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.importing import import_files
from faultbook.reports.exchange import import_lines


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--repair", metavar="FILE", help="The repair of a Failure Map case.")
@click.option("--tests", multiple=True, metavar="PATH", help="The tests of mutants.json.")
@click.option("--force", is_flag=True, help="Replace records and files that differ.")
@options.json_option
@options.root_option
def command(
    files: Sequence[str], repair: str | None, tests: Sequence[str], force: bool
) -> ExitCode:
    """Write records from other formats, running none of their code.

    FILE is a Failure Map page saved as text, a Failure Map program, a mutants.json, HumanEvalPack
    JSONL, or the folder of an export.
    """
    report = import_files(options.project(), files, repair=repair, tests=tests, force=force)
    options.write_json(report)
    options.say(*import_lines(report))
    return ExitCode.OK if report["imported"] else ExitCode.BAD_INPUT
