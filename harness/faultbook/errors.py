"""What can go wrong, and the exit code of each."""

from enum import IntEnum


class ExitCode(IntEnum):
    """The highest code that applies wins."""

    OK = 0
    VIOLATED = 1
    BAD_INPUT = 2
    HARNESS = 3
    INTERRUPTED = 130


class FaultbookError(Exception):
    """The base of every error that Faultbook raises on purpose."""

    exit_code = ExitCode.HARNESS


class InputError(FaultbookError):
    """A file or an argument that the user has to correct."""

    exit_code = ExitCode.BAD_INPUT

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class HarnessError(FaultbookError):
    """The harness could not do its work. Never a verdict."""

    def __init__(self, message: str, *, machine: bool = False) -> None:
        super().__init__(message)
        self.machine = machine
        """Whether the machine is known to be the cause, and not the code that was being run."""


class SandboxError(HarnessError):
    """This system has no sandbox that is strong enough for the code."""


class BaselineError(FaultbookError):
    """The repair fails its own checks, so nothing can be measured against it."""

    exit_code = ExitCode.VIOLATED
