"""A source's mutants. Importing this module costs about half a second."""

import hashlib
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from operator import eq

import libcst as cst

from faultbook.errors import InputError
from faultbook.mutation.kinds.classification import classified
from faultbook.mutation.mutants import Mutant, Operators
from faultbook.mutation.operators import borrowed, handlers
from faultbook.mutation.operators.novelty import Novelty
from faultbook.mutation.operators.numerical import Mutations, Numerical
from faultbook.mutation.operators.syntax import Site, Syntax

_NEVER = (cst.Annotation, cst.Decorator, cst.Import, cst.ImportFrom, cst.TypeAlias, cst.Global)
# No test runs the blocks under these conditions.
_GUARD = re.compile(r"(\w+\.)?TYPE_CHECKING|__name__=='__main__'")
_METADATA = re.compile(
    r"TYPE_CHECKING|__(all|slots|doc|version|author|(author_|maintainer_)?email|maintainer|license"
    r"|copyright|credits|description|title|url)__"
)
# Adding or removing one of these changes the whole function, even where the line is never run.
_LEADING = re.compile(r"(?:\s+|#.*)*")
_SCOPE_CHANGING = re.compile(r"\byield\b|\bawait\b|:=")
# These are known to call the function as it is. Another may compile it, or run it elsewhere.
_PLAIN_DECORATOR = re.compile(
    r"@\s*(\w+\.)*(property|[sg]etter|deleter|staticmethod|classmethod|cached_property|cache"
    r"|lru_cache|wraps|contextmanager|abstractmethod|overload|override|singledispatch|register)\b"
)
_PIECES = re.compile(r"[\w.]+|[-+*/%<>=!&|^@]+|\s+|.", re.DOTALL)
# The first group matches strings, so that spaces and `#` inside them are kept.
_LAYOUT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\s+|#.*|\\\n""")


