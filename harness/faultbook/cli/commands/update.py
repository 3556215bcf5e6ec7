"""`faultbook update`"""

from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.records.catalogue import Catalogue


@click.command("update")
@options.cases_argument
@click.option(
    "--expected",
    is_flag=True,
    help="Take the repair's new results as the expected ones, unless a known bug would then pass.",
)
@click.option("--write", is_flag=True, help="Save the mended records.")
@options.json_option
@options.local_engine_options
@options.root_option
def command(cases: Sequence[str], expected: bool, write: bool) -> ExitCode:
    """Mend records after the code has moved, and seal them again."""
    from faultbook.history.update.results import UpdateReport, exit_code
    from faultbook.history.update.updating import save, update_records
    from faultbook.reports.updating import update_lines, update_summary

    project = options.project()
    catalogue = Catalogue(project)
    paths = catalogue.select(cases)
    with (
        options.open_engine(project, cache=False) as engine,
        options.progress("cases", len(paths)) as progress,
    ):
        results = []
        for mended in update_records(engine, catalogue, paths, expected=expected):
            results.append(mended)
            progress.advance()
    results.sort(key=lambda result: result.entry["path"])
    if write:
        for mended in results:
            save(project, mended)
    report = UpdateReport(format=1, written=write, cases=[result.entry for result in results])
    options.write_json(report)
    for entry in report["cases"]:
        options.say(*update_lines(entry))
    options.say(*update_summary(report))
    return exit_code(report)
