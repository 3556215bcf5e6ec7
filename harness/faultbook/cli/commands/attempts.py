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
    from faultbook.reports.authoring import attempts_lines, proposal_json

    project = options.project()
    case = Catalogue(project).one(selector)
    report = {"format": 1, "id": case.id, "path": case.path, "attempts": [], "findings": []}
    if case.repair.withheld:
        report["notes"] = [f"{case.id} is skipped: its repair is withheld."]
    else:
        with options.open_engine(project, cache=False) as engine:
            runner = engine.runner
            found, findings = attempts.propose(runner, case, limit=limit, budget=budget, seed=seed)
            written = attempts.write(runner, case, found) if write else []
        report["attempts"] = [proposal_json(each, written) for each in found]
        report |= {"findings": [vars(each) for each in findings], "notes": []}
    options.write_json(report)
    options.say(*attempts_lines(report, write=write))
    return ExitCode.OK
