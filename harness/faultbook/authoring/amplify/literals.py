"""Other numbers and texts to try, near the constants that a mutant's code holds."""

import ast
import contextlib
import math
import re
import warnings
from collections.abc import Sequence
from random import Random

from faultbook.mutation.mutants import Mutant, position
from faultbook.search.generation.texts import Texts

_LONGEST = 60
_LARGEST = 10**120
_SMALL = (0, 0, 1, 1, 2, 3, -1, -1, -2, 5, 10, 100)
_NOISE = re.compile(r"\(\?[aiLmsux]+\)|\?P<\w+>|(?<=\()\?:|(?<!\[)\^|\$|\\[bAZ]")
_CLASS = re.compile(r"\[(\^?)([^]]+)\]")
_GROUP = re.compile(r"\(([^()]*)\)([?*]?)\+?")
_REPEATED = re.compile(r"(\\?.)([?*+])")
_SHORTHANDS = {r"\d": "7", r"\w": "a", r"\s": " ", r"\W": "-", r"\S": "a", r"\D": "a"}
_FOREIGN = {"k": "\u212a", "s": "\u017f", "i": "\u0131"}
"""Letters outside ASCII that are the same as these when case is ignored."""

Constant = tuple[int, object]
"""With its line."""


def constants_of(source: str) -> list[Constant]:
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    docstrings = {id(each.value) for each in nodes if isinstance(each, ast.Expr)}
    return [
        (each.lineno, each.value)
        for each in nodes
        if isinstance(each, ast.Constant) and id(each) not in docstrings
    ]


def landmarks(constants: Sequence[Constant]) -> list[int]:
    """Small numbers, the source's own, and those that it may mean as powers of ten."""
    own = sorted({value for _, value in constants if type(value) is int and value < _LARGEST})
    powers = [factor * 10**each for each in own if 2 < each <= 100 for factor in (1, 2)]
    return list(dict.fromkeys([*range(-1, 14), *own[:30], *powers[:40]]))


def matching(pattern: str, rng: Random) -> str:
    """A text that the pattern is likely to match. A plain word comes back as it is."""

    def letter(found: re.Match[str]) -> str:
        letters = found[2].replace("\\", "").replace("-", "") or "-"
        return rng.choice([x for x in "abtx1" if x not in letters] or "_" if found[1] else letters)

    def branch(found: re.Match[str]) -> str:
        return rng.choice(found[1].split("|")) * rng.choice([1, 0 if found[2] else 1])

    text = _NOISE.sub("", pattern)
    for shorthand, example in _SHORTHANDS.items():
        text = text.replace(shorthand, example)
    text, groups = _CLASS.sub(letter, text), 1
    while groups:
        text, groups = _GROUP.subn(branch, text)
    text = _REPEATED.sub(lambda x: x[1] * rng.choice([1, 2 if x[2] == "+" else 0]), text)
    return rng.choice(text.split("|")).replace("\\", "")


class Literals:
    def __init__(self, rng: Random, source: str, constants: Sequence[Constant], mutant: Mutant):
        self._rng = rng
        first, last = position(source, mutant.start)[0], position(source, mutant.end)[0]
        near = [value for line, value in constants if first <= line <= last]
        with contextlib.suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            near.append(ast.literal_eval(mutant.replacement))
        start, end = mutant.function
        around = [value for line, value in constants if start <= line <= end]
        self._circles = [near, near, around, around, [value for _, value in constants]]
        words = [x for x in [*near, *near, *around] if isinstance(x, str) and len(x) < 20]
        self._texts = Texts(rng, "abcxyzABX0123456789 ._-", words, self._whole)

    def _constant(self, kinds: tuple[type, ...]) -> object:
        found = [each for each in self._rng.choice(self._circles) if type(each) in kinds]
        return self._rng.choice(found) if found else None

    def _whole(self, old: float) -> int:
        rng, known = self._rng, self._constant((int, float))
        base = int(old) if math.isfinite(old) else 0
        edge = int(known) if isinstance(known, int | float) and abs(known) < _LARGEST else base
        step, power = rng.choice([0, 0, 1, -1]), 10 ** rng.choice([1, 2, 3, 3, 6, 9, 12])
        options = [edge + step, edge + step, -edge + step, base + rng.choice([1, -1]), -base]
        options += [rng.choice(_SMALL), rng.choice(_SMALL), base * power, base // 10, power + step]
        options += [10 ** min(abs(edge), 100) + step, edge * power + step, edge + 100]
        options += [rng.randrange(14), rng.choice([1, 2, 15]) * 10 ** rng.randrange(36)]
        return rng.choice(options)

    def number(self, old: float) -> float:
        rng = self._rng
        if isinstance(old, int):
            return found if abs(found := self._whole(old)) < _LARGEST else 0
        known, whole = self._constant((float,)), float(self._whole(min(old, 1e100)))
        edge = known if isinstance(known, float) else whole
        options = [whole, whole, edge, -edge, -old, edge + 0.5, edge - 0.5, edge * 0.99999]
        options += [old / 10, old * 1000, old / 1000, 10.0 ** -min(abs(whole), 40), 0.5, 1.25]
        special = rng.choice([math.inf, -math.inf, math.nan, 0.0])
        return float(f"{rng.choice([*options, special]):.12g}")

    def text(self, old: str) -> str:
        rng, known = self._rng, self._constant((str,))
        if isinstance(known, str) and len(known) < 200 and rng.random() < 0.45:
            word = rng.choice([known, matching(known, rng), matching(known, rng)])
            word = rng.choice([word, word, word, word.capitalize(), word.upper()])
            found = rng.choice([word, word, word, old + word, word + old, f"a{word}", f"{word}s"])
        elif old and rng.random() < 0.1:
            at = rng.randrange(len(old))
            found = (
                old[:at]
                + _FOREIGN.get(old[at], "\u0663" if old[at].isdigit() else "é")
                + old[at + 1 :]
            )
        else:
            found = "" if rng.random() < 0.04 else self._texts.vary(old)
        return found if len(found) <= max(_LONGEST, len(old)) else old

    def like(self, old: object) -> str:
        """Source for another value of the same type."""
        if isinstance(old, bool):
            return repr(not old)
        if isinstance(old, int | float):
            new = self.number(old)
            return repr(new) if isinstance(new, int) or math.isfinite(new) else f"float('{new}')"
        if isinstance(old, bytes):
            return repr(self.text(old.decode("latin-1")).encode("latin-1", "replace"))
        return repr(self.text(old)) if isinstance(old, str) else repr(self._rng.choice(_SMALL))
