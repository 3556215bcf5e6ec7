"""Turning the loaded code into another version, and back, thousands of times a second.

A changed body is swapped into its live function. Any other changed statement is run again, and
what it binds is replaced wherever the package has imported that. This misses what the old code did
on import, so it only guides the search: each test is proved in a fresh process, on changed files.
"""

import __future__

import ast
import copy
import gc
import inspect
import pickle
import sys
import warnings
from abc import ABCMeta
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from faultbook.search.instrument import Marker
from faultbook.search.scripts.versions import Line, Unit
from faultbook.search.syntax import bound_in, first_line, free_names, fresh, in_scope, lines_of
from faultbook.syntax.parsing import Function, parse

WATCH = "_faultbook_watch"
"""A builtin, which today's functions show their variables."""
_ABSENT: Any = object()
_SHARED = (int, float, str, bytes, tuple, type(None))
"""Unrelated names can hold one and the same object of these."""
_KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_NUMBERS_A_FUNCTION = 1 << 12  # Keeps the blocks and comparisons of different functions apart.


def _put(holder: Any, name: str, value: object) -> None:
    base: Any = type if isinstance(holder, type) else object  # past a metaclass that refuses
    if value is _ABSENT:
        base.__delattr__(holder, name)
    else:
        base.__setattr__(holder, name, value)


class Patch:
    def __init__(self, first_number: int) -> None:
        self.is_other = bool(first_number)
        """Today's code numbers its blocks from 0."""
        self.lines: dict[int, list[Line]] = defaultdict(list)
        """Those of each block in its functions."""
        self.sites: dict[int, Line] = {}
        """That of each comparison."""
        self._changes: list[tuple[object, str, object, object]] = []
        self._number = first_number

    def set(self, holder: object, name: str, old: object, new: object) -> None:
        """It takes effect at once, since a later statement may build on it."""
        _put(holder, name, new)
        self._changes.append((holder, name, old, new))

    def extend(self, other: "Patch") -> None:
        self._changes += other._changes

    def undo(self) -> None:
        for holder, name, old, _ in reversed(self._changes):
            _put(holder, name, old)

    @contextmanager
    def applied(self) -> Iterator[None]:
        for holder, name, _, new in self._changes:
            _put(holder, name, new)
        try:
            yield
        finally:
            self.undo()

    def marked(self, path: str, function: Function) -> Function:
        """A copy that reports to `recorder.py`."""
        # This copies many times quicker than `deepcopy`.
        function = cast(Function, pickle.loads(pickle.dumps(function)))
        marker = Marker(self._number, set())
        self._number += _NUMBERS_A_FUNCTION
        headers = {x: list(_header(x)) for x in ast.walk(function) if isinstance(x, ast.stmt)}
        marker.visit(function)
        blocks = {x: block for x, block in marker.blocks.items() if isinstance(x, ast.stmt)}
        if first := next((x for x in function.body if x in blocks), None):
            blocks[function] = blocks[first]  # a default matters wherever its function runs
        self.sites |= {site: (path, node.lineno) for node, site in marker.sites.items()}
        for node, block in blocks.items():
            self.lines[block] += [(path, line) for line in headers[node]]
        return function


def _header(node: Any) -> Iterator[int]:
    """The lines of a statement, less the blocks inside it."""
    if isinstance(node, ast.Match):
        yield from (node.lineno, *(case.pattern.lineno for case in node.cases))
    elif not hasattr(node, "body"):
        yield from lines_of(node)
    else:
        for clause in [node, *getattr(node, "handlers", ())]:
            yield from range(first_line(clause), max(clause.lineno + 1, clause.body[0].lineno))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _numbered(codes: Iterator[CodeType]) -> dict[tuple[str, int], CodeType]:
    counts: Counter[str] = Counter()
    found = {}
    for code in codes:
        found[code.co_qualname, counts[code.co_qualname]] = code
        counts[code.co_qualname] += 1
    return found


