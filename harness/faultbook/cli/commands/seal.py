"""`faultbook seal`"""

from collections import Counter
from collections.abc import Sequence

import click

from faultbook.cli import options
from faultbook.errors import ExitCode
from faultbook.gate.sealing import seal_records
from faultbook.gate.verdicts import exit_code
from faultbook.records.catalogue import Catalogue
from faultbook.reports.terminal import entry_lines
from faultbook.reports.text import counted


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
            word = entry["verdict"] if entry["problems"] else "sealed" if changed else "unchanged"
            code = max(code, exit_code(entry["verdict"], locked=False))
            kept = {name: entry[name] for name in ("id", "path", "digest", "problems")}
            results.append({**kept, "result": word})
            progress.echo(*entry_lines(entry, word))
            progress.advance()
    options.write_json({"format": 1, "cases": sorted(results, key=lambda each: each["path"])})
    counts = sorted(Counter(each["result"] for each in results).items())
    options.say(f"{counted(len(results), 'case')}: {', '.join(f'{n:,} {w}' for w, n in counts)}")
    return code
