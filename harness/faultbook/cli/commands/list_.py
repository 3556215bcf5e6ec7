"""`faultbook list`"""

from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode, InputError
from faultbook.records.catalogue import Catalogue
from faultbook.reports.browse import ListDocument, listing_entry
from faultbook.reports.text import lines, table

_COLUMNS = ("id", "family", "checks", "variants", "attempts", "title")


@click.command("list")
@options.cases_argument
@options.json_option
@options.root_option
def command(cases: Sequence[str]) -> ExitCode:
    """List the cases, without running them."""
    catalogue = Catalogue(options.project())
    code, entries = ExitCode.OK, []
    for path in catalogue.select(cases):
        try:
            entries.append(listing_entry(catalogue.load(path)))
        except InputError as error:
            click.echo("\n".join(lines(error)), err=True)
            code = error.exit_code
    options.write_json(ListDocument(format=1, cases=entries))
    if entries and options.kept("json") != "-":
        options.say(*table(_COLUMNS, [[entry.get(name) for name in _COLUMNS] for entry in entries]))
    return code
