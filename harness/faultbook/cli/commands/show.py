"""`faultbook show`"""

import click

from faultbook.cli import options
from faultbook.records.catalogue import Catalogue
from faultbook.records.document import case_document
from faultbook.reports.browse import case_lines
from faultbook.values.plain import encode


@click.command("show")
@click.argument("case")
@options.json_option
@options.root_option
def command(case: str) -> None:
    """Show one case, without running it."""
    project = options.project()
    record = Catalogue(project).one(case)
    options.write_json(encode(case_document(record)))
    if options.kept("json") != "-":
        options.say(*case_lines(record, project.read))
