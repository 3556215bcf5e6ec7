"""`faultbook seal`"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.gate.entries import CaseEntry, SealDocument, SealEntry
from faultbook.gate.sealing import seal_records
from faultbook.gate.verdicts import exit_code
from faultbook.records.catalogue import Catalogue
from faultbook.reports.terminal import entry_lines
from faultbook.reports.text import counted


def _result(entry: CaseEntry, changed: bool) -> SealEntry:
    done: Literal["sealed", "unchanged"] = "sealed" if changed else "unchanged"
    return {
        "id": entry["id"],
        "path": entry["path"],
        "digest": entry["digest"],
        "problems": entry["problems"],
        "result": entry["verdict"] if entry["problems"] else done,
    }


@click.command("seal")
@options.cases_argument
@options.json_option
@options.engine_options
@options.root_option
def command(cases: Sequence[str]) -> ExitCode:
    """Write digests into the records that pass the gate."""
    project = options.project()
    catalogue = Catalogue(project)
    paths = catalogue.select(cases)
    code, results = ExitCode.OK, []
    with (
        options.open_engine(project, cache=False) as engine,
        options.progress("cases", len(paths)) as progress,
    ):
        for entry, changed in seal_records(engine, catalogue, paths):
            code = max(code, exit_code(entry["verdict"], locked=False))
            results.append(_result(entry, changed))
            progress.echo(*entry_lines(entry, results[-1]["result"]))
            progress.advance()
    results.sort(key=lambda result: result["path"])
    options.write_json(SealDocument(format=1, cases=results))
    counts = sorted(Counter(result["result"] for result in results).items())
    parts = ", ".join(f"{count:,} {word}" for word, count in counts)
    options.say(f"{counted(len(results), 'case')}: {parts}")
    return code
