"""`faultbook run`"""

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.gate.report import json_bytes
from faultbook.gate.single import run_implementation
from faultbook.records.catalogue import Catalogue
from faultbook.reports.terminal import observation_table
from faultbook.reports.text import lines


@click.command("run")
@click.argument("case")
@click.option(
    "--impl", required=True, metavar="NAME", help="repair, failure, an attempt's name, or a file."
)
@click.option("--variant", default=1, metavar="N", show_default=True, help="The variant to run.")
@options.json_option
@options.engine_options
@options.root_option
def command(case: str, impl: str, variant: int) -> ExitCode:
    """Print one implementation's observations."""
    project = options.project()
    record = Catalogue(project).one(case)
    with options.open_engine(project, cache=False) as engine:
        run = run_implementation(engine.runner, record, impl, variant)
    result = run.to_json()
    options.write_json(result, with_level=False)  # it is what an exported program prints
    if options.kept("json") != "-":
        click.echo(json_bytes(result))
    if run.passed:
        return ExitCode.OK
    first = next(observation for observation in run.observations if not observation.passed)
    reason = lines(f'"{first.check.label}": {first.reason()}')
    click.echo("\n".join([*observation_table(result["observations"]), *reason]), err=True)
    return ExitCode.VIOLATED
