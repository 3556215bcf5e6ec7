"""What a call or a definition is for, as far as Python's conventions tell from its text."""

import ast
import builtins
import re

from faultbook.mutation.kinds.tree import Function, receiver
from faultbook.syntax.parsing import is_filler, is_protocol_stub, last_name

MESSAGE, LOGGING, TYPING, DISPLAY = "message", "logging", "typing", "display"
PLATFORM, PERFORMANCE, REDUNDANT = "platform", "performance", "redundant"

_LOGGER = re.compile(r"(.*_)?(log|logger|logging|structlog)|get_?logger", re.IGNORECASE)
_LOG_METHOD = re.compile(r"debug|info|warn|warning|error|exception|critical|fatal|log|trace")
_EXCEPTION = re.compile(r"([A-Z_]\w*)?(Error|Exception|Warning)")
# Callers act on these exceptions' arguments, such as an exit code, so one may be no message.
_CARRY_DATA = ("SystemExit", "StopIteration", "StopAsyncIteration", "OSError", "ExceptionGroup")
_TEXT_NAME = re.compile(r"(.*_)?(msg|message)", re.IGNORECASE)
_PROSE = re.compile(r"[A-Za-z]{2,} [A-Za-z]{2,}")
_PARSER = re.compile(r"ArgumentParser|OptionParser|add_(argument\w*|parser|subparsers|option)")
_HELP = ("description", "epilog", "usage", "title", "metavar", "prog", "version")
_TYPE_MAKERS = ("TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypeAliasType")
_TYPE_FORMS = re.compile(r"Union|Optional|Callable|Literal|Tuple|List|Dict|Set|Type|Iterable")
_DISPLAY = re.compile(r"__repr__|__rich\w*__|_repr_\w+_")
_BUFFERS = ("bufsize", "buffering", "buffer_size")
_PLATFORM = re.compile(
    r"sys\.(platform|version_info|hexversion|implementation)|os\.name"
    r"|platform\.(system|python_implementation)"
)
_FLAG = re.compile(
    r"_?(IS_|ON_)?(PY_?\d\w*|PYPY|CPYTHON|WIN32)|_?(IS|ON)_(WIN|WINDOWS|MACOS|LINUX|POSIX)"
)
_VERSION = re.compile(r"(\w+_)?VERSION(_INFO)?|__version__|__version_info__|version_info")
# Calls that are taken, by their name alone, to have no side effect.
_PURE = re.compile(
    r"str|repr|ascii|len|type|id|int|float|bool|round|abs|min|max|sum|sorted|list|tuple|set|map"
    r"|range|enumerate|zip|any|all|cast|hasattr|callable|join|format\w*|[lr]?strip|lower|upper"
    r"|title|capitalize|r?split|(starts|ends)with|keys|values|items|is[a-z]+|is_\w+|exception"
    r"|getattr|getfile|get_\w*name|currentframe|time|monotonic|perf_counter|isEnabledFor|_"
)


def is_pure(expression: ast.AST) -> bool:
    """Whether it does nothing but give a value."""
    return not any(
        isinstance(node, ast.Await | ast.Yield | ast.YieldFrom | ast.NamedExpr)
        or (isinstance(node, ast.Call) and not _PURE.fullmatch(last_name(node)))
        for node in ast.walk(expression)
    )


def is_text(node: ast.AST) -> bool:
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod):
        if isinstance(node.op, ast.Add) and is_text(node.right):
            return True
        node = node.left
    if isinstance(node, ast.Call):
        return last_name(node) in ("format", "join", "str", "repr", "_", "gettext", "dedent")
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str)
    return isinstance(node, ast.JoinedStr) or bool(_TEXT_NAME.fullmatch(last_name(node)))


def is_prose(node: ast.AST) -> bool:
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return any(isinstance(part, ast.Constant) and _PROSE.search(str(part.value)) for part in parts)


def is_exception(definition: ast.AST) -> bool:
    return isinstance(definition, ast.ClassDef) and any(
        _EXCEPTION.fullmatch(last_name(base)) for base in definition.bases
    )


def is_warning(call: ast.Call) -> bool:
    return last_name(call) in ("warn", "warn_explicit") and receiver(call) in ("", "warnings")


