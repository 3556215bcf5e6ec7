"""`faultbook merge`"""

from collections.abc import Sequence
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.cli.check_output import refuse_overwriting, refuse_shared_file, write_report
from faultbook.errors import ExitCode, InputError
from faultbook.gate.report import CheckReport
from faultbook.mutation import stryker
from faultbook.records.project import Project
from faultbook.reports.exchange import grade_lines
from faultbook.reports.github import announce_check, announce_mutation
from faultbook.reports.merging import ShardFile, merge_check, merge_grade, merge_mutate, read_shards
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
        shards = read_shards(reports, cases)
        name = shards[0].stamp["command"]
        if name == "check":
            merge_check(shards, cases)
            _write_check(cases, target, junit)
            announce_check(cases, project.root, err=target == "-")
            options.say(summary(cases))
            return cases.exit_code
    if junit:
        raise InputError(f"--junit is for reports of check, but these are of {name}.")
    if name == "mutate":
        return _finish_mutate(shards, project, target)
    report = merge_grade(shards)
    options.write_json(report)
    options.say(*grade_lines(report))
    return ExitCode.OK


def _finish_mutate(shards: Sequence[ShardFile], project: Project, target: str | None) -> ExitCode:
    report, stamp = merge_mutate(shards), shards[0].stamp
    options.write_json(report)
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
