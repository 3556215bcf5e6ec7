"""Running the implementation as `python FILE` would. Exported programs embed this module.

It runs in the job's own process, so that the limits and the tracer apply. Its streams are real
descriptors, since scripts that want speed use `open(0)` and `os.write(1, …)`.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys

from faultbook.execution.worker.loading import compiled
from faultbook.execution.worker.outcomes import raised
from faultbook.values.printed import tidy_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from faultbook.execution.worker.messages import JobRequest, OutcomeFields

MAX_OUTPUT = 16 * 2**20
_RESTORED = ("stdin", "stdout", "stderr", "__stdin__", "__stdout__", "argv")


def run_script(stdin: str, request: JobRequest) -> OutcomeFields:
    """The value is what it printed."""
    import tempfile
    import threading

    code, printed = compiled(request), bytearray()
    with tempfile.TemporaryFile() as stream:
        stream.write(stdin.encode("utf-8", "surrogatepass"))
        stream.seek(0)
        given = os.dup(stream.fileno())
    saved = os.dup(0), os.dup(1)
    reading, writing = os.pipe()
    listener = threading.Thread(target=_listen, args=[reading, printed], daemon=True)
    listener.start()
    _attach(given, writing)
    try:
        failure = _as_main(code, request["place"]["workspace"])
    finally:
        _attach(*saved)
    listener.join()
    if len(printed) > MAX_OUTPUT:
        return {"kind": "raised", "detail": f"it printed more than {MAX_OUTPUT >> 20} MiB"}
    return failure or {"kind": "returned", "value": tidy_output(printed.decode(errors="replace"))}


def _attach(*descriptors: int) -> None:
    """Makes these the standard input and output."""
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)


def _listen(pipe: int, printed: bytearray) -> None:
    """Closing the pipe at the limit makes the script's next write fail."""
    while len(printed) <= MAX_OUTPUT and (data := os.read(pipe, 2**16)):
        printed += data
    os.close(pipe)


def _as_main(code: CodeType, workspace: str) -> OutcomeFields | None:
    """How it failed, if it did."""
    before = {name: getattr(sys, name) for name in _RESTORED}
    outer, depth = sys.modules["__main__"], sys.getrecursionlimit()
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = code.co_filename
    given = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    taken = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    vars(sys).update(stdin=given, __stdin__=given, stdout=taken, __stdout__=taken)
    sys.argv = [code.co_filename]
    failure = None
    try:
        _to_its_end(code, vars(main))
        for stream in (sys.stdout, taken):
            if stream and not getattr(stream, "closed", False):
                stream.flush()
    except BaseException as error:
        failure = raised(error, workspace)
    sys.setrecursionlimit(depth)
    sys.modules["__main__"] = outer
    vars(sys).update(before)
    # Files that it opened on the descriptors must flush and close now, not during the next check.
    vars(main).clear()
    del given, taken
    gc.collect()
    return failure


def _to_its_end(code: CodeType, names: dict[str, object]) -> None:
    """Like the interpreter, this waits for the script's threads and calls what it registered."""
    import threading

    earlier = threading.enumerate()
    atexit._clear()
    try:
        exec(code, names)
    except SystemExit as ending:
        if ending.code not in (None, 0):
            raise
    finally:
        while own := [t for t in threading.enumerate() if not t.daemon and t not in earlier]:
            own[0].join()
        atexit._run_exitfuncs()
