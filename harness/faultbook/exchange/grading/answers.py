"""The module that a model's answer stands for: what defines the entry, and what that needs."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from faultbook.exchange.grading.slicing import Slicer, fingerprint
from faultbook.exchange.grading.statements import compiles, read_statements

# A fence, a tag or a sentence. A module that has only a syntax error shows none.
_REPLY = re.compile(r"(?m)```|~~~|<[|｜]|</\w+>|^\[\w+\]|^[A-Z][\w']*([,!]? \w|[.!:]$)")
_THOUGHT_END = re.compile(r"""</think(?:ing)?>(?!["'])""")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_FENCED = re.compile(r"(?ms)^[ \t]*(?:```|~~~)[^\n]*\n(.*?)(?:^[ \t]*(?:```|~~~)[^\n]*|\Z)")
_MAX_BODIES = 20  # a body costs a reading of the whole prompt, and no job's limit covers that


class Landmarks(NamedTuple):
    """What a case's own code says about how to read an answer."""

    exports: frozenset[str] = frozenset()
    """The names of the repair, which checks may use beside the entry."""
    bug: frozenset[str] = frozenset()
    """The fingerprints of the failure's statements."""


_NO_LANDMARKS = Landmarks()


def landmarks_of(repair: str, failure: str) -> Landmarks:
    with warnings.catch_warnings(action="ignore"), suppress(RecursionError):
        return Landmarks(
            frozenset(name for statement in read_statements(repair) for name in statement.binds),
            frozenset(map(fingerprint, read_statements(failure))),
        )
    return _NO_LANDMARKS


def module_of(
    answer: str,
    prompt: str,
    entry: str | None,
    landmarks: Landmarks = _NO_LANDMARKS,
    *,
    is_module: bool = False,
) -> str:
    """`prompt` is empty unless the answer continues it. Nothing is run to choose a reading.

    `is_module` says that the answer was given as a whole module, and not as a model's raw text.
    """
    if is_module and not _REPLY.search(answer):
        return answer
    # A probe lies in another module.
    name = entry.partition(".")[0] if entry and ":" not in entry else ""
    with warnings.catch_warnings(action="ignore"), suppress(RecursionError):
        if not compiles(prompt + answer):
            answer = _THOUGHT_END.split(_COLOUR.sub("", answer))[-1]
        elif is_module or not name:
            return prompt + answer
        for text in _readings(answer, prompt):
            slicer = Slicer(read_statements(text), name, landmarks.bug)
            take = slicer.around_entry if name else slicer.around_block
            if module := take(landmarks.exports):
                return module
    # It will fail. With the code alone, the error names the true cause.
    blocks: list[str] = _FENCED.findall(answer)
    return prompt + max(blocks or [answer], key=len)


def _readings(reply: str, prompt: str) -> Iterator[str]:
    """The reply goes on from the prompt, or starts afresh, or has a function's body in a fence."""
    yield prompt + reply
    if prompt:
        yield f"{prompt}\n```\n{reply}"
        yield from (prompt + body for body in _FENCED.findall(reply)[::-1][:_MAX_BODIES])
    if "\xa0" in reply:  # as a chat page indents; last, since a string may hold one on purpose
        yield from _readings(reply.replace("\xa0", " "), prompt)
