"""The files that a gate's report is written to, by `check` and by `merge`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from faultbook.cli import options
from faultbook.errors import InputError
from faultbook.gate.report import CheckReport
from faultbook.reports.junit import write_junit


def refuse_shared_file(target: str | None, junit: str | None) -> None:
    if junit == "-" or (junit and target and os.path.realpath(junit) == os.path.realpath(target)):
        raise click.BadParameter("it needs a file of its own.", param_hint="--junit")


def refuse_overwriting(reports: Sequence[Path], *outputs: str | None) -> None:
    for output in filter(None, outputs):
        if os.path.realpath(output) in map(os.path.realpath, reports):
            raise InputError(
                "this is one of the reports. Name another file for the output.", output
            )


def write_report(report: CheckReport, target: str | None, junit: str | None) -> None:
    if target:
        with options.output_stream(target) as stream:
            report.write(stream)
    if junit:
        with options.output_stream(junit) as stream:
            write_junit(report, stream)
