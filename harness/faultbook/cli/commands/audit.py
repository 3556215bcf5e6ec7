"""`faultbook audit`"""

from collections.abc import Sequence

import click

from faultbook.cli import options, searching
from faultbook.errors import ExitCode


@click.command("audit")
@options.cases_argument
@click.option(
    "--repeats",
    type=click.IntRange(min=2),
    default=10,
    metavar="N",
    help="Run each variant N times to find flaky checks. The default is 10.",
)
@options.json_option
@options.engine_options
@options.root_option
def command(cases: Sequence[str], repeats: int) -> ExitCode:
    """Find fragile, flaky, order-dependent and redundant checks."""
    from faultbook.authoring.audit.auditing import audit
    from faultbook.reports.authoring_strength import audit_lines

    with options.open_engine(options.project()) as engine, options.progress("steps") as progress:
        report = audit(engine, cases, repeats, searching.advancing(progress))
    options.write_json(report)
    options.say(*audit_lines(report))
    return ExitCode.VIOLATED if any(case["failing"] for case in report["cases"]) else ExitCode.OK
