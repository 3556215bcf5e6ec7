"""What a script prints, as it is compared.

Standard library only, and light: workers load this module, and exported programs embed it.
"""


def tidy_output(text: str) -> str:
    """With LF line ends, and no blanks at the end of a line or of the text."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines).rstrip("\n")
