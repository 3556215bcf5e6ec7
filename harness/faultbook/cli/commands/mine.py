"""`faultbook mine`"""

import time
from collections.abc import Sequence

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode


@click.command("mine")
@click.argument("span", metavar="[RANGE]", default="all")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the newest N commits.")
@click.option(
    "--tests", multiple=True, metavar="PATH", help="The tests, if pytest would not find them."
)
@click.option("--write", is_flag=True, help="Make a record of each guarded bug.")
@click.option("--fail-on-unguarded", is_flag=True, help="Exit 1 if the tests miss a past bug.")
@searching.budget_option(3, "Search this long for a call that shows each unguarded bug.", zero=True)
@options.json_option
@options.local_engine_options
@options.root_option
def command(
    span: str,
    limit: int | None,
    tests: Sequence[str],
    write: bool,
    fail_on_unguarded: bool,
    budget: float,
) -> ExitCode:
    """Say which of the project's past bugs could come back unnoticed."""
    from faultbook.cli.run_scope import run_scope
    from faultbook.history.mine.mining import MineRequest, MineWatcher, mine
    from faultbook.mutation.subjects import typed_path
    from faultbook.reports.history import mine_lines

    project = options.project()
    targets = tuple(typed_path(project, test) for test in tests)
    request = MineRequest(span, limit, targets, budget, write)
    same = [span] * (span != "all") + (["--limit", str(limit)] if limit else [])
    same += [word for target in targets for word in ("--tests", target)]
    began = time.time_ns()
    with options.open_engine(project, "cases") as engine, options.progress("Reading") as progress:
        report = mine(engine, request, MineWatcher(progress.begin, lambda _: progress.advance()))
        report["scope"] = run_scope(engine, same, began)
    options.write_json(report)
    options.say(*mine_lines(report, write=write, verbose=bool(options.kept("verbose"))))
    unguarded = any(commit["status"] == "unguarded" for commit in report["commits"])
    return ExitCode.VIOLATED if unguarded and fail_on_unguarded else ExitCode.OK
