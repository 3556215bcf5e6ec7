"""The templates, and users' text as HTML in which it stays text."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from faultbook import __version__
from faultbook.mutation.scope import named
from faultbook.records.files import file_name
from faultbook.reports.commands import command
from faultbook.reports.text import counted

# Control characters but tab and line feed, direction overrides, and what HTML forbids.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_BACKTICKS = re.compile(r"`([^`\n]+)`")
_CODE = Markup("<code>{}</code>")


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def text_html(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(visible(str(value)))


def distinct_names(texts: Iterable[str]) -> dict[str, str]:
    """A file name for each text, distinct also where the file system ignores case."""
    names = {text: file_name(text) for text in texts}
    uses = Counter(name.lower() for name in names.values())
    for text, name in names.items():
        if uses[name.lower()] > 1:
            names[text] += f"-{hashlib.sha256(ascii(text).encode()).hexdigest()[:8]}"
    return names


def _check_name(name: str) -> str:
    """A test's id without its file."""
    return re.sub(r"^\S+?\.py::", "", name)


def _prose(text: str) -> Markup:
    """With what stands between backticks as code."""
    pieces = enumerate(map(text_html, _BACKTICKS.split(text)))
    return Markup().join(_CODE.format(piece) if at % 2 else piece for at, piece in pieces)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=text_html,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"counted": counted, "visible": visible, "check_name": _check_name}
    environment.filters |= {"prose": _prose, "named": named}
    environment.globals |= {"version": __version__, "command": command}
    return environment


def render(template: str, /, **context: object) -> Iterator[bytes]:
    stream = _environment().get_template(template).stream(context)
    stream.enable_buffering(500)
    return (chunk.encode() for chunk in stream)
