"""Where a mutation report goes, from `mutate` and from `merge`."""

from pathlib import Path

import click

from faultbook.cli import options
from faultbook.mutation.stryker import MutationReport
from faultbook.reports.mutation.github import announce_mutation
from faultbook.reports.mutation.junit import write_mutation_junit
from faultbook.reports.mutation.terminal import Detail, mutation_text


def detail_options(function: options.Function) -> options.Function:
    everything = click.option(
        "--show-all", is_flag=True, help="List every logic survivor, not only the likeliest holes."
    )
    kinds = click.option(
        "--show-kinds",
        is_flag=True,
        help="List survivors of the other kinds too, such as messages.",
    )
    return everything(kinds(function))


def present(report: MutationReport, root: Path, detail: Detail, junit: str | None) -> None:
    options.write_json(report)
    if junit:
        with options.output_stream(junit) as stream:
            write_mutation_junit(report, stream)
    options.say(mutation_text(report, detail))
    announce_mutation(report, root, err=options.kept("json") == "-")
