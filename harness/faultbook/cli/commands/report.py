"""`faultbook report`"""

from collections.abc import Sequence
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.tiers import TIERS
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.report import CheckReport
from faultbook.records.catalogue import Catalogue
from faultbook.reports.terminal import entry_lines, summary
from faultbook.reports.text import counted, printable


def _note(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


@click.command("report")
@options.cases_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The site's folder.",
)
@click.option(
    "--tier",
    type=click.Choice(TIERS),
    default="full",
    show_default=True,
    help="open leaves out repairs and mutation pages.",
)
@click.option("--mutate", is_flag=True, help="Run the mutation first, with its kill matrix.")
@click.option(
    "--mutation",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show this report of `mutate --json`, not the latest results.",
)
@options.json_option
@options.engine_options
@options.root_option
def command(
    cases: Sequence[str], out: Path, tier: str, mutate: bool, mutation: Path | None
) -> ExitCode:
    """Run the gate, and write the catalogue as a static site."""
    from faultbook.reports.site.building import write_site
    from faultbook.reports.site.folder import SiteFolder
    from faultbook.reports.site.mutation_data import read_mutation
    from faultbook.reports.site.mutation_pages import latest_results

    if mutate and mutation:
        raise click.UsageError("Give --mutate or --mutation, not both.")
    if tier == "open" and (mutate or mutation):
        raise click.UsageError("The open tier has no mutation pages, since they show the repairs.")
    project = options.project()
    selection = Selection(Catalogue(project), cases)
    mutated = read_mutation(mutation) if mutation else []
    with (
        SiteFolder(out) as folder,
        CheckReport() as report,
        options.open_engine(project, out) as engine,
    ):
        with options.progress("cases", len(selection.records)) as progress:
            for entry in check_catalogue(engine, selection, report):
                if entry["problems"]:
                    progress.echo(*entry_lines(entry))
                progress.advance()
        options.say(summary(report) + f" ({engine.reused:,} cached)" * bool(engine.reused))
        if tier == "full" and not mutation:
            only = selection.records if cases else None
            mutated = latest_results(selection.catalogue, only, _note)
        with options.progress("pages", len(selection.records)) as progress:
            count = write_site(
                folder,
                engine,
                selection,
                report,
                tier=tier,
                mutated=mutated,
                note=_note,
                advance=progress.advance,
            )
        index = str(out / "index.html")
        keys = [each.key for each in mutated]
        passed = not report.exit_code
        options.write_json(
            {"format": 1, "index": index, "passed": passed, "cases": count, "mutated": keys}
        )
        files = f", {counted(len(keys), 'mutated file')}" * bool(keys)
        options.say(f"wrote {printable(index)}: {counted(count, 'case')}{files}")
        return report.exit_code
