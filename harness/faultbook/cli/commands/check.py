"""`faultbook check`"""

from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.cli.check_output import refuse_shared_file, write_report
from faultbook.errors import ExitCode
from faultbook.execution.scheduling.shards import Shard
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.report import CheckReport
from faultbook.records.catalogue import Catalogue
from faultbook.reports.github import announce_check
from faultbook.reports.terminal import entry_lines, relapse_lines, summary


@click.command("check")
@options.cases_argument
@click.option("--locked", is_flag=True, help="Also fail on unsealed and unproven records.")
@click.option("--junit", type=options.OutputFile(), help="Write the result as JUnit XML to FILE.")
@options.shard_option
@options.json_option
@options.engine_options
@options.root_option
def command(cases: Sequence[str], locked: bool, junit: str | None, shard: Shard | None) -> ExitCode:
    """Prove that each repair passes and each known-bad version fails."""
    target = options.kept("json")
    refuse_shared_file(target, junit)
    project = options.project()
    selection = Selection(Catalogue(project), cases, shard)
    cached = 0
    with CheckReport(locked=locked) as report:
        with (
            options.open_engine(project, junit) as engine,
            options.progress("cases", len(selection.records)) as progress,
        ):
            for entry in check_catalogue(engine, selection, report):
                progress.echo(*entry_lines(entry))
                progress.advance()
                if "id" in entry:  # named mutants come last, and are not counted
                    cached = engine.reused
        write_report(report, target, junit)
        announce_check(report, project.root, err=target == "-")
        if report.size > 1:
            options.say(*relapse_lines(report))
        options.say(f"{summary(report)} ({cached:,} cached)" if cached else summary(report))
        return report.exit_code
