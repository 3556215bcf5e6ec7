"""`faultbook grade`"""

import os
from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode, InputError
from faultbook.exchange.grading.batch import ON_UNKNOWN, OnUnknown, grade
from faultbook.execution.scheduling.shards import Shard
from faultbook.reports.grades import grade_lines


@click.command("grade")
@click.argument("samples", metavar="SAMPLES.jsonl")
@click.option(
    "--k",
    "-k",
    "ks",
    multiple=True,
    type=click.IntRange(min=1),
    metavar="K",
    help="Give pass@K; may be repeated. [default: 1, 2, 5, 10, 100]",
)
@click.option("--by", metavar="FIELD", help="Give pass@k for each value of this field too.")
@click.option(
    "--unknown",
    type=click.Choice(ON_UNKNOWN),
    default="error",
    show_default=True,
    help="What to do about a sample whose id no case has.",
)
@options.shard_option
@options.json_option
@options.engine_options
@options.root_option
def command(
    samples: str,
    ks: Sequence[int],
    by: str | None,
    unknown: OnUnknown,
    shard: Shard | None,
) -> ExitCode:
    """Judge candidate repairs, given as one {"id", "source"} or {"task_id", "completion"} a line.

    A candidate sees only its own task and the libraries, unless you pass --no-sandbox.
    """
    if (
        os.path.realpath(options.kept("json") or "-") == os.path.realpath(samples)
        and samples != "-"
    ):
        raise InputError("--json would replace the samples. Name another file.", samples)
    project = options.project()
    with options.open_engine(project) as engine, options.progress("candidates") as progress:

        def advance(total: int) -> None:
            progress.total = total
            progress.advance()

        report = grade(engine, samples, ks=ks, by=by, unknown=unknown, shard=shard, advance=advance)
    options.write_json(report)
    options.say(*grade_lines(report))
    return ExitCode.OK