def tests_platform(node: ast.AST) -> bool:
    """Whether it asks for the system, or for the version of Python or of a library."""
    if isinstance(node, ast.UnaryOp):
        return tests_platform(node.operand)
    if isinstance(node, ast.Name | ast.Attribute):
        return bool(_FLAG.fullmatch(last_name(node)))
    if isinstance(node, ast.Compare):
        if isinstance(node.comparators[0], ast.Tuple) and _VERSION.fullmatch(last_name(node.left)):
            return True
        node = node.left
    elif isinstance(node, ast.Call) and last_name(node) == "startswith":
        node = node.func
    else:
        return False
    while isinstance(node, ast.Call | ast.Subscript | ast.Attribute):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return bool(_PLATFORM.fullmatch(f"{node.value.id}.{node.attr}"))
        node = node.func if isinstance(node, ast.Call) else node.value
    return last_name(node) == "hexversion"


def is_type(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return is_type(node.right) or is_type(node.left)
    if isinstance(node, ast.Subscript):
        name = last_name(node)
        return bool(_TYPE_FORMS.fullmatch(name)) or name in ("list", "dict", "tuple", "set", "type")
    if isinstance(node, ast.Name):
        return node.id in ("int", "float", "str", "bytes", "bool")
    return isinstance(node, ast.Call) and last_name(node) in _TYPE_MAKERS


def call_kind(call: ast.Call) -> str | None:
    """That of a call which is of one kind as a whole."""
    name, owner = last_name(call), receiver(call)
    if name == "getLogger" or (_LOGGER.fullmatch(owner) and _LOG_METHOD.fullmatch(name)):
        return LOGGING
    if name in _TYPE_MAKERS:
        return TYPING
    if name in ("print_help", "print_usage", "print_exc") or (owner, name) == ("stderr", "write"):
        return MESSAGE
    if name == "print":
        streams = (last_name(keyword.value) for keyword in call.keywords if keyword.arg == "file")
        return MESSAGE if "stderr" in streams else None
    return None


def argument_kind(call: ast.Call, argument: ast.AST, *, raised: bool) -> str | None:
    name = last_name(call)
    keyword = argument.arg or "" if isinstance(argument, ast.keyword) else None
    if keyword in ("help", "stacklevel") or (keyword in _HELP and _PARSER.fullmatch(name)):
        return MESSAGE
    if keyword in _BUFFERS or (name == "lru_cache" and keyword in (None, "maxsize")):
        return PERFORMANCE
    if name == "namedtuple" and argument in call.args[:1]:
        return DISPLAY
    if name == "cast" and receiver(call) in ("", "t", "typing") and len(call.args) == 2:
        return TYPING if argument is call.args[0] else None
    if is_warning(call):  # its category decides who sees it, and which filters apply
        return None if keyword == "category" or argument in call.args[1:2] else MESSAGE
    if raised or _EXCEPTION.fullmatch(name):
        return MESSAGE if _is_message_of_exception(call, argument) else None
    if name in ("print", "echo", "secho", "exit") and is_prose(argument):
        return MESSAGE
    return MESSAGE if name == "error" and receiver(call).endswith("parser") else None


def _is_message_of_exception(call: ast.Call, argument: ast.AST) -> bool:
    if isinstance(argument, ast.keyword):
        return bool(_TEXT_NAME.fullmatch(argument.arg or ""))
    name = last_name(call)
    if hasattr(builtins, name) and name not in _CARRY_DATA and len(call.args) == 1:
        return True
    return is_text(argument) and not name.startswith("Stop")


def definition_kind(function: Function, owner: ast.AST) -> str | None:
    """That of all the code in a function."""
    if _DISPLAY.fullmatch(function.name):
        return DISPLAY
    if function.name == "__str__" and is_exception(owner):
        return MESSAGE
    if any(last_name(decorator) == "overload" for decorator in function.decorator_list):
        return TYPING
    return TYPING if is_protocol_stub(function, owner) else None


def is_stub(function: ast.AST) -> bool:
    """Whether its whole work is to say that a subclass must replace it."""
    return isinstance(function, Function) and all(
        is_filler(statement)
        or (isinstance(statement, ast.Raise) and last_name(statement.exc) == "NotImplementedError")
        for statement in function.body
    )
