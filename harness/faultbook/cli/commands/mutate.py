"""`faultbook mutate`"""

from typing import Any

import click

from faultbook.cli import options, searching, targeting
from faultbook.cli.check_output import refuse_shared_file
from faultbook.cli.mutation_output import detail_options, present
from faultbook.errors import ExitCode
from faultbook.mutation import stryker
from faultbook.mutation.request import Request, mutate
from faultbook.reports.commands import run_options
from faultbook.reports.mutation.live import Commentary
from faultbook.reports.mutation.terminal import Detail


@click.command("mutate")
@options.cases_argument
@targeting.target_options
@click.option(
    "--operators",
    type=click.Choice(["all", "mutmut"]),
    default="all",
    help="Use Faultbook's and mutmut's operators, or mutmut's alone.",
)
@click.option("--matrix", is_flag=True, help="Find every check that kills each mutant.")
@click.option("--fail-under", type=float, metavar="N", help="Exit 1 if the score is under N.")
@click.option(
    "--since", metavar="REV", help="Only code that changed since REV, or whose checks did."
)
@click.option(
    "--fail-on-new", is_flag=True, help="Exit 1 for a logic survivor on a line that has changed."
)
@click.option(
    "--focus",
    type=click.Choice(["all", "logic"]),
    help="With logic, run only mutants of that kind.",
)
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Only N mutants, by lot.")
@searching.budget_option(None, "Only as many mutants, by lot, as fit into this time.")
@searching.seed_option
@click.option("--survivors", is_flag=True, help="Only the survivors of earlier runs.")
@click.option("--mutant", multiple=True, metavar="ID", help="Only this mutant.")
@click.option(
    "--shortcuts/--no-shortcuts",
    default=True,
    help="Without shortcuts, every mutant is imported afresh and meets every check.",
)
@click.option("--confirm", is_flag=True, help="Give each survivor a run of the suite to itself.")
@detail_options
@click.option("--junit", type=options.OutputFile(), help="Write the verdicts as JUnit XML to FILE.")
@options.shard_option
@options.json_option
@options.engine_options
@options.root_option
def command(show_all: bool, show_kinds: bool, junit: str | None, **given: Any) -> ExitCode:
    """Find the bugs that the checks would miss."""
    request = Request(**given, options=run_options())
    refuse_shared_file(options.kept("json"), junit)
    detail = Detail(show_all, show_kinds, each_mutant=bool(request.mutant))
    progress = options.progress("reading")
    commentary = Commentary(progress, detail)
    project = options.project()
    targeting.announce_target(project, request)
    with options.open_engine(project, junit) as engine:
        try:
            with progress:
                progress.begin("reading", 0)
                report = mutate(engine, request, commentary)
        except KeyboardInterrupt:
            options.say(*commentary.partial_lines(resumable=engine.caches))
            raise
    if options.kept("verbose"):
        options.say(*commentary.timing.lines())
    present(report, engine.project.root, detail, junit)
    return stryker.exit_code(report)
