"""The module that a model's answer stands for: without its prose, and after its prompt."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"(?m)^([ \t]*)(`{3,}|~{3,})[ \t]*([^\s`]*)[^`\n]*$")
_PYTHON = ("python", "python3", "py")
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAX_BLOCKS = 20


class _Block(NamedTuple):
    code: str
    tagged: bool
    """Whether its fence says that it is Python."""


def module_of(answer: str, prompt: str, entry: str | None) -> str:
    """`prompt` is empty unless the answer continues it. Nothing is run to choose a reading."""
    if not prompt and not _FENCE.search(answer):
        return answer
    if _compiles(prompt + answer):  # any fence is then inside a string
        return prompt + answer
    reply = answer.rpartition("</think>")[2]
    fence = _FENCE.search(reply)
    if fence is None:
        return _after(prompt, reply)
    # Where the prompt was put in a fence, the model writes the body and then closes that fence.
    body = reply[: fence.start()]
    if prompt and not fence[3] and _is_indented(body) and _compiles(prompt + body):
        return prompt + body
    blocks = list(_blocks(reply))[-_MAX_BLOCKS:]
    return _from_blocks(blocks, prompt, entry) if blocks else prompt + answer


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError):
        return False
    return True


def _is_indented(code: str) -> bool:
    return bool(re.match(r"\n*[ \t]+\S", code))


def _after(prompt: str, code: str) -> str:
    """Whole functions follow the prompt too, where they can, since it has imports and helpers."""
    stands_alone = prompt and not _compiles(prompt + code) and _compiles(code)
    return code if stands_alone else prompt + code


def _blocks(reply: str) -> Iterator[_Block]:
    """Those that may be Python. The last may lack its closing fence."""
    fences = _FENCE.finditer(reply)
    for opening in fences:
        margin, marks, language = opening[1], opening[2], opening[3].lower()
        closings = (
            each.start()
            for each in fences
            if each[2].startswith(marks) and not each[3] and len(each[1]) < len(margin) + 4
        )
        lines = reply[opening.end() + 1 : next(closings, len(reply))].split("\n")
        code = "\n".join(line.removeprefix(margin) for line in lines)
        if code.strip() and language in ("", *_PYTHON):
            yield _Block(code, bool(language))


def _from_blocks(blocks: list[_Block], prompt: str, entry: str | None) -> str:
    """The last block that defines the entry, since models quote the bug before they mend it."""
    name = re.escape((entry or "").rpartition(":")[2].partition(".")[0])
    defines = re.compile(rf"(?m)^(?:(?:async +)?def|class) +{name}\b|^{name} *=")
    defining = [each for each in blocks if entry and defines.search(each.code)]
    if defining:
        helpers = [b.code for b in blocks if b not in defining and _only_defines(b.code)]
        return _after(prompt, "\n".join([*helpers, defining[-1].code]))

    def likelihood(block: _Block) -> tuple[bool, bool, int]:
        is_body = bool(prompt) and _is_indented(block.code)
        return is_body, block.tagged, len(block.code)

    return _after(prompt, max(reversed(blocks), key=likelihood).code)


def _only_defines(code: str) -> bool:
    if not _compiles(code):
        return False
    with warnings.catch_warnings(action="ignore"):
        return all(isinstance(each, _DEFINITIONS) for each in ast.parse(code).body)
