"""`faultbook review`"""

import json
import os
import time
from typing import Any

import click

from faultbook.cli import options, searching, targeting
from faultbook.cli.run_scope import run_scope
from faultbook.errors import ExitCode
from faultbook.history.review.findings import KINDS
from faultbook.history.review.reviewing import Request, exit_code, review
from faultbook.reports.commands import as_options, run_options
from faultbook.reports.review.junit import junit as junit_text
from faultbook.reports.review.markdown import announce_review, comment
from faultbook.reports.review.next_steps import add_commands
from faultbook.reports.review.sarif import sarif as sarif_log
from faultbook.reports.review.terminal import review_lines


def _require_own_files(**outputs: str | None) -> None:
    taken = {os.path.realpath(target)} if (target := options.kept("json")) else set()
    for name, path in outputs.items():
        if path == "-" or (path and os.path.realpath(path) in taken):
            raise click.BadParameter("it needs a file of its own.", param_hint=f"--{name}")
        taken |= {os.path.realpath(path)} if path else set()


@click.command("review")
@click.option(
    "--base",
    metavar="REV",
    help="What to compare with. The default is the pull request's base, or the default branch.",
)
@searching.budget_option(None, "Stop after this time, and say what was not looked at.")
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(KINDS),
    help="Let every finding of this kind block.",
)
@targeting.target_options
@click.option("--markdown", type=options.OutputFile(), help="Write a comment to FILE.")
@click.option("--sarif", type=options.OutputFile(), help="Write the findings as SARIF to FILE.")
@click.option("--junit", type=options.OutputFile(), help="Write the findings as JUnit XML to FILE.")
@options.json_option
@options.local_engine_options
@options.root_option
def command(markdown: str | None, sarif: str | None, junit: str | None, **given: Any) -> ExitCode:
    """Say whether the tests would notice this change undone, and whether an old bug is back."""
    _require_own_files(markdown=markdown, sarif=sarif, junit=junit)
    project, request = options.project(), Request(**given)
    began = time.time_ns()
    with (
        options.open_engine(project, markdown, sarif, junit) as engine,
        options.progress("Reading") as progress,
    ):
        report = review(engine, request, lambda phase: progress.begin(phase, 0))
        report["scope"] = run_scope(engine, as_options(given | {"base": report["base"]}), began)
    same_tests = {name: given[name] for name in ("tests", "pytest_args", "failing_tests")}
    add_commands(report, [*as_options(same_tests), *run_options()])
    options.write_json(report)
    log = json.dumps(sarif_log(report, project.root), indent=2) + "\n"
    for target, text in ((markdown, comment(report)), (sarif, log), (junit, junit_text(report))):
        if target:
            with options.output_stream(target) as stream:
                stream.write(text.encode())
    options.say(*review_lines(report))
    announce_review(report, project.root, err=options.kept("json") == "-")
    return exit_code(report)
