"""Finding a command, and turning how it ends into an exit code."""

import io
import os
import pkgutil
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

import click

from faultbook import __version__
from faultbook.cli import commands
from faultbook.cli.options import root_option
from faultbook.errors import ExitCode, FaultbookError
from faultbook.reports.commands import with_options
from faultbook.reports.text import lines


class _Commands(click.Group):
    """Imports only the command that is run. A trailing _ keeps a module's name off Python's own."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in (cmd_name, f"{cmd_name}_"):
            if name.isidentifier() and os.path.exists(f"{commands.__path__[0]}/{name}.py"):
                command = getattr(import_module(f"{commands.__name__}.{name}"), "command", None)
                return command if isinstance(command, click.Command) else None
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="faultbook %(version)s")
@root_option
def faultbook() -> None:
    """Prove that a test suite catches the bugs it claims to.

    CASE is an id, a record's path or a folder; none means the whole catalogue. Code runs in a
    sandbox, which keeps it from changing your files and from the network.
    """


def _complain(text: object) -> None:
    click.echo("\n".join(lines(text)), err=True)


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A shell's background job ignores SIGINT, and CI cancels by SIGTERM. Both must clean up.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    color = False if os.environ.get("NO_COLOR") else None
    try:
        with faultbook.make_context("faultbook", list(arguments), color=color) as context:
            try:
                return int(faultbook.invoke(context) or ExitCode.OK)
            except FaultbookError as error:  # here, where the options are still known
                _complain(with_options(str(error)))
                return error.exit_code
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return ExitCode.BAD_INPUT
    except KeyboardInterrupt:
        _complain("Interrupted.")
        # If the interrupt passed through an `exec`, as in making a named tuple, Python would end
        # by SIGINT whatever the exit code. Another `exec` makes it forget that.
        exec("")
        return ExitCode.INTERRUPTED
    except BrokenPipeError:
        # The reader has gone. Python's own last flush must not complain about it too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.HARNESS
    except OSError as error:
        _complain(f"Faultbook could not do its work: {error}")
        return ExitCode.HARNESS
    except Exception:
        # Python's own exit code would be 1, which means a verdict.
        _complain(f"{traceback.format_exc()}This is a fault in Faultbook, not a verdict.")
        return ExitCode.HARNESS
