"""`faultbook strengthen`"""

from collections.abc import Sequence
from typing import Any

import click

from faultbook.cli import options, searching, targeting
from faultbook.errors import ExitCode, InputError
from faultbook.mutation.adoption.target import TargetOptions
from faultbook.mutation.mutants import Operators


@click.command("strengthen")
@options.cases_argument
@targeting.target_options
@click.option("--write", is_flag=True, help="Add the checks to the records, or write the tests.")
@searching.budget_option(
    None, "Search this long in all. The default is 20 a repair, or 60 a source."
)
@searching.seed_option
@click.option(
    "--operators",
    type=click.Choice(["all", "mutmut"]),
    default="all",
    help="Use Faultbook's and mutmut's operators, or mutmut's alone.",
)
@click.option("--mutant", multiple=True, metavar="ID", help="Only this survivor.")
@click.option(
    "--checks",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Then fill each case up to N checks, with the inputs that differ most in kind.",
)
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
    checks: int | None,
    **flags: Any,
) -> ExitCode:
    """Find inputs that expose surviving mutants, and make checks or tests of them."""
    from faultbook.authoring.strengthen.all_repairs import strengthen
    from faultbook.authoring.strengthen.suite import AmplifyRequest, amplify
    from faultbook.reports.authoring_strength import strengthen_lines
    from faultbook.reports.new_tests import new_test_lines

    project = options.project()
    target = targeting.announce_target(project, TargetOptions(cases, **flags))
    if target.source and checks:
        raise InputError("--checks fills the cases of records, and this is a pytest suite.")
    if target.source:
        request = AmplifyRequest(write, budget, seed, operators, mutant)
        with options.open_engine(project) as engine, options.progress("steps") as progress:
            report = amplify(engine, target, request, searching.advancing(progress))
        options.write_json(report)
        options.say(*new_test_lines(report, verbose=bool(options.kept("verbose"))))
        return ExitCode.OK
    if flags["exclude"] or flags["skip_operator"]:
        raise InputError("here --exclude and --skip-operator are for a suite, given by --source.")
    with options.open_engine(project) as engine, options.progress("steps") as progress:
        report = strengthen(
            engine,
            cases,
            write=write,
            budget=budget,
            seed=seed,
            operators=operators,
            mutants=mutant,
            checks=checks or 0,
            progress=searching.advancing(progress),
        )
    options.write_json(report)
    options.say(*strengthen_lines(report, write=write))
    return ExitCode.VIOLATED if any(file["problems"] for file in report["files"]) else ExitCode.OK
