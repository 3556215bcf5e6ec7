"""The options that say what is mutated, which `mutate` and `strengthen` share."""

import click

from faultbook.cli.options import Function, say
from faultbook.mutation.adoption.target import Target, TargetOptions, find_target
from faultbook.records.project import Project
from faultbook.reports.text import printable

_OPTIONS = (
    click.option("--source", multiple=True, metavar="PATH", help="A file or folder to mutate."),
    click.option(
        "--tests", multiple=True, metavar="PATH", help="Its pytest tests, or FILE::TEST for one."
    ),
    click.option("--suite", is_flag=True, help="Take the pytest suite, even if there are records."),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Files to leave alone."),
    click.option(
        "--skip-operator", multiple=True, metavar="NAME", help="An operator to leave out."
    ),
    click.option("--pytest-args", metavar="TEXT", help="Passed to every pytest session."),
    click.option(
        "--failing-tests",
        type=click.Choice(["stop", "skip"]),
        help="What to do about tests that fail on the unchanged code. The default is to stop.",
    ),
)


def target_options(function: Function) -> Function:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def announce_target(project: Project, options: TargetOptions) -> Target:
    target = find_target(project, options)
    if target.explanation:
        say(printable(target.explanation))
    if target.note:
        say(printable(f"note: {target.note}"))
    return target
