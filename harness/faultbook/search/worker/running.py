"""Running a script inside its host, under pytest, on one version of the code."""

import ast
import asyncio
import builtins
import faulthandler
import gc
import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import (
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib import import_module
from time import perf_counter
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from faultbook.execution.worker.paths import canonical
from faultbook.execution.worker.testing.rerunning import Rerunner
from faultbook.search.recorder import RECORDER, OutOfFuel
from faultbook.search.scripts.language import (
    DOT,
    FIXTURE,
    HOST_CALLBACK,
    HOST_FILE,
    Fact,
    Script,
    unqualified,
)
from faultbook.search.scripts.messages import Setup
from faultbook.search.scripts.versions import Line
from faultbook.search.syntax import binds, callee_of, fresh, reads, simple_statements, sites_of
from faultbook.search.worker.fence import UNSTEADY, Fence, Trespass
from faultbook.search.worker.observing import SCRIPT_FILE, Observer
from faultbook.search.worker.signatures import Signatures
from faultbook.search.worker.spelling import Speller, Unspellable, local_folders
from faultbook.search.worker.swapping import WATCH, LiveModule, Patch, caches_in, modules_of
from faultbook.search.worker.trips import noting_trips

if TYPE_CHECKING:
    from faultbook.execution.worker.job import Execution

MOST_SECONDS = 1.0  # A slower script would make a poor unit test, and each hang costs this much.
_FIXTURE_SECONDS = 60.0  # A database may have to be made.
_HARD_FACTOR = 3  # C code and event loops may ignore the alarm, and then the process has to end.
_FUEL = 200_000  # Blocks. Counting ends a loop in any thread, and sooner than a clock.
_MOST_WATCHES = 30
_MOST_SEEN = 200
_SCALARS = (str, bytes, int, float)
_PLAIN = (*_SCALARS, bool, type(None), list, tuple, set, dict)
_GUARDED = """\
try:
    pass
except BaseException as _error:
    if _observer.ended(_error):
        return
else:
    _observer.ended()"""


class _Timeout(BaseException):
    pass


class Mode(NamedTuple):
    """How much a run looks at. With the defaults, only at what stands after `assert`."""

    inspects: Callable[[int], bool] = lambda statement: False
    words: Collection[str] = ()
    watching: bool = False
    """Whether it notices clocks and the like."""
    seconds: float = MOST_SECONDS
    trips: set[str] | None = None
    """To be filled with the messages of errors that the code tripped into."""


@dataclass(eq=False)
class Run:
    """A script, and what one version did with it."""

    script: Script
    facts: Sequence[Fact] = ()
    mishap: str | None = "could not be set up by pytest"
    """Why the facts are not to be used."""
    hung: bool = False
    blocks: Mapping[int, int] = field(default_factory=dict)
    sides: Mapping[int, int] = field(default_factory=dict)
    gaps: Mapping[int, float] = field(default_factory=dict)
    lines: frozenset[Line] = frozenset()
    callees: Mapping[str, Any] = field(default_factory=dict)
    classes: Mapping[str, type] = field(default_factory=dict)
    results: Mapping[int, type] = field(default_factory=dict)
    seen: dict[object, None] = field(default_factory=dict)
    """The numbers and texts that came to the change."""
    calls: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    """Of the changed functions, by name, with those arguments that have a literal."""
    seconds: float = 0.0
    novel: bool = False
    twin: "Run | None" = None
    """What the other version did, if the script reached its change."""

    @property
    def fault(self) -> str | None:
        """Why it can't be a test as it stands."""
        broken = (f"raises {x.text}: {x.message}" for x in self.facts[-1:] if x.kind == "broke")
        return self.mishap or next(broken, None)


def resolve(name: str) -> Any:
    module, member = unqualified(name)
    found = sys.modules.get(module) or import_module(module)
    if member and not hasattr(found, member):
        return import_module(f"{module}.{member}")
    return getattr(found, member) if member else found


def _observed(method: str, *arguments: Any) -> ast.expr:
    values = [x if isinstance(x, ast.expr) else ast.Constant(x) for x in arguments]
    return ast.Call(
        ast.Attribute(ast.Name("_observer", ast.Load()), method, ast.Load()), values, []
    )


def _variables() -> ast.expr:
    return ast.Call(ast.Name("locals", ast.Load()), [], [])


@lru_cache(maxsize=4096)
def _instrumented(statement: str) -> ast.stmt:
    tree = fresh(statement)
    for call, text in [(x, callee_of(x)) for x in ast.walk(tree) if isinstance(x, ast.Call)]:
        if not hasattr(builtins, text):
            call.func = _observed("callee", text, call.func)
    for node in simple_statements(tree):
        if isinstance(node, ast.Expr):
            node.value = _observed("see", node.lineno, node.value, _variables())
        elif isinstance(node, ast.Assert):
            node.test = _observed("pin", node.lineno, node.test)
    guarded: ast.Try = fresh(_GUARDED)
    guarded.body = [tree]
    return ast.fix_missing_locations(guarded)


@lru_cache(maxsize=64)
def _compiled(script: Script) -> CodeType:
    """A module that defines the function `script`. Raises `SyntaxError`."""
    host, statements = script.host, script.statements
    parameters = ["self"] * bool(host.base) + [name for name, _ in host.parameters]
    variables = set(parameters).union(*map(binds, statements)) - {"self"}
    named = (x for text in reversed(statements) for x in sorted(binds(text) | reads(text)))
    order = tuple(dict.fromkeys(name for name in named if name in variables))
    function = fresh(
        f"{'async ' * host.is_async}def script({', '.join(parameters)}):\n"
        f"    _observer.finish(locals(), {order!r}, {not host.base})"
    )
    function.body[:0] = map(_instrumented, statements)
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module([function], []), SCRIPT_FILE, "exec", 0, True, 0)
    return code


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


