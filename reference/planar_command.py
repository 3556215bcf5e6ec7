"""What the commands of the planar-arm solvers share: refusals and CSV files."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np

OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


class Command(click.Command):
    """A command that turns bad input into one message and exit code 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with np.errstate(over="raise"):
                return super().invoke(ctx)
        except (ValueError, OSError) as error:
            message = str(error).strip()
        except (OverflowError, FloatingPointError):
            message = "a number is too large to compute with"
        click.echo(f"error: {message}", err=True)
        raise click.exceptions.Exit(2)


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
