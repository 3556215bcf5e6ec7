"""`faultbook export`"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.exporting import export
from faultbook.exchange.report_types import ExportTier
from faultbook.exchange.swe import export_swe
from faultbook.exchange.tiers import TIERS
from faultbook.records.catalogue import Catalogue
from faultbook.reports.exchange import export_lines, swe_lines
from faultbook.reports.text import printable


@click.command("export")
@options.cases_argument
@click.option("--out", required=True, metavar="DIR", help="The folder to write.")
@click.option(
    "--tier", type=click.Choice(TIERS), default="full", help="open withholds the repairs."
)
@options.leak_free_option
@click.option(
    "--include",
    multiple=True,
    metavar="PATH",
    help="A file or folder that may be exported though git ignores it. May be repeated.",
)
@click.option(
    "--format",
    "shape",
    type=click.Choice(["faultbook", "swe"]),
    default="faultbook",
    help="swe writes the cases that have pytest checks as SWE-bench instances.",
)
@click.option("--force", is_flag=True, help="Replace files that no earlier export wrote.")
@options.json_option
@options.engine_options
@options.root_option
def command(
    cases: Sequence[str],
    out: str,
    tier: ExportTier,
    leak_free: bool | None,
    include: Sequence[str],
    shape: str,
    force: bool,
) -> ExitCode:
    """Write cases as standalone programs and JSONL."""
    leak_free = options.is_leak_free(tier, leak_free)
    if shape == "swe" and tier == "open":
        raise click.UsageError("--format swe has no open tier, since each line holds the fix.")
    project = options.project()
    catalogue = Catalogue(project)
    paths = catalogue.select(cases)
    write = export_swe if shape == "swe" else partial(export, tier=tier, leak_free=leak_free)
    with (
        options.open_engine(project, cache=False) as engine,
        options.progress("cases", len(paths)) as progress,
    ):
        result = write(
            engine,
            catalogue,
            paths,
            Path(out),
            include=include,
            force=force,
            advance=progress.advance,
        )
    options.write_json(result.manifest | {"warnings": result.warnings})
    options.say(*(swe_lines if shape == "swe" else export_lines)(result.manifest, out))
    for warning in result.warnings:
        click.echo(f"warning: {printable(warning)}", err=True)
    return ExitCode.VIOLATED if result.violated else ExitCode.OK
