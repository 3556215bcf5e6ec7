"""`faultbook strengthen`"""

from collections.abc import Sequence

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode
from faultbook.mutation.mutants import Operators


@click.command("strengthen")
@options.cases_argument
@click.option("--write", is_flag=True, help="Add the checks to the records, and seal them again.")
@searching.budget_option(None, "Search this long in all. The default is 20 for each repair.")
@searching.seed_option
@click.option(
    "--operators",
    type=click.Choice(["all", "mutmut"]),
    default="all",
    help="Use Faultbook's and mutmut's operators, or mutmut's alone.",
)
@click.option("--mutant", multiple=True, metavar="ID", help="Only this survivor.")
@options.json_option
@options.engine_options
@options.root_option
def command(
    cases: Sequence[str],
    write: bool,
    budget: float | None,
    seed: int,
    operators: Operators,
    mutant: Sequence[str],
) -> ExitCode:
    """Find inputs that expose surviving mutants, and make checks of them."""
    from faultbook.authoring.strengthen.all_repairs import strengthen
    from faultbook.reports.authoring_strength import strengthen_lines

    with options.open_engine(options.project()) as engine, options.progress("steps") as progress:
        report = strengthen(
            engine,
            cases,
            write=write,
            budget=budget,
            seed=seed,
            operators=operators,
            mutants=mutant,
            progress=searching.advancing(progress),
        )
    options.write_json(report)
    options.say(*strengthen_lines(report, write=write))
    return ExitCode.VIOLATED if any(file["problems"] for file in report["files"]) else ExitCode.OK
