"""`faultbook export`"""

from collections.abc import Sequence
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.exporting import export
from faultbook.exchange.report_types import ExportTier
from faultbook.exchange.tiers import TIERS
from faultbook.records.catalogue import Catalogue
from faultbook.reports.exchange import export_lines


@click.command("export")
@options.cases_argument
@click.option("--out", required=True, metavar="DIR", help="The folder to write.")
@click.option(
    "--tier", type=click.Choice(TIERS), default="full", help="open withholds the repairs."
)
@click.option("--force", is_flag=True, help="Replace files that no earlier export wrote.")
@options.json_option
@options.engine_options
@options.root_option
def command(cases: Sequence[str], out: str, tier: ExportTier, force: bool) -> ExitCode:
    """Write cases as standalone programs and JSONL."""
    project = options.project()
    catalogue = Catalogue(project)
    paths = catalogue.select(cases)
    with (
        options.open_engine(project, cache=False) as engine,
        options.progress("cases", len(paths)) as progress,
    ):
        result = export(
            engine, catalogue, paths, Path(out), tier=tier, force=force, advance=progress.advance
        )
        engine.warnings.update(result.warnings)
    options.write_json(result.manifest | {"warnings": result.warnings})
    options.say(*export_lines(result.manifest, out))
    return ExitCode.VIOLATED if result.violated else ExitCode.OK
