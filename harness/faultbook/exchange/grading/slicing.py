"""Of the statements in an answer: those that define the entry, and those that these need."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from faultbook.exchange.grading.statements import Statement
from faultbook.records.digests import text_digest

# What only a demonstration does as its module loads.
_DEMONSTRATING = frozenset(["input", "unittest", "doctest", "pytest", "timeit", "cProfile"])
# With these, code can reach a name that it does not mention.
_DYNAMIC = frozenset(["eval", "exec", "globals"])


def fingerprint(statement: Statement) -> str:
    """The same for a quotation, whatever its layout, comments and docstrings."""
    tree = ast.parse(statement.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return text_digest(ast.dump(tree))


def _is_stub(node: ast.stmt) -> bool:
    """A prompt's function is one, and so is a signature that is given again."""
    match node:
        case ast.FunctionDef(decorator_list=[]) | ast.AsyncFunctionDef(decorator_list=[]):
            return all(map(_is_placeholder, node.body))
        case ast.ClassDef():
            members = [member for member in node.body if not _is_placeholder(member)]
            return bool(members) and all(map(_is_stub, members))
    return False


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom():
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _calls(statement: Statement, entry: str) -> set[str]:
    """With the entry where it is handed over, as in `check(entry)`."""
    names = set()
    for node in ast.walk(statement.tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            handed = {argument.id for argument in node.args if isinstance(argument, ast.Name)}
            names |= {node.func.id} | (handed & {entry})
    return names & statement.mentions


def _imports_from(statement: Statement) -> Iterator[ast.ImportFrom]:
    return (node for node in statement.tree.body if isinstance(node, ast.ImportFrom))


def _is_future(statement: Statement) -> bool:
    return any(node.module == "__future__" for node in _imports_from(statement))


class Slicer:
    """`bug` has the fingerprints of the failure, which models quote before or after their fix."""

    def __init__(self, statements: Iterable[Statement], entry: str, bug: Collection[str]) -> None:
        self._statements, self._entry, self._bug = list(statements), entry, bug
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._mentioners: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._statements:
            for name in statement.binds:
                self._binders[name].append(statement)
            for name in statement.mentions:
                self._mentioners[name].append(statement)
        self._used = {name for x in self._statements if x.is_definition for name in x.mentions}
        self._examples = set(self._find_examples())
        blocks = _blocks(self._statements)
        self._quotations = {block[0].block for block in blocks if self._is_quotation(block)}
        self._home = -1
        """The block with the definition that counts."""
        self._touched: set[str] = set()

    def around_entry(self, exports: Iterable[str]) -> str | None:
        """None if nothing defines the entry. The checks may use `exports` too."""
        chosen = self._chosen(self._entry)
        if not chosen or _is_stub(chosen[-1].tree.body[0]):
            return None
        self._home = chosen[0].block
        return self._module([*chosen, *self._settings(chosen[0])], [self._entry], exports)

    def around_block(self, exports: Collection[str]) -> str | None:
        """For a script, or a module that has no entry of its own: its likeliest block, whole."""

        def likelihood(block: Sequence[Statement]) -> tuple[bool, int, bool, int]:
            provided = {name for statement in block for name in statement.binds if name in exports}
            text = "".join(statement.text for statement in block)
            prints = "print" in text or "stdout" in text
            return not self._is_quoted(block), len(provided), prints, len(text)

        if not (blocks := _blocks(self._statements)):
            return None
        home = max(reversed(blocks), key=likelihood)
        self._home = home[0].block
        return self._module(home, [], exports)

    def _find_examples(self) -> Iterator[Statement]:
        """What calls the entry or reads input as the module loads, and what uses the results."""
        calls = {statement: _calls(statement, self._entry) for statement in self._statements}
        callers, tainted = {self._entry}, set(_DEMONSTRATING)
        for names in (callers, tainted):
            pending = list(names)
            for name in pending:
                for user in self._mentioners[name]:
                    if user.is_definition and (names is tainted or name in calls[user]):
                        pending += user.binds - names
                        names |= user.binds
        tainted.discard(self._entry)
        results: set[str] = set()
        for statement in self._statements:
            used = statement.evaluates - statement.binds
            if self._entry not in statement.binds and (
                statement.is_main_guard
                or used & tainted
                or used & results
                or (not statement.is_definition and calls[statement] & callers)
            ):
                results |= statement.binds
                yield statement
            else:
                results -= statement.binds

    def _is_quoted(self, statements: Iterable[Statement]) -> bool:
        return all(fingerprint(statement) in self._bug for statement in statements)

    def _is_quotation(self, block: Sequence[Statement]) -> bool:
        """Whether its definitions, and the variables that definitions use, are all the bug's."""
        essential = [
            statement
            for statement in block
            if statement.is_definition or (not statement.is_import and statement.binds & self._used)
        ]
        return bool(essential) and self._is_quoted(essential)

    def _chosen(self, name: str) -> list[Statement]:
        """The statements of one block that bind the name."""
        binders = self._binders[name]
        binders = [binder for binder in binders if binder not in self._examples] or binders
        binders = [binder for binder in binders if not _is_stub(binder.tree.body[0])] or binders
        defined = min((binder.line for binder in binders if binder.is_definition), default=None)
        # A test imports what the answer has defined, from a module that does not exist.
        binders = [b for b in binders if defined is None or b.line <= defined or not b.is_import]

        def standing(block: Sequence[Statement]) -> tuple[bool, bool, bool, bool, int]:
            """The last definition counts; of other bindings, the nearest up to the entry's own."""
            number = block[0].block
            defines = any(statement.is_definition for statement in block)
            is_own = number == self._home and not defines
            is_in_time = defines or number <= self._home
            return number not in self._quotations, is_own, defines, is_in_time, number

        return max(_blocks(binders), key=standing, default=[])

    def _settings(self, definition: Statement) -> Iterator[Statement]:
        """What sets a library up, such as `sys.setrecursionlimit(…)`, and so binds no name."""
        imported = {name for x in self._statements if x.is_import for name in x.binds}
        testing = {statement.block for statement in self._mentioners[self._entry]} - {self._home}
        for statement in takewhile(
            lambda x: x.line < definition.line or x not in self._examples, self._statements
        ):
            if any(node.names[0].name == "*" for node in _imports_from(statement)):
                if statement.line < definition.line and statement.block not in testing:
                    yield statement
            elif (
                statement.block == self._home
                and not statement.binds
                and statement.evaluates & imported
                and statement not in self._examples
            ):
                yield statement

    def _changers(self, name: str, binders: Sequence[Statement]) -> Iterator[Statement]:
        """What may fill or alter the name's value as the module loads, also through a function."""
        if all(binder.is_import for binder in binders) and (binders or hasattr(builtins, name)):
            return
        line, block = (binders[0].line, binders[0].block) if binders else (-1, self._home)
        low, high = sorted([block, self._home])
        is_function = bool(binders) and all(binder.is_definition for binder in binders)
        pending = [name]
        for current in pending:
            for user in self._mentioners[current]:
                if not is_function and user.is_definition:
                    pending += user.binds - self._touched
                    self._touched |= user.binds
                if (
                    current in user.evaluates
                    and user.line > line
                    and low <= user.block <= high
                    and user not in self._examples
                    and (not is_function or _extends(user, name))
                ):
                    yield user

    def _module(self, seeds: Sequence[Statement], names: list[str], exports: Iterable[str]) -> str:
        usable = [x for x in self._statements if x not in self._examples]
        offered = {name for x in usable if x.block <= self._home for name in x.binds}
        pending = [*names, *sorted(offered.intersection(exports))]
        kept: set[Statement] = set()

        # A backward slice: a statement that is kept makes the names that it mentions pending, and
        # a pending name keeps what binds or changes it. The list grows as it is walked.
        def keep(statements: Iterable[Statement]) -> None:
            for statement in statements:
                if statement not in kept:
                    kept.add(statement)
                    pending.extend(sorted(statement.mentions))

        keep([*seeds, *filter(_is_future, usable)])
        seen = set()
        for name in pending:
            if name not in seen:
                seen.add(name)
                binders = self._chosen(name)
                keep([*binders, *self._changers(name, binders)])
                if name in _DYNAMIC:
                    keep(x for x in usable if x.block == self._home)

        def place(statement: Statement) -> tuple[bool, bool, int]:
            """An import that the reply adds as an afterthought must still come first."""
            is_added = statement.is_import and statement.block > self._home
            return not _is_future(statement), not is_added, statement.line

        return "".join(f"{statement.text}\n" for statement in sorted(kept, key=place))


def _blocks(statements: Iterable[Statement]) -> list[list[Statement]]:
    return [list(block) for _, block in groupby(statements, lambda statement: statement.block)]


def _extends(statement: Statement, name: str) -> bool:
    """As `@name.register`, a subclass or `name.cache = {}` does, and a mere call does not."""
    nodes = ast.walk(statement.tree)
    owners = (node.value for node in nodes if isinstance(node, ast.Attribute))
    return statement.is_definition or any(isinstance(x, ast.Name) and x.id == name for x in owners)
