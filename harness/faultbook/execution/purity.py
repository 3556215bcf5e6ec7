"""Proving from its text that a module can change nothing outside its own namespace.

Running such a module again in a new namespace is fresh state, so its jobs need no process each.
The proof carries over to its mutants: no operator brings in an import, a dunder or an attribute
store. It guards against accidents, not malice, so grading in the sandbox never relies on it.
Everything here is a list of what is allowed, so a module that uses anything else gets a process.
"""

import ast
import builtins
import warnings
from functools import lru_cache

_ANY = None
_NUMPY = """abs absolute all allclose any append arange arccos arcsin arctan arctan2 argmax argmin
argsort array array_equal asarray atleast_1d atleast_2d bool_ ceil clip column_stack concatenate
convolve cos cosh cross cumprod cumsum deg2rad degrees diag diff dot e einsum exp expm1 eye flip
float32 float64 floor full full_like hstack hypot identity inf int32 int64 interp isclose isfinite
isinf isnan linspace log log10 log1p log2 matmul max maximum mean median min minimum mod nan ndarray
newaxis nonzero ones ones_like outer pi polyval power prod rad2deg radians repeat reshape roll round
searchsorted sign sin sinh sort sqrt square stack std sum tan tanh tile trace transpose tril triu
unique var vstack where zeros zeros_like linalg"""
_MEMBERS = {
    **dict.fromkeys(["__future__", "math", "cmath", "itertools", "heapq", "bisect"], _ANY),
    **dict.fromkeys(["collections.abc", "numpy.typing"], _ANY),
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "copy deepcopy",
    "dataclasses": "dataclass field replace",
    "fractions": "Fraction",
    "functools": "cache cmp_to_key lru_cache partial reduce",
    "numpy": _NUMPY,
    "operator": "add sub mul truediv neg itemgetter xor and_ or_ eq ne lt le gt ge",
    "re": "compile escape findall finditer fullmatch match search split sub I IGNORECASE S DOTALL",
    "statistics": "fmean mean median mode pstdev pvariance stdev variance",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits punctuation",
    "typing": "Any Callable Dict Final Iterable Iterator List Literal NamedTuple Optional Sequence "
    "Set Tuple TypeVar Union",
}
_BUILTINS = """abs all any ascii bin bool bytearray bytes callable chr classmethod complex dict
divmod enumerate filter float format frozenset hex int isinstance issubclass iter len list map max
min next object oct ord pow print property range repr reversed round set slice sorted staticmethod
str sum super tuple type zip NotImplemented Ellipsis"""
# Ways from an ordinary object to frames, files, raw memory and shared registries.
_ESCAPES = (
    "_",
    "gi_",
    "cr_",
    "ag_",
    "tb_",
    "register",
    "ctypes",
    "dump",
    "tofile",
    "test",
    "linalg",
)
_ORDINARY = ("__init__", "__name__")
_REFUSED = (ast.AsyncFunctionDef, ast.With, ast.TryStar, ast.MatchClass)
_TELLING = {*_REFUSED, ast.Import, ast.ImportFrom, ast.Name, ast.Attribute, ast.FunctionDef}
_TELLING |= {ast.ClassDef, ast.Try, ast.Yield, ast.YieldFrom}
LIBRARIES = frozenset(name.partition(".")[0] for name in _MEMBERS)
"""What a pure module may import. The proof fails in a project that has its own of such a name."""


def _allowed(module: str, member: str) -> bool:
    members = _MEMBERS.get(module, "")
    return not member.startswith("_") and (members is _ANY or member in members.split())


@lru_cache(maxsize=16)
def is_pure(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    # The block under `if __name__ == "__main__"` never runs in a job.
    tree.body = [statement for statement in tree.body if not _is_main_block(statement)]
    nodes = [node for node in ast.walk(tree) if type(node) in _TELLING]
    modules = {
        alias.asname or alias.name: alias.name
        for node in nodes
        if isinstance(node, ast.Import)
        for alias in node.names
    }
    # A module may only be used as `module.member`, so that it can't be passed around.
    members = {
        id(node.value): node
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    }
    own = {id(member) for member in members.values()} | _own_attributes(nodes)
    kinds = set(map(type, nodes))
    # A suspended generator's `finally` would run whenever it is collected, in a later job.
    if ast.Try in kinds and kinds & {ast.Yield, ast.YieldFrom}:
        return False
    return all(_is_harmless(node, modules, members, own) for node in nodes)


def _is_main_block(node: ast.stmt) -> bool:
    guard = isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test)
    return guard == "__name__ == '__main__'"


def _own_attributes(nodes: list[ast.AST]) -> set[int]:
    """The attributes of a method's `self`, which is an instance of the module's own class."""
    methods = [
        method
        for owner in nodes
        if isinstance(owner, ast.ClassDef)
        for method in owner.body
        if isinstance(method, ast.FunctionDef) and [a.arg for a in method.args.args[:1]] == ["self"]
    ]
    return {
        id(node)
        for method in methods
        for node in ast.walk(method)
        if isinstance(node, ast.Attribute)
        and getattr(node.value, "id", None) == "self"
        and not node.attr.startswith("__")
    }


def _is_harmless(
    node: ast.AST, modules: dict[str, str], members: dict[int, ast.Attribute], own: set[int]
) -> bool:
    match node:
        case ast.Import(names):
            return all(alias.name in _MEMBERS and "." not in alias.name for alias in names)
        case ast.ImportFrom(module, names, level):
            return not level and all(_allowed(module or "", alias.name) for alias in names)
        case ast.Name(name) if name in modules:
            use = members.get(id(node))
            return bool(use and isinstance(use.ctx, ast.Load) and _allowed(modules[name], use.attr))
        case ast.Name(name, ast.Load()) if name.startswith("__") or hasattr(builtins, name):
            return _is_harmless_builtin(name)
        case ast.Attribute() if id(node) in own:
            return True
        case ast.Attribute(_, name, context):
            ordinary = name in _ORDINARY or not name.startswith(_ESCAPES)
            return ordinary and isinstance(context, ast.Load)
        case ast.FunctionDef("__del__"):
            return False
    return not isinstance(node, _REFUSED)


def _is_harmless_builtin(name: str) -> bool:
    value = getattr(builtins, name, None)
    is_error = isinstance(value, type) and issubclass(value, Exception)
    return is_error or name in _BUILTINS.split() or name == "_"
