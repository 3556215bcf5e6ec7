"""`faultbook new`"""

from collections.abc import Sequence

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode


@click.command("new")
@click.argument("name", metavar="ID")
@click.option("--repair", metavar="FILE", help="The fixed code.")
@click.option("--failure", metavar="FILE", help="The code with the bug.")
@click.option("--commit", metavar="REV", help="Take both from this bug-fix commit instead.")
@click.option("--entry", metavar="NAME", help="A function, class or method. --commit needs none.")
@click.option(
    "--example", multiple=True, metavar="ARGS", help="A call's arguments, as a YAML list."
)
@click.option("--inputs", metavar="SCHEMAS", help="A YAML list of each argument's JSON Schema.")
@click.option("--requires", metavar="EXPRESSION", help="A precondition over the parameters.")
@click.option(
    "--inline", is_flag=True, help="Copy the repair into the record, even from the project."
)
@click.option("--force", is_flag=True, help="Replace the record if it exists.")
@searching.budget_option(20, "Give up the search after this long. The default is 20.")
@searching.seed_option
@options.json_option
@options.engine_options
@options.root_option
def command(
    name: str,
    repair: str | None,
    failure: str | None,
    commit: str | None,
    entry: str | None,
    example: Sequence[str],
    inputs: str | None,
    requires: str | None,
    inline: bool,
    force: bool,
    budget: float,
    seed: int,
) -> ExitCode:
    """Write a verified record from a bug and its fix."""
    from faultbook.authoring.new import commits, creating, from_tests, pairs
    from faultbook.reports.authoring import creation_json, creation_lines
    from faultbook.search.generation import seeds
    from faultbook.search.inputs.calls import Call

    project = options.project()
    from_files = bool(repair and failure) and commit is None
    if not from_files and (commit is None or repair or failure):
        raise click.UsageError("Give either both --repair and --failure, or --commit alone.")
    examples = [Call.of(seeds.read_list(each, "--example")) for each in example]
    schemas = None if inputs is None else seeds.read_list(inputs, "--inputs")
    wanted = creating.NewCaseOptions(name, examples, schemas, requires, budget, seed, force)
    with options.open_engine(project, cache=False) as engine:
        if entry is None and commit is not None and not (example or inputs or requires or inline):
            made = from_tests.create_from_fix(engine.runner, commit, wanted)
        elif entry is None:
            raise click.UsageError("Missing option '--entry'. Only --commit alone needs none.")
        elif commit is not None:
            pair = commits.from_commit(project, commit, entry, inline=inline)
            made = creating.create(engine.runner, pair, wanted)
        else:
            assert repair and failure
            pair = pairs.from_files(project, repair, failure, entry, inline=inline)
            made = creating.create(engine.runner, pair, wanted)
    report = creation_json(made)
    options.write_json(report)
    options.say(*creation_lines(report))
    return ExitCode.OK if report["path"] else ExitCode.VIOLATED
