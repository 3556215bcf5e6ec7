"""`faultbook import`"""

from collections.abc import Sequence
from functools import partial

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.importing import import_files
from faultbook.reports.exchange import import_lines


@click.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--repair", metavar="FILE", help="The repair of a Failure Map case.")
@click.option("--tests", multiple=True, metavar="PATH", help="The tests of mutants.json.")
@click.option("--make-failures", is_flag=True, help="Run each task that has no bug, to plant one.")
@click.option("--force", is_flag=True, help="Replace records and files that differ.")
@options.json_option
@options.engine_options
@options.root_option
def command(
    files: Sequence[str], repair: str | None, tests: Sequence[str], make_failures: bool, force: bool
) -> ExitCode:
    """Write records from other formats. Only --make-failures runs any of their code.

    FILE is a task set such as HumanEval, MBPP, APPS or CodeContests, a Failure Map page saved as
    text, a Failure Map program, a mutants.json, or the folder of an export.
    """
    project = options.project()
    take_in = partial(import_files, project, files, repair=repair, tests=tests, force=force)
    if make_failures:
        from faultbook.authoring.planting import tasks

        with options.open_engine(project) as engine, options.progress("tasks") as progress:

            def advance(total: int) -> None:
                progress.total = total
                progress.advance()

            report = take_in(make_failures=partial(tasks.make_failures, engine, advance))
    else:
        report = take_in()
    options.write_json(report)
    options.say(*import_lines(report))
    return ExitCode.OK if report["imported"] else ExitCode.BAD_INPUT
