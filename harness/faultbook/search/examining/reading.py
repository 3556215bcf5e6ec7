"""What the repair's text and the contract's words say of the inputs that it is meant for."""

import ast
import re
import string

from faultbook.search.calls.trials import SearchSubject, entry_source
from faultbook.search.inputs.flows import LENGTH
from faultbook.search.inputs.relaxations import relaxations
from faultbook.syntax.parsing import find_function, parse

_LETTERS = {
    r"\b(is)?(lower|upper)\b|casefold|swapcase|IGNORECASE": string.ascii_letters,
    r"isdigit|isdecimal|isalnum": string.digits,
    r"isalpha|isalnum": " ,",
    r"isspace|strip\(\)|split\(\)": " ",
}
_ORDER = r"sorted|ascending|descending|increasing|decreasing|ordered"
_SIGN = r"positive|natural|non-?negative|(not|never) negative"
_FILLED = r"non-?empty|(not|never) empty|one or more|at least one"
_FINDERS = ("find", "rfind", "index", "count", "startswith", "endswith", "replace")


class SourceReading:
    """Its sets hold the names of parameters."""

    def __init__(self, subject: SearchSubject) -> None:
        home = parse(entry_source(subject.runner, subject.repair, subject.entry))
        function = find_function(home, subject.entry.rpartition(":")[2])
        names = [parameter.name for parameter in subject.interface.parameters]
        docstring = (function and ast.get_docstring(function)) or ""
        words = " ".join([subject.contract.statement, docstring, *names]).lower()
        # Prose can only hold the search back, since no pattern can tell what it allows.
        self.speaks_of_order = bool(re.search(_ORDER, words))
        self.speaks_of_sign = bool(re.search(_SIGN, words))
        self.bars_zero = "positive" in words
        self.bars_empty = bool(re.search(_FILLED, words))
        trees = [parse(source) for source in subject.sources]
        code = "\n".join(map(ast.unparse, trees))
        self.letters = "".join(
            letters for sign, letters in _LETTERS.items() if re.search(sign, code)
        )
        """Those that the source is ready for."""
        self.pairs_up = bool(re.search(r"\b(zip|dot)\(| @ ", code))
        self.splits_exactly = bool(re.search(r"split\([^)]", code))
        found = relaxations(subject.sources, function)
        self.compared = {x[0] for x in found.sizes if x[1:] and LENGTH not in x} | found.repeats
        """Their items are compared, so the code may rely on their order."""
        if re.search("bisect|searchsorted|interp|heap|groupby", code):
            self.compared.update(names)
        self.from_one: set[str] = set()
        """As an index, 0 would wrap around."""
        self.needles: set[str] = set()
        """They are searched for in a text, and an empty one is found everywhere."""
        self.modes: dict[str, list[str]] = {}
        """With the texts that each is compared with."""
        self.widths: dict[str, int] = {}
        """For any name, the length that its fixed indices or its unpacking imply."""
        for node in (node for tree in trees for node in ast.walk(tree)):
            self._read(node)

    def _read(self, node: ast.AST) -> None:
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(int(at))) if at:
                self.widths[name] = max(self.widths.get(name, 0), at + 1)
            case ast.Subscript(_, index):
                self.from_one.update(re.findall(r"(?:^|: ?)(\w+) - 1\b", ast.unparse(index)))
                self.from_one.update(re.findall(r"(?:^|:)-(\w+)", ast.unparse(index)))
            case ast.Assign([target], value):
                self._unpacked(target, value)
            case ast.Call(ast.Attribute(_, method), [ast.Name(name), *_]) if method in _FINDERS:
                self.needles.add(name)
            case ast.Compare(ast.Name(name), [ast.In() | ast.NotIn()], [ast.Name()]):
                self.needles.add(name)
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq() | ast.In()], [other]):
                given = (
                    getattr(operand, "value", None) for operand in getattr(other, "elts", [other])
                )
                self.modes.setdefault(name, []).extend(x for x in given if x and type(x) is str)

    def _unpacked(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Tuple(names), ast.Name(name):
                self.widths[name] = len(names)
            case ast.Tuple(targets), ast.Tuple(values):
                for pair in zip(targets, values, strict=False):
                    self._unpacked(*pair)
