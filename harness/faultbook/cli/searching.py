"""Options that the commands which search for inputs share."""

import math
from collections.abc import Callable

import click

from faultbook.cli.options import Function
from faultbook.reports.progress import Progress

seed_option = click.option(
    "--seed", type=int, default=0, metavar="N", help="Make other random choices. The default is 0."
)


def budget_option(
    default: float | None, purpose: str, *, zero: bool = False
) -> Callable[[Function], Function]:
    """With `zero`, the search can be turned off."""

    def finite(_: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
        if value is not None and not (0 < value < math.inf or (zero and value == 0)):
            least = "from 0 up" if zero else "above 0"
            raise click.BadParameter(f"give a number of seconds {least}, not {value:g}.")
        return value

    return click.option(
        "--budget", type=float, default=default, callback=finite, metavar="SECONDS", help=purpose
    )


def advancing(progress: Progress) -> Callable[[int, int], None]:
    """Takes the steps that are done, and those newly planned."""

    def advance(done: int, added: int) -> None:
        progress.total += added
        progress.advance(done)

    return advance