class _Output(NamedTuple):
    out: str
    err: str


class _Capture:
    def __init__(self) -> None:
        self._bytes = io.BytesIO(), io.BytesIO()
        # Unlike a StringIO these have a `buffer`, as the real streams do.
        self.streams = [
            io.TextIOWrapper(x, "utf-8", newline="", write_through=True) for x in self._bytes
        ]

    def readouterr(self) -> _Output:
        return _Output(*(x.getvalue().decode(errors="replace") for x in self._bytes))


@contextmanager
def _stand_ins(names: dict[str, Any], given: Collection[str]) -> Iterator[list[Any]]:
    """For as much of pytest's fixtures as `EFFECTS` use. It gives the warnings."""
    capture, log = _Capture(), _Log()
    with ExitStack() as stack:
        warned = stack.enter_context(warnings.catch_warnings(record=True, action="always"))
        names |= {f"{FIXTURE}capsys": capture, f"{FIXTURE}caplog": log, f"{FIXTURE}recwarn": warned}
        logging.root.addHandler(log)
        stack.callback(logging.root.removeHandler, log)
        if "capsys" not in given and "capfd" not in given:
            stack.enter_context(redirect_stdout(capture.streams[0]))
            stack.enter_context(redirect_stderr(capture.streams[1]))
        yield warned


def _set_alarm(seconds: float) -> None:
    """It rings again and again, since the code may wait once more as it cleans up."""
    if sys.platform != "win32":  # there, a hang ends the process
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)