def generate(source: str, path: str = "repair.py", operators: Operators = "all") -> list[Mutant]:
    """In the order of the text, without those that compile to the original or to each other."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, path, "exec", dont_inherit=True)
            return classified(source, _Generator(Syntax(source), path, operators).mutants())
    except SyntaxError as error:
        raise InputError(f"this is not valid Python: {error.msg}.", path, error.lineno) from None
    except cst.ParserSyntaxError as error:
        raise InputError(
            f"LibCST can't parse this: {error.message}", path, error.raw_line
        ) from None
    except (cst.CSTLogicError, cst.CSTValidationError) as error:
        raise InputError(f"LibCST can't handle this file: {error}", path) from None
    except RecursionError:
        raise InputError("an expression is nested too deeply to be mutated.", path) from None


def _bare(text: str) -> str:
    """Without spacing and comments."""
    return _LAYOUT.sub(lambda found: found[1] or "", text)


class _Fingerprints:
    """The digests in the ids of one statement's mutants.

    Each is the SHA-256 of `repr((path, scope, context, (before, text)))`, where `before` is the
    bare statement up to the mutant. A table is one long statement, so the hash is carried along
    it, and is not begun again for each mutant.
    """

    def __init__(self, source: str, start: int, identity: tuple[str, str, str]) -> None:
        self._source = source
        self._position = start
        """All before this has been hashed. It is never inside a string or a comment."""
        self._layout = _LAYOUT.finditer(source, start)
        self._next_layout = next(self._layout, None)
        # Which quote `repr` chooses depends on text that is still to come, so both are kept.
        opening = repr(identity).removesuffix(")") + ", ("
        self._hashes = {quote: hashlib.sha256(f"{opening}{quote}".encode()) for quote in "'\""}
        self._quotes_seen: set[str] = set()

    def digest(self, start: int, text: str) -> str:
        """For `text` put at `start`, which must not lie before that of an earlier call."""
        self._advance(start)
        rest = _bare(self._source[self._position : start])
        quotes = self._quotes_seen | _quotes_in(rest)
        quote = '"' if quotes == {"'"} else "'"
        whole = self._hashes[quote].copy()
        whole.update(f"{_escaped(rest, quote)}{quote}, {_bare(text)!r}))".encode())
        return whole.hexdigest()

    def _advance(self, end: int) -> None:
        while self._next_layout and self._next_layout.end() <= end:
            self._next_layout = next(self._layout, None)
        if self._next_layout:
            end = min(end, self._next_layout.start())
        passed = _bare(self._source[self._position : end])
        self._position = end
        self._quotes_seen |= _quotes_in(passed)
        for quote, running in self._hashes.items():
            running.update(_escaped(passed, quote).encode())


def _quotes_in(text: str) -> set[str]:
    return {quote for quote in "'\"" if quote in text}


def _escaped(text: str, quote: str) -> str:
    """As `repr` writes it between these quotes."""
    return ("\\'" if quote == "'" else "'").join(repr(part)[1:-1] for part in text.split("'"))


class _Generator:
    def __init__(self, syntax: Syntax, path: str, operators: Operators) -> None:
        self.syntax, self.source, self.path = syntax, syntax.source, path
        self.own = Numerical(syntax) if operators == "all" else None
        self.excluded = borrowed.excluded_lines(syntax, path)
        self._novelty = Novelty(syntax)
        self._statements: dict[Site, tuple[str, str]] = {}
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._fingerprints: dict[Site, _Fingerprints] = {}
        self._uses_numba = "numba" in self.source

    def mutants(self) -> list[Mutant]:
        sites = list(self._sites())
        # mutmut's come first, so that where two operators agree, its mutant is the one kept.
        families: list[Callable[[Site], Mutations]] = [partial(borrowed.mutations, self.syntax)]
        if self.own:
            families += [self.own.mutations, partial(handlers.mutations, self.syntax)]
        mutants: dict[str, Mutant] = {}
        for mutations in families:
            self._fingerprints.clear()
            for site in sites:
                for operator, text in mutations(site):
                    if mutant := self._mutant(site, operator, text):
                        mutants[mutant.id] = mutant
        return sorted(mutants.values(), key=lambda mutant: (mutant.start, mutant.end))

    def _sites(self) -> Iterator[Site]:
        skipped: set[Site] = set()
        for site in self.syntax.sites[1:]:
            if site.parent in skipped or self._left_alone(site):
                skipped.add(site)
            elif not isinstance(site.node, cst.SimpleStatementLine | cst.Comment | cst.Semicolon):
                if isinstance(site.node, cst.BaseSmallStatement | cst.BaseCompoundStatement):
                    self._identify(site)
                yield site

    def _left_alone(self, site: Site) -> bool:
        node, text = site.node, self.syntax.text
        parent = site.parent.node if site.parent else None
        if isinstance(parent, cst.If) and node is not parent.orelse:
            test = text(parent.test).replace(" ", "").replace('"', "'")
            return bool(_GUARD.fullmatch(test)) or (node is parent.test and "TYPE_CHECKING" in test)
        if isinstance(node, cst.Expr):  # a docstring
            return isinstance(node.value, cst.SimpleString | cst.ConcatenatedString)
        if isinstance(node, cst.Assign):
            return bool(_METADATA.fullmatch(text(node.targets[0].target)))
        if isinstance(node, cst.AnnAssign):
            return text(node.annotation.annotation).endswith("TypeAlias")
        if isinstance(parent, cst.Call) and parent.args and node is parent.args[0]:
            return text(parent.func) in ("cast", "typing.cast", "TypeVar")
        return isinstance(node, (*_NEVER, cst.Nonlocal, cst.TypeParameters))

    def _identify(self, statement: Site) -> tuple[str, str]:
        """Its scope's name, and a text that stays the same when other statements are edited."""
        if statement not in self._statements:
            owners = (site.node for site in statement.lineage())
            names = [
                owner.name.value
                for owner in owners
                if isinstance(owner, cst.FunctionDef | cst.ClassDef)
            ]
            start, end = self.syntax.head(statement)
            key = (".".join(reversed(names)) or "module", _bare(self.source[start:end]))
            # Equal statements in one scope are told apart by their turn, not by their line.
            self._repeats[key] += 1
            self._statements[statement] = (key[0], f"{key[1]} {self._repeats[key]}")
        return self._statements[statement]

    def _mutant(self, site: Site, operator: str, text: str) -> Mutant | None:
        source, line = self.source, self.syntax.line
        original = source[site.start : site.end]
        if source[site.start - 1 : site.start].isalnum() and text[:1].isalnum():
            text = f" {text}"  # `return(a)+b` must not become `returnb`
        if source[site.end : site.end + 1].isalnum() and text[-1:].isalnum():
            text = f"{text} "
        start, end, replacement = _narrowed(site.start, original, text)
        touched = range(line(start), line(max(start, end - 1)) + 1)
        excluded = not self.excluded.isdisjoint(touched)
        if excluded or not self._novelty.is_new(site, start, end, replacement):
            return None
        statement = site.statement
        scope, context = self._identify(statement)
        head_start, head_end = self.syntax.head(statement)
        if statement not in self._fingerprints:  # its sites come in the order of the text
            identity = (self.path, scope, context)
            self._fingerprints[statement] = _Fingerprints(source, head_start, identity)
        digest = self._fingerprints[statement].digest(site.start, text)
        function = site.function or statement
        # The comments above a block are a part of its node, but may lie in the header before it.
        code_start = _LEADING.match(source, head_start).end()  # type: ignore[union-attr]
        return Mutant(
            f"{scope}:{operator}:{digest[:8]}",
            operator,
            start,
            end,
            replacement,
            line(code_start),
            line(head_end),
            (line(function.start), line(function.end - 1)),
            wide=operator == "match"
            or _SCOPE_CHANGING.findall(original) != _SCOPE_CHANGING.findall(text),
            hidden=self._hidden(site),
            in_function=site.function is not None,
        )

    def _hidden(self, site: Site) -> bool:
        functions = [
            outer.node for outer in site.lineage() if isinstance(outer.node, cst.FunctionDef)
        ]
        decorators = (
            self.syntax.text(decorator) for node in functions for decorator in node.decorators
        )
        unknown = not all(map(_PLAIN_DECORATOR.search, decorators))
        return unknown or bool(functions and self._uses_numba)


def _narrowed(start: int, original: str, text: str) -> tuple[int, int, str]:
    """The span and replacement, without the whole words at either end that do not change."""
    old, new = _PIECES.findall(original), _PIECES.findall(text)
    # One piece always stays, so that the span is never empty.
    head = min(sum(takewhile(bool, map(eq, old, new))), len(old) - 1)
    tail = sum(takewhile(bool, map(eq, old[:head:-1], new[head:][::-1])))
    before, after = len("".join(old[:head])), len("".join(old[len(old) - tail :]))
    return start + before, start + len(original) - after, text[before : len(text) - after]
