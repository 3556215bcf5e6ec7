"""`faultbook report`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from faultbook.cli import options
from faultbook.errors import BaselineError, ExitCode, InputError
from faultbook.exchange.tiers import TIERS
from faultbook.execution.scheduling.engine import Engine
from faultbook.gate.checking import Selection, check_catalogue
from faultbook.gate.report import CheckReport
from faultbook.records.catalogue import Catalogue
from faultbook.records.project import CACHE, Project
from faultbook.reports import commands
from faultbook.reports.terminal import entry_lines, summary
from faultbook.reports.text import counted, printable
from faultbook.secrets.masking import mask

if TYPE_CHECKING:
    from faultbook.reports.site.mutation_data import MutationResults


def _note(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


def _refuse_conflicts(
    tier: str, mutate: bool, mutation: Path | None, mine: Path | None, review: Path | None
) -> None:
    if mutate and mutation:
        raise click.UsageError("Give --mutate or --mutation, not both.")
    if tier == "open" and (mutate or mutation):
        raise click.UsageError("The open tier has no mutation pages, since they show the repairs.")
    if tier == "open" and mine:
        raise click.UsageError("The open tier has no page of past bugs, since it shows the fixes.")
    if tier == "open" and review:
        raise click.UsageError("The open tier has no page of a review, since it shows the code.")


def _check(engine: Engine, selection: Selection, report: CheckReport) -> ExitCode:
    with options.progress("cases", len(selection.records)) as progress:
        for entry in check_catalogue(engine, selection, report):
            if entry["problems"]:
                progress.echo(*entry_lines(entry))
            progress.advance()
    if selection.records or report.mutants:
        options.say(summary(report))
    return report.exit_code


def _latest(project: Project) -> "MutationResults":
    """What `mutate` has left."""
    from faultbook.mutation.stryker import LATEST
    from faultbook.reports.site.mutation_data import MutationResults, read_mutation

    try:
        if (path := project.root / CACHE / LATEST).exists():
            return read_mutation(path)
    except InputError as error:
        _note(f"{error} Its results are left out; --mutate makes new ones.")
    return MutationResults()


def _mutate(engine: Engine, cases: Sequence[str]) -> tuple["MutationResults", ExitCode]:
    """A catalogue that can't be mutated still gets its site, which shows why."""
    from faultbook.mutation import joining, stryker
    from faultbook.mutation.observer import TrialCounter
    from faultbook.mutation.request import Request, mutate
    from faultbook.reports.mutation.scores import mutation_summary
    from faultbook.reports.site.mutation_data import results_of

    request = Request(cases, matrix=True, options=commands.run_options())
    with options.progress("mutants") as progress:

        def advance(done: int, added: int) -> None:
            progress.total += added
            progress.advance(done)

        try:
            result = mutate(engine, request, TrialCounter(advance))
        except (BaselineError, InputError) as error:
            _note(f"the mutation was not run: {error}")
            return replace(_latest(engine.project), failure=mask(str(error))), error.exit_code
    for text in result["notes"]:
        _note(text)
    text, code = mutation_summary(result), stryker.exit_code(result)
    options.say(text)
    results = results_of(joining.joined(engine.project, result))
    return replace(results, failure=click.unstyle(text) if code else ""), code


def _announce(
    index: Path, count: int, mutated: list[str], commits: int | None, code: ExitCode
) -> None:
    passed = code == ExitCode.OK
    options.write_json(
        {"format": 1, "index": str(index), "passed": passed, "cases": count, "mutated": mutated}
    )
    parts = [counted(len(mutated), "source file")] if mutated else []
    parts += [] if commits is None else [counted(commits, "commit")]
    if count or not parts:
        parts.insert(0, counted(count, "case"))
    options.say(f"wrote {printable(str(index))}: {', '.join(parts)}")


@click.command("report")
@options.cases_argument
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The site's folder.",
)
@click.option(
    "--tier",
    type=click.Choice(TIERS),
    default="full",
    show_default=True,
    help="open leaves out repairs and mutation pages.",
)
@options.leak_free_option
@click.option("--mutate", is_flag=True, help="Run the mutation first, with its kill matrix.")
@click.option(
    "--mutation",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show this report of `mutate --json`, not the latest results.",
)
@click.option(
    "--mine",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Add a page of past bugs, from this report of `mine --json`.",
)
@click.option(
    "--review",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Add a page of findings, from this report of `review --json`.",
)
@options.json_option
@options.engine_options
@options.root_option
def command(
    cases: Sequence[str],
    out: Path,
    tier: str,
    leak_free: bool | None,
    mutate: bool,
    mutation: Path | None,
    mine: Path | None,
    review: Path | None,
) -> ExitCode:
    """Run the gate, and write the catalogue, mutants and past bugs as a static site."""
    from faultbook.mutation.stryker import LATEST
    from faultbook.reports.site.building import write_site
    from faultbook.reports.site.folder import SiteFolder
    from faultbook.reports.site.history import read_history
    from faultbook.reports.site.mutation_data import MutationResults, read_mutation
    from faultbook.reports.site.review import read_review
    from faultbook.reports.site.standing import Showing, assessed

    _refuse_conflicts(tier, mutate, mutation, mine, review)
    leak_free = options.is_leak_free(tier, leak_free)
    project = options.project()
    has_results = (
        mutate
        or mutation
        or mine
        or review
        or (tier == "full" and (project.root / CACHE / LATEST).exists())
    )
    selection = Selection(Catalogue(project), cases, required=bool(cases) or not has_results)
    only = selection.records if cases else None
    mutated = read_mutation(mutation) if mutation else MutationResults()
    history = read_history(mine, project) if mine else None
    reviewed = read_review(review, project) if review else None
    paths = {"--out": out, "--mine": mine, "--review": review}
    same = [*cases, *(word for name, path in paths.items() if path for word in (name, str(path)))]
    with (
        SiteFolder(out) as folder,
        CheckReport() as report,
        options.open_engine(project, out) as engine,
    ):
        code = _check(engine, selection, report)
        if mutate and (selection.records or not cases):
            mutated, mutation_code = _mutate(engine, only or ())
            code = max(code, mutation_code)
        elif tier == "full" and not mutation:
            mutated = _latest(project)
        showing = Showing(None if mutation else only, absent=bool(mutation))
        mutated = assessed(mutated, selection.catalogue, showing, _note)
        with options.progress("pages", len(selection.records)) as progress:
            count = write_site(
                folder,
                engine,
                selection,
                report,
                tier=tier,
                leak_free=leak_free,
                mutated=mutated,
                history=history,
                review=reviewed,
                with_mutation=commands.command(
                    "report", *same, "--mutate", *commands.run_options()
                ),
                note=_note,
                advance=progress.advance,
            )
        keys = [file.key for file in mutated.files if mutation or not file.edited]
        _announce(out / "index.html", count, keys, len(history.commits) if history else None, code)
        return code
