"""`faultbook merge`"""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import click

from faultbook.cli import options
from faultbook.cli.check_output import refuse_overwriting, refuse_shared_file, write_report
from faultbook.errors import ExitCode, InputError
from faultbook.exchange.report_types import GradeReport
from faultbook.gate.report import CheckReport
from faultbook.mutation import stryker
from faultbook.reports.exchange import grade_lines
from faultbook.reports.github import announce_check, announce_mutation
from faultbook.reports.merging import merge
from faultbook.reports.mutation import mutation_lines
from faultbook.reports.terminal import entry_lines, summary


@click.command("merge")
@click.argument("reports", nargs=-1, required=True, type=Path, metavar="REPORT...")
@click.option("--junit", type=options.OutputFile(), help="Write a check as JUnit XML to FILE.")
@options.json_option
@options.root_option
def command(reports: Sequence[Path], junit: str | None) -> ExitCode:
    """Join the reports of --shard K/N runs, and exit as the whole run would have."""
    target, project = options.kept("json"), options.project()
    refuse_shared_file(target, junit)
    refuse_overwriting(reports, target, junit)
    with CheckReport() as cases:
        stamp, report = merge(reports, cases)
        if stamp["command"] == "check":
            _write_check(cases, target, junit)
            announce_check(cases, project.root, err=target == "-")
            options.say(summary(cases))
            return cases.exit_code
    if junit:
        raise InputError(f"--junit is for reports of check, but these are of {stamp['command']}.")
    options.write_json(report)
    if stamp["command"] == "grade":
        options.say(*grade_lines(cast(GradeReport, report)))
        return ExitCode.OK
    if any((project.root / mark).exists() for mark in ("cases", "pyproject.toml")):
        stryker.remember(project, report, whole=stamp["whole"])
    options.say("\n".join(mutation_lines(report, every=bool(stamp["options"]["mutant"]))))
    announce_mutation(report, project.root, err=target == "-")
    return stryker.exit_code(report)


def _write_check(report: CheckReport, target: str | None, junit: str | None) -> None:
    for entries in (report.cases(), report.mutants):
        for entry in entries:
            if entry["verdict"] != "verified":
                options.say(*entry_lines(entry))
    write_report(report, target, junit)
