"""`faultbook merge`"""

from collections.abc import Sequence
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.cli.check_output import refuse_overwriting, refuse_shared_file, write_report
from faultbook.cli.mutation_output import detail_options, present
from faultbook.errors import ExitCode, InputError
from faultbook.gate.report import CheckReport
from faultbook.mutation import joining, stryker
from faultbook.records.project import CACHE, Project
from faultbook.reports.github import announce_check
from faultbook.reports.grades import grade_lines
from faultbook.reports.merging import ShardFile, merge_check, merge_grade, merge_mutate, read_shards
from faultbook.reports.mutation.terminal import Detail
from faultbook.reports.terminal import entry_lines, summary


@click.command("merge")
@click.argument("reports", nargs=-1, required=True, type=Path, metavar="REPORT...")
@click.option("--junit", type=options.OutputFile(), help="Write the result as JUnit XML to FILE.")
@detail_options
@options.json_option
@options.root_option
def command(
    reports: Sequence[Path], junit: str | None, show_all: bool, show_kinds: bool
) -> ExitCode:
    """Join the reports of --shard K/N runs, and exit as the whole run would have."""
    target, project = options.kept("json"), options.project()
    refuse_shared_file(target, junit)
    refuse_overwriting(reports, target, junit)
    with CheckReport() as cases:
        shards = read_shards(reports, cases)
        name = shards[0].stamp["command"]
        if name == "check":
            merge_check(shards, cases)
            _write_check(cases, target, junit)
            announce_check(cases, project.root, err=target == "-")
            options.say(summary(cases))
            return cases.exit_code
    if name == "mutate":
        detail = Detail(show_all, show_kinds, bool(shards[0].stamp["options"]["mutant"]))
        return _finish_mutate(shards, project, detail, junit)
    if junit:
        raise InputError(f"--junit is for reports of check and mutate, but these are of {name}.")
    report = merge_grade(shards)
    options.write_json(report)
    options.say(*grade_lines(report))
    return ExitCode.OK


def _finish_mutate(
    shards: Sequence[ShardFile], project: Project, detail: Detail, junit: str | None
) -> ExitCode:
    report = merge_mutate(shards)
    present(report, project.root, detail, junit)
    if any((project.root / mark).exists() for mark in ("cases", "pyproject.toml", CACHE)):
        joining.remember(project, report)
    return stryker.exit_code(report)


def _write_check(report: CheckReport, target: str | None, junit: str | None) -> None:
    for entries in (report.cases(), report.mutants):
        for entry in entries:
            if entry["verdict"] != "verified":
                options.say(*entry_lines(entry))
    write_report(report, target, junit)