class LiveModule:
    def __init__(
        self, path: str, text: str, module: ModuleType, peers: Sequence[ModuleType]
    ) -> None:
        """`peers` are the modules that may have imported its names."""
        self._path, self._module, self._peers = path, module, peers
        self._rows, self._tree = text.split("\n"), parse(text)
        is_postponed = vars(module).get("annotations") is __future__.annotations
        self._flags = __future__.annotations.compiler_flag if is_postponed else 0
        self._functions: dict[tuple[str, int], list[FunctionType]] = defaultdict(list)
        for item in gc.get_objects():
            if type(item) is FunctionType and item.__globals__ is vars(module):
                code = item.__code__
                self._functions[code.co_qualname, code.co_firstlineno].append(item)

    def instrument(self, patch: Patch, unit: Unit, watched: Collection[int] | None) -> None:
        """Today's function then reports its blocks, and its variables at the `watched` lines."""
        for owners, node in _definitions(self._tree.body, ()):
            if lines_of(node) == unit.lines:
                marked = patch.marked(self._path, node)
                if watched is not None:
                    _add_watches(marked, "" if owners else node.name, watched)
                self._swap_code(patch, owners, node, marked)

    def change(self, patch: Patch, text: str) -> None:
        """Raises whatever a changed statement does."""
        with warnings.catch_warnings(action="ignore"):
            tree, rows = ast.parse(text), text.split("\n")
            self._change_block(patch, (), self._tree.body, tree.body, rows, set())

    def _change_block(
        self,
        patch: Patch,
        owners: tuple[str, ...],
        ours: Sequence[ast.stmt],
        theirs: Sequence[ast.stmt],
        rows: Sequence[str],
        stale: set[str],
    ) -> None:
        """`stale` gathers the names that have changed, since constants are made from others."""
        olds = _by_name(ours, self._rows)
        for key, new in _by_name(theirs, rows).items():
            old = olds.get(key)
            is_same = old is not None and _text(old, self._rows) == _text(new, rows)
            if is_same and not (stale and stale & _read_on_import(new)):
                continue
            if isinstance(new, Function):
                marked = patch.marked(self._path, new)
                is_body = isinstance(old, Function) and not is_same and _head(old) == _head(new)
                if not (is_body and old and self._swap_code(patch, owners, old, marked)):
                    self._run_again(patch, owners, marked)
                    stale |= set() if owners else {new.name}
            elif isinstance(old, ast.ClassDef) and self._keeps_class(owners, old, new, rows):
                assert isinstance(new, ast.ClassDef)
                self._change_block(patch, (*owners, new.name), old.body, new.body, rows, set(stale))
            elif not is_same or isinstance(new, ast.Assign | ast.AnnAssign):
                self._run_again(patch, owners, new)
                stale |= bound_in([new])
        # Without its own, a class has the member that it inherits.
        for name in bound_in(ours) - bound_in(theirs) if owners else ():
            if name in vars(holder := self._holder(owners)):
                patch.set(holder, name, vars(holder)[name], _ABSENT)

    def _holder(self, owners: Sequence[str]) -> Any:
        holder: Any = self._module
        for name in owners:
            holder = vars(holder)[name]
        return holder

    def _keeps_class(
        self, owners: tuple[str, ...], old: ast.ClassDef, new: ast.stmt, rows: Sequence[str]
    ) -> bool:
        """A decorator or a metaclass has read the attributes, so a new one needs a new class."""
        if not isinstance(new, ast.ClassDef) or _head(old) != _head(new):
            return False
        kind = self._holder((*owners, old.name))
        is_plain = type(kind) in (type, ABCMeta) and not old.decorator_list
        ours = [_text(x, self._rows) for x in old.body if not isinstance(x, Function)]
        theirs = [_text(x, rows) for x in new.body if not isinstance(x, Function)]
        return ours == theirs or (is_plain and not issubclass(kind, tuple))

    def _compiled(self, owners: Sequence[str], node: ast.stmt, heading: str = "") -> CodeType:
        for name in reversed(owners):
            shell = fresh(f"class {name}({heading}): pass")
            shell.body, node = [node], shell
        tree = ast.fix_missing_locations(ast.Module([node], []))
        with warnings.catch_warnings(action="ignore"):
            code: CodeType = compile(tree, str(self._module.__file__), "exec", self._flags, True)
        return code

    def _swap_code(self, patch: Patch, owners: Sequence[str], old: ast.stmt, new: Function) -> bool:
        """Closures that were made on import get their new code too, where it fits them."""
        olds = _numbered(_codes(self._compiled(owners, old)))
        news, name = _numbered(_codes(self._compiled(owners, new))), ".".join([*owners, new.name])
        swapped = False
        for key, code in olds.items():
            successor = news.get(key)
            if successor and _shape(successor) == _shape(code):
                for function in self._functions.get((code.co_qualname, code.co_firstlineno), ()):
                    patch.set(function, "__code__", function.__code__, successor)
                    swapped |= key[0] == name
        return swapped

    def _run_again(self, patch: Patch, owners: tuple[str, ...], node: ast.stmt) -> None:
        holder, names = self._holder(owners), vars(self._module)
        before = dict(vars(holder))
        after = dict(before) if owners else names
        code = self._compiled(owners[-1:], node, "metaclass=reopened")
        exec(code, names, {"reopened": _reopening(holder, after)} if owners else names)
        for name in bound_in([node]) & after.keys():
            old, new = before.get(name, _ABSENT), after[name]
            patch.set(holder, name, old, new)
            if owners and hasattr(type(new), "__set_name__"):
                new.__set_name__(holder, name)
            for peer in () if owners or old is _ABSENT else self._peers:
                for alias, value in list(vars(peer).items()):
                    if value is old and (alias == name or not isinstance(old, _SHARED)):
                        patch.set(peer, alias, old, new)


