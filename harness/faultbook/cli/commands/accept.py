"""`faultbook accept`"""

from collections.abc import Sequence

import click

from faultbook.authoring.accepting import accept
from faultbook.cli import options
from faultbook.history.review import findings
from faultbook.reports.text import counted, printable
from faultbook.vcs.repository import Repository


def _asked() -> str:
    try:
        return str(click.prompt("Why is it right to accept this", prompt_suffix="? ", err=True))
    except click.Abort:
        raise click.UsageError("Give the reason with --reason.") from None


@click.command("accept")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option(
    "--reason",
    metavar="TEXT",
    help="Why it is no fault, or needs no test. Without this, you are asked.",
)
@click.option("--write", is_flag=True, help="Save it in mutants/.")
@options.json_option
@options.root_option
def command(ids: Sequence[str], reason: str | None, write: bool) -> None:
    """Record findings of `review` as intended, and survivors as equivalent."""
    project = options.project()
    known = findings.latest(project)
    report = accept(project, ids, _asked() if reason is None else reason, known, write=write)
    options.write_json(report)
    for entry in report["mutants"]:
        news = "accepted" if write else "would be accepted"
        word = news if entry["added"] else "was accepted already"
        place = f"{entry['file']}:{entry['line']}"
        options.say(
            printable(f"{place}: {entry['id']} {word}, in {entry['path']}: {entry['reason']}")
        )
    if added := sum(entry["added"] for entry in report["mutants"]):
        saved = f"Commit {printable(', '.join(report['written']))}."
        noun = "finding" if known.keys() & set(ids) else "equivalent"
        options.say(saved if write else f"--write saves {counted(added, noun)}.")
    # mutmut keeps its scratch copy in mutants/, so its users ignore that folder.
    for path in filter(Repository.around(project.root).ignores, report["written"]):
        options.say(f"Git ignores {path}, so CI would not see it. Take it out of .gitignore.")
