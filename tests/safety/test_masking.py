"""What counts as a secret, and what is left of a text that holds one."""

import base64
import json
import subprocess
from pathlib import PurePosixPath
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultbook.secrets import masking
from faultbook.secrets.masking import holds_secret, mask, mask_value, protect
from faultbook.vcs.ignored import ignored_files

KEY = "zq81-Xv7w/ke2+Lm9\\p0aa4Tt"


@pytest.fixture
def given_variables(project, monkeypatch):
    def use(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        protect(project.root)

    monkeypatch.setattr(masking, "_roots", set())
    yield use
    protect(project.root)


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("API_KEY", "decoy-4711", "decoy-4711"),
        ("PGPASSWORD", "otter", "otter"),
        ("ANY_NAME", "lengthywordofletters", "lengthywordofletters"),
        ("CUSTOMER", "Ab 12 street", "Ab 12 street"),
        ("DATABASE_URL", "postgres://me:p%40ss@db/shop", "p@ss"),
        ("DATABASE", "Server=db;Password=otter;Pool=2", "otter"),
        ("ACCOUNT", '{"user": "me", "token": "otter"}', "otter"),
        ("SIGNER", "-----BEGIN-----\nMIIEvQIBADANBgkq\n-----END-----", "MIIEvQIBADANBgkq"),
    ],
)
def test_a_variable_is_masked(given_variables, name, value, shown):
    given_variables(**{name: value})
    assert mask(f"refused '{shown}'.") == "refused '***'."


def test_ordinary_text_is_left_alone(given_variables, project, tmp_path):
    project.write("src/db.py", "ENGINE = 'postgres'\n")
    project.write(".gitignore", "*.log\n")
    project.write("run.log", "ValueError: 3 is too low\ntests/test_a.py::test_limit_3\n")
    variables = {
        "LANG": "en_GB.UTF-8",
        "DEBUG": "1",
        "STAGE": "production",
        "LIMIT": "10000000",
        "USE_AUTH": "true",
        "DATA": str(tmp_path),
        "DB_PASSWORD": "postgres",
        "TZ": "Europe/Paris",
        "MAX_TOKENS": "4096",
        "TERM": "xterm-256color",
    }
    given_variables(**variables, API_KEY="otter", HOOK="https://example.org/a81b72c63")
    text = " ".join([*variables.values(), "3 is too low", "tests/test_a.py::test_limit_3"])
    text += " pottery https://... https://example.org/docs"
    assert mask(text) == text


@pytest.mark.parametrize(
    "spell",
    [
        repr,
        json.dumps,
        quote,
        lambda key: repr(key.encode()),
        *(
            lambda key, user=user: base64.b64encode(f"{user}:{key}".encode()).decode()
            for user in ("a", "ab", "abc")
        ),
        lambda key: f"'{key[:6]}...{key[-6:]}'",
        lambda key: f"- {key[5:16]}",
    ],
)
def test_a_secret_is_masked_however_it_is_spelt_or_cut(given_variables, spell):
    given_variables(API_KEY=KEY)
    left = mask(spell(KEY))
    assert "***" in left and len(left.replace("***", "")) <= 8


def test_no_text_around_a_secret_hides_it(given_variables):
    given_variables(API_KEY=KEY, OTHER_KEY=KEY[:8] + "-other")

    @given(st.lists(st.text(max_size=5) | st.sampled_from([KEY, KEY[:8], "...", "\0"])))
    def holds(parts):
        assert KEY[-12:] not in mask("".join(parts))

    holds()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".env", '\ufeffexport TOKEN="otter" # mine\r\nRATE=2\r\n'),
        (".env.local", "RATE=2\nTOKEN = otter  # mine\n"),
        ("private/cloud.json", '{"rate": 2, "auth": {"client_secret": "otter"}}'),
        ("private/deep/db.yaml", "db:\n  password: otter\n"),
        ("private/password.txt", "otter\n"),
        ("src/local_settings.py", "SECRET_KEY = 'otter'\n"),
    ],
)
def test_a_value_of_an_ignored_file_is_masked(given_variables, project, path, text):
    project.write(".gitignore", ".env*\nprivate/\nlocal_settings.py\n")
    project.write("shared.ini", "token = badger\n")
    project.write(path, text.encode())
    given_variables()
    assert mask("otter, badger, 2") == "***, badger, 2"


def test_a_value_keeps_its_shape(given_variables):
    given_variables(API_KEY="decoy-4711", CARD_PIN="481516")
    plain = {"a": [1, 2.5, None, ("text", b"data")]}
    assert not holds_secret(plain)
    value = {"decoy-4711": [481516, (b"decoy-4711",), {PurePosixPath("a/decoy-4711")}], "n": 1}
    assert mask_value(value) == {"***": ["***", (b"***",), {"a/***"}], "n": 1}


@pytest.mark.parametrize("home", ["none", "own", "outer", "outer that ignores it"])
def test_ignored_files_are_those_that_git_would_not_add(project, home):
    files = ["a.key", "new/b.key", "new/code.py", "only/c.key", "out/deep/d.py", "kept.key"]
    for path in files:
        project.write(path, "")
    project.write(".gitignore", "*.key\n!kept.key\nout/\n")
    if home != "none":
        subprocess.run(["git", "init", "-q"], cwd=project.root / ("." if home == "own" else ".."))
    if home.endswith("it"):
        project.write("../.gitignore", "*\n")
    ignored = ignored_files(project.root)
    assert [path for path in files if path not in ignored] == ["new/code.py", "kept.key"]