def _reopening(kind: type, members: dict[str, Any]) -> Callable[..., type]:
    """A metaclass under which a `class` statement adds to `members`, and `super()` finds `kind`."""

    def reopened(name: str, bases: object, namespace: dict[str, Any]) -> type:
        if cell := namespace.pop("__classcell__", None):
            cell.cell_contents = kind
        return kind

    vars(reopened)["__prepare__"] = lambda name, bases: members
    return reopened


def _shape(code: CodeType) -> object:
    """A live function takes only code with the same."""
    return code.co_freevars, code.co_flags & _KIND


def _definitions(
    body: Sequence[ast.stmt], owners: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Function]]:
    for node in in_scope(body):
        if isinstance(node, Function):
            yield owners, node
        elif isinstance(node, ast.ClassDef):
            yield from _definitions(node.body, (*owners, node.name))


def _add_watches(function: Function, public_name: str, lines: Collection[int]) -> None:
    def watch(name: str) -> Any:
        return ast.Expr(ast.Call(ast.Name(WATCH, ast.Load()), [ast.Constant(name), variables], []))

    variables = ast.Call(ast.Name("locals", ast.Load()), [], [])
    for block in [value for node in ast.walk(function) for _, value in ast.iter_fields(node)]:
        for at, node in enumerate(block if isinstance(block, list) else ()):
            if isinstance(node, ast.stmt) and _is_at(node, lines):
                block.insert(at, watch(""))
                break
    function.body.insert(bool(ast.get_docstring(function)), watch(public_name))


def _is_at(node: ast.stmt, lines: Collection[int]) -> bool:
    if not hasattr(node, "lineno"):  # one of the recorder's
        return False
    own = [node.lineno] if hasattr(node, "body") else lines_of(node)
    return any(line in lines for line in own)


def _text(node: ast.stmt, rows: Sequence[str]) -> Sequence[str]:
    lines = lines_of(node)
    return rows[lines.start - 1 : lines.stop - 1]


def _by_name(body: Sequence[ast.stmt], rows: Sequence[str]) -> Mapping[object, ast.stmt]:
    """With a count, since a property's getter and setter have one name."""
    counts: Counter[object] = Counter()
    found: dict[object, ast.stmt] = {}
    for node in body:
        name = frozenset(bound_in([node])) or tuple(_text(node, rows))
        found[name, counts[name]] = node
        counts[name] += 1
    return found


def _head(node: Any) -> str:
    bare = copy.copy(node)
    bare.body = []
    return ast.dump(bare)


def _read_on_import(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.ClassDef):
        return set[str]().union(*map(_read_on_import, node.body))
    parts: list[Any] = [node]
    if isinstance(node, Function):
        parts = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    return {name.id for name in free_names(parts)}


def caches_in(modules: Sequence[ModuleType]) -> list[Callable[[], object]]:
    """How to empty each, since what one version has worked out would hide the other."""
    holders: list[Any] = list(modules)
    holders += [x for module in modules for x in vars(module).values() if isinstance(x, type)]
    found = {}
    for name, value in (pair for holder in holders for pair in list(vars(holder).items())):
        is_table = "cache" in str(name).lower() and isinstance(value, Mapping)
        method = "clear" if is_table else "cache_clear"
        if hasattr(type(value), method):
            found[id(value)] = getattr(value, method)
    return list(found.values())


def modules_of(is_own: Callable[[object], bool]) -> list[ModuleType]:
    return [x for name, x in sys.modules.copy().items() if is_own(name) and type(x) is ModuleType]
