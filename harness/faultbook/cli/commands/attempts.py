"""`faultbook attempts`"""

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode
from faultbook.records.catalogue import Catalogue


@click.command("attempts")
@click.argument("selector", metavar="CASE")
@click.option("--write", is_flag=True, help="Add the attempts to the record, and seal it again.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=5,
    metavar="N",
    help="Propose at most N. The default is 5.",
)
@searching.budget_option(10, "Search for holes this long at most. The default is 10.")
@searching.seed_option
@options.json_option
@options.engine_options
@options.root_option
def command(selector: str, write: bool, limit: int, budget: float, seed: int) -> ExitCode:
    """Propose plausible fixes that are still wrong."""
    from faultbook.authoring import attempts
    from faultbook.reports.authoring import attempts_json, attempts_lines

    project = options.project()
    case = Catalogue(project).one(selector)
    if case.repair.withheld:
        report = attempts_json(case, [], [], [])
    else:
        with options.open_engine(project, cache=False) as engine:
            runner = engine.runner
            found, findings = attempts.propose(runner, case, limit=limit, budget=budget, seed=seed)
            written = attempts.write(runner, case, found) if write else []
        report = attempts_json(case, found, written, findings)
    options.write_json(report)
    options.say(*attempts_lines(report, write=write))
    return ExitCode.OK
