"""Which values count as secrets.

Nobody marks them for us, as they do for a CI service. So every value counts, but for those that
ordinary text is full of: a short one, a plain word, a path, a locale.
"""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from faultbook.errors import HarnessError
from faultbook.records.project import CACHE, is_yaml
from faultbook.vcs.ignored import Ignored, ignored_files

SHORTEST = 4
"""Of a value whose name says that it is a secret. A shorter one turns up anywhere by chance."""
_SHORTEST_UNNAMED = 8
_LONGEST_WORD = 11  # "development"
_FEWEST_DISTINCT = 5  # so that 10000000 is just a number

_SECRET_NAME = re.compile(
    r"(key|token|secrets?|pass|passw(or)?d|passphrase|_pwd?|credentials?|auth|salt|cookie|_pin)$",
    re.IGNORECASE,
)
_ORDINARY_NAME = re.compile(
    r"PATH|PATHEXT|HOME|LANG|LANGUAGE|LC_\w+|TZ|TERM|LS_COLORS|USER|USERNAME|LOGNAME|OS"
    r"|PYTHON(PATH|WARNINGS)|PYTEST_(ADDOPTS|CURRENT_TEST)|DJANGO_SETTINGS_MODULE"
)
_SWITCHES = frozenset({"true", "false", "none", "null", "auto", "enabled", "disabled"})
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@")
_PARAMETER = re.compile(r"[?&; ](\w+)=([^&;\s]+)")  # of an address or a connection string
SETTING = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]+)(?:["']?[ \t]*=|["'][ \t]*:|:(?=[ \t]))[ \t]*"""
    r"""(?:(?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\\r\n])*)(?P=quote)"""
    r"""|(?P<bare>[^\s{\["'=](?:(?![ \t]+#|,[ "'])[^\r\n])*))"""
)
"""A name and its value, as dotenv, INI, TOML, YAML, JSON and Python write them."""

# Settings are small and few. What is larger is a build's output, a data set or an environment.
_MOST_BYTES = 2**16
_MOST_FILES_A_FOLDER = 50
_TOOL_FOLDERS = re.compile(
    rf"{re.escape(CACHE)}|\.git|\.hypothesis|\.tox|\.nox|__pycache__|node_modules|.*\.egg-info"
)
_TOOL_MARKS = frozenset(
    {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "SHA256SUMS", ".faultbook-site"}
)
_OWN_REPORT = re.compile(r'\{"(format|schemaVersion|observations)": |<\?xml[^>]*>\s*<testsuite')


def secrets_in_variables(variables: Mapping[str, str]) -> Iterator[str]:
    for name, value in variables.items():
        yield from secrets_in_setting(name, value)
        if not _ORDINARY_NAME.fullmatch(name) and ("\n" in value or value.startswith("{")):
            yield from secrets_in_text(name, value)  # a whole key file, say


def secrets_in_setting(name: str, value: str) -> Iterator[str]:
    value = value.strip()
    inner = [text for key, text in _PARAMETER.findall(value) if _SECRET_NAME.search(key)]
    for password in [*_URL_PASSWORD.findall(value), *inner]:
        yield from (text for text in (password, unquote(password)) if len(text) >= SHORTEST)
    if _is_secret(name, value):
        # Every other address starts with the same scheme.
        yield re.sub(r"^[\w+]+://(?=.{8})", "", value)


def secrets_in_text(name: str, text: str) -> Iterator[str]:
    """A line that is one word, as in `token.txt` or a key file, goes by the name of the whole."""
    for line in text.splitlines():
        for found in SETTING.finditer(line):
            value = (found["quoted"] or found["bare"] or "").strip()
            # A sentence after a colon, as in a log, is prose.
            if " " not in value or "env" in name or _SECRET_NAME.search(found["name"]):
                yield from secrets_in_setting(found["name"], value)
        is_word = len(line.split()) == 1 and not SETTING.search(line) and "::" not in line
        if is_word or (_SECRET_NAME.search(name) and line == text.strip()):
            yield from secrets_in_setting(name, line.strip().strip("\"',"))


def _is_secret(name: str, value: str) -> bool:
    if _SECRET_NAME.search(name):
        is_distinctive = len(value) >= SHORTEST and value.lower() not in _SWITCHES
    else:
        is_word = value.isalpha() and len(value) <= _LONGEST_WORD
        is_varied = len(value) >= _SHORTEST_UNNAMED and len(set(value)) >= _FEWEST_DISTINCT
        is_distinctive = is_varied and not is_word and not _ORDINARY_NAME.fullmatch(name)
    return is_distinctive and not _is_path(value)


def _is_path(value: str) -> bool:
    first = value.partition(os.pathsep)[0]
    return os.path.isabs(first) and os.path.exists(first)


@cache
def known_ignored(root: Path) -> Ignored:
    """A machine without git still runs cases, and still knows a `.env` for what it is."""
    try:
        paths = ignored_files(root).paths
    except HarnessError:
        paths = frozenset()
    return Ignored(paths | {".env"})


def ignored_texts(root: Path) -> dict[str, str]:
    """The ignored files that may hold settings, by path."""
    texts = {}
    for top in sorted(known_ignored(root).paths):
        files = list(islice(walk(root, top), _MOST_FILES_A_FOLDER + 1))
        for path in files if len(files) <= _MOST_FILES_A_FOLDER else ():
            with contextlib.suppress(OSError):
                if not is_record(path) and (root / path).stat().st_size <= _MOST_BYTES:
                    text = (root / path).read_bytes().decode("utf-8-sig", "surrogateescape")
                    if "\0" not in text and not _OWN_REPORT.match(text):
                        texts[path] = text
    return texts


def is_record(path: str) -> bool:
    """Ignored or not, a record is there to be shown."""
    return path.startswith("cases/") and is_yaml(path)


def is_tools_folder(folder: Path) -> bool:
    marked = any(os.path.lexists(folder / mark) for mark in _TOOL_MARKS)
    return marked or bool(_TOOL_FOLDERS.fullmatch(folder.name))


def walk(root: Path, top: str = "") -> Iterator[str]:
    """The plain files at or below `top`, outside the folders that tools fill."""
    if os.path.isfile(root / top):
        yield top
    for folder, folders, names in os.walk(root / top):
        if Path(folder) != root and is_tools_folder(Path(folder)):
            folders.clear()
            continue
        prefix = Path(folder).relative_to(root)
        yield from (
            (prefix / name).as_posix() for name in names if os.path.isfile(f"{folder}/{name}")
        )
