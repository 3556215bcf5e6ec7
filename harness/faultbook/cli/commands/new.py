"""`faultbook new`"""

from collections.abc import Sequence

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode


@click.command("new")
@click.argument("name", metavar="ID")
@click.option("--repair", metavar="FILE", help="The fixed code.")
@click.option("--failure", metavar="FILE", help="The code with the bug. Else one is planted.")
@click.option(
    "--count", type=click.IntRange(1, 1000), metavar="N", help="Plant N bugs, one in each case."
)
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
    count: int | None,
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
    """Write a verified record from a bug and its fix, or from correct code alone."""
    from faultbook.authoring.new import commits, creating, from_repair, from_tests, pairs
    from faultbook.reports.authoring import creation_json, creation_lines
    from faultbook.search.calls import seeds
    from faultbook.search.inputs.calls import Call

    project = options.project()
    from_files = bool(repair) and commit is None
    if count and (failure or not from_files):
        raise click.UsageError("--count goes with --repair alone, whose bugs are planted.")
    if not from_files and (commit is None or repair or failure):
        raise click.UsageError(
            "Give either --repair, with --failure if you have one, or --commit alone."
        )
    examples = [Call.of(seeds.read_list(text, "--example")) for text in example]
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
        elif repair and failure is None:
            pair = pairs.from_files(project, repair, repair, entry, inline=inline)
            made = from_repair.create_from_repair(engine.runner, pair, wanted, count or 1)
        else:
            assert repair and failure is not None
            pair = pairs.from_files(project, repair, failure, entry, inline=inline)
            made = creating.create(engine.runner, pair, wanted)
    report = creation_json(made)
    options.write_json(report)
    options.say(*creation_lines(report))
    return ExitCode.OK if report["path"] else ExitCode.VIOLATED
