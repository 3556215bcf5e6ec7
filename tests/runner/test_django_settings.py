import pytest

from faultbook.execution.worker.testing.django import settings_module


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("manage.py", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'a.b')", "a.b"),
        ("runtests.py", 'os.environ["DJANGO_SETTINGS_MODULE"] = "a.b"', "a.b"),
        ("tox.ini", "setenv =\r\n    DJANGO_SETTINGS_MODULE = a.b\r\n", "a.b"),
        ("tox.ini", "commands = python -m django test --settings=a.b {posargs}", "a.b"),
        ("tox.ini", "DJANGO_SETTINGS_MODULE = a.{env:DATABASE}", None),
        ("Makefile", "lint:\n\tisort --settings=setup.cfg", None),
    ],
)
def test_the_settings_are_found_where_an_app_names_them(tmp_path, file, text, expected):
    (tmp_path / file).write_bytes(text.encode())
    assert settings_module(str(tmp_path)) == expected
