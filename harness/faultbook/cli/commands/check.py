"""`faultbook check`"""

from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.report import CheckReport
from faultbook.records.catalogue import Catalogue
from faultbook.reports.terminal import entry_lines, summary


@click.command("check")
@options.cases_argument
@click.option(
    "--locked", is_flag=True, help="Also fail on unsealed records and changed live files."
)
@options.json_option
@options.engine_options
@options.root_option
def command(cases: Sequence[str], locked: bool) -> ExitCode:
    """Prove that each repair passes and each known-bad version fails."""
    project = options.project()
    selection = Selection(Catalogue(project), cases)
    with CheckReport(locked=locked) as report:
        with (
            options.open_engine(project) as engine,
            options.progress("cases", len(selection.records)) as progress,
        ):
            for entry in check_catalogue(engine, selection, report):
                progress.echo(*entry_lines(entry))
                progress.advance()
        if target := options.kept("json"):
            with options.output_stream(target) as stream:
                report.write(stream)
        options.say(summary(report) + f" ({engine.reused:,} cached)" * bool(engine.reused))
        return report.exit_code
