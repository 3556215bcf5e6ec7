"""What a script prints, as it is compared.

Standard library only, and light: workers load this module, and exported programs embed it.
"""


def tidy_output(text: str) -> str:
    """With LF line ends, and no blanks at the end of a line or of the text."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines).rstrip("\n")


def token_difference(printed: str, expected: str, absolute: float, relative: float) -> str | None:
    """None if they match as a contest's judge compares them: word by word."""
    words, wanted_words = printed.split(), expected.split()
    for number, (word, wanted) in enumerate(zip(words, wanted_words, strict=False), 1):
        if word != wanted and not _stands_for(word, wanted, absolute, relative):
            return f"word {number} is {word[:40]!r}, expected {wanted[:40]!r}"
    if len(words) != len(wanted_words):
        return f"the number of words is {len(words)}, expected {len(wanted_words)}"
    return None


def is_real(word: str) -> bool:
    """Whether it is a number with a decimal point."""
    return "." in word and _number(word) is not None


def _number(word: str) -> float | None:
    try:
        # `float` alone would take "nan", "1_0" and other scripts' digits.
        return float(word) if set(word) <= set("+-.0123456789eE") else None
    except ValueError:
        return None


def _stands_for(word: str, wanted: str, absolute: float, relative: float) -> bool:
    # Other words keep their case, since changing it may be the very task.
    if wanted.lower() in ("yes", "no"):
        return word.lower() == wanted.lower()
    got, goal = _number(word), _number(wanted)
    if got is None or goal is None or not (absolute or relative):
        return False
    if is_real(wanted):
        return abs(got - goal) <= max(absolute, relative * abs(goal))
    # A whole number may be a count or a remainder, in which every digit matters. From 2**53 on,
    # floats can't tell neighbours apart.
    is_whole = word.lstrip("+-").isdecimal()
    return not is_whole and abs(goal) < 2**53 and abs(got - goal) <= absolute
