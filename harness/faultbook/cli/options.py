"""Options that commands share. Their values wait in the context until they are asked for."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click

from faultbook.errors import InputError
from faultbook.records.files import replacing, tidy
from faultbook.records.project import Project, find_project, overridden
from faultbook.reports.progress import Progress
from faultbook.reports.text import printable

if TYPE_CHECKING:
    from faultbook.execution.scheduling.engine import Engine
    from faultbook.execution.scheduling.shards import Shard

Function = TypeVar("Function", bound=Callable[..., Any])


def _keep(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value is not None:
        context.meta[f"faultbook.{parameter.name}"] = value


def kept(name: str) -> Any:
    return click.get_current_context().meta.get(f"faultbook.{name}")


def shared(*names: str, **details: Any) -> Callable[[Function], Function]:
    return click.option(*names, expose_value=False, callback=_keep, **details)


class OutputFile(click.Path):
    """A file that the command will replace."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, allow_dash=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # With its FILE forgotten, `--json` would take the next CASE and overwrite it.
        if str(value).endswith((".yaml", ".yml", ".py", ".toml")) and os.path.exists(value):
            self.fail(f"{value} is one of your own files. Name a file for the output.", param, ctx)
        return super().convert(value, param, ctx)


root_option = shared("--root", metavar="DIR", help="The project's root.")
json_option = shared(
    "--json",
    type=OutputFile(),
    help="Write the result as JSON to FILE, or to standard output for -.",
)
cases_argument = click.argument("cases", nargs=-1, metavar="[CASE]...")


def _shard(context: click.Context, parameter: click.Parameter, value: str | None) -> "Shard | None":
    from faultbook.execution.scheduling.shards import Shard

    if value is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f'give K/N with K from 1 to N, such as 1/4, not "{value}".')
    return Shard(int(found[1]), int(found[2]))


shard_option = click.option(
    "--shard", metavar="K/N", callback=_shard, help="Do part K of N, for `faultbook merge`."
)


def local_engine_options(function: Function) -> Function:
    """For a command that needs git's history, which no cluster is sent."""
    jobs = shared("--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Workers to use.")
    cache = shared("--no-cache", is_flag=True, help="Neither use nor store earlier results.")
    sandbox = shared(
        "--sandbox/--no-sandbox",
        default=None,
        help="Keep the code from your files and the network. [default: on]",
    )
    network = shared(
        "--network/--no-network",
        default=None,
        help="Let tests and checks reach the network and local services.",
    )
    python = shared(
        "--python", metavar="PATH", help="The Python or virtual environment that runs the code."
    )
    verbose = shared("--verbose", "-v", is_flag=True, help="Say more, such as the sandbox's level.")
    return jobs(cache(sandbox(network(python(verbose(function))))))


def engine_options(function: Function) -> Function:
    cluster = shared("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    return local_engine_options(cluster(function))


def project() -> Project:
    found = find_project(kept("root"))
    tidy(found)
    return overridden(found, kept("sandbox"), kept("network"), kept("python"))


@contextlib.contextmanager
def open_engine(
    project: Project, *outputs: str | Path | None, cache: bool = True
) -> Iterator["Engine"]:
    """`outputs` are the files and folders that the command writes, besides its `--json`."""
    from faultbook.execution.scheduling.engine import Engine

    inside = []
    for output in (kept("json"), *outputs):
        with contextlib.suppress(InputError):
            inside += [project.relative(output)] if output and output != "-" else []
    engine = Engine(
        project,
        jobs=kept("jobs"),
        cache=cache and not kept("no_cache"),
        outputs=inside,
        scheduler=kept("scheduler"),
    )
    click.get_current_context().meta["faultbook.engine"] = engine
    try:
        with engine:
            if kept("verbose"):
                reach = ", with the network" if project.network and project.sandbox else ""
                click.echo(f"sandbox: {engine.level}{reach}", err=True)
            yield engine
    finally:
        for warning in sorted(engine.warnings):
            click.echo(f"warning: {printable(warning)}", err=True)


leak_free_option = click.option(
    "--leak-free/--no-leak-free",
    default=None,
    help="With --tier open: only cases that give no repair away (the default), or all.",
)


def is_leak_free(tier: str, leak_free: bool | None) -> bool:
    if leak_free and tier != "open":
        raise click.UsageError("--leak-free needs --tier open.")
    return tier == "open" and leak_free is not False


def progress(what: str, total: int = 0) -> Progress:
    return Progress(what, total, err=kept("json") == "-")


def say(*lines: str) -> None:
    """For a person. It goes to standard error while standard output is kept for JSON."""
    for line in lines:
        click.echo(line, err=kept("json") == "-")


@contextlib.contextmanager
def output_stream(target: str) -> Iterator[BinaryIO]:
    if target == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(Path(target)) as stream:
            yield stream


def write_json(data: Mapping[str, object], *, with_level: bool = True) -> None:
    """Does nothing without `--json`. If code was run, it adds the level of the sandbox."""
    from faultbook.gate.report import json_bytes

    if target := kept("json"):
        if with_level and (engine := kept("engine")):
            data = {**data, "sandbox": data.get("sandbox", engine.level)}
        with output_stream(target) as stream:
            stream.write(json_bytes(data) + b"\n")