class ScriptRunner:
    """One for each process."""

    def __init__(self, execution: "Execution", setup: Setup) -> None:
        assert execution.tests
        self.setup, self._execution, place = setup, execution, execution.request["place"]
        self.speller = Speller(setup.packages, local_folders(place["root"], place["scratch"]))
        self.signatures, self._fence = Signatures(self.speller), Fence(self._is_own)
        # Of a host that has parameters, the first stands for all until the proof.
        self._items = {x.partition("[")[0]: y for x, y in reversed(execution.tests.items.items())}
        self.modules = {path: self._import(path) for path in setup.modules}
        self.peers = modules_of(self.speller.owns)
        self.live = {
            x: LiveModule(x, setup.sources[x], y, self.peers) for x, y in self.modules.items()
        }
        self._caches = caches_in(self.peers)
        # Parsing makes many objects, and each collection would walk the whole session again.
        gc.freeze()
        self._run, self._mode, self._watches = Run(Script(())), Mode(), 0
        self._by_chance: set[Script] = set()
        """Every version in their function would else try them again."""
        self._task: asyncio.Task[Any] | None = None
        self._is_running, self._nowhere = False, os.open(os.devnull, os.O_WRONLY)
        vars(builtins).update(
            {"_faultbook": RECORDER, WATCH: self._watch, HOST_CALLBACK: self._host}
        )
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)

    def _import(self, path: str) -> ModuleType:
        """Under the name that the tests use, if they have imported it."""
        place, name = self._execution.request["place"], os.path.basename(path)
        for module in modules_of(self.speller.owns):
            file = vars(module).get("__file__") or ""
            if file.endswith(name) and canonical(place, file) == path:
                return module
        with warnings.catch_warnings(action="ignore"):
            return import_module(self.setup.modules[path])

    def _is_own(self, frame: FrameType) -> bool:
        is_script = frame.f_code.co_filename == SCRIPT_FILE
        return is_script or self.speller.owns(frame.f_globals.get("__name__"))

    @cached_property
    def _rerunner(self) -> Rerunner:
        session = next(iter(self._items.values())).session
        return Rerunner(session, self._execution.request["place"]["workspace"], lambda: None)

    def run(self, script: Script, patch: Patch, mode: Mode) -> Run:
        run = self._run = Run(script)
        self._mode, self._watches = mode, 0
        try:
            _compiled(script)
        except (SyntaxError, ValueError):
            run.mishap = "is not valid Python"
            return run
        if script in self._by_chance:
            run.mishap = UNSTEADY
            return run
        if not (item := self._items.get(self.setup.hosts[script.host])):
            errors = self._execution.tests.errors.values() if self._execution.tests else ()
            run.mishap = f"is not collected by pytest: {next(iter(errors), 'it has no host')}"
            return run
        self._item = item
        self._execution.clock.start(_FIXTURE_SECONDS)
        RECORDER.reset(_FUEL)
        with patch.applied():
            for clear in self._caches:
                clear()
            try:
                self._rerunner.run(item)
            finally:
                self._stop()
                faulthandler.cancel_dump_traceback_later()
        run.blocks, run.sides, run.gaps = RECORDER.blocks, RECORDER.sides, RECORDER.gaps
        RECORDER.reset(sys.maxsize)
        if run.mishap == UNSTEADY and not mode.watching and not patch.is_other:
            self._by_chance.add(script)
        run.lines = frozenset(
            line for block in list(run.blocks) for line in patch.lines.get(block, ())
        )
        return run

    def _host(self, arguments: dict[str, Any]) -> Any:
        """Called by the host, with its own arguments."""
        host = self._run.script.host
        given = {
            name: arguments[name]
            for name in ["self"] * bool(host.base) + [x for x, _ in host.parameters]
        }

        async def asynchronously() -> None:
            with suppress(RuntimeError):  # another library's event loop
                self._task = asyncio.current_task()
            with self._running(given) as function:
                await function(**given)

        if host.is_async:
            return asynchronously()
        with self._running(given) as function:
            function(**given)
        return None

    @contextmanager
    def _running(self, given: Collection[str]) -> Iterator[Any]:
        run, mode = self._run, self._mode
        names = self._namespace(run.script)
        exec(_compiled(run.script), names)
        folders = [x for name, x in self._item.funcargs.items() if name in ("tmp_path", "tmpdir")]
        with _stand_ins(names, given) as warned:
            observer = Observer(self.speller, names, warned, mode.inspects, mode.words)
            names["_observer"], began = observer, perf_counter()
            self._execution.clock.start(self._patience)
            if sys.platform == "win32":  # it has no alarm
                self._exit_later()
            try:
                self._fence.close(folders, watching=mode.watching)
                self._is_running = True
                _set_alarm(mode.seconds)
                with nullcontext() if mode.trips is None else noting_trips(mode.trips):
                    yield names["script"]
            except (_Timeout, OutOfFuel, Trespass, GeneratorExit, KeyboardInterrupt) as error:
                observer.escaped = error
            finally:
                self._stop()
                self._execution.clock.start(_FIXTURE_SECONDS)
        run.facts, run.callees, run.classes = observer.facts, observer.callees, observer.classes
        run.results, run.seconds = observer.results, perf_counter() - began
        run.hung |= isinstance(observer.escaped, OutOfFuel)
        ending = f"ends with {type(observer.escaped).__name__}" if observer.escaped else None
        run.mishap = self._fence.crossing or ("does not end" if run.hung else ending)

    def _namespace(self, script: Script) -> dict[str, Any]:
        names: dict[str, Any] = {"__name__": HOST_FILE, "__file__": str(self._item.path)}

        def define(text: str) -> None:
            for name in reads(text):
                if DOT in name and not name.startswith(FIXTURE):
                    # The statement that needs it will break, and only that.
                    with suppress(Exception), warnings.catch_warnings(action="ignore"):
                        names[name] = resolve(name)

        def evaluate(text: str) -> Any:
            define(text)
            return eval(text, names)

        for statement in script.statements:
            define(statement)
        names["_evaluate"] = evaluate
        return names

    @property
    def _patience(self) -> float:
        return MOST_SECONDS + _HARD_FACTOR * self._mode.seconds

    def _exit_later(self) -> None:
        """It starts a thread, which costs more than most scripts do."""
        faulthandler.dump_traceback_later(self._patience, exit=True, file=self._nowhere)

    def _stop(self) -> None:
        self._is_running, self._task = False, None
        _set_alarm(0)
        self._fence.open()

    def _ring(self, number: int, frame: FrameType | None) -> None:
        """An import is slow only once, and would be left half done."""
        while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
            frame = frame.f_back
        if self._is_running and not frame:
            if not self._run.hung:
                self._exit_later()
            task, self._task, self._run.hung = self._task, None, True
            if not task:
                raise _Timeout
            # An error in the event loop itself would leave the task waiting.
            task.get_loop().call_soon_threadsafe(task.cancel)

    def _watch(self, function: str, variables: Mapping[str, Any]) -> None:
        """Notes what comes to the change. `function` is given as a module's function starts."""
        run, self._watches = self._run, self._watches + 1
        if self._watches > _MOST_WATCHES or len(run.seen) > _MOST_SEEN:
            return
        for value in list(variables.values()):
            parts = [value]
            if type(value) in (list, tuple, set, dict) and len(value) < _MOST_WATCHES:
                parts = [*value, *(value.values() if type(value) is dict else ())]
            run.seen |= dict.fromkeys(part for part in parts if type(part) in _SCALARS)
        if function and not run.calls:
            spelt, written = {}, "".join(run.script.statements)
            for name, value in variables.items():
                with suppress(Unspellable, SyntaxError):
                    text = self.speller.spell(value) if type(value) in _PLAIN else ""
                    # Any other value may have come from a private file.
                    literals = (x for _, x in sites_of(f"[{text}]").constants)
                    if text and all(
                        x in (None, True, False) or str(x) in written for x in literals
                    ):
                        spelt[name] = text
            run.calls.append((function, spelt))
