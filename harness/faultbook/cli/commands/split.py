"""`faultbook split`"""

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.exchange.splitting import parse_ratios, read_kept, split
from faultbook.records.catalogue import Catalogue
from faultbook.reports.exchange import split_lines


@click.command("split")
@click.option("--ratios", required=True, metavar="NAME=SHARE,...", help="As in train=0.8,test=0.2.")
@click.option("--seed", default=0, metavar="N", show_default=True, help="Chooses among splits.")
@click.option("--keep", metavar="OLD.json", help="An earlier split, whose cases do not move.")
@options.json_option
@options.root_option
def command(ratios: str, seed: int, keep: str | None) -> ExitCode:
    """Part the catalogue into evaluation splits that do not leak."""
    project, shares = options.project(), parse_ratios(ratios)
    kept = None if keep is None else read_kept(keep, shares)
    report = split(Catalogue(project).cases(), project.read, shares, seed=seed, kept=kept)
    options.write_json(report)
    options.say(*split_lines(report))
    return ExitCode.OK
